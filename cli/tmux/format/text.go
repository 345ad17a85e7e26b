package format

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
)

var now = time.Now

// Glob reports whether text matches a pattern of fnmatch(3), in which * also matches a slash.
func Glob(pattern, text string) bool { return matcher(pattern, modifier{})(text) }

func matcher(pattern string, m modifier) func(string) bool {
	if !m.flag("r") {
		pattern = globAsRegexp(pattern)
	}
	compiled, err := compile(pattern, m.flag("i"))
	return func(text string) bool { return err == nil && compiled.MatchString(text) }
}

func compile(pattern string, anyCase bool) (*regexp.Regexp, error) {
	flags := "(?s)"
	if anyCase {
		flags = "(?si)"
	}
	compiled, err := regexp.Compile(flags + pattern)
	if err == nil {
		compiled.Longest()
	}
	return compiled, err
}

func globAsRegexp(glob string) string {
	out := []byte{'^'}
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '*':
			out = append(out, ".*"...)
		case c == '?':
			out = append(out, '.')
		case c == '[' && classLength(glob[i:]) > 0:
			class := glob[i:][:classLength(glob[i:])]
			if i += len(class) - 1; class[1] == '!' {
				class = "[^" + class[2:]
			}
			out = append(out, class...)
		default:
			if c == '\\' && i+1 < len(glob) {
				i++
			}
			out = append(out, regexp.QuoteMeta(glob[i:i+1])...)
		}
	}
	return string(append(out, '$'))
}

// classLength measures the [ ] that glob starts with, or is 0 if that is not closed.
func classLength(glob string) int {
	first := 1
	if strings.HasPrefix(glob, "[!") || strings.HasPrefix(glob, "[^") {
		first++
	}
	for i := first; i < len(glob); i++ {
		if name := glob[i:min(len(glob), i+len("[:xdigit:]"))]; strings.HasPrefix(name, "[:") && strings.Index(name, ":]") > 0 {
			i += strings.Index(name, ":]") + 1
		} else if glob[i] == ']' && i > first {
			return i + 1
		}
	}
	return 0
}

// substitute replaces each match. In with, \1 is the first group.
func substitute(text, pattern, with string, anyCase bool) string {
	compiled, err := compile(pattern, anyCase)
	if err != nil || text == "" || len(with) > maxLength/len(text) {
		return text
	}
	var template []byte
	for i := 0; i < len(with); i++ {
		escaped := with[i] == '\\' && i+1 < len(with)
		if escaped {
			i++
		}
		switch c := with[i]; {
		case escaped && c >= '0' && c <= '9':
			template = append(template, '$', '{', c, '}')
		case c == '$':
			template = append(template, "$$"...)
		default:
			template = append(template, c)
		}
	}
	return compiled.ReplaceAllString(text, string(template))
}

func width(text string) int { return displaywidth.String(text) }

// trim keeps the first cells of text, or for a negative count the last, and marks a cut.
func trim(text string, count int, marker string) string {
	room := max(count, -count)
	if count == 0 || width(text) <= room {
		return text
	}
	runes := []rune(text)
	if count < 0 {
		slices.Reverse(runes)
	}
	runes = runes[:max(0, slices.IndexFunc(runes, func(r rune) bool {
		room -= width(string(r))
		return room < 0
	}))]
	if count > 0 {
		return string(runes) + marker
	}
	slices.Reverse(runes)
	return marker + string(runes)
}

// The letters of strftime(3) that Go's layouts have, and those layouts.
const timeLetters = "aAbBcdDeFhHIjmMprRSTxXyYzZ"

var timeLayouts = [...]string{
	"Mon", "Monday", "Jan", "January", time.ANSIC, "02", "01/02/06", "_2", time.DateOnly, "Jan", "15", "03", "002", "01", "04", "PM",
	"03:04:05 PM", "15:04", "05", time.TimeOnly, "01/02/06", time.TimeOnly, "06", "2006", "-0700", "MST",
}

func strftime(text string, when time.Time) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] != '%' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		i++
		switch at := strings.IndexByte(timeLetters, text[i]); {
		case at >= 0:
			out = when.AppendFormat(out, timeLayouts[at])
		case text[i] == 's':
			out = strconv.AppendInt(out, when.Unix(), 10)
		case strings.IndexByte("%nt", text[i]) >= 0:
			out = append(out, "%\n\t"[strings.IndexByte("%nt", text[i])])
		default:
			out = append(out, '%', text[i])
		}
	}
	return string(out)
}
