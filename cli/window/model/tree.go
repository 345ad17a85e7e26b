package model

import (
	"fmt"
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/messages"
)

// The Chooser is the tree of workspaces, tabs and panes.
type Chooser struct {
	// Filter takes the letters once Filtering is set. Until then some of them move.
	Filter    Question
	Filtering bool
	Chosen    Place
	// Top is the first row on show. Whoever draws keeps it within bounds.
	Top int
}

// A TreeRow is a workspace at depth 0, a tab at 1, or a pane at 2.
type TreeRow struct {
	Place        Place
	Depth        int
	Name, Detail string
	Agent        *mirror.Agent
	Mark         Mark
	// Matches is unset for a row that is listed only because one under it matches the filter.
	Matches bool
}

func (m *Model) openTree(filtering bool) {
	m.Chooser = Chooser{Filtering: filtering, Filter: Question{limit: maxAnswer}, Chosen: Place{Machine: m.Server.Name, Workspace: m.Tree.ID, Tab: m.Tab}}
	var missing []string
	for _, workspace := range m.Server.Workspaces {
		if _, loaded := m.Server.Trees[workspace.ID]; !loaded {
			missing = append(missing, workspace.ID)
		}
	}
	if len(missing) > 0 {
		m.command(Load{missing})
	}
	m.setMode(InTree)
}

// TreeRows has those that match the filter, under their parents. Each word of the filter must be in
// the row or in a parent. Other machines have only their workspaces.
func (m *Model) TreeRows() (rows []TreeRow) {
	words := strings.Fields(strings.ToLower(m.Chooser.Filter.Text()))
	// add lists a row if it or one of its children matches.
	add := func(row TreeRow, above string, children func(text string)) {
		text := strings.ToLower(above + " " + row.Name + " " + row.Detail)
		row.Matches = !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		rows = append(rows, row)
		count := len(rows)
		if children(strings.ToLower(above + " " + row.Name)); !row.Matches && len(rows) == count {
			rows = rows[:count-1]
		}
	}
	for _, machine := range m.Mirror.Machines() {
		for _, workspace := range machine.Workspaces {
			place := Place{Machine: machine.Name, Workspace: workspace.ID}
			add(TreeRow{Place: place, Name: m.Qualifier(machine.Name) + mirror.NameOf(workspace)}, "", func(above string) {
				for i, tab := range either(machine == m.Server, machine.Trees[workspace.ID].Tabs, nil) {
					panes := tab.Root.Panes()
					add(m.tabRow(place, i, tab), above, func(above string) {
						for _, pane := range either(len(panes) > 1, panes, nil) {
							add(m.paneRow(place, pane), above, func(string) {})
						}
					})
				}
			})
		}
	}
	return rows
}

// tabRow also stands for the pane of a tab that has only one.
func (m *Model) tabRow(place Place, index int, tab messages.TreeTab) TreeRow {
	panes := tab.Root.Panes()
	row := m.paneRow(place, panes[0])
	if row.Detail = row.Name + " " + row.Detail; len(panes) > 1 {
		row.Detail, row.Agent = fmt.Sprintf("%d panes", len(panes)), nil
	}
	place.Tab = tab.ID
	row.Place, row.Depth, row.Name, row.Mark = place, 1, fmt.Sprintf("%d %s", index+1, m.Server.Label(tab)), m.MarkOf(tab)
	return row
}

func (m *Model) paneRow(place Place, id uint64) TreeRow {
	pane := m.Server.Panes[id]
	place.Pane = id
	row := TreeRow{Place: place, Depth: 2, Name: fmt.Sprintf("%%%d %s", id, m.PaneName(id)), Detail: m.ShortPath(pane.Cwd)}
	if agent, found := m.Server.AgentIn(id); found {
		row.Agent = &agent
	}
	return row
}

// PaneName is the pane's own name, if it has one, and then its agent or its program.
func (m *Model) PaneName(id uint64) string {
	pane := m.Server.Panes[id]
	agent, isAgent := m.Server.AgentIn(id)
	return strings.TrimSpace(mirror.Text(pane.Name) + " " + either(isAgent, agent.Name, pane.Title))
}

// ShortPath writes the home directory as ~, on this machine only.
func (m *Model) ShortPath(path string) string {
	if rest, under := strings.CutPrefix(path+"/", m.Home+"/"); under && m.Home != "" && m.Server.Name == "" {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return path
}

func (m *Model) treeEntries() (entries []Place) {
	for _, row := range m.TreeRows() {
		if row.Matches {
			entries = append(entries, row.Place)
		}
	}
	return entries
}

func (m *Model) pressInTree(key input.Key) {
	c := &m.Chooser
	switch {
	case !c.Filtering && (key.Name == "/" || key.Name == "f"):
		c.Filtering, m.Dirty = true, true
	case (!c.Filtering || key.Text == "") && m.pressInList(key.Name, m.treeEntries(), &c.Chosen):
	default:
		c.Filter.edit(key)
		m.filtered()
	}
}

// filtered puts the keyboard on the first row that matches.
func (m *Model) filtered() {
	m.Chooser.Filtering, m.Dirty = true, true
	if entries := m.treeEntries(); len(entries) > 0 && m.Chooser.Filter.Text() != "" {
		m.Chooser.Chosen = entries[0]
	}
}
