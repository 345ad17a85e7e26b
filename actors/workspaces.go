package actors

import (
	"context"

	"tty7/actors/layout"
	"tty7/actors/supervise"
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
	for _, w := range stored {
		list.Workspaces = append(list.Workspaces, messages.Workspace{
			ID: w.ID, Name: messages.OrNull(w.Name), Tabs: w.Tabs, Panes: w.Panes, Attached: messages.OrNull(held[w.ID]), LastActive: w.LastActive,
		})
	}
	return list, err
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
