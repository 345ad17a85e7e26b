package mirror

import (
	"maps"
	"slices"
	"strings"

	"tty7/messages"
)

func (m *Machine) apply(update Update) {
	if update.Work != nil {
		m.applyWork(*update.Work)
		return
	}
	m.Problem, m.filed = update.Problem, nil
	if m.Problem != nil {
		// They stay so until they have been listed again, since a question may have closed meanwhile.
		m.agents = slices.Clone(m.agents)
		for i := range m.agents {
			m.agents[i].Offline = m.Problem.Error()
		}
	}
	for _, event := range update.Events {
		if event.Layout != nil {
			m.applyDelta(Text(event.Layout.Workspace), event.Layout.Delta)
		}
	}
	if update.Workspaces != nil {
		m.Workspaces = update.Workspaces.Workspaces
	}
	for _, tree := range update.Trees {
		m.Trees[tree.ID] = tree
	}
	if update.AllPanes != nil {
		m.Panes, m.Listed = make(map[uint64]messages.Pane, len(update.AllPanes.Panes)), true
		update.Panes = slices.Concat(update.AllPanes.Panes, update.Panes)
	}
	for _, pane := range update.Panes {
		// A pane that closes while its row is being read comes with neither a tab nor a process.
		if m.Panes[pane.Pane] = pane; pane.Tab == nil && Stopped(pane) {
			delete(m.Panes, pane.Pane)
		}
	}
	for _, pane := range update.Gone {
		delete(m.Panes, pane)
	}
	if update.Agents != nil {
		m.agents, m.agentsListed = agentsOf(m.Name, *update.Agents), true
	}
}

// applyDelta may be given a delta that a list has already included. It is then followed by every later
// one, so the state comes right again as long as each delta sets a value and does not shift one.
func (m *Machine) applyDelta(workspace string, delta messages.Delta) {
	switch {
	case delta.PaneFacts != nil:
		m.applyFacts(delta.PaneFacts.Pane)
		return
	case delta.WorkspaceDeleted:
		m.Workspaces = slices.DeleteFunc(slices.Clone(m.Workspaces), func(w messages.Workspace) bool { return w.ID == workspace })
		maps.DeleteFunc(m.Panes, func(_ uint64, pane messages.Pane) bool { return pane.Tab != nil && Text(pane.Workspace) == workspace })
		delete(m.Trees, workspace)
	case delta.TabCreated != nil:
		m.file(workspace, delta.TabCreated.Tab)
	case delta.TabRestructured != nil:
		m.file(workspace, delta.TabRestructured.Tab)
		if delta.TabRestructured.Pane == nil {
			m.dropPanes(delta.TabRestructured.Tab.ID, delta.TabRestructured.Tab.Root.Panes())
		}
	case delta.TabClosed != nil:
		m.dropPanes(delta.TabClosed.Tab, nil)
	}
	if tree, loaded := m.Trees[workspace]; loaded {
		m.Trees[workspace] = changed(tree, delta)
	}
}

func (m *Machine) applyFacts(facts messages.PaneFacts) {
	// Whether a pane has ended, been stopped or closed is left to its next row.
	if row, known := m.Panes[facts.ID]; known {
		row.Title, row.Cwd, row.Live, row.Resume = facts.Title, facts.Cwd, facts.Live, facts.Resume
		m.Panes[facts.ID] = row
	}
	if _, had := m.AgentIn(facts.ID); had && facts.Agent == nil && len(facts.Messages) == 0 {
		m.agents = slices.DeleteFunc(slices.Clone(m.agents), func(agent Agent) bool { return agent.Pane == facts.ID })
	}
}

// file records that the tab holds its panes.
func (m *Machine) file(workspace string, tab messages.TreeTab) {
	for _, id := range tab.Root.Panes() {
		row, known := m.Panes[id]
		if !known {
			row = messages.Pane{Pane: id, Live: true, Pid: new(0)}
		}
		row.Workspace, row.Tab = &workspace, &tab.ID
		m.Panes[id] = row
	}
}

func (m *Machine) dropPanes(tab string, kept []uint64) {
	maps.DeleteFunc(m.Panes, func(id uint64, pane messages.Pane) bool { return Text(pane.Tab) == tab && !slices.Contains(kept, id) })
}

func changed(tree messages.Tree, delta messages.Delta) messages.Tree {
	tree.Tabs = slices.Clone(tree.Tabs)
	tab := func(id string) *messages.TreeTab {
		if at := TabIndex(tree, id); at >= 0 {
			return &tree.Tabs[at]
		}
		return &messages.TreeTab{}
	}
	switch {
	case delta.WorkspaceRenamed != nil:
		tree.Name = delta.WorkspaceRenamed.Name
	case delta.ActiveTabChanged != nil:
		tree.ActiveTab = &delta.ActiveTabChanged.Tab
	case delta.TabCreated != nil && TabIndex(tree, delta.TabCreated.Tab.ID) < 0:
		tree.Tabs = slices.Insert(tree.Tabs, min(delta.TabCreated.At, len(tree.Tabs)), delta.TabCreated.Tab)
	case delta.TabClosed != nil:
		tree.Tabs = slices.DeleteFunc(tree.Tabs, func(tab messages.TreeTab) bool { return tab.ID == delta.TabClosed.Tab })
	case delta.TabRenamed != nil:
		tab(delta.TabRenamed.Tab).Name = delta.TabRenamed.Name
	case delta.TabRestructured != nil:
		*tab(delta.TabRestructured.Tab.ID) = delta.TabRestructured.Tab
	case delta.RatioChanged != nil:
		edited := tab(delta.RatioChanged.Tab)
		// The tree is unchanged if the split has gone.
		edited.Root, _ = edited.Root.WithRatio(strings.Join(delta.RatioChanged.Path, ""), delta.RatioChanged.Ratio)
	}
	return tree
}
