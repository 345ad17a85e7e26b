package mirror

import (
	"cmp"
	"path"
	"slices"

	"tty7/messages"
)

// A Machine is one server's state. Its slices are replaced and never edited, so a reader may keep one.
type Machine struct {
	// Name is empty for this machine.
	Name string
	// Problem says why the state may be out of date.
	Problem    error
	Workspaces []messages.Workspace
	// Trees has, by id, the workspaces that Follower.Sync has been asked for.
	Trees map[string]messages.Tree
	// Panes has them all once Listed is set.
	Panes  map[uint64]messages.Pane
	Listed bool

	agents       []Agent
	agentsListed bool
	// checkoutAt gives the path of the checkout that holds a directory.
	checkoutAt map[string]string
	checkouts  map[string]messages.Checkout
	ports      map[uint64][]int
	// filed has each workspace's panes. It is nil until it is needed after an update.
	filed map[string][]uint64
}

// Workspace finds one by its id.
func (m *Machine) Workspace(id string) (messages.Workspace, bool) {
	for _, workspace := range m.Workspaces {
		if workspace.ID == id {
			return workspace, true
		}
	}
	return messages.Workspace{}, false
}

// WorkspaceOf is empty for a pane that no tab holds.
func (m *Machine) WorkspaceOf(pane uint64) string {
	if row := m.Panes[pane]; row.Tab != nil {
		return Text(row.Workspace)
	}
	return ""
}

// Runs is the live panes that no tab holds, oldest first.
func (m *Machine) Runs() (runs []messages.Pane) {
	for _, pane := range m.Panes {
		if pane.Tab == nil && pane.Live {
			runs = append(runs, pane)
		}
	}
	slices.SortFunc(runs, func(a, b messages.Pane) int { return cmp.Compare(a.Pane, b.Pane) })
	return runs
}

// AgentIn is the agent in any of the panes that most needs attention.
func (m *Machine) AgentIn(panes ...uint64) (Agent, bool) {
	for _, agent := range m.agents {
		if slices.Contains(panes, agent.Pane) {
			return agent, true
		}
	}
	return Agent{}, false
}

// Label is a tab's name, or else that of its agent, or of its first pane's directory or program.
func (m *Machine) Label(tab messages.TreeTab) string {
	panes := tab.Root.Panes()
	agent, _ := m.AgentIn(panes...)
	first := m.Panes[panes[0]]
	_, dir := path.Split(first.Cwd)
	return cmp.Or(Text(tab.Name), agent.Name, dir, first.Title)
}

// TabIndex is the tab's place in the tree, or -1.
func TabIndex(tree messages.Tree, tab string) int {
	return slices.IndexFunc(tree.Tabs, func(other messages.TreeTab) bool { return other.ID == tab })
}

// Stopped reports a pane that keeps its place in a tab and has no process, not even one that has ended.
func Stopped(pane messages.Pane) bool { return pane.Pane != 0 && !pane.Live && pane.Pid == nil }
