// Package options is tmux's options: their names, kinds and defaults, and the rules for setting them.
package options

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/syntax"
)

// A Scope is what an option is set on. One for a Pane can be set on a window too.
type Scope uint8

const (
	// User is an option whose name starts with @, which can be set on anything.
	User Scope = iota
	Server
	Session
	Window
	Pane
)

type kind uint8

const (
	text kind = iota
	number
	flag
	choice
	list
)

// An Option is one that tmux knows, or a user's.
type Option struct {
	Name  string
	Scope Scope
	kind  kind
	// initial is the default, with a line for each item of a list. choices is a word for each.
	initial, choices string
}

// A Ref is an option, or with an Index of 0 or more one item of it.
type Ref struct {
	Option
	Index int
}

// Find takes a name or a unique prefix of one, and perhaps an [index].
func Find(spelled string) (Ref, error) {
	name, subscript, indexed := strings.Cut(spelled, "[")
	ref, invalid := Ref{Option{Name: name}, -1}, fmt.Errorf("invalid option: %s", spelled)
	if indexed {
		var err error
		if ref.Index, err = cells.Number(strings.TrimSuffix(subscript, "]"), 0, math.MaxInt32); err != nil || !strings.HasSuffix(subscript, "]") {
			return ref, invalid
		}
	}
	if strings.HasPrefix(name, "@") {
		return ref, nil
	}
	name = strings.Replace(name, "color", "colour", 1)
	matches := 0
	for _, option := range &table {
		if option.Name == name {
			return Ref{option, ref.Index}, nil
		}
		if name != "" && strings.HasPrefix(option.Name, name) {
			ref.Option, matches = option, matches+1
		}
	}
	switch matches {
	case 0:
		return ref, invalid
	case 1:
		return ref, nil
	}
	return ref, fmt.Errorf("ambiguous option: %s", spelled)
}

// Values are the options that are set at one level. Each has an item at 0, unless it is a list.
type Values map[string]Items

// EncodeMsgpack writes the names in order, so that values that have not changed give the same bytes.
func (v Values) EncodeMsgpack(e *msgpack.Encoder) error {
	err := e.EncodeMapLen(len(v))
	for _, name := range slices.Sorted(maps.Keys(v)) {
		err = errors.Join(err, e.EncodeString(name), e.Encode(v[name]))
	}
	return err
}

// Items are an option's values by index. A list may have gaps.
type Items []Item

// An Item is one of Items, which are in order.
type Item struct {
	Index int
	Value string
}

// String is the values, with spaces between.
func (items Items) String() string {
	var values []string
	for _, item := range items {
		values = append(values, item.Value)
	}
	return strings.Join(values, " ")
}

// Default is the option's global value until that is set.
func (o Option) Default() (items Items) {
	if o.kind != list {
		return Items{{0, o.initial}}
	}
	for line := range strings.Lines(o.initial) {
		items = append(items, Item{len(items), strings.TrimSuffix(line, "\n")})
	}
	return items
}

// In is the option's value at the first of the levels that has it, or else its default.
func (o Option) In(levels ...Values) (items Items, found bool) {
	for _, level := range levels {
		if items, found := level[o.Name]; found {
			return items, true
		}
	}
	return o.Default(), o.Scope != User
}

// InFormat is a value as a format has it, where a flag is 1 or 0.
func (r Ref) InFormat(items Items) string {
	if r.kind == flag {
		return strconv.Itoa(slices.Index([]string{"off", "on"}, items.String()))
	}
	return r.pick(items).String()
}

func (r Ref) pick(items Items) Items {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return r.Index >= 0 && item.Index != r.Index })
}

// Assign gives the option's items once it is set. before is what they were, and a nil value toggles.
func (r Ref) Assign(before Items, value *string, appending bool) (Items, error) {
	if r.Index >= 0 && r.kind != list {
		return nil, fmt.Errorf("not an array: %s[%d]", r.Name, r.Index)
	}
	if value == nil {
		words := strings.Fields(cmp.Or(r.choices, "off on"))
		switch at := slices.Index(words, before.String()); {
		case r.kind != flag && r.kind != choice:
			return nil, errors.New("empty value")
		case at == 0 || at == 1:
			return Items{{0, words[1-at]}}, nil
		}
		return before, nil
	}
	given := *value
	switch r.kind {
	case list:
		return r.assignList(before, given, appending), nil
	case number:
		n, err := cells.Number(given, 0, math.MaxInt32)
		if err != nil {
			return nil, fmt.Errorf("value is %w: %s", err, given)
		}
		given = strconv.Itoa(n)
	case flag:
		at := slices.Index([]string{"off", "on", "no", "yes", "0", "1"}, strings.ToLower(given))
		if at < 0 {
			return nil, fmt.Errorf("bad value: %s", given)
		}
		given = [...]string{"off", "on"}[at%2]
	case choice:
		if !slices.Contains(strings.Fields(r.choices), given) {
			return nil, fmt.Errorf("unknown value: %s", given)
		}
	case text:
		if appending && strings.HasSuffix(r.Name, "-style") && r.Scope != User && before != nil {
			given = "," + given
		}
		if appending {
			given = before.String() + given
		}
	}
	return Items{{0, given}}, nil
}

func (r Ref) assignList(before Items, given string, appending bool) (items Items) {
	if r.Index >= 0 {
		if appending {
			given = r.pick(before).String() + given
		}
		items = append(r.Without(before), Item{r.Index, given})
		slices.SortFunc(items, func(a, b Item) int { return a.Index - b.Index })
		return items
	}
	if appending {
		items = slices.Clone(before)
	}
	free := 0
	for value := range strings.FieldsFuncSeq(given, func(c rune) bool { return c == ',' || c == ' ' && r.Scope == Session }) {
		for free < len(items) && items[free].Index == free {
			free++
		}
		items = slices.Insert(items, free, Item{free, value})
	}
	return items
}

// Without is the items less the one at Index.
func (r Ref) Without(items Items) Items {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Index == r.Index })
}

// Show is the lines that show-options prints. mark follows the name.
func (r Ref) Show(items Items, mark string, valueOnly bool) (lines []string) {
	if items = r.pick(items); len(items) == 0 && r.Index >= 0 {
		items = Items{{r.Index, ""}}
	} else if len(items) == 0 && !valueOnly {
		return []string{r.Name}
	}
	for _, item := range items {
		name := r.Name
		if r.kind == list {
			name += fmt.Sprintf("[%d]", item.Index)
		}
		if valueOnly {
			lines = append(lines, item.Value)
		} else {
			lines = append(lines, name+mark+" "+syntax.Quote(item.Value))
		}
	}
	return lines
}

// Listed is the options that a level of this scope can show: the user's that it has, then tmux's.
func Listed(level Values, scope Scope) (refs []Ref) {
	for _, name := range slices.Sorted(maps.Keys(level)) {
		if strings.HasPrefix(name, "@") {
			refs = append(refs, Ref{Option{Name: name}, -1})
		}
	}
	for _, option := range &table {
		if option.Scope == scope || option.Scope == Pane && scope == Window {
			refs = append(refs, Ref{option, -1})
		}
	}
	return refs
}
