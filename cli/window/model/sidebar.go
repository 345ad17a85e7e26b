package model

import (
	"image"
	"slices"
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
	// Chosen is the entry that the keyboard is on.
	Chosen Place
}

// SidebarWidth is the room that the sidebar takes from the panes.
func (m *Model) SidebarWidth() int {
	if m.Sidebar.wanted == shown && m.Size.X >= 2*sidebarCols || m.Sidebar.wanted == ifRoomy && m.Size.X >= roomyCols {
		return sidebarCols
	}
	return 0
}

// SidebarArea lies over the panes while a hidden sidebar is being chosen from.
func (m *Model) SidebarArea() image.Rectangle {
	area := m.Middle()
	area.Max.X = min(area.Max.X, either(m.Mode == InSidebar, sidebarCols, m.SidebarWidth()))
	return area
}

// sidebarEntries has the agents and workspaces of every machine, and the runs of the one on show.
func (m *Model) sidebarEntries() (entries []Place) {
	for _, agent := range m.Mirror.Agents {
		entries = append(entries, Place{Machine: agent.Machine, Pane: agent.Pane})
	}
	for _, machine := range m.Mirror.Machines() {
		for _, workspace := range machine.Workspaces {
			entries = append(entries, Place{Machine: machine.Name, Workspace: workspace.ID})
		}
	}
	for _, run := range m.Server.Runs() {
		if _, listed := m.Server.AgentIn(run.Pane); !listed {
			entries = append(entries, Place{Machine: m.Server.Name, Pane: run.Pane})
		}
	}
	return entries
}

// Choose puts the keyboard in the sidebar.
func (m *Model) Choose() {
	m.Sidebar.Chosen = Place{Machine: m.Server.Name, Workspace: either(m.Tree.ID != "", m.Tree.ID, m.Server.WorkspaceOf(m.Alone))}
	m.setMode(InSidebar)
}

func (m *Model) pressInSidebar(key string) { m.pressInList(key, m.sidebarEntries(), &m.Sidebar.Chosen) }

// pressInList moves among the entries or goes to one, and reports whether the key is one that does.
func (m *Model) pressInList(key string, entries []Place, chosen *Place) (known bool) {
	at := slices.Index(entries, *chosen)
	m.Dirty = true
	switch key {
	case "up", "k", "C-p", "backtab":
		at = either(at <= 0, len(entries), at) - 1
	case "down", "j", "C-n", "tab":
		at = either(at == len(entries)-1, 0, at+1)
	case "pageup":
		at = max(0, at-m.Middle().Dy()/2)
	case "pagedown":
		at = min(len(entries)-1, at+m.Middle().Dy()/2)
	case "home", "g":
		at = 0
	case "end", "G":
		at = len(entries) - 1
	case "enter":
		if m.setMode(Typing); at >= 0 {
			m.goTo(entries[at])
		}
	case "q", "escape", "C-c":
		m.setMode(Typing)
	default:
		return false
	}
	if at >= 0 && at < len(entries) {
		*chosen = entries[at]
	}
	return true
}

// Go shows a place that was clicked.
func (m *Model) Go(to Place) { m.goTo(to) }
