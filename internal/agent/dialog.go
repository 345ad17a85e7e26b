package agent

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads a dialog from the screen. No agent reports its options, and one that asks about
// several tool calls at once reports them in an order of its own, so only the screen says which is open.

const (
	maxOptions = 20
	maxLabel   = 200
	// A list with a caret may have this many lines of hints and status below it. One without may have only its prompt.
	menuFoot, listFoot = 7, 1
)

// A Dialog is a question and its options as a screen shows them. The zero value is none.
type Dialog struct {
	Text    string
	Options []string
	// Selected is the option that Enter would choose, from 1, or 0 if that is not known.
	Selected int
	// Numbered says that the options show their numbers, and Across that they are buttons on one row.
	Numbered, Across bool
	// Row is that of the buttons.
	Row int
}

// IsZero lets msgpack leave out a dialog that there is not.
func (d Dialog) IsZero() bool { return d.Options == nil }

// Shape tells one dialog from another, whatever is selected and however its lines wrap. It is 0 for none.
func (d Dialog) Shape() uint64 {
	if d.IsZero() {
		return 0
	}
	return Fingerprint(d.Text)
}

// Fingerprint is the same for texts that differ only in spacing, borders and spinners. It is never 0.
func Fingerprint(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(squeeze(text)))
	return hash.Sum64() | 1
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if r > ' ' && r <= '~' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

var (
	numberedOption = pattern(`^ *([❯›●▶→>] +)?(\d{1,2})[.)] +(\S.*)`)
	caretOption    = pattern(`^( +[❯›▶→] +)\S`)
)

// ReadDialog finds the dialog at the foot of the agent's screen.
func (k Kind) ReadDialog(screen []string) Dialog {
	lines := make([]string, len(screen))
	for i, line := range screen {
		lines[i] = unframed(line)
		if strings.Contains(line, "Type your message") { // Gemini leaves an answered dialog above its input box.
			clear(lines[:i])
		}
	}
	for _, read := range []func([]string) (Dialog, int){k.readButtons, readNumbered, readCaretList} {
		if dialog, first := read(lines); len(dialog.Options) > 1 && len(dialog.Options) <= maxOptions {
			for i, label := range dialog.Options {
				dialog.Options[i] = clipTo(label, maxLabel)
			}
			dialog.Text = heading(screen[:first], lines[:first], dialog.Selected == 0 && !dialog.Across)
			return dialog
		}
	}
	return Dialog{}
}

// unframed blanks the sides of the boxes around a line, and keeps its columns.
func unframed(line string) string {
	line = strings.TrimRight(line, " │┃█")
	text := strings.TrimLeft(line, " │┃")
	if strings.Trim(text, " ─━╌╭╮╰╯") == "" {
		return ""
	}
	return strings.Repeat(" ", utf8.RuneCountInString(line[:len(line)-len(text)])) + text
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func countText(lines []string) (count int) {
	for _, line := range lines {
		if line != "" {
			count++
		}
	}
	return count
}

func (k Kind) readButtons(lines []string) (Dialog, int) {
	for row, line := range slices.Backward(lines) {
		if k.Keys.Buttons != nil && strings.HasPrefix(squeeze(line), squeeze(strings.Join(k.Keys.Buttons, ""))) && countText(lines[row+1:]) <= menuFoot {
			return Dialog{Options: slices.Clone(k.Keys.Buttons), Across: true, Row: row}, row
		}
	}
	return Dialog{}, 0
}

// readNumbered takes the last run of lines that count up from 1.
func readNumbered(lines []string) (found Dialog, first int) {
	last, column := 0, 0
	for row, line := range lines {
		match := numberedOption().FindStringSubmatch(line)
		switch {
		case match != nil && match[2] == "1":
			found, first = Dialog{Numbered: true}, row
		case match != nil && found.Numbered && match[2] == strconv.Itoa(len(found.Options)+1):
		case found.Numbered && row == last+1 && line != "" && indentOf(line) >= column:
			// The rest of a long label, or what the option means.
			found.Options[len(found.Options)-1] += " " + strings.TrimSpace(line)
			last = row
			continue
		default:
			continue
		}
		found.Options = append(found.Options, match[3])
		last, column = row, utf8.RuneCountInString(strings.TrimSuffix(line, match[3]))
		if match[1] != "" {
			found.Selected = len(found.Options)
		}
	}
	if !found.Numbered {
		return Dialog{}, 0
	}
	if below := countText(lines[last+1:]); below > menuFoot || found.Selected == 0 && below > listFoot {
		return Dialog{}, 0
	}
	return found, first
}

// readCaretList takes the lines that stand in a column with the selected one. Where blank lines part
// them, each group is an option and its description.
func readCaretList(lines []string) (found Dialog, first int) {
	caret := -1
	for row, line := range lines {
		if caretOption().MatchString(line) {
			caret = row
		}
	}
	if caret < 0 || findLine(lines, append([]string{"navigate"}, menuPhrases...)) == "" {
		return Dialog{}, 0
	}
	margin := caretOption().FindStringSubmatch(lines[caret])[1]
	inList := func(row int) bool {
		return row == caret || row >= 0 && row < len(lines) && lines[row] != "" && indentOf(lines[row]) == utf8.RuneCountInString(margin)
	}
	first, last := caret, caret
	for inList(first-1) || inList(first-2) && lines[first-1] == "" {
		first--
	}
	for inList(last+1) || inList(last+2) && lines[last+1] == "" {
		last++
	}
	grouped := slices.Contains(lines[first:last], "")
	for row := first; row <= last; row++ {
		if lines[row] != "" && (!grouped || row == first || lines[row-1] == "") {
			found.Options = append(found.Options, strings.TrimSpace(strings.TrimPrefix(lines[row], margin)))
		}
		if row == caret {
			found.Selected = len(found.Options)
		}
	}
	if countText(lines[last+1:]) > menuFoot {
		return Dialog{}, 0
	}
	return found, first
}

// heading is the text above the options: up to the dialog's top border or the transcript's last entry,
// or for a plain list only the line before it.
func heading(screen, lines []string, plain bool) string {
	top := len(lines)
	for ; top > 0 && (!plain || countText(lines[top:]) == 0); top-- {
		above := strings.TrimLeft(screen[top-1], " ")
		if mark, _ := utf8.DecodeRuneInString(above); strings.ContainsRune("─━╭▸›❯>•●✔■▣", mark) {
			break
		}
		if strings.HasPrefix(above, "? ") { // Qwen draws no border, and this is the tool call.
			top--
			break
		}
	}
	margin := -1
	for _, line := range lines[top:] {
		if line != "" && (margin < 0 || indentOf(line) < margin) {
			margin = indentOf(line)
		}
	}
	var kept []string
	for _, line := range lines[top:] {
		if line != "" {
			kept = append(kept, line[margin:])
		}
	}
	return clipTo(strings.Join(kept, "\n"), MaxQuestion)
}
