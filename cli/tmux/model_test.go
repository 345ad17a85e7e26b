package tmux

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/internal/split"
	"tty7/messages"
)

// plain is the model of workspaces that no tmux command has touched.
func plain() *model {
	beside, _ := split.NewLeaf(1).Divide(1, 2, split.Horizontal, 0.5)
	tab := func(name string, root split.Node) messages.TreeTab {
		return messages.TreeTab{ID: name, Name: &name, Root: root}
	}
	layout := messages.Layout{Trees: []messages.Tree{
		{ID: "11111111", Name: new("alpha"), ActiveTab: new("edit"), Tabs: []messages.TreeTab{tab("edit", beside), tab("logs", split.NewLeaf(3))}},
		{ID: "22222222", Name: new("alps"), Tabs: []messages.TreeTab{tab("one", split.NewLeaf(4))}},
		{ID: "33333333", Name: new("stopped"), Tabs: []messages.TreeTab{tab("two", split.NewLeaf(5))}},
	}}
	for id := range uint64(4) {
		layout.Panes = append(layout.Panes, messages.PaneState{Pane: id + 1, Cols: 40, Rows: 24, Live: true})
	}
	return build(layout, "default")
}

var targets = []struct {
	text string
	kind level
	want string
}{
	{"", aPane, "%1"}, {"1", aPane, "%2"}, {"1", aWindow, "%3"}, {"logs", aPane, "%3"}, {"alps", aPane, "%4"},
	{"$1", aPane, "%4"}, {"@1", aSession, "%3"}, {"%2", aSession, "%2"}, {"alph:l", aPane, "%3"}, {"*ps:", aPane, "%4"},
	{":+", aPane, "%3"}, {":{end}", aPane, "%3"}, {".right", aPane, "%2"}, {"{right-of}", aPane, "%2"}, {"alpha:^.-", aPane, "%2"},
	{"al", aSession, "can't find session: al"}, {"=alph", aSession, "can't find session: alph"},
	{"stopped", aSession, "can't find session: stopped"}, {"alps:@0", aWindow, "can't find window: @0"},
	{":logs.%1", aPane, "can't find pane: %1"}, {":0.0", anIndex, "can't specify pane here"}, {"~", aPane, "no marked target"},
}

func TestTargets(t *testing.T) {
	m := plain()
	for _, c := range targets {
		found, err := m.resolve(c.text, c.kind, m.sessions[0].target())
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%%%d", found.pane.Pane)
		}
		if got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func FuzzTarget(f *testing.F) {
	for _, c := range targets {
		f.Add(c.text, uint8(c.kind))
	}
	m := plain()
	f.Fuzz(func(t *testing.T, text string, kind uint8) {
		found, err := m.resolve(text, level(kind%3), m.sessions[0].target())
		if err == nil && (found.pane.window != found.window || found.window.session != found.session) {
			t.Errorf("%q names parts that do not hold each other", text)
		}
	})
}

// Otherwise every command that only reads would write to the database.
func TestAnUnchangedLabelEncodesAlike(t *testing.T) {
	var label, read groupLabel
	for _, name := range strings.Fields("a b c d e f g h i j") {
		set(&label.Session, name, name)
	}
	stored := encode(label)
	if err := msgpack.Unmarshal(stored, &read); err != nil || string(encode(read)) != string(stored) {
		t.Errorf("%q became %q: %v", stored, encode(read), err)
	}
}

func TestKeysBecomeSends(t *testing.T) {
	for line, want := range map[string]string{
		"echo Space hi Enter":        `"echo hi" [] true;`,
		"ls C-m":                     `"ls" [] true;`,
		"^c Up x BTab c-m-A F5 0x41": `"" [C-c up] false;"x" [backtab C-M-A f5] false;"A" [] false;`,
		"return del F13 C- a-b":      `"returndelF13C-a-b" [] false;`,
	} {
		var got string
		for _, send := range sendsOf(strings.Fields(line), false, false) {
			got += fmt.Sprintf("%q %v %t;", send.Text, send.Keys, send.Enter)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}
