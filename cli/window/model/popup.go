package model

import (
	"image"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/internal/config"
)

// A Popup is a pane that floats over the tab, and has the keyboard. It is closed with the popup.
type Popup struct {
	View
	Name string
	// Brief closes it when its program ends, whatever that has left on the screen.
	Brief bool
}

// PopupArea has its frame at the sides and the bottom. The top of the frame is the tile's title.
func (m *Model) PopupArea() image.Rectangle {
	room := m.Middle()
	margin := either(room.Dx() < roomyCols, image.Point{}, room.Size().Div(12))
	return image.Rectangle{Min: room.Min.Add(margin), Max: room.Max.Sub(margin)}
}

// PopupTile is where a popup's pane goes.
func (m *Model) PopupTile(pane uint64) Tile {
	area := m.PopupArea()
	area.Min.X = min(area.Min.X+1, area.Max.X)
	area.Max = image.Pt(max(area.Min.X, area.Max.X-1), max(area.Min.Y, area.Max.Y-1))
	return Tile{pane, area}
}

// ShowPopup takes a pane that the window has started for one.
func (m *Model) ShowPopup(pane mirror.Address, name string, brief bool) {
	m.closeScreens()
	m.closePopup()
	m.Popup = &Popup{View: View{Machine: pane.Machine, Tile: m.PopupTile(pane.Pane)}, Name: name, Brief: brief}
	m.watch(&m.Popup.View)
	m.arrange()
}

// arrangePopup closes one that has ended and left nothing to read.
func (m *Model) arrangePopup() {
	switch p := m.Popup; {
	case p == nil:
	case p.Ended && p.Problem == "" && (p.Brief || p.Screen == nil || strings.TrimSpace(strings.Join(p.Screen.ScreenLines(), "")) == ""):
		m.closePopup()
	default:
		p.Tile = m.PopupTile(p.Pane)
		if size := PaneSize(p.Body()); size != p.sized && !p.Ended {
			p.sized = size
			m.emit(Resize{Machine: p.Machine, Pane: p.Pane, Cols: size.X, Rows: size.Y})
		}
	}
}

func (m *Model) closePopup() {
	if p := m.Popup; p != nil {
		m.emit(Unwatch{&p.View})
		m.emit(ClosePopup{p.Address()})
		m.Popup, m.Dirty = nil, true
	}
}

func (m *Model) pressInPopup(key input.Key) {
	if p := m.Popup; p.Ended {
		m.closePopup()
	} else if m.accepts(&p.View) {
		m.typeInto(&p.View, key.Bytes(p.Modes()))
	}
}

// doInPopup reports false for an action that means the same as without one.
func (m *Model) doInPopup(action config.Action) (done bool) {
	switch action {
	case config.Detach, config.Help, config.Redraw, config.Scrollback, config.PageUp, config.Search, config.Paste:
		return false
	case config.ClosePane:
		m.closePopup()
	default:
		m.Tell("a popup is open%s", m.KeyFor(config.ClosePane, "closes it"))
	}
	return true
}
