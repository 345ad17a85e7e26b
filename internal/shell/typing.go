package shell

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The private keys are Ctrl-Alt-Shift-F12 down to F7: well formed, so every line editor passes them
// to a binding, and bound by nobody.
const (
	// ReportKey makes a shell at its prompt answer with an L mark.
	ReportKey = "\x1b[24;8~"
	// submitKey runs a script's line, and acceptKey is the editor's own Enter.
	submitKey = "\x1b[23;8~"
	acceptKey = "\x1b[20;8~"
	// insertKey begins a paste that no widget of the user's sees.
	insertKey = "\x1b[21;8~"
	// breakKey abandons an incomplete line in zsh.
	breakKey = "\x1b[18;8~"

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// literalVersion is the first version of the scripts that has insertKey and acceptKey. A shell
// keeps the script that it started with, through any upgrade of the server.
const literalVersion = 2

// CancelKey abandons an incomplete line. A shell can miss it while its editor
// starts, so repeat it until a new prompt comes.
const CancelKey = "\x03"

// An Editor is a shell's line editor at a prompt.
type Editor struct {
	// Dialect and Version are from the B mark. A shell that knows no private key has no Dialect.
	Dialect Dialect
	Version int
	// Bracketed says that the terminal's bracketed-paste mode is on.
	Bracketed bool
}

// Literal reports that the editor has the keys that Enter needs.
func (e Editor) Literal() bool { return e.Dialect != "" && e.Version >= literalVersion }

// Cancel is the key that abandons an incomplete line, and whether the shell is sure to get it. A C-c
// that lands in one of zsh's hooks, under a trap such as powerlevel10k's, leaves it deaf to all later ones.
func (e Editor) Cancel() (key string, sure bool) {
	if e.Dialect == Zsh && e.Version >= loadVersion {
		return breakKey, true
	}
	return CancelKey, false
}

// Takes reports whether text can be run as one command.
func (e Editor) Takes(text string) bool {
	return e.Dialect != "" || !strings.Contains(text, "\n") && (e.Bracketed || !strings.Contains(text, "\t"))
}

// Line is the line that makes the shell run text as it would from a script. That is text itself,
// unless the prompt would read it differently: then it is quoted for eval.
func (e Editor) Line(text string) string {
	if e.loads(text) {
		return runLoaded(e.Dialect)
	}
	expands, recalls := exclamations(text)
	// The first zsh script pastes through the user's widgets, which commonly quote what follows a URL.
	meetsWidgets := e.Dialect == Zsh && !e.Literal() && strings.Contains(text, "://")
	switch {
	case e.Dialect == Fish && (strings.Contains(text, "\t") || !utf8.ValidString(text)): // It drops a pasted tab.
		return "eval '" + escape(text, `'`, "'") + "'"
	case e.Dialect != Bash && e.Dialect != Zsh:
	case strings.Contains(text, "\n"), !utf8.ValidString(text), !recalls && (expands || meetsWidgets):
		return "eval $'" + escape(text, `'!`, "") + "'"
	}
	return text
}

// Quoted reports a line that Line may have made of something else.
func Quoted(line string) bool {
	return strings.HasPrefix(line, "eval '") || strings.HasPrefix(line, "eval $'") || strings.Contains(line, "$__tty7_text")
}

// escape spells out these characters, line feeds, tabs, backslashes and bytes that are not UTF-8,
// each between two of quote.
func escape(text, special, quote string) string {
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch named := strings.IndexRune("\n\t\\", r); {
		case named >= 0:
			fmt.Fprintf(&escaped, `%[1]s\%[2]c%[1]s`, quote, `nt\`[named])
		case size == 1 && (r == utf8.RuneError || strings.ContainsRune(special, r)):
			fmt.Fprintf(&escaped, `%[1]s\x%02[2]x%[1]s`, quote, text[0])
		default:
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}
	return escaped.String()
}

// Recalls reports that a line asks for an earlier one, as `sudo !!` does, so that the shell will
// rightly run something else.
func (e Editor) Recalls(line string) bool {
	_, recalls := exclamations(line)
	return recalls && e.Dialect != Fish
}

// exclamations reports whether history expansion might change a line, and whether it is meant to:
// an unquoted word starts with it.
func exclamations(line string) (expands, recalls bool) {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '!' && i+1 < len(line) && !strings.Contains(" \t=", line[i+1:i+2]):
			expands = true
			recalls = recalls || quote == 0 && (i == 0 || line[i-1] == ' ') && line[i+1] != '('
		case c == '\\' && quote != '\'' && !strings.HasPrefix(line[i+1:], "!"):
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
	}
	return expands, recalls || strings.HasPrefix(line, "^")
}

// Submit is what to type at an empty prompt to run a Line.
func (e Editor) Submit(line string) []byte {
	if e.Literal() || e.Dialect == Zsh || e.Dialect == Fish {
		return []byte(e.paste(line) + submitKey)
	}
	return []byte(e.paste(line) + "\r")
}

// Enter is what to type at a Literal editor for text and then Enter, so that they meet no widget,
// binding or abbreviation.
func (e Editor) Enter(text string) []byte { return []byte(e.paste(text) + acceptKey) }

func (e Editor) paste(text string) string {
	switch {
	case e.Literal() && e.Dialect != Fish:
		return insertKey + text + pasteEnd
	case e.Bracketed || e.Dialect != "":
		return pasteStart + text + pasteEnd
	}
	return text
}

// Script is text as an editor may have saved it, without a byte-order mark, carriage returns before
// its line feeds, or empty lines around it.
func Script(text string) string {
	return strings.Trim(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\n")
}

// Blank reports whether each line of text is empty or only a comment.
func Blank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}
