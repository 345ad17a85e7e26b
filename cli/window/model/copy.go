package model

import (
	"github.com/charmbracelet/x/ansi"

	"tty7/cli/window/input"
	"tty7/cli/window/scrollback"
	"tty7/messages"
)

// The scrollback opens on an end of the log that takes no time to fetch and replay. The rest, which
// is more than a history keeps rows for, is read when it is needed.
const (
	recentBytes = 128 << 10
	allBytes    = messages.MaxPayload
)

// enterScrollback calls entered once the scrollback is on show.
func (m *Model) enterScrollback(v *View, entered func()) {
	switch {
	case v.Copying != nil:
		entered()
	case v.Screen != nil:
		m.replay(v, messages.Scrollback{Pane: v.Pane, Bytes: recentBytes}, func(viewer *scrollback.Viewer, sent messages.ScrollbackSent) {
			m.showScrollback(v, viewer)
			v.loaded = sent
			entered()
		})
	}
}

// scrollThen calls move, after reading the rest of the log if the move is far or the top is near.
func (m *Model) scrollThen(v *View, far bool, move func()) {
	viewer := v.Copying
	m.Dirty = true
	if back, most := viewer.Position(); !v.loaded.More || m.Offline() || !far && most-back > v.Body().Dy() {
		move()
		return
	}
	v.loaded.More = false
	m.Tell("reading the scrollback")
	m.replay(v, messages.Scrollback{Pane: v.Pane, Bytes: allBytes, End: v.loaded.End}, func(longer *scrollback.Viewer, _ messages.ScrollbackSent) {
		if m.Notice, m.Dirty = "", true; v.Copying == viewer {
			viewer.Extend(longer)
			move()
		}
	})
}

// replay has some of the pane's log put through a terminal. Keys wait for it.
func (m *Model) replay(v *View, request messages.Scrollback, then func(*scrollback.Viewer, messages.ScrollbackSent)) {
	m.command(Replay{v, request, then})
}

// Replayed answers Replay.
func (m *Model) Replayed(replay Replay, viewer *scrollback.Viewer, sent messages.ScrollbackSent, err error) {
	m.awaited--
	switch {
	case m.Views[replay.View.Pane] != replay.View && m.Focus() != replay.View:
	case err != nil:
		m.Tell("no scrollback: %v", err)
	default:
		replay.then(viewer, sent)
	}
}

func (m *Model) showScrollback(v *View, viewer *scrollback.Viewer) {
	v.Copying, v.loaded, v.fleeting = viewer, messages.ScrollbackSent{}, false
	viewer.Resize(v.Body().Size())
	m.Dirty = true
}

func (m *Model) leaveScrollback(v *View) {
	if v.Copying != nil {
		v.Copying, m.Dirty = nil, true
	}
}

func (m *Model) pressInScrollback(v *View, key input.Key) {
	viewer := v.Copying
	m.Dirty = true
	toggle := func(unit scrollback.Unit) {
		viewer.Select(either(viewer.Selecting() == unit, scrollback.Nothing, unit))
	}
	if viewer.Jump(key.Text) {
		return
	}
	key.Name = latin(key.Name)
	switch key.Name {
	case "e":
		m.editScrollback(v)
	case "q", "C-c":
		m.leaveScrollback(v)
	case "escape":
		if viewer.Selecting() == scrollback.Nothing {
			m.leaveScrollback(v)
		}
		viewer.Select(scrollback.Nothing)
	case "space", "v", "C-space":
		toggle(scrollback.Characters)
	case "V":
		toggle(scrollback.Lines)
	case "enter", "y", "M-w":
		m.copySelection(viewer)
		m.leaveScrollback(v)
	case "/", "C-s":
		m.askSearch(v, false)
	case "?", "C-r":
		m.askSearch(v, true)
	case "n", "N":
		if !viewer.FindNext(key.Name == "N") {
			m.Tell("no match")
		}
	default:
		m.scrollThen(v, key.Name == "g" || key.Name == "M-<", func() { viewer.Move(key.Name) })
	}
}

func (m *Model) editScrollback(v *View) {
	if viewer := v.Copying; m.mayChange() {
		m.scrollThen(v, true, func() {
			text, line := viewer.Text()
			m.leaveScrollback(v)
			m.command(Edit{text, line})
		})
	}
}

func (m *Model) askSearch(v *View, backward bool) {
	viewer := v.Copying
	m.ask(either(backward, "search up", "search down"), "", func(text string) {
		if text == "" || v.Copying != viewer {
			return
		}
		m.scrollThen(v, true, func() {
			if !viewer.Find(text, backward) {
				m.Tell("no match for %s", text)
			}
		})
	})
}

// copySelection goes through the outer terminal, and so reaches the person's own clipboard over ssh.
func (m *Model) copySelection(viewer *scrollback.Viewer) {
	if text := viewer.Selection(); text != "" {
		m.clipboard = text
		m.emit(Emit(ansi.SetSystemClipboard(text)))
		m.Tell("copied %d characters", len([]rune(text)))
	}
}
