package model_test

import (
	"fmt"
	"image"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/cli/window/model"
	"tty7/cli/window/render"
	"tty7/internal/config"
	"tty7/internal/split"
	"tty7/messages"
	"tty7/vtgrid"
)

const prefix = "\x02"

// A bench is a model and its renderer with no server. It answers Watch and Inform at once, and keeps
// the other effects for the test.
type bench struct {
	*model.Model
	t       *testing.T
	decoder input.Decoder
	effects []model.Effect
}

func tab(id string, panes ...uint64) messages.TreeTab {
	root := split.NewLeaf(panes[0])
	for i, pane := range panes[1:] {
		root, _ = root.Divide(panes[i], pane, split.Horizontal, 0.5)
	}
	return messages.TreeTab{ID: id, Name: &id, Root: root}
}

// listing is a machine that has one workspace, whose id is its name.
func listing(machine, workspace string, tabs ...messages.TreeTab) mirror.Update {
	update := mirror.Update{
		Machine: machine, AllPanes: &messages.Panes{}, Agents: &messages.Agents{},
		Workspaces: &messages.Workspaces{Workspaces: []messages.Workspace{{ID: workspace, Tabs: len(tabs)}}},
		Trees:      []messages.Tree{{ID: workspace, ActiveTab: &tabs[0].ID, Tabs: tabs}},
	}
	for _, tab := range tabs {
		for _, pane := range tab.Root.Panes() {
			row := messages.Pane{Pane: pane, Workspace: &workspace, Tab: &tab.ID, Live: true, Pid: new(1), Title: "bash", Cwd: "/src"}
			update.AllPanes.Panes = append(update.AllPanes.Panes, row)
		}
	}
	return update
}

// open holds the workspace "ws" in a terminal of 80 by 24.
func open(t *testing.T, options model.Options, tabs ...messages.TreeTab) *bench {
	b := arrive(t, options, listing("", "ws", tabs...))
	b.Held(messages.WorkspaceAttached{})
	b.taken()
	return b
}

// arrive is open before the server has answered the hold.
func arrive(t *testing.T, options model.Options, first mirror.Update) *bench {
	options.Config = config.Window{Prefix: "C-b", Notify: true, Keys: options.Config.Keys}
	m, err := model.New(options, image.Pt(80, 24))
	if err != nil {
		t.Fatal(err)
	}
	m.Now = time.Unix(1000, 0)
	m.Prepare("", 0)
	m.Update(first)
	m.Arrive(model.Arrival{Place: model.Place{Workspace: "ws"}})
	b := &bench{Model: m, t: t}
	b.settle()
	return b
}

func (b *bench) settle() {
	for effects, _ := b.Settle(); len(effects) > 0; effects, _ = b.Settle() {
		for _, effect := range effects {
			switch effect := effect.(type) {
			case model.Watch:
				b.Show(effect.View, mirror.ScreenUpdate{Snapshot: vtgrid.New(80, 21)})
			case model.Unwatch:
			case model.Inform:
				b.Informed()
				b.effects = append(b.effects, effect)
			default:
				b.effects = append(b.effects, effect)
			}
		}
	}
}

// taken is the effects since it was last called.
func (b *bench) taken() (effects []model.Effect) {
	b.settle()
	effects, b.effects = b.effects, nil
	return effects
}

func (b *bench) types(text string) {
	b.Input(append(b.decoder.Feed([]byte(text)), b.decoder.Flush()...))
	b.settle()
}

func (b *bench) deltas(deltas ...messages.Delta) {
	var update mirror.Update
	for _, delta := range deltas {
		update.Events = append(update.Events, messages.Event{Layout: &messages.LayoutEvent{Workspace: new("ws"), Delta: delta}})
	}
	b.Update(update)
	b.settle()
}

// expect compares the effects of one type since taken was last called.
func expect[E any](b *bench, want ...E) {
	b.t.Helper()
	var got []E
	for _, effect := range b.taken() {
		if typed, is := effect.(E); is {
			got = append(got, typed)
		}
	}
	if !reflect.DeepEqual(got, want) {
		b.t.Errorf("the effects are %+v, want %+v", got, want)
	}
}

func (b *bench) screen() string {
	b.settle()
	r := render.Renderer{Model: b.Model, Canvas: uv.NewRenderBuffer(b.Size.X, b.Size.Y)}
	b.Dirty = true
	r.Draw()
	return r.Canvas.String()
}

// shows takes patterns in which ^ and $ are a row's ends. One that starts with ! must not match.
func (b *bench) shows(patterns ...string) {
	b.t.Helper()
	screen := b.screen()
	for _, pattern := range patterns {
		bare, absent := strings.CutPrefix(pattern, "!")
		if regexp.MustCompile("(?m)"+bare).MatchString(screen) == absent {
			b.t.Errorf("%q fails on\n%s", pattern, screen)
		}
	}
}

func (b *bench) at(tab string, pane uint64) {
	b.t.Helper()
	if b.settle(); b.Tab != tab || b.Focused != pane {
		b.t.Errorf("the window is at %s %%%d, want %s %%%d", b.Tab, b.Focused, tab, pane)
	}
}

// click is on the first cell of the text, as drawn.
func (b *bench) click(text string) {
	b.t.Helper()
	for y, line := range strings.Split(b.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			b.types(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", len([]rune(before))+1, y+1))
			return
		}
	}
	b.t.Fatalf("no %q in\n%s", text, b.screen())
}
