package mirror

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"tty7/messages"
)

// Work is what a row shows of a checkout. It is zero for a directory that is in none.
type Work struct {
	messages.Checkout
	Ports []int `json:"ports,omitempty"`
}

// A Row is a workspace, or with no ID the heading of a repository that has only worktrees open.
type Row struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Nested is set for a worktree, which is listed under its repository.
	Nested bool `json:"nested,omitempty"`
	Work   Work `json:"work"`
	// Resumable says that one of its panes offers to reopen an agent's conversation.
	Stopped   bool `json:"stopped,omitempty"`
	Resumable bool `json:"resumable,omitempty"`
	Attached  bool `json:"attached,omitempty"`
	// Panes has the oldest first.
	Panes []uint64 `json:"panes"`
}

func (m *Machine) applyWork(news WorkNews) {
	if checkout := news.Checkout; checkout != nil {
		m.checkoutAt[news.Dir], m.checkouts[checkout.Path] = checkout.Path, *checkout
	}
	maps.Copy(m.ports, news.Ports)
	maps.DeleteFunc(m.ports, func(pane uint64, ports []int) bool { return len(ports) == 0 || !m.Panes[pane].Live })
}

// WorkOf is the checkout of the first of the panes, with the ports of them all.
func (m *Machine) WorkOf(panes ...uint64) (work Work) {
	for i, pane := range panes {
		if i == 0 {
			work.Checkout = m.checkouts[m.checkoutAt[m.Panes[pane].Cwd]]
		}
		if m.Panes[pane].Live {
			work.Ports = append(work.Ports, m.ports[pane]...)
		}
	}
	slices.Sort(work.Ports)
	return work
}

// panesOf has a workspace's, the oldest first.
func (m *Machine) panesOf(workspace string) []uint64 {
	if m.filed == nil {
		m.filed = map[string][]uint64{}
		for _, pane := range slices.Sorted(maps.Keys(m.Panes)) {
			m.filed[m.WorkspaceOf(pane)] = append(m.filed[m.WorkspaceOf(pane)], pane)
		}
	}
	return m.filed[workspace]
}

// WorkspaceName is, for one that has no name, that of its oldest pane's directory.
func (m *Machine) WorkspaceName(id string) string {
	tree, loaded := m.Trees[id]
	if !loaded {
		workspace, _ := m.Workspace(id)
		tree.Name = workspace.Name
	}
	return m.nameOf(id, tree.Name)
}

func (m *Machine) nameOf(workspace string, given *string) string {
	name := Text(given)
	if panes := m.panesOf(workspace); name == "" && len(panes) > 0 && m.Panes[panes[0]].Cwd != "" {
		name = path.Base(m.Panes[panes[0]].Cwd)
	}
	return cmp.Or(name, "workspace")
}

// Rows has the workspaces in the order in which they were made, but for worktrees, which follow their repository.
func (m *Machine) Rows() (rows []Row) {
	worktrees, homes := map[string][]Row{}, map[string]string{}
	all := make([]Row, len(m.Workspaces))
	for i, workspace := range m.Workspaces {
		panes := m.panesOf(workspace.ID)
		row := Row{
			ID: workspace.ID, Name: m.nameOf(workspace.ID, workspace.Name), Work: m.WorkOf(panes...), Panes: panes, Attached: workspace.Attached != nil,
			Stopped:   len(panes) > 0 && !slices.ContainsFunc(panes, func(pane uint64) bool { return !Stopped(m.Panes[pane]) }),
			Resumable: slices.ContainsFunc(panes, func(pane uint64) bool { return m.Panes[pane].Resume != nil }),
		}
		if repo := row.Work.Repo; repo != "" && !row.Work.Main {
			row.Nested = true
			worktrees[repo] = append(worktrees[repo], row)
		} else if repo != "" {
			homes[repo] = cmp.Or(homes[repo], row.ID)
		}
		all[i] = row
	}
	for _, row := range all {
		switch repo := row.Work.Repo; {
		case !row.Nested && homes[repo] == row.ID:
			rows = append(append(rows, row), worktrees[repo]...)
		case !row.Nested:
			rows = append(rows, row)
		case homes[repo] == "" && worktrees[repo][0].ID == row.ID:
			rows = append(append(rows, Row{Name: path.Base(repo)}), worktrees[repo]...)
		}
	}
	return rows
}

// Repos has the main checkout of each repository that a pane is in, in order.
func (m *Machine) Repos() (repos []string) {
	for pane := range m.Panes {
		if repo := m.WorkOf(pane).Repo; repo != "" && !slices.Contains(repos, repo) {
			repos = append(repos, repo)
		}
	}
	slices.Sort(repos)
	return repos
}
