package model

import (
	"image"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/cli/window/scrollback"
	"tty7/cli/window/tiles"
	"tty7/messages"
	"tty7/vtgrid"
)

// framePatience is how long a program may hold a synchronized frame back before it is drawn anyway.
const framePatience = 150 * time.Millisecond

// A running pane whose watch fails is watched again so many times, after a pause that doubles.
const (
	maxRewatches = 10
	rewatchPause = 5 * time.Millisecond
)

// A View is a pane on show.
type View struct {
	tiles.Tile
	// Screen is nil until the first snapshot.
	Screen *vtgrid.Terminal
	Title  string
	// Printed says that the screen has changed, and Fresh that all of it has. Whoever draws clears them.
	Printed, Fresh bool
	// Corner is the cell of the screen that is drawn at the top left. It moves only if the pane is
	// larger than its tile, to keep the cursor in sight.
	Corner image.Point
	// Ended means that no more will come, and Problem says why if that is a failure.
	Ended   bool
	Problem string
	// Copying is the scrollback on show in place of the screen.
	Copying *scrollback.Viewer

	// sized is what the pane was last asked to be.
	sized      image.Point
	rechecking bool
	// failures counts the watches in a row that have failed.
	failures int
	// frameEnds is set while the program holds a frame back, and frameForced once it has for too long.
	frameEnds   time.Time
	frameForced bool
	// loaded says how much of the log is in Copying.
	loaded messages.ScrollbackSent
	// fleeting is a copy mode that the mouse began, and that ends by itself.
	fleeting bool
}

func (m *Model) watch(v *View) {
	if v.Ended = v.Pane == m.OwnPane && m.Server.Name == ""; v.Ended {
		v.Problem = "this window runs in this pane"
		return
	}
	v.Problem, v.sized, v.Screen = "", image.Point{}, nil
	m.emit(Watch{v})
}

// Show takes a change of a view's screen.
func (m *Model) Show(v *View, update mirror.ScreenUpdate) {
	was := v.ScreenSize()
	if v.Screen = update.Apply(v.Screen); update.Snapshot != nil {
		v.Screen.OnBell, v.Screen.OnOSC, v.Fresh = m.ring, m.copied, true
	}
	if size := v.ScreenSize(); size != was {
		m.Dirty = true
		if m.Hold.Others > 0 && was != (image.Point{}) && size != v.sized {
			m.Hold.leading = false // Another window has been used.
		}
	}
	switch {
	case !v.Screen.Modes().Synchronized:
		v.frameEnds, v.frameForced = time.Time{}, false
	case !v.frameForced:
		v.frameEnds = earlier(v.frameEnds, m.Now.Add(framePatience))
		return
	}
	v.Printed = true
	if title := v.Screen.Title(); title != v.Title {
		v.Title, m.Dirty = title, true
	}
}

// WatchEnded takes nil for a pane that has ended or closed.
func (m *Model) WatchEnded(v *View, err error) {
	v.Ended, v.rechecking, m.Dirty = true, true, true
	var pause time.Duration
	if err == nil {
		v.failures = 0
	} else if v.Problem, v.failures = err.Error(), v.failures+1; v.failures > 1 {
		pause = rewatchPause << min(v.failures-2, maxRewatches)
	}
	m.emit(Recheck{v, pause})
}

// Rechecked watches again a pane that was started anew before its end was heard of. A failure is
// tried again too, since a pane's start is announced a moment before it can be watched.
func (m *Model) Rechecked(v *View) {
	if v.rechecking = false; v.failures <= maxRewatches && m.Views[v.Pane] == v {
		m.keepPlace(m.Tree)
		m.arrange()
	}
}

// Starting reports that an ended view may be about to run.
func (m *Model) Starting() bool { return m.starting || m.awaited > 0 }

// MidFrame reports that the program has asked for its screen not to be drawn yet.
func (v *View) MidFrame() bool { return !v.frameEnds.IsZero() }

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
func (m *Model) typeInto(pane uint64, data []byte) {
	if len(data) > 0 {
		m.emit(Type{m.Server.Name, pane, data})
	}
}

func (m *Model) reportFocus(gained bool) {
	if v := m.Focus(); v != nil && !v.Ended && !m.Watching() {
		m.typeInto(v.Pane, input.Focus(gained, v.Modes()))
	}
}
