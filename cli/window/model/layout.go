package model

import (
	"image"

	"tty7/cli/mirror"
	"tty7/internal/config"
	"tty7/internal/split"
)

// leastRowsForBars is the height below which the tab bar and the hint line give way to the panes.
const leastRowsForBars = 5

// Middle is what lies between the tab bar and the hint line. A window on one pane has no tab bar.
func (m *Model) Middle() image.Rectangle {
	area := image.Rectangle{Max: m.Size}
	if m.Tmux != nil {
		area.Max.Y -= either(m.Tmux.NoStatus || area.Dy() == 1, 0, 1)
	} else if area.Dy() >= leastRowsForBars {
		area.Min.Y += either(m.Tree.ID != "" || m.Alone == 0, 1, 0)
		area.Max.Y--
	}
	return area
}

// TabArea is where the tiles go.
func (m *Model) TabArea() image.Rectangle {
	area := m.Middle()
	area.Min.X += m.SidebarWidth()
	if m.Tmux != nil {
		area.Min.Y-- // The titles of the top tiles lie above the screen.
	}
	return area
}

// Root is the whole of the tab on show, zoomed or not.
func (m *Model) Root() split.Node {
	if m.Alone != 0 {
		return split.NewLeaf(m.Alone)
	}
	if at := mirror.TabIndex(m.Tree, m.Tab); at >= 0 {
		return m.Tree.Tabs[at].Root
	}
	return split.Node{}
}

// Focus is the popup's view or else that of the pane in focus. It is nil if no pane is on show.
func (m *Model) Focus() *View {
	if m.Popup != nil {
		return &m.Popup.View
	}
	return m.Views[m.Focused]
}

// AllViews gives the tab's, the popup's and the inbox's.
func (m *Model) AllViews(yield func(*View) bool) {
	for _, v := range m.Views {
		if !yield(v) {
			return
		}
	}
	if m.Popup != nil && !yield(&m.Popup.View) {
		return
	}
	if m.Inbox != nil && m.Inbox.preview != nil {
		yield(m.Inbox.preview)
	}
}

// arrange lays the tab out, and makes the views and their panes' sizes match.
func (m *Model) arrange() {
	pane := m.Alone
	if pane == 0 {
		pane = m.tabState().focus
		delete(m.Marks, m.Tab)
	}
	if pane != m.Focused {
		m.reportFocus(false)
		defer m.reportFocus(true)
	}
	m.Focused = pane
	root := m.Root()
	if m.Zoomed() {
		root = split.NewLeaf(pane)
	} else if m.drag.kind == movingBorder {
		root, _ = root.WithRatio(m.drag.border.Path, m.drag.ratio) // unchanged if the split has gone
	}
	m.Layout, m.Dirty = Arrange(root, m.TabArea()), true
	m.closeViews(m.Layout.Tiles)
	for _, tile := range m.Layout.Tiles {
		v := m.Views[tile.Pane]
		if v == nil {
			v = &View{Machine: m.Server.Name, Tile: tile}
			m.Views[tile.Pane] = v
			m.watch(v)
		} else if v.Outlived(m.Server.Panes[v.Pane]) {
			m.watch(v)
		}
		v.Tile = tile
		m.fit(v)
	}
	m.arrangePopup()
	m.arrangeInbox()
	m.tellColors()
}

func (m *Model) closeViews(but []Tile) {
	for pane, v := range m.Views {
		if _, kept := (Layout{Tiles: but}).Find(pane); !kept {
			delete(m.Views, pane)
			m.emit(Unwatch{v})
		}
	}
}

// PaneSize is the size of a pane that fills an area, as far as a pane can.
func PaneSize(area image.Rectangle) image.Point {
	return image.Pt(max(config.MinCols, min(area.Dx(), config.MaxCols)), max(config.MinRows, min(area.Dy(), config.MaxRows)))
}

// fit sizes the pane to its tile, once: a script that resizes it afterwards is not fought.
func (m *Model) fit(v *View) {
	if size := PaneSize(v.Body()); m.sizes(v.Pane) && v.Usable() && !v.Ended && size != v.sized {
		v.sized = size
		m.emit(Resize{Machine: v.Machine, Pane: v.Pane, Cols: size.X, Rows: size.Y, Window: either(m.made[v.Pane], 0, m.ID)})
	}
}
