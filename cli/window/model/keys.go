package model

import (
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/window/input"
	"tty7/internal/config"
	"tty7/internal/keys"
)

const (
	// holdPatience bounds how long keys wait for the pane that they are meant for. It is above the
	// grace that a closing pane gets.
	holdPatience = 5 * time.Second
	// repeatTime is how long a resize key goes on working without the prefix, as in tmux.
	repeatTime = 500 * time.Millisecond
)

// A Mode says where the next key goes.
type Mode int

const (
	Typing Mode = iota
	Prefixed
	// Repeating follows a resize key.
	Repeating
	Asking
	// Paging shows the help, or a verb's output.
	Paging
	Picking
	Numbering
)

func (m *Model) setMode(to Mode) { m.Mode, m.repeatEnds, m.Dirty = to, time.Time{}, true }

// Covered reports that something lies over the panes.
func (m *Model) Covered() bool { return m.Mode >= Paging || m.Popup != nil || m.OnScreen() }

// OnScreen reports that the inbox, a review or the form has the keyboard.
func (m *Model) OnScreen() bool { return m.Inbox != nil || m.Review != nil || m.Form != nil }

// Input takes what the terminal has sent. Settle acts on it.
func (m *Model) Input(events []uv.Event) { m.held = append(m.held, events...) }

// takeHeldInput acts on input in order. Keys typed straight after a command wait for its effect, so
// that they reach the new pane and are encoded for its modes. Once that has taken too long they wait
// no more, so that the person can still detach from a server that hangs.
func (m *Model) takeHeldInput(overdue bool) {
	for len(m.held) > 0 {
		if m.busy() && !overdue {
			m.holdingEnds = earlier(m.holdingEnds, m.Now.Add(holdPatience))
			return
		}
		event := m.held[0]
		m.held, m.holdingEnds = m.held[1:], time.Time{}
		m.take(event)
		if n := len(m.effects); n > 0 {
			if _, closing := m.effects[n-1].(Quit); closing {
				m.held = nil
			}
		}
	}
}

func (m *Model) busy() bool {
	v := m.Focus()
	unready := v != nil && (v.Screen == nil && !v.Ended || v.Ended && m.starting || m.Tree.ID == "" && !m.Server.Listed)
	return !m.Offline() && (m.awaited > 0 || m.Hold.pending || unready)
}

func (m *Model) take(event uv.Event) {
	m.hearColor(event)
	switch event := event.(type) {
	case input.Key:
		m.lead()
		m.press(event)
	case input.Aside:
		if v := m.Focus(); v != nil && m.Mode == Typing && !m.OnScreen() && v.Copying == nil && !v.Ended && !m.Watching() {
			m.typeInto(v, event.Bytes(v.Modes()))
		}
	case input.Paste:
		m.lead()
		m.paste(event)
	case uv.MouseEvent:
		m.point(event)
	case uv.FocusEvent:
		m.blurred = false
		m.reportFocus(true)
	case uv.BlurEvent:
		m.blurred = true
		m.reportFocus(false)
	}
}

func (m *Model) press(key input.Key) {
	if m.Notice != "" {
		m.Notice, m.Dirty = "", true
	}
	m.blurred = false
	action, bound := m.Bindings.Action(key.Name)
	if !bound {
		action, bound = m.Bindings.Action(latin(key.Name))
	}
	if m.Mode == Repeating && !action.Repeats() {
		m.setMode(Typing)
	}
	switch {
	case m.Mode == Asking:
		m.answer(key)
	case m.Mode == Prefixed && key.Name == m.Prefix:
		if m.setMode(Typing); !m.OnScreen() {
			m.pressInPane(key)
		}
	case m.Mode == Prefixed, m.Mode == Repeating:
		m.setMode(Typing)
		m.pressAfterPrefix(key.Name, action, bound)
	case key.Name == m.Prefix:
		m.setMode(Prefixed)
	case m.Mode == Paging:
		m.pressInPage(latin(key.Name))
	case m.Mode == Picking:
		m.pressInPicker(key)
	case m.Mode == Numbering:
		m.setMode(Typing)
		if n, panes := digit(key.Name), m.Layout.Tiles; n >= 0 && n < len(panes) {
			m.focusOn(panes[n].Pane)
		}
	case m.Form != nil:
		m.pressInForm(key)
	case m.Review != nil:
		m.pressInReview(latin(key.Name))
	case m.Inbox != nil:
		m.pressInInbox(latin(key.Name))
	case m.isRootKey(key.Name):
		m.do(m.rootKeys[key.Name])
	default:
		m.pressInPane(key)
	}
}

// latin lets a command's letter be typed in a Cyrillic or Greek layout.
func latin(key string) string { return strings.Map(keys.Latin, key) }

// isRootKey reports a key that acts with no prefix. A program in pass_to, or in a popup, gets it instead.
func (m *Model) isRootKey(key string) bool {
	action := m.rootKeys[key]
	if action == "" || action == config.NoAction || m.Popup != nil {
		return false
	}
	v := m.Focus()
	return v == nil || v.Ended || v.Copying != nil || !slices.Contains(m.Config.PassTo, m.row(v).Title)
}

// digit counts from 0 for the key 1, so the key 0 is the tenth, as on the keyboard. Any other key is -1.
func digit(key string) int {
	if len(key) != 1 || key < "0" || key > "9" {
		return -1
	}
	return int(key[0]-'0'+9) % 10
}

func (m *Model) pressAfterPrefix(key string, action config.Action, bound bool) {
	switch {
	case bound && action != config.NoAction:
		m.do(action)
	case !bound && digit(key) >= 0:
		m.ShowTab(digit(key))
	case key != "escape":
		m.Tell("%s %s is not bound%s", m.Prefix, key, m.KeyFor(config.Help, "lists the keys"))
	}
	if action.Repeats() {
		m.setMode(Repeating)
		m.repeatEnds = m.Now.Add(repeatTime)
	}
}

func (m *Model) pressInPane(key input.Key) {
	switch v := m.Focus(); {
	case v == nil:
	case v.Copying != nil:
		m.pressInScrollback(v, key)
	case m.Popup != nil:
		m.pressInPopup(key)
	case key.Name == "enter" && v.Ended && m.Stopped(v.Pane) && !m.Watching():
		m.start(m.Server.WorkspaceOf(v.Pane))
	case m.accepts(v):
		m.typeInto(v, key.Bytes(v.Modes()))
	}
}

func (m *Model) paste(text input.Paste) {
	m.Dirty = true
	switch v := m.Focus(); {
	case m.Mode == Asking:
		m.Question.insert(string(text))
	case m.Mode == Picking:
		m.Picker.Query.insert(string(text))
		m.pickBest()
	case m.Form != nil && !m.Form.Starting:
		m.Form.Fields[m.Form.At].insert(string(text))
	case v != nil && m.Mode < Paging && !m.OnScreen() && m.accepts(v):
		m.leaveScrollback(v)
		m.typeInto(v, text.Bytes(v.Modes()))
	}
}
