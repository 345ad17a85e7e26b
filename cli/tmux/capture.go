package tmux

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"tty7/cli/tmux/cells"
	"tty7/messages"
)

// lineOf reads -S or -E: 0 is the screen's first row, and the history is above it. dash is what - means.
func lineOf(text string, dash, usual int) int {
	if text == "-" {
		return dash
	}
	if line, err := cells.Number(text, math.MinInt32, math.MaxInt16); err == nil {
		return line
	}
	return usual
}

func (r *invocation) capturePane(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	first := lineOf(r.expand(a.Get('S'), t), math.MinInt32, 0)
	last := lineOf(r.expand(a.Get('E'), t), math.MaxInt32, math.MaxInt32)
	first, last = min(first, last), max(first, last)
	request := messages.GetRows{Pane: t.pane.Pane, Since: t.pane.Cleared, Styled: a.Has('e'), Main: a.Has('a'), Settled: true}
	if !request.Main {
		request.History = min(max(0, -first), r.number("history-limit", t))
	}
	cols := t.pane.size()[cells.X]
	if err := r.release(); err != nil {
		return err
	}
	got, err := ask(r, request)
	if err != nil {
		return err
	}
	var text string
	if rows := slices.Concat(got.History, got.Screen); !request.Main || got.Modes.AltScreen {
		at := func(line int) int { return min(max(0, len(got.History)+line), len(rows)-1) }
		text = render(rows[at(first):at(last)+1], cols, a)
	} else if !a.Has('q') {
		return errors.New("no alternate screen")
	}
	if a.Has('p') {
		r.println(strings.TrimSuffix(text, "\n"))
		return nil
	}
	if err := r.open(false, 0); err != nil {
		return err
	}
	return r.storeBuffer(a.Get('b'), []byte(text))
}

// render writes rows as capture-pane's flags ask.
func render(rows []messages.Row, cols int, a args) string {
	var out strings.Builder
	var pen messages.StyleRun
	join, escape := a.Has('J'), "\x1b"
	keepSpaces, text := join || a.Has('N'), func(s string) string { return s }
	if a.Has('C') {
		escape, text = `\033`, func(s string) string { return strings.ReplaceAll(s, `\`, `\\`) }
	}
	for _, row := range rows {
		if row.Runs == nil {
			row.Runs = []messages.StyleRun{{Bytes: len(row.Text)}}
		}
		if !join && !a.Has('T') {
			padding := allocated(row.Width, cols) - row.Width
			row.Text, row.Runs = row.Text+strings.Repeat(" ", padding), append(row.Runs, messages.StyleRun{Bytes: padding})
		}
		var line string
		for _, run := range row.Runs {
			if run.Bytes > 0 {
				line += changeStyle(pen, run, escape) + text(row.Text[:run.Bytes])
				pen, row.Text = run, row.Text[run.Bytes:]
			}
		}
		if !keepSpaces {
			line = strings.TrimRight(line, " ")
		}
		if out.WriteString(line); !join || !row.Wrapped {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// allocated is how many cells tmux keeps for a row of this width. Its captures show them all.
func allocated(width, cols int) int {
	for _, step := range [...]int{cols / 4, cols / 2} {
		if width < step {
			return min(width, 1) * step
		}
	}
	return max(width, cols)
}

// changeStyle is the sequences that lead from one style to the next.
func changeStyle(from, to messages.StyleRun, escape string) (out string) {
	lost := func(attribute string) bool { return !slices.Contains(to.Attributes, attribute) }
	var parameters []string
	if slices.ContainsFunc(from.Attributes, lost) || from.UnderlineColor != "" && to.UnderlineColor == "" {
		from, parameters = messages.StyleRun{}, []string{"0"}
	}
	for _, attribute := range to.Attributes {
		if !slices.Contains(from.Attributes, attribute) {
			parameters = append(parameters, attribute)
		}
	}
	if parameters != nil {
		out = escape + "[" + strings.Join(parameters, ";") + "m"
	}
	for _, color := range [...][3]string{{from.Fg, to.Fg, "39"}, {from.Bg, to.Bg, "49"}, {from.UnderlineColor, to.UnderlineColor, "59"}} {
		if color[0] != color[1] {
			out += escape + "[" + cmp.Or(color[1], color[2]) + "m"
		}
	}
	return out
}

// clearHistory hides it from tmux's commands. tty7's own keep it.
func (r *invocation) clearHistory(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	rows, err := ask(r, messages.GetRows{Pane: t.pane.Pane})
	if err == nil {
		t.pane.Cleared = rows.Cursor
	}
	return err
}
