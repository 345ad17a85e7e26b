package actors

import (
	"os"
	"strconv"

	"tty7/actors/layout"
	"tty7/internal/layout/store"
	"tty7/messages"
)

func init() {
	handle(func(c *call, request messages.GetLabels) (found messages.Labels, err error) {
		found.Labels, err = c.labels.Get(request.Prefix)
		return found, err
	})
	handle(func(c *call, request messages.SetLabels) (messages.Done, error) {
		return messages.Done{}, c.labels.Set(request)
	})
	handle(func(c *call, request messages.AwaitLabel) (messages.Done, error) {
		return messages.Done{}, c.labels.Await(c.ctx, request)
	})
	handle(getLayout)
}

func getLayout(c *call, request messages.GetLayout) (whole messages.Layout, err error) {
	whole.ServerPid = os.Getpid()
	if whole.Holders, err = c.holders.List(); err != nil {
		return whole, err
	}
	workspaces, only, err := c.workspacesAround(request.Around)
	if err != nil {
		return whole, err
	}
	tabs, err := c.Store.Tabs(only)
	if err != nil {
		return whole, err
	}
	ids, owners, tabsOf := panesOf(tabs), []string{"", only}, map[string][]store.Tab{}
	for _, tab := range tabs {
		owners, tabsOf[tab.Workspace] = append(owners, tab.ID), append(tabsOf[tab.Workspace], tab)
	}
	for _, workspace := range workspaces {
		whole.Trees = append(whole.Trees, layout.TreeOf(workspace, tabsOf[workspace.ID]))
	}
	entries, err := c.Directory.KnownOf(c.ctx, ids)
	if err != nil {
		return whole, err
	}
	for _, e := range entries {
		owners = append(owners, strconv.FormatUint(e.Row.ID, 10))
		whole.Panes = append(whole.Panes, messages.PaneState{Pane: e.Row.ID, Cols: e.Row.Cols, Rows: e.Row.Rows, Pid: e.Pid, Live: e.Facts.Live, ExitCode: e.ExitCode})
	}
	if only == "" {
		owners = nil
	}
	whole.Labels, err = c.labels.Get(request.LabelPrefix, owners...)
	return whole, err
}

// workspacesAround is the workspace that holds a pane, and its id. For no pane it is all of them.
func (c *call) workspacesAround(pane uint64) (found []store.Workspace, only string, err error) {
	if pane == 0 {
		all, err := c.Store.Workspaces()
		for _, summary := range all {
			found = append(found, summary.Workspace)
		}
		return found, "", err
	}
	row, err := c.Store.Pane(pane)
	if err != nil {
		return nil, "", err
	}
	workspace, err := c.Store.Workspace(row.Workspace)
	return []store.Workspace{workspace}, workspace.ID, err
}
