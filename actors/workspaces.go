package actors

import (
	"context"
	"slices"

	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

func init() {
	handle(listWorkspaces)
	handle(getTree)
	addRoute[messages.NewWorkspace](route{job: asJob(newWorkspace), spawnsWorkspace: true, needsCaller: true, outlivesCaller: true})
	toWorkspace[messages.RenameWorkspace]()
	toWorkspace[messages.RemoveWorkspace]()
	toWorkspace[messages.StopWorkspace]()
	toWorkspace[messages.StartWorkspace]()
}

func listWorkspaces(c *call, _ messages.ListWorkspaces) (list messages.Workspaces, err error) {
	held, err := c.holders.List()
	if err != nil {
		return list, err
	}
	stored, err := c.Store.Workspaces()
	if err != nil {
		return list, err
	}
	stopped, err := c.stoppedWorkspaces(stored)
	for _, w := range stored {
		list.Workspaces = append(list.Workspaces, messages.Workspace{
			ID: w.ID, Name: messages.OrNull(w.Name), Tabs: w.Tabs, Panes: w.Panes, Attached: messages.OrNull(held[w.ID]), LastActive: w.LastActive,
			Stopped: new(stopped[w.ID]),
		})
	}
	return list, err
}

// stoppedWorkspaces finds those that hold a pane with no actor.
func (c *call) stoppedWorkspaces(all []store.Summary) (map[string]bool, error) {
	entries, err := c.Directory.Known(c.ctx)
	open, filed, stopped := map[uint64]bool{}, map[string]int{}, map[string]bool{}
	for i := range entries {
		open[entries[i].Row.ID] = true
		if !entries[i].MayBeUnfiled {
			filed[entries[i].Row.Workspace]++
		}
	}
	for _, w := range all {
		if filed[w.ID] >= w.Panes || err != nil {
			continue // The counts spare most lists a look at the store.
		}
		var rows []store.Pane
		rows, err = c.Store.Panes(w.ID)
		stopped[w.ID] = slices.ContainsFunc(rows, func(row store.Pane) bool { return !open[row.ID] })
	}
	return stopped, err
}

func getTree(c *call, _ messages.GetTree) (messages.Tree, error) {
	tabs, err := c.Store.Tabs(c.permit.Workspace.ID)
	if err != nil {
		return messages.Tree{}, err
	}
	tree := layout.TreeOf(c.permit.Workspace, tabs)
	rows, err := c.describeTabs(tabs)
	for i, row := range rows {
		tree.Tabs[i].SidebarGroup = row.Group
	}
	return tree, err
}

func newWorkspace(c *call, request messages.NewWorkspace) (messages.WorkspaceMade, error) {
	routed := layout.Routed[messages.NewWorkspace]{Request: request, Maker: c.callerPane()}
	// The operation has deadlines of its own, and an actor that is never asked would never stop.
	made, err := supervise.Await[messages.WorkspaceMade](context.Background(), c.permit.Owner, routed)
	if err == nil && request.Open {
		made.Opened, err = c.holders.Show(made.ID)
	}
	return made, err
}
