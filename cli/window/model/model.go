// Package model is the window's state and rules: what is on show, and what each key and click does.
//
// It does no input or output. Its methods take what has happened, and it answers with Effects for the
// window to carry out. The layout is the server's: the model asks for a change, and shows what the
// mirror then has. Package render draws the exported fields.
package model

import (
	"cmp"
	"fmt"
	"image"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/mirror"
	"tty7/internal/config"
	"tty7/messages"
)

// noticeTime is enough to read a line. A key clears a notice sooner.
const noticeTime = 4 * time.Second

// Options do not change while the window is open, but for Config.
type Options struct {
	// ID tells this window from others to the server.
	ID uint64
	// ReadOnly never types or resizes. Share joins a workspace without taking it over.
	ReadOnly, Share bool
	Config          config.Window
	// Tmux is nil unless the window stands for a tmux client.
	Tmux *Tmux
	// OwnPane is the pane of this machine that the window runs in, which it must not show.
	OwnPane uint64
	// Dir, Env and Home are the window's own, for shells on this machine.
	Dir, Home string
	Env       []string
}

// A Model is one window.
type Model struct {
	Options
	Prefix   string
	Bindings config.Bindings
	rootKeys map[string]config.Action
	// Now is set by the caller before each method that it calls.
	Now  time.Time
	Size image.Point
	// Dirty says that more than a pane's screen has changed. Whoever draws clears it.
	Dirty   bool
	effects []Effect

	// What the servers have. Server is the machine on show, and Tree its workspace on show, if any.
	Mirror mirror.Mirror
	Server *mirror.Machine
	Tree   messages.Tree
	// awaited counts the commands whose effect is not yet on show, and informs the reports of where
	// the window is that the mirror has not caught up with.
	awaited, informs int
	// starting is set from a workspace's opening until any stopped panes of it have been asked to start.
	starting bool
	// made has the panes that this window opened, which have no other size to go back to.
	made map[uint64]bool

	// What is on show. Alone is a pane that is shown without its tab.
	Tab            string
	Focused, Alone uint64
	Layout         Layout
	Views          map[uint64]*View
	Hold           HoldState
	Marks          map[string]Mark
	Sidebar        Sidebar
	colors         outerColors
	// FirstTab is where the tab bar starts, and TabsScrolled says that the person put it there.
	FirstTab      int
	TabsScrolled  bool
	tabs          map[string]tabState
	lastTab       string
	lastPane      uint64
	lastWorkspace Place
	// lastName is the workspace's while it had panes, whose directory may be all that names it.
	lastName string
	// activeBySide says that the next change of the active tab only follows from a tab's opening or closing.
	activeBySide bool
	nextLayout   int

	// What the person is doing.
	Mode     Mode
	Question Question
	Picker   Picker
	Page     Page
	Notice   string
	// Each of these that is open lies over those before it, and has the keyboard.
	Popup  *Popup
	Inbox  *Inbox
	Review *Review
	Form   *Form
	// What has been written and not yet sent.
	drafts   map[mirror.Address]string
	comments map[mirror.Address][]mirror.Comment
	task     mirror.Task
	// answered has the last question of each agent that was answered here, and markedRead when its last turn that was read here ended.
	answered   map[mirror.Address]string
	markedRead map[mirror.Address]int64
	// blurred says that the outer terminal has lost the keyboard, so nobody may be looking.
	blurred bool
	// Buttons are set by whoever draws.
	Buttons   []Button
	held      []uv.Event
	drag      drag
	lastClick click
	clipboard string
	commands  []string

	noticeEnds, repeatEnds, holdingEnds time.Time
}

// New shows nothing until Prepare and Arrive are called.
func New(options Options, size image.Point) (m *Model, err error) {
	m = &Model{
		Options: options, Size: size, Views: map[uint64]*View{}, Marks: map[string]Mark{},
		tabs: map[string]tabState{}, made: map[uint64]bool{},
		drafts: map[mirror.Address]string{}, comments: map[mirror.Address][]mirror.Comment{},
		answered: map[mirror.Address]string{}, markedRead: map[mirror.Address]int64{},
	}
	m.Sidebar.wanted = either(options.Config.Sidebar && options.Tmux == nil, ifRoomy, hidden)
	return m, m.Configure(options.Config)
}

// Configure takes the settings, or with an error changes nothing.
func (m *Model) Configure(settings config.Window) error {
	prefix, badPrefix := config.SpellKey(settings.Prefix)
	bindings, badKeys := config.NewBindings(settings.Keys)
	rootKeys, badRootKeys := config.RootBindings(settings.RootKeys)
	if err := cmp.Or(badPrefix, badKeys, badRootKeys); err != nil {
		return err
	}
	if settings.Sidebar != m.Config.Sidebar && m.Tmux == nil {
		m.Sidebar.wanted = either(settings.Sidebar, ifRoomy, hidden)
		defer m.arrange()
	}
	m.Config, m.Prefix, m.Bindings, m.rootKeys, m.Dirty = settings, prefix, bindings, rootKeys, true
	return nil
}

// Resize takes the terminal's size.
func (m *Model) Resize(size image.Point) {
	if size != m.Size {
		m.Size = size
		m.lead()
	}
	m.arrange()
}

// Settle acts on what the time has made due, and on the input that need wait no longer. It returns the
// effects of all that has happened, and when it must be called again at the latest, or zero.
func (m *Model) Settle() (effects []Effect, next time.Time) {
	due := func(deadline *time.Time) bool {
		if deadline.IsZero() || deadline.After(m.Now) {
			return false
		}
		*deadline = time.Time{}
		return true
	}
	if due(&m.noticeEnds) {
		m.Notice, m.Dirty = "", true
	}
	if due(&m.repeatEnds) {
		m.setMode(Typing)
	}
	m.takeHeldInput(due(&m.holdingEnds))
	m.markShownRead()
	next = earlier(earlier(m.noticeEnds, m.settleInbox()), earlier(m.repeatEnds, m.holdingEnds))
	for v := range m.AllViews {
		v.Printed = v.Release(m.Now) || v.Printed
		next = earlier(next, v.HeldUntil)
	}
	effects, m.effects = m.effects, nil
	return effects, next
}

// earlier takes zero for never.
func earlier(a, b time.Time) time.Time { return either(a.IsZero() || !b.IsZero() && b.Before(a), b, a) }

// Tell shows a notice on the hint line for a while.
func (m *Model) Tell(format string, args ...any) {
	m.Notice, m.noticeEnds, m.Dirty = fmt.Sprintf(format, args...), m.Now.Add(noticeTime), true
}

// TellAndKeep shows a notice until the next key.
func (m *Model) TellAndKeep(notice string) {
	m.Notice, m.noticeEnds, m.Dirty = notice, time.Time{}, true
}

// tellFailure does nothing for nil.
func (m *Model) tellFailure(what string, err error) {
	if err != nil {
		m.TellAndKeep(what + ": " + strings.Join(strings.Fields(err.Error()), " "))
	}
}

// KeyFor is a clause that names an action's key, or nothing if it has none.
func (m *Model) KeyFor(action config.Action, does string) string {
	if key := m.Bindings.Key(action); key != "" {
		return "; " + m.Prefix + " " + key + " " + does
	}
	return ""
}

// Offline reports that the machine on show cannot be reached now.
func (m *Model) Offline() bool { return m.Server.Problem != nil }

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
