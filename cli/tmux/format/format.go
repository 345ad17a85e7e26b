// Package format expands tmux's formats: #{variable}, conditionals, modifiers and loops.
//
// It departs from tmux in that #(command) is empty, as it is the first time there too, and regular
// expressions are Go's.
package format

import (
	"strings"
)

// A Scope is what a format is about.
type Scope interface {
	// Lookup finds an option, a variable or an environment variable.
	Lookup(name string) (value string, found bool)
	// Each lists the sessions, the session's windows, the window's panes or the clients, for S, W, P or L.
	Each(kind byte) []Item
	// Lines is the pane's screen.
	Lines() []string
}

// An Item is one turn of a loop.
type Item struct {
	Scope   Scope
	Name    string
	Current bool
}

// Limits that end a format which refers to itself or multiplies its text.
const (
	maxDepth  = 100
	maxSteps  = 1_000_000
	maxLength = 16 << 20
)

type expander struct {
	scope Scope
	depth int
	steps *int
	// clock says that strftime's % sequences are expanded too.
	clock bool
}

// Expand replaces each variable. An unknown one is empty.
func Expand(text string, scope Scope) string {
	return expander{scope: scope, steps: new(int)}.expand(text)
}

// ExpandTime is Expand with the time in place of strftime's % sequences.
func ExpandTime(text string, scope Scope) string {
	return expander{scope: scope, steps: new(int), clock: true}.expand(text)
}

// True is whether an expanded format counts as true.
func True(value string) bool { return value != "" && value != "0" }

// Bool is a truth as formats write it.
func Bool(is bool) string {
	if is {
		return "1"
	}
	return "0"
}

const aliasLetters = "DFHIPSTWh"

var aliases = [...]string{"pane_id", "window_flags", "host", "window_index", "pane_index", "session_name", "pane_title", "window_name", "host_short"}

func (e expander) expand(text string) string {
	if e.depth, *e.steps = e.depth+1, *e.steps+1; e.depth > maxDepth || *e.steps > maxSteps {
		return ""
	}
	if e.clock {
		text = strftime(text, now())
	}
	var out strings.Builder
	// A style is passed on as it is, and within one #F is part of a colour.
	// searched is the length of the text that is left where the last search for its end stopped.
	for styleEnd, searched := len(text)+1, len(text); out.Len() < maxLength; {
		plain, rest, found := strings.Cut(text, "#")
		if !found || rest == "" {
			out.WriteString(text)
			break
		}
		out.WriteString(plain)
		at := text[len(plain):]
		text = rest[1:]
		switch c, hashes := rest[0], strings.TrimLeft(rest, "#"); {
		case c == '{':
			end := skip(at, "}")
			if end < 0 {
				return out.String()
			}
			value, ok := e.replace(at[2:end])
			if out.WriteString(value); !ok {
				return out.String()
			}
			text = at[end+1:]
		case c == '(':
			_, text, _ = strings.Cut(text, ")")
		case strings.HasPrefix(hashes, "["):
			text = hashes[1:]
			out.WriteString(at[:len(at)-len(text)])
			if len(text) >= searched {
				continue
			}
			searched = 0
			if end := skip(text, "]"); end >= 0 {
				styleEnd, searched = len(text)-end, len(text)-end
			}
		case c == '#':
			pairs := (len(at) - len(hashes)) / 2
			out.WriteString(at[:pairs])
			text = at[2*pairs:]
		case c == ',' || c == '}':
			out.WriteByte(c)
		case strings.IndexByte(aliasLetters, c) >= 0 && len(at) < styleEnd:
			value, _ := e.scope.Lookup(aliases[strings.IndexByte(aliasLetters, c)])
			out.WriteString(value)
		default:
			out.WriteString(at[:2])
		}
	}
	return out.String()
}

// skip finds the first of some characters that is neither escaped nor inside a #{ }, or gives -1.
func skip(text, ends string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '#' && i+1 < len(text) && strings.IndexByte(",#{}:", text[i+1]) >= 0 {
			if i++; text[i] == '{' {
				depth++
			}
			continue
		}
		if text[i] == '}' {
			depth--
		}
		if depth == 0 && strings.IndexByte(ends, text[i]) >= 0 {
			return i
		}
	}
	return -1
}

// cut divides text at its first comma that is its own.
func cut(text string) (before, after string, found bool) {
	if at := skip(text, ","); at >= 0 {
		return text[:at], text[at+1:], true
	}
	return text, "", false
}

// pair expands both sides of a comma.
func (e expander) pair(text string) (left, right string, found bool) {
	left, right, found = cut(text)
	return e.expand(left), e.expand(right), found
}

// conditional takes pairs of a condition and a value, and then perhaps a default.
func (e expander) conditional(text string) string {
	for {
		condition, rest, found := cut(text)
		if !found {
			return e.expand(text)
		}
		value, known := e.scope.Lookup(condition)
		if !known {
			if value = e.expand(condition); value == condition {
				value = ""
			}
		}
		chosen, rest, _ := cut(rest)
		if True(value) {
			return e.expand(chosen)
		}
		text = rest
	}
}

// unescape drops the # of each escape that is outside a #{ }.
func unescape(text string) string {
	var out []byte
	depth := 0
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "#{") {
			depth++
		}
		if depth == 0 && text[i] == '#' && i+1 < len(text) && strings.IndexByte(",#}:", text[i+1]) >= 0 {
			i++
		} else if text[i] == '}' {
			depth--
		}
		out = append(out, text[i])
	}
	return string(out)
}
