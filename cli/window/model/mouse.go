package model

import (
	"bytes"
	"image"
	"slices"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/cli/window/scrollback"
	"tty7/internal/keys"
	"tty7/messages"
	"tty7/vtgrid"
)

const (
	// wheelRows is what one notch scrolls in most terminals.
	wheelRows = 3
	// doubleClickTime is tmux's.
	doubleClickTime = 300 * time.Millisecond
)

type dragKind int

const (
	notDragging dragKind = iota
	// inProgram is a press that the pane's program was given, and whose release it is owed.
	inProgram
	pressedText
	selectingText
	movingBorder
)

// A drag lasts from a press to its release.
type drag struct {
	kind   dragKind
	pane   uint64
	from   image.Point
	border Border
	ratio  float64
}

type click struct {
	at   image.Point
	when time.Time
}

// A Button is something on the canvas that a click acts on.
type Button struct {
	Area    image.Rectangle
	Clicked func()
}

func (m *Model) point(event uv.MouseEvent) {
	mouse := event.Mouse()
	at := image.Pt(mouse.X, mouse.Y)
	switch event.(type) {
	case uv.MouseClickEvent:
		m.lead()
		m.mouseDown(event, at)
	case uv.MouseWheelEvent:
		m.wheel(event, at)
	case uv.MouseMotionEvent:
		m.mouseMoved(event, at)
	case uv.MouseReleaseEvent:
		m.mouseUp(event, at)
	}
}

func (m *Model) mouseDown(event uv.MouseEvent, at image.Point) {
	left := event.Mouse().Button == uv.MouseLeft
	double := at == m.lastClick.at && m.Now.Sub(m.lastClick.when) < doubleClickTime
	m.drag, m.lastClick = drag{}, click{at, m.Now}
	covered := m.Mode >= Paging || m.OnScreen()
	if m.Mode != Typing {
		m.abandonQuestion()
	}
	for _, b := range slices.Backward(m.Buttons) {
		if left && at.In(b.Area) {
			b.Clicked()
			m.Dirty = true
			return
		}
	}
	if covered {
		return
	}
	if tile, found := m.Layout.TileAt(at); found && tile.Pane != m.Focused && m.Popup == nil {
		m.focusOn(tile.Pane)
	}
	if border, found := m.Layout.BorderAt(at); found && left && !m.Watching() && m.Popup == nil {
		m.drag = drag{kind: movingBorder, from: at, border: border, ratio: border.Ratio(at)}
		return
	}
	switch v := m.viewAt(at); {
	case v == nil:
	case m.programHasMouse(v):
		m.drag = drag{kind: inProgram, pane: v.Pane}
		m.forward(v, event, at)
	case left && double:
		m.startSelecting(v, at)
		v.Copying.SelectWord()
		m.drag = drag{kind: selectingText, pane: v.Pane}
	case left:
		m.drag = drag{kind: pressedText, pane: v.Pane, from: at}
	}
}

func (m *Model) mouseMoved(event uv.MouseEvent, at image.Point) {
	switch v := m.viewOf(m.drag.pane); {
	case m.drag.kind == movingBorder:
		m.drag.ratio = m.drag.border.Ratio(at)
		m.arrange()
	case m.drag.kind == notDragging:
		if v = m.viewAt(at); v != nil && v == m.Focus() && m.programHasMouse(v) && event.Mouse().Button == uv.MouseNone {
			m.forward(v, event, at)
		}
	case v == nil:
	case m.drag.kind == inProgram:
		m.forward(v, event, at)
	default:
		if m.drag.kind == pressedText {
			m.drag.kind = selectingText
			m.startSelecting(v, m.drag.from)
			v.Copying.Select(scrollback.Characters)
		}
		if v.Copying != nil {
			v.Copying.Point(at.Sub(v.Body().Min))
			m.Dirty = true
		}
	}
}

func (m *Model) mouseUp(event uv.MouseEvent, at image.Point) {
	ended := m.drag
	m.drag = drag{}
	switch v := m.viewOf(ended.pane); {
	case ended.kind == movingBorder && at != ended.from:
		m.keepBorder(ended)
	case ended.kind == movingBorder:
		m.arrange()
	case v == nil:
	case ended.kind == inProgram:
		m.forward(v, event, at)
	case ended.kind == selectingText && v.Copying != nil:
		m.copySelection(v.Copying)
		v.Copying.Select(scrollback.Nothing)
		m.Dirty = true
		m.leaveIfAtBottom(v)
	}
}

// keepBorder has the server store where a border was dropped, and shows it there meanwhile.
func (m *Model) keepBorder(dropped drag) {
	if at := mirror.TabIndex(m.Tree, m.Tab); at >= 0 {
		m.Tree.Tabs = slices.Clone(m.Tree.Tabs)
		m.Tree.Tabs[at].Root, _ = m.Root().WithRatio(dropped.border.Path, dropped.ratio)
		m.request(messages.SetRatio{Tab: m.Tab, Path: dropped.border.Path, Ratio: dropped.ratio})
	}
}

// startSelecting freezes the screen as it is, with no wait for the log.
func (m *Model) startSelecting(v *View, at image.Point) {
	if v.Copying == nil {
		m.showScrollback(v, scrollback.Open(scrollback.NewHistory(0), v.Screen))
		v.Copying.Scroll(-v.ScreenSize().Y)
		v.Copying.Scroll(v.Corner.Y)
		v.fleeting = true
	}
	v.Copying.Point(at.Sub(v.Body().Min))
}

func (m *Model) leaveIfAtBottom(v *View) {
	if back, _ := v.Copying.Position(); v.fleeting && back == 0 && v.Copying.Selecting() == scrollback.Nothing {
		m.leaveScrollback(v)
	}
}

func (m *Model) wheel(event uv.MouseEvent, at image.Point) {
	rows := map[uv.MouseButton]int{uv.MouseWheelUp: -wheelRows, uv.MouseWheelDown: wheelRows}[event.Mouse().Button]
	switch v := m.viewAt(at); {
	case m.Mode == Paging:
		m.Page.Top, m.Dirty = m.Page.Top+rows, true
	case m.Mode == Picking:
		m.pressInPicker(input.Key{Name: either(rows < 0, "up", "down")})
	case m.Form != nil, m.OnScreen() && (rows == 0 || m.Mode == Asking):
	case m.Review != nil:
		m.Review.scroll(rows)
		m.Dirty = true
	case m.Inbox != nil:
		m.pressInInbox(either(rows < 0, "up", "down"))
	case at.Y < m.Middle().Min.Y:
		m.ScrollTabs(m.FirstTab + rows/wheelRows)
	case v == nil && at.In(m.SidebarArea()):
		m.Sidebar.Top, m.Dirty = m.Sidebar.Top+rows, true
	case v == nil:
	case m.programHasMouse(v):
		m.forward(v, event, at)
	case rows == 0:
	case v.Copying != nil:
		m.roll(v, rows)
	case v.Modes().AltScreen && !m.Watching() && !v.Ended:
		// A full-screen program has no scrollback, and terminals send it arrows.
		arrow, _ := keys.Parse(either(rows < 0, "up", "down"))
		m.typeInto(v, bytes.Repeat(arrow.Bytes(v.Modes().CursorKeys), wheelRows))
	case rows < 0:
		m.enterScrollback(v, func() {
			v.fleeting = true
			m.roll(v, rows)
		})
	}
}

// ScrollTabs starts the tab bar at this tab, until another is shown.
func (m *Model) ScrollTabs(first int) {
	m.FirstTab, m.TabsScrolled, m.Dirty = max(0, first), true, true
}

// roll is the wheel in the scrollback. A program that redraws a lot may have scrolled nothing off
// in the recent part of its log.
func (m *Model) roll(v *View, rows int) {
	m.scrollThen(v, false, func() {
		v.Copying.Scroll(rows)
		m.leaveIfAtBottom(v)
	})
}

// viewAt is the pane whose screen is at the point.
func (m *Model) viewAt(at image.Point) *View {
	if m.Popup != nil || m.OnScreen() {
		return either(!m.OnScreen() && at.In(m.Focus().Body()) && m.Focus().Screen != nil, m.Focus(), nil)
	}
	if tile, found := m.Layout.TileAt(at); found && at.In(tile.Body()) && m.Views[tile.Pane].Screen != nil {
		return m.Views[tile.Pane]
	}
	return nil
}

// viewOf is the view of a pane that the mouse can reach, or nil.
func (m *Model) viewOf(pane uint64) *View {
	if m.Popup != nil && m.Popup.Pane == pane {
		return m.Focus()
	}
	return m.Views[pane]
}

func (m *Model) programHasMouse(v *View) bool {
	return v.Modes().Mouse != vtgrid.MouseOff && v.Copying == nil && !v.Ended && !m.Watching()
}

// forward reports a drag that has left the pane as at its edge.
func (m *Model) forward(v *View, event uv.MouseEvent, at image.Point) {
	at, size := at.Sub(v.Body().Min).Add(v.Corner), v.ScreenSize()
	at = image.Pt(max(0, min(at.X, size.X-1)), max(0, min(at.Y, size.Y-1)))
	m.typeInto(v, input.Mouse(event, at, v.Modes()))
}
