package model

import (
	"image"
)

const (
	// sidebarCols includes the sidebar's border.
	sidebarCols = 28
	// roomyCols leaves a pane 80 columns beside the sidebar.
	roomyCols = sidebarCols + 80
)

type visibility int

const (
	hidden visibility = iota
	ifRoomy
	shown
)

// The Sidebar lists agents, workspaces and runs.
type Sidebar struct {
	wanted visibility
	// Top is the first row on show. Whoever draws keeps it within bounds.
	Top int
}

// SidebarWidth is the room that the sidebar takes from the panes.
func (m *Model) SidebarWidth() int {
	if m.Sidebar.wanted == shown && m.Size.X >= 2*sidebarCols || m.Sidebar.wanted == ifRoomy && m.Size.X >= roomyCols {
		return sidebarCols
	}
	return 0
}

// SidebarArea is empty while it is hidden.
func (m *Model) SidebarArea() image.Rectangle {
	area := m.Middle()
	area.Max.X = min(area.Max.X, m.SidebarWidth())
	return area
}
