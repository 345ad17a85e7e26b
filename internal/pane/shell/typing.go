package shell

import "strings"

// The private keys are Ctrl-Alt-Shift-F12 and F11: well formed, so every line
// editor passes them to a binding, and bound by nobody.
const (
	// ReportKey makes a shell at its prompt answer with an L mark.
	ReportKey = "\x1b[24;8~"
	submitKey = "\x1b[23;8~"
)

// CancelKey abandons an incomplete line. A shell can miss it while its editor
// starts, so repeat it until a new prompt comes.
const CancelKey = "\x03"

// Submit is what to type at an empty prompt to run line. Pass the Dialect of
// the prompt's B mark, or none if it has NoEditor; bracketed is whether the
// terminal's bracketed-paste mode is on. A pasted line meets no key binding,
// abbreviation or vi command mode.
func Submit(d Dialect, line string, bracketed bool) []byte {
	if bracketed || d != "" {
		line = "\x1b[200~" + line + "\x1b[201~"
	}
	if d == Zsh || d == Fish {
		return []byte(line + submitKey)
	}
	return []byte(line + "\r")
}

// Blank reports whether line is empty or only a comment.
func Blank(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return line == "" || line[0] == '#'
}
