package format

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A modifier is one of those between the { and the colon.
type modifier struct {
	name string
	args []string
}

func (m modifier) arg(index int) string {
	if index < len(m.args) {
		return m.args[index]
	}
	return ""
}

func (m modifier) flag(letter string) bool { return strings.Contains(m.arg(0), letter) }

// modifiers splits them off. If they are malformed there are none, and all of text is the operand.
func (e expander) modifiers(text string) (found []modifier, operand string) {
	endsAt := func(rest string, at int) bool { return at < len(rest) && (rest[at] == ';' || rest[at] == ':') }
	for rest := text; rest != ""; {
		if rest[0] == ':' {
			return found, rest[1:]
		}
		rest = strings.TrimPrefix(rest, ";")
		m := modifier{name: rest[:min(1, len(rest))]}
		switch {
		case endsAt(rest, 2) && slices.Contains([]string{"||", "&&", "!!", "!=", "==", "<=", ">="}, rest[:2]):
			m.name, rest = rest[:2], rest[2:]
		case endsAt(rest, 1) && strings.Contains("labcdnwETSWPL!<>mCNst=peqR", m.name):
			rest = rest[1:]
		case len(rest) < 2 || !strings.Contains("mCLNPSst=peqRW", m.name):
			return nil, text
		default:
			// Punctuation after the name is what separates the arguments.
			ends := ";:"
			if rest = rest[1:]; rest[0] != '-' && rest[0] < unicode.MaxASCII && (unicode.IsPunct(rune(rest[0])) || unicode.IsSymbol(rune(rest[0]))) {
				ends += rest[:1]
			}
			for !endsAt(rest, 0) {
				if rest = rest[len(ends)-2:]; endsAt(rest, 0) {
					break
				}
				end := skip(rest, ends)
				if end < 0 {
					return nil, text
				}
				m.args, rest = append(m.args, e.expand(rest[:end])), rest[end:]
			}
		}
		found = append(found, m)
	}
	return nil, text
}

// replace gives the value of what lies inside a #{ }. If that is malformed, the expansion ends there.
func (e expander) replace(text string) (value string, ok bool) {
	all, operand := e.modifiers(text)
	if value, ok = e.operate(all, operand); !ok {
		return "", false
	}
	// They apply in this order, whatever order they were written in.
	for _, name := range [...]string{"E", "T", "s", "=", "p", "n", "w"} {
		for _, m := range all {
			if m.name == name {
				value = e.finish(m, value)
			}
		}
	}
	return value, true
}

func (e expander) operate(all []modifier, operand string) (string, bool) {
	for _, m := range all {
		switch m.name {
		case "l":
			return unescape(operand), true
		case "a":
			if code, err := strconv.Atoi(e.expand(operand)); err == nil && code >= ' ' && code <= '~' {
				return string(rune(code)), true
			}
			return "", true
		case "c":
			return "", true
		case "S", "W", "P", "L":
			return e.loop(m, operand), true
		case "N":
			kind, name := byte('W'), e.expand(operand)
			if m.flag("s") {
				kind = 'S'
			}
			return Bool(slices.ContainsFunc(e.scope.Each(kind), func(item Item) bool { return item.Name == name })), true
		case "C":
			pattern := e.expand(operand)
			if !m.flag("r") {
				pattern = "*" + pattern + "*"
			}
			return strconv.Itoa(1 + slices.IndexFunc(e.scope.Lines(), matcher(pattern, m))), true
		case "R":
			text, times, ok := e.pair(operand)
			if count, err := strconv.Atoi(times); err == nil && count > 0 && count <= maxLength/max(1, len(text)) {
				return strings.Repeat(text, count), ok
			}
			return "", ok
		case "!", "!!":
			return Bool(True(e.expand(operand)) == (m.name == "!!")), true
		case "||", "&&":
			decisive := m.name == "||"
			for more := true; more; {
				var term string
				if term, operand, more = cut(operand); True(e.expand(term)) == decisive {
					return Bool(decisive), true
				}
			}
			return Bool(!decisive), true
		case "==", "!=", "<", ">", "<=", ">=":
			left, right, ok := e.pair(operand)
			return Bool(compare(m.name, left, right)), ok
		case "m":
			pattern, text, ok := e.pair(operand)
			return Bool(matcher(pattern, m)(text)), ok
		case "e":
			left, right, _ := e.pair(operand)
			return calculate(m, left, right), true
		}
	}
	if rest, is := strings.CutPrefix(operand, "?"); is {
		return e.conditional(rest), true
	}
	if strings.Contains(operand, "#{") {
		return e.expand(operand), true
	}
	return e.variable(all, operand), true
}

func (e expander) variable(all []modifier, name string) string {
	value, found := e.scope.Lookup(name)
	if !found {
		return ""
	}
	for _, kind := range [...]string{"t", "b", "d", "q"} {
		at := slices.IndexFunc(all, func(m modifier) bool { return m.name == kind })
		switch {
		case at < 0:
		case kind == "t":
			return timeOf(value, all[at])
		case kind == "b":
			value = path.Base(value)
		case kind == "d":
			value = path.Dir(cmp.Or(strings.TrimRight(value, "/"), value))
		case all[at].flag("h") || all[at].flag("e"):
			value = strings.ReplaceAll(value, "#", "##")
		default:
			value = Backslash(value, "|&;<>()$`\\\"'*?[# =%")
		}
	}
	return value
}

// Backslash puts one before each of the special characters.
func Backslash(text, special string) string {
	var out []byte
	for _, c := range []byte(text) {
		if strings.IndexByte(special, c) >= 0 {
			out = append(out, '\\')
		}
		out = append(out, c)
	}
	return string(out)
}

func (e expander) finish(m modifier, value string) string {
	count, _ := strconv.Atoi(m.arg(0))
	switch m.name {
	case "E", "T":
		e.clock = e.clock || m.name == "T"
		return e.expand(value)
	case "s":
		if len(m.args) >= 2 {
			return substitute(value, m.args[0], m.args[1], strings.Contains(m.arg(2), "i"))
		}
	case "=":
		return trim(value, count, m.arg(1))
	case "p":
		padding := strings.Repeat(" ", min(max(0, max(count, -count)-width(value)), maxLength))
		if count < 0 {
			return padding + value
		}
		return value + padding
	case "n":
		return strconv.Itoa(len(value))
	case "w":
		return strconv.Itoa(width(value))
	}
	return value
}

func (e expander) loop(m modifier, operand string) string {
	usual, current, differs := cut(operand)
	items := e.scope.Each(m.name[0])
	if m.flag("n") {
		slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Name, b.Name) })
	}
	if m.flag("r") {
		slices.Reverse(items)
	}
	var out strings.Builder
	for i, item := range items {
		text := usual
		if item.Current && differs {
			text = current
		}
		if e.scope = (turn{item.Scope, i == len(items)-1}); out.Len() < maxLength {
			out.WriteString(e.expand(text))
		}
	}
	return out.String()
}

// A turn is a scope within a loop.
type turn struct {
	Scope
	last bool
}

func (t turn) Lookup(name string) (string, bool) {
	if name == "loop_last_flag" {
		return Bool(t.last), true
	}
	return t.Scope.Lookup(name)
}

func compare[T cmp.Ordered](operator string, a, b T) bool {
	sign := "<=>"[cmp.Compare(a, b)+1:][:1]
	if operator == "!=" {
		return sign != "="
	}
	return strings.Contains(operator, sign)
}

func calculate(m modifier, left, right string) string {
	a, errA := strconv.ParseFloat(cmp.Or(strings.TrimLeft(left, " "), "0"), 64)
	b, errB := strconv.ParseFloat(cmp.Or(strings.TrimLeft(right, " "), "0"), 64)
	round, places := math.Trunc, 0
	if strings.Contains(m.arg(1), "f") {
		round, places = func(n float64) float64 { return n }, 2
	}
	if given, err := strconv.ParseUint(m.arg(2), 10, 8); err == nil {
		places = int(given)
	}
	var result float64
	switch a, b = round(a), round(b); m.arg(0) {
	case "+":
		result = a + b
	case "-":
		result = a - b
	case "*":
		result = a * b
	case "/":
		result = a / b
	case "m", "%":
		result = math.Mod(a, b)
	case "==", "!=", "<", ">", "<=", ">=":
		if compare(m.arg(0), a, b) {
			result = 1
		}
	default:
		return ""
	}
	if errA != nil || errB != nil {
		return ""
	}
	// Adding zero turns a negative zero into a plain one.
	return strconv.FormatFloat(round(result)+0, 'f', places, 64)
}

func timeOf(value string, m modifier) string {
	seconds, err := strconv.ParseInt(value, 10, 64)
	if err != nil || seconds <= 0 {
		return ""
	}
	when, layout := time.Unix(seconds, 0), time.ANSIC
	switch age := now().Sub(when); {
	case m.flag("f") && len(m.args) > 1:
		return strftime(unescape(m.args[1]), when)
	case !m.flag("p"):
	case age < 24*time.Hour:
		layout = "15:04"
	case age < 28*24*time.Hour:
		layout = "Mon02"
	case age < 365*24*time.Hour:
		layout = "02Jan"
	default:
		layout = "Jan06"
	}
	return when.Format(layout)
}
