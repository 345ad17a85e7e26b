package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The control characters that have a letter after a backslash, and those letters.
const controls, controlLetters = "\a\b\f\n\r\t\v", "abfnrtv"

// Visible writes backslashes, control characters and invalid UTF-8 as escapes, as tmux does in names.
func Visible(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch at := strings.IndexRune(controls, r); {
		case r == '\\':
			out.WriteString(`\\`)
		case at >= 0:
			out.WriteString(`\` + controlLetters[at:at+1])
		case r < ' ' || r == 0x7f || r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\%03o`, text[0])
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Quote writes a word as tmux prints one.
func Quote(word string) string {
	double, single := strings.ContainsAny(word, " #';${}%"), strings.Contains(word, `"`)
	text := Visible(word)
	switch {
	case word == "":
		return "''"
	case len(word) == 1 && word != " " && (double || single || word == "~"):
		return `\` + word
	case !double && single:
		return "'" + text + "'"
	case !double && word[0] == '~':
		return `\` + text
	case !double:
		return text
	}
	quoted := []byte{'"'}
	for i, c := range []byte(text) {
		expands := c == '$' && i+1 < len(text) && (text[i+1] == '{' || startsName(text[i+1]))
		if c == '"' || expands || c == '~' && i == 0 {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, c)
	}
	return string(append(quoted, '"'))
}

func startsName(c byte) bool { return c == '_' || isAlphanumeric(c) && c > '9' }
