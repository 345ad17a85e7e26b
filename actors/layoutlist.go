package actors

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"tty7/actors/index"
	"tty7/internal/layout"
	"tty7/messages"
)

// The lists of workspaces and tabs.

func (r *root) listWorkspaces(messages.ListWorkspaces) (report[messages.Workspaces], error) {
	workspaces, stopped := r.known.Workspaces(), map[string]bool{}
	for _, p := range r.known.Where(func(p index.Pane) bool { return p.Actor == nil }) {
		stopped[p.Workspace] = true
	}
	return func(context.Context) (list messages.Workspaces, _ error) {
		held, err := r.holders.List()
		for _, w := range workspaces {
			list.Workspaces = append(list.Workspaces, messages.Workspace{
				ID: w.ID, Name: messages.OrNull(w.Name), Tabs: len(w.Tabs), Panes: len(layout.Panes(w.Tabs...)),
				Attached: messages.OrNull(held[w.ID]), LastActive: w.LastActive, Stopped: stopped[w.ID],
			})
		}
		return list, err
	}, nil
}

func (r *root) getTree(request messages.GetTree) (report[messages.Tree], error) {
	w, err := r.known.Workspace(request.Workspace)
	if err != nil {
		return nil, err
	}
	panes := r.panesOf(w)
	return func(ctx context.Context) (messages.Tree, error) {
		tree := w.Tree()
		for i, row := range tabRows(w, index.Look(ctx, panes), 0) {
			tree.Tabs[i].SidebarGroup = row.Group
		}
		return tree, nil
	}, nil
}

func (r *root) listTabs(request messages.ListTabs) (report[messages.Tabs], error) {
	w, err := r.known.Workspace(request.Workspace)
	if err != nil {
		return nil, err
	}
	panes, before := r.panesOf(w), r.known.TabsBefore(w.ID)
	return func(ctx context.Context) (messages.Tabs, error) {
		return messages.Tabs{Workspace: w.ID, Tabs: tabRows(w, index.Look(ctx, panes), before)}, nil
	}, nil
}

// tabRows describes each tab by its first pane, and by its first agent.
func tabRows(w *layout.Workspace, panes []index.Pane, tabsBefore int) []messages.Tab {
	rows := make([]messages.Tab, len(w.Tabs))
	repositories := map[string]string{}
	for i, tab := range w.Tabs {
		row := messages.Tab{Ordinal: tabsBefore + i + 1, ID: tab.ID, Name: messages.OrNull(tab.Name), Panes: tab.Root.Panes()}
		first := panes[0].Facts
		for _, p := range panes[:len(row.Panes)] {
			if p.Facts.Agent != nil && row.Agent == nil {
				row.Agent = messages.OrNull(p.Facts.Agent.Agent)
			}
		}
		if _, known := repositories[first.Cwd]; !known {
			repositories[first.Cwd] = repositoryOf(first.Cwd)
		}
		_, dir := filepath.Split(first.Cwd)
		row.Group, row.Label = messages.OrNull(repositories[first.Cwd]), cmp.Or(tab.Name, *cmp.Or(row.Agent, new("")), dir, first.Title)
		rows[i], panes = row, panes[len(row.Panes):]
	}
	return rows
}

// repositoryOf is the root of the git repository that holds dir, or empty.
func repositoryOf(dir string) string {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == "/" {
			break
		}
	}
	return ""
}

func (r *root) getLayout(request messages.GetLayout) (report[messages.Layout], error) {
	workspaces := r.known.Workspaces()
	if request.Around != 0 {
		w, err := r.known.Workspace(r.known.Pane(request.Around).Workspace)
		if err != nil {
			return nil, messages.NoPane(request.Around)
		}
		workspaces = []*layout.Workspace{w}
	}
	panes := r.panesOf(workspaces...)
	return func(context.Context) (whole messages.Layout, err error) {
		owners := []string{""}
		for _, w := range workspaces {
			whole.Trees, owners = append(whole.Trees, w.Tree()), append(owners, w.ID)
		}
		for _, p := range panes {
			if owners = append(owners, p.Tab); p.Actor != nil {
				owners = append(owners, strconv.FormatUint(p.Row.ID, 10))
				whole.Panes = append(whole.Panes, messages.PaneState{Pane: p.Row.ID, Cols: p.Row.Cols, Rows: p.Row.Rows, Pid: p.Pid, Live: p.Facts.Live, ExitCode: p.ExitCode})
			}
		}
		if whole.ServerPid = os.Getpid(); request.Around == 0 {
			owners = nil
		}
		if whole.Holders, err = r.holders.List(); err == nil {
			whole.Labels, err = r.labels.Get(request.LabelPrefix, owners...)
		}
		return whole, err
	}, nil
}
