package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// setAside comments out an empty `hooks = []`, which no [[hooks]] table may follow.
const setAside = "# set aside by tty7 hooks install: "

// table is one [[hooks]] table, from the start of its first line to the end of its last.
type table struct {
	start, end     int
	event, command string
}

func (c commands) editTOML(text []byte, wanted bool) ([]byte, error) {
	if err := toml.Unmarshal(text, &struct{}{}); err != nil {
		line := 0
		if detail, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = detail.Position()
		}
		return nil, fmt.Errorf("it is not valid TOML (line %d: %w); mend it and try again", line, err)
	}
	tables, emptyList := scanTOML(text)
	ours := slices.DeleteFunc(slices.Clone(tables), func(t table) bool { return !c.owns(t.command) })
	if wanted && c.areCurrent(ours) || !wanted && len(ours) == 0 {
		return text, nil
	}
	eol := lineEnding(text)
	edited := slices.Clone(text)
	for _, t := range slices.Backward(ours) {
		// The line break that was added before the table goes too, unless that would join two lines.
		if before, found := bytes.CutSuffix(edited[:t.start], []byte(eol)); found && (t.end == len(edited) || bytes.HasSuffix(before, []byte(eol))) {
			t.start = len(before)
		}
		edited = slices.Delete(edited, t.start, t.end)
	}
	// A file of the user's that was empty has a line break before our first table.
	wholly := len(edited) == 0 && (text == nil || len(ours) > 0 && ours[0].start == 0)
	if !wanted {
		if at := bytes.Index(edited, []byte(setAside)); at >= 0 && len(tables) == len(ours) {
			edited = slices.Delete(edited, at, at+len(setAside))
		}
		if wholly {
			return nil, nil
		}
		return edited, nil
	}
	if emptyList >= 0 {
		edited = slices.Insert(edited, emptyList, []byte(setAside)...)
	}
	for i, binding := range c.kind.Hooks.Events {
		if i > 0 || !wholly {
			edited = append(edited, eol...)
		}
		// JSON's strings are TOML's too. Any key beyond these two would make Kimi reject the file.
		edited = fmt.Appendf(edited, "[[hooks]]%sevent = %q%scommand = %s%s", eol, binding.Name, eol, encode(c.line(binding.Event), "", ""), eol)
	}
	var check struct{ Hooks []struct{ Event string } }
	if err := toml.Unmarshal(edited, &check); err != nil {
		return nil, errors.New("its hooks are not written as [[hooks]] tables; rewrite them so and try again")
	}
	return edited, nil
}

func (c commands) areCurrent(ours []table) bool {
	for _, binding := range c.kind.Hooks.Events {
		if !slices.ContainsFunc(ours, func(t table) bool { return t.event == binding.Name && t.command == c.line(binding.Event) }) {
			return false
		}
	}
	return len(ours) == len(c.kind.Hooks.Events)
}

// scanTOML finds the [[hooks]] tables of a valid file, and the offset of a one-line `hooks = []` or -1.
func scanTOML(text []byte) (tables []table, emptyList int) {
	emptyList = -1
	var parser unstable.Parser
	parser.Reset(text)
	atTop, inHook := true, false
	for parser.NextExpression() {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key, start := string(keys.Node().Data), int(keys.Node().Raw.Offset)
		isHooks := key == "hooks" && keys.IsLast()
		if expression.Kind != unstable.KeyValue {
			if atTop, inHook = false, isHooks && expression.Kind == unstable.ArrayTable; inHook {
				tables = append(tables, table{start: bytes.LastIndexByte(text[:start], '\n') + 1})
			}
			continue
		}
		value, end := expression.Value(), int(expression.Raw.Offset+expression.Raw.Length)
		if atTop && isHooks && value.Kind == unstable.Array && value.Child() == nil && !bytes.ContainsRune(text[start:end], '\n') {
			emptyList = start
		}
		if !inHook {
			continue
		}
		t := &tables[len(tables)-1]
		if t.end = len(text); bytes.ContainsRune(text[end:], '\n') {
			t.end = end + bytes.IndexByte(text[end:], '\n') + 1
		}
		switch key {
		case "event":
			t.event = string(value.Data)
		case "command":
			t.command = string(value.Data)
		}
	}
	return tables, emptyList
}
