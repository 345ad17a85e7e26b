package model

import (
	"image"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/cli/window/scrollback"
	"tty7/messages"
	"tty7/vtgrid"
)

// A View is a pane on show.
type View struct {
	Machine string
	Tile
	mirror.View
	Title string
	// Printed says that the screen has changed, and Fresh that all of it has. Whoever draws clears them.
	Printed, Fresh bool
	// Corner is the cell of the screen that is drawn at the top left. It moves only if the pane is
	// larger than its tile, to keep the cursor in sight.
	Corner image.Point
	// Copying is the scrollback on show in place of the screen.
	Copying *scrollback.Viewer

	// sized is what the pane was last asked to be.
	sized image.Point
	// loaded says how much of the log is in Copying.
	loaded messages.ScrollbackSent
	// fleeting is a copy mode that the mouse began, and that ends by itself.
	fleeting bool
}

// Address is its pane's.
func (v *View) Address() mirror.Address { return mirror.Address{Machine: v.Machine, Pane: v.Pane} }

func (m *Model) row(v *View) messages.Pane { return m.Mirror.Machine(v.Machine).Panes[v.Pane] }

func (m *Model) watch(v *View) {
	v.Begin(m.row(v))
	if v.sized = (image.Point{}); v.Pane == m.OwnPane && v.Machine == "" {
		v.Ended, v.Problem = true, "this window runs in this pane"
		return
	}
	m.emit(Watch{v})
}

// Show takes a change of a view's screen.
func (m *Model) Show(v *View, update mirror.ScreenUpdate) {
	was := v.ScreenSize()
	if v.Apply(update, m.Now); v.Ended {
		m.arrange() // The pane may have been started anew before its end was heard of.
		return
	}
	if update.Snapshot != nil {
		v.Screen.OnBell, v.Screen.OnOSC, v.Fresh = m.ring, func(osc []byte, _ int64) { m.copied(v, osc) }, true
	}
	if size := v.ScreenSize(); size != was {
		m.Dirty = true
		if m.Hold.Others > 0 && m.Views[v.Pane] == v && was != (image.Point{}) && size != v.sized {
			m.Hold.leading = false // Another window has been used.
		}
	}
	if v.Held() {
		return
	}
	v.Printed = true
	if title := v.Screen.Title(); title != v.Title {
		v.Title, m.Dirty = title, true
	}
}

// Starting reports that an ended view may be about to run.
func (m *Model) Starting() bool { return m.starting || m.awaited > 0 }

// ScreenSize is zero until the first snapshot.
func (v *View) ScreenSize() image.Point {
	if v.Screen == nil {
		return image.Point{}
	}
	return image.Pt(v.Screen.Size())
}

// Modes are the defaults until the first snapshot.
func (v *View) Modes() vtgrid.Modes {
	if v.Screen == nil {
		return vtgrid.Modes{}
	}
	return v.Screen.Modes()
}

// Caret is where the cursor is in the window.
func (v *View) Caret() (at image.Point, visible bool) {
	if v.Screen == nil {
		return image.Point{}, false
	}
	cursor := v.Screen.Cursor()
	at, visible = image.Pt(cursor.Col, cursor.Row).Sub(v.Corner), cursor.Visible && !v.Ended
	if v.Copying != nil {
		at, visible = v.Copying.Cursor(), true
	}
	if at = at.Add(v.Body().Min); !at.In(v.Body()) {
		return image.Point{}, false
	}
	return at, visible
}

// Follow moves the corner as little as keeps the cursor in sight.
func (v *View) Follow() (moved bool) {
	cursor, room := v.Screen.Cursor(), v.Body().Size()
	spare, was := v.ScreenSize().Sub(room), v.Corner
	v.Corner.X = max(0, cursor.Col-room.X+1, min(v.Corner.X, cursor.Col, spare.X))
	v.Corner.Y = max(0, cursor.Row-room.Y+1, min(v.Corner.Y, cursor.Row, spare.Y))
	return v.Corner != was
}

// typeInto gives a pane the bytes, which may be none.
func (m *Model) typeInto(v *View, data []byte) {
	if len(data) > 0 {
		m.emit(Type{v.Machine, v.Pane, data})
	}
}

func (m *Model) reportFocus(gained bool) {
	if v := m.Focus(); v != nil && !v.Ended && !m.Watching() {
		m.typeInto(v, input.Focus(gained, v.Modes()))
	}
}
