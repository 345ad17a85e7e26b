package output

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// ScreenRows is each row of the screen on show. It sets the terminal's KeepTabs.
func ScreenRows(terminal *vtgrid.Terminal, styled bool) []messages.Row {
	terminal.KeepTabs = true
	_, height := terminal.Size()
	rows := make([]messages.Row, height)
	var cells []vtgrid.Cell
	for y := range rows {
		cells = terminal.AppendRow(cells[:0], y)
		rows[y] = rowOf(cells, terminal.Wrapped(y), styled)
	}
	return rows
}

// ScrolledRows is the last rows, up to most, that left the screen during what is kept of the range.
// It replays little more of the log than they took.
func (r Range) ScrolledRows(most int, styled bool) (rows []messages.Row, err error) {
	for segments := 1; ; segments *= 4 {
		oldest := max(r.From, r.View.Start())
		from := min(max(oldest, r.segmentsBack(segments)), r.To)
		more, err := Range{r.View, from, r.To}.scrolled(most, styled)
		if errors.Is(err, ptyio.ErrEvicted) {
			return rows, nil // A flood has overtaken the replay.
		}
		if rows = more; err != nil || len(rows) == most || from <= oldest {
			return rows, err
		}
	}
}

func (r Range) scrolled(most int, styled bool) (rows []messages.Row, err error) {
	player, err := OpenPlayer(r.View, r.From)
	if err != nil {
		return nil, err
	}
	player.Terminal.ScrollOnClear, player.Terminal.KeepTabs = true, true
	player.Terminal.OnScrollOff = func(cells []vtgrid.Cell, wrapped bool) {
		if rows = append(rows, rowOf(cells, wrapped, styled)); len(rows)/2 > most {
			rows = slices.Delete(rows, 0, len(rows)-most)
		}
	}
	err = player.Play(r.View, r.To)
	return rows[max(0, len(rows)-most):], err
}

func rowOf(cells []vtgrid.Cell, wrapped, styled bool) messages.Row {
	row := messages.Row{Width: len(cells), Wrapped: wrapped}
	text := make([]byte, 0, len(cells))
	for x, cell := range cells {
		if text = append(text, cell.Text...); !styled {
			continue
		}
		if x == 0 || cell.Style != cells[x-1].Style {
			row.Runs = append(row.Runs, runOf(cell.Style))
		}
		row.Runs[len(row.Runs)-1].Bytes += len(cell.Text)
	}
	row.Text = string(text)
	return row
}

func runOf(style vtgrid.Style) messages.StyleRun {
	run := messages.StyleRun{Fg: colorOf(style.Fg, 30), Bg: colorOf(style.Bg, 40), UnderlineColor: colorOf(style.UnderlineColor, 50)}
	add := func(is bool, parameter string) {
		if is {
			run.Attributes = append(run.Attributes, parameter)
		}
	}
	has := func(attr vtgrid.Attr) bool { return style.Attrs&attr != 0 }
	add(has(vtgrid.Bold), "1")
	add(has(vtgrid.Dim), "2")
	add(has(vtgrid.Italic), "3")
	add(style.Underline == vtgrid.UnderlineSingle, "4")
	add(has(vtgrid.Blink), "5")
	add(has(vtgrid.Inverse), "7")
	add(has(vtgrid.Hidden), "8")
	add(has(vtgrid.Strike), "9")
	add(style.Underline > vtgrid.UnderlineSingle, "4:"+strconv.Itoa(int(style.Underline)))
	add(has(vtgrid.Overline), "53")
	return run
}

// colorOf is a colour's SGR parameters, in the decade of the foreground, background or underline.
func colorOf(color vtgrid.Color, decade int) string {
	const underline, bright = 50, 60
	index, indexed := color.Palette()
	r, g, b, direct := color.RGB()
	switch {
	case direct:
		return fmt.Sprintf("%d;2;%d;%d;%d", decade+8, r, g, b)
	case !indexed:
		return ""
	case index >= 16 || decade == underline:
		return fmt.Sprintf("%d;5;%d", decade+8, index)
	}
	return strconv.Itoa(decade + int(index/8)*bright + int(index%8))
}
