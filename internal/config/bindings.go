package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"tty7/internal/keys"
)

// This file says what each key does after the window's prefix.
//
// A key's name is one character, or a name as package keys spells it. The configuration checks its
// [window.keys] table here, so this package imports nothing that draws.

// An Action is something that a key can do. Its value is its name in the configuration, or a colon and
// then a verb's command line.
type Action string

const (
	NoAction Action = "none"

	NewTab       Action = "new-tab"
	NextTab      Action = "next-tab"
	PreviousTab  Action = "previous-tab"
	LastTab      Action = "last-tab"
	RenameTab    Action = "rename-tab"
	MoveTabLeft  Action = "move-tab-left"
	MoveTabRight Action = "move-tab-right"
	MoveTab      Action = "move-tab"
	SelectTab    Action = "select-tab"
	CloseTab     Action = "close-tab"

	SplitRight   Action = "split-right"
	SplitDown    Action = "split-down"
	FocusLeft    Action = "focus-left"
	FocusRight   Action = "focus-right"
	FocusUp      Action = "focus-up"
	FocusDown    Action = "focus-down"
	NextPane     Action = "next-pane"
	LastPane     Action = "last-pane"
	ResizeLeft   Action = "resize-left"
	ResizeRight  Action = "resize-right"
	ResizeUp     Action = "resize-up"
	ResizeDown   Action = "resize-down"
	Zoom         Action = "zoom"
	ClosePane    Action = "close-pane"
	NumberPanes  Action = "number-panes"
	BreakPane    Action = "break-pane"
	SwapPrevious Action = "swap-previous"
	SwapNext     Action = "swap-next"
	Rotate       Action = "rotate"
	Resume       Action = "resume"

	// An action that picks a layout has the layout's name.
	NextLayout     Action = "next-layout"
	EvenHorizontal Action = "even-horizontal"
	EvenVertical   Action = "even-vertical"
	MainHorizontal Action = "main-horizontal"
	MainVertical   Action = "main-vertical"
	Tiled          Action = "tiled"

	Choose            Action = "choose"
	NewWorkspace      Action = "new-workspace"
	NextWorkspace     Action = "next-workspace"
	PreviousWorkspace Action = "previous-workspace"
	LastWorkspace     Action = "last-workspace"
	Tree              Action = "tree"
	Find              Action = "find"
	RenameWorkspace   Action = "rename-workspace"
	TakeOver          Action = "take-over"
	WaitingAgent      Action = "waiting-agent"
	Inbox             Action = "inbox"
	Review            Action = "review"
	NewTask           Action = "new-task"
	Ports             Action = "ports"

	Scrollback Action = "scrollback"
	PageUp     Action = "page-up"
	Search     Action = "search"
	Grep       Action = "grep"
	Paste      Action = "paste"
	Sidebar    Action = "sidebar"
	Redraw     Action = "redraw"
	Command    Action = "command"
	Help       Action = "help"
	Detach     Action = "detach"
)

type binding struct {
	action Action
	keys   []string
}

// defaults are tmux's keys wherever tmux has the action. The first key is the one that hints show.
func defaults() []binding {
	return []binding{
		{NewTab, []string{"c"}}, {NextTab, []string{"n"}}, {PreviousTab, []string{"p"}}, {LastTab, []string{"l"}},
		{RenameTab, []string{","}}, {MoveTabLeft, []string{"<"}}, {MoveTabRight, []string{">"}}, {CloseTab, []string{"&"}},
		{SplitRight, []string{"%"}}, {SplitDown, []string{`"`}},
		{FocusLeft, []string{"left"}}, {FocusRight, []string{"right"}}, {FocusUp, []string{"up"}}, {FocusDown, []string{"down"}},
		{NextPane, []string{"o"}}, {LastPane, []string{";"}},
		{ResizeLeft, []string{"C-left", "M-left"}}, {ResizeRight, []string{"C-right", "M-right"}},
		{ResizeUp, []string{"C-up", "M-up"}}, {ResizeDown, []string{"C-down", "M-down"}},
		{Zoom, []string{"z"}}, {ClosePane, []string{"x"}},
		{MoveTab, []string{"."}}, {SelectTab, []string{"'"}},
		{NumberPanes, []string{"q"}}, {BreakPane, []string{"!"}}, {SwapPrevious, []string{"{"}}, {SwapNext, []string{"}"}},
		{Rotate, []string{"C-o"}}, {Resume, []string{"R"}}, {NextLayout, []string{"space"}},
		{EvenHorizontal, []string{"M-1"}}, {EvenVertical, []string{"M-2"}}, {MainHorizontal, []string{"M-3"}},
		{MainVertical, []string{"M-4"}}, {Tiled, []string{"M-5"}},
		{Tree, []string{"w"}}, {Find, []string{"f"}}, {LastWorkspace, []string{"L"}}, {Command, []string{":"}},
		{Choose, []string{"s"}}, {NewWorkspace, []string{"C"}}, {NextWorkspace, []string{")"}},
		{PreviousWorkspace, []string{"("}}, {RenameWorkspace, []string{"$"}}, {TakeOver, []string{"T"}},
		{WaitingAgent, []string{"a"}}, {Inbox, []string{"i"}}, {Review, []string{"D"}}, {NewTask, []string{"N"}}, {Ports, []string{"P"}},
		{Scrollback, []string{"["}}, {PageUp, []string{"pageup"}}, {Search, []string{"/"}}, {Grep, []string{"F"}}, {Paste, []string{"]"}},
		{Sidebar, []string{"b"}}, {Redraw, []string{"r"}}, {Help, []string{"?"}}, {Detach, []string{"d"}},
	}
}

// Repeats reports whether the key may be pressed again at once without the prefix.
func (a Action) Repeats() bool {
	return a == ResizeLeft || a == ResizeRight || a == ResizeUp || a == ResizeDown
}

// Verb is the command line of an action that runs one.
func (a Action) Verb() (line string, is bool) {
	line, is = strings.CutPrefix(string(a), ":")
	return line, is && strings.TrimSpace(line) != ""
}

// A Bindings holds the bindings in force.
type Bindings struct {
	actions map[string]Action
	hints   map[Action]string
}

// NewBindings lays the user's keys over the defaults.
func NewBindings(custom map[string]string) (Bindings, error) {
	table := Bindings{actions: map[string]Action{}, hints: map[Action]string{}}
	for _, written := range slices.Sorted(maps.Keys(custom)) {
		key, err := checkBinding(written, Action(custom[written]))
		if err != nil {
			return Bindings{}, err
		}
		table.bind(key, Action(custom[written]))
	}
	for _, b := range defaults() {
		for _, key := range b.keys {
			table.bind(key, b.action)
		}
	}
	return table, nil
}

// checkBinding gives the key's one name.
func checkBinding(written string, action Action) (key string, err error) {
	_, isVerb := action.Verb()
	if !isVerb && action != NoAction && !slices.ContainsFunc(defaults(), func(b binding) bool { return b.action == action }) {
		return "", fmt.Errorf("unknown action %q; docs/window.md lists them, and a verb starts with a colon, as in \":split --h\"", action)
	}
	return SpellKey(written)
}

// RootBindings gives the action of each key that needs no prefix.
func RootBindings(custom map[string]string) (map[string]Action, error) {
	actions := map[string]Action{}
	for written, action := range custom {
		key, err := checkBinding(written, Action(action))
		if err != nil {
			return nil, err
		}
		if utf8.RuneCountInString(key) == 1 || key == "space" {
			return nil, errors.New("a key that needs no prefix must not be a character, which could then not be typed")
		}
		actions[key] = Action(action)
	}
	return actions, nil
}

// checkKeys names the entry that is wrong in either table of keys, and its line.
func checkKeys(text []byte, window Window) error {
	for _, table := range []string{"keys", "root_keys"} {
		entries := map[string]map[string]string{"keys": window.Keys, "root_keys": window.RootKeys}[table]
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			_, err := checkBinding(key, Action(entries[key]))
			if table == "root_keys" {
				_, err = RootBindings(map[string]string{key: entries[key]})
			}
			if err != nil {
				return fmt.Errorf("line %d: %q in window.%s: %w", lineOfEntry(text, "window", table, key), key, table, err)
			}
		}
	}
	return nil
}

// lineOfEntry is the line of an inline table, for an entry in one.
func lineOfEntry(text []byte, path ...string) int {
	var table []string
	for e := range Expressions(text) {
		if key := slices.Concat(table, e.Key); e.Kind != unstable.KeyValue {
			table = e.Key
		} else if slices.Equal(key, path[:min(len(key), len(path))]) {
			return e.Line
		}
	}
	return 1
}

// bind keeps what came first.
func (t Bindings) bind(key string, action Action) {
	if _, taken := t.actions[key]; taken {
		return
	}
	t.actions[key] = action
	if t.hints[action] == "" {
		t.hints[action] = key
	}
}

// Action is what the key does, and whether it is bound at all, be it to None.
func (t Bindings) Action(key string) (Action, bool) {
	action, bound := t.actions[key]
	return action, bound
}

// Key is a key that does the action, or empty if none does.
func (t Bindings) Key(action Action) string { return t.hints[action] }

// Verbs is the keys that run a verb, in order.
func (t Bindings) Verbs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.actions)), func(key string) bool {
		_, isVerb := t.actions[key].Verb()
		return !isVerb
	})
}

// SpellKey gives a key's one name. Keys that a terminal cannot tell apart, as C-i and tab, share one.
func SpellKey(name string) (string, error) {
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) && unicode.IsGraphic(r) && r != ' ' {
		return name, nil
	}
	key, err := keys.Parse(name)
	if err != nil {
		return "", err
	}
	switch spelled := key.String(); spelled {
	case "S-enter", "S-escape", "S-space", "S-backspace":
		return strings.TrimPrefix(spelled, "S-"), nil
	}
	switch string(key.Bytes(false)) {
	case "\x1f":
		return "C-_", nil
	case "\x00":
		return "C-space", nil
	case "\t":
		return "tab", nil
	case "\r":
		return "enter", nil
	case "\x1b":
		return "escape", nil
	case "\x7f":
		return "backspace", nil
	}
	return key.String(), nil
}
