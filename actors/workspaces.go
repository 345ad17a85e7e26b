package actors

import (
	"errors"
	"strings"

	"github.com/google/uuid"

	"tty7/actors/layout"
	"tty7/actors/pane"
	"tty7/internal/layout/store"
	"tty7/messages"
)

func init() {
	handle(listWorkspaces)
	handle(getTree)
	handle(newWorkspace)
	handle(renameWorkspace)
	handle(removeWorkspace)
	handle(stopWorkspace)
	handle(startWorkspace)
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

func getTree(c *call, request messages.GetTree) (messages.Tree, error) {
	workspace, tabs, err := c.tabsOf(request.Workspace)
	if err != nil {
		return messages.Tree{}, err
	}
	tree := layout.TreeOf(workspace, tabs)
	for i, row := range c.describeTabs(tabs) {
		tree.Tabs[i].SidebarGroup = row.Group
	}
	return tree, nil
}

func (s *server) tabsOf(address string) (store.Workspace, []store.Tab, error) {
	workspace, err := s.Store.Workspace(address)
	if err != nil {
		return workspace, nil, err
	}
	tabs, err := s.Store.Tabs(workspace.ID)
	return workspace, tabs, err
}

func newWorkspace(c *call, request messages.NewWorkspace) (messages.WorkspaceMade, error) {
	made := messages.WorkspaceMade{ID: uuid.NewString(), Name: messages.OrNull(request.Name)}
	err := layout.CheckName(request.Name)
	switch {
	case err != nil:
	case request.Launch == nil:
		err = c.layout.AddWorkspace(made.ID, request.Name, nil)
	default:
		made.Pane, err = c.openPane(*request.Launch, made.ID, uuid.NewString(), func(row store.Pane) error {
			return c.layout.AddWorkspace(made.ID, request.Name, &row)
		})
	}
	if err == nil && request.Open {
		made.Opened, err = c.holders.Show(made.ID)
	}
	return made, err
}

func renameWorkspace(c *call, request messages.RenameWorkspace) (messages.WorkspaceNamed, error) {
	workspace, err := c.Store.Workspace(request.Workspace)
	if err == nil {
		err = layout.CheckName(request.Name)
	}
	if err != nil {
		return messages.WorkspaceNamed{}, err
	}
	return layout.AskWorkspace[messages.WorkspaceNamed](c.layout, workspace.ID, request)
}

func removeWorkspace(c *call, request messages.RemoveWorkspace) (messages.WorkspaceRemoved, error) {
	id, _, err := c.touchWorkspace(request.Workspace)
	if err != nil {
		return messages.WorkspaceRemoved{}, err
	}
	released, err := layout.AskWorkspace[[]uint64](c.layout, id, request)
	c.panes.Close(released...)
	return messages.WorkspaceRemoved{Removed: id}, err
}

func stopWorkspace(c *call, request messages.StopWorkspace) (messages.WorkspaceStopped, error) {
	id, panes, err := c.touchWorkspace(request.Workspace)
	if err == nil {
		c.panes.Stop(panes...)
	}
	return messages.WorkspaceStopped{Stopped: id}, err
}

// touchWorkspace finds a workspace and its panes, all of which the caller must be allowed to close.
func (c *call) touchWorkspace(address string) (id string, panes []uint64, err error) {
	workspace, tabs, err := c.tabsOf(address)
	for _, tab := range tabs {
		panes = append(panes, tab.Root.Panes()...)
	}
	if err == nil {
		err = c.mayTouch(panes...)
	}
	return workspace.ID, panes, err
}

func startWorkspace(c *call, request messages.StartWorkspace) (messages.WorkspaceStarted, error) {
	workspace, err := c.Store.Workspace(request.Workspace)
	if err != nil {
		return messages.WorkspaceStarted{}, err
	}
	rows, err := c.Store.Panes(workspace.ID)
	for _, row := range rows {
		if failure := c.startPane(row, request); err == nil && !errors.Is(failure, pane.ErrRunning) {
			err = failure
		}
	}
	return messages.WorkspaceStarted{Started: workspace.ID}, err
}

func (c *call) startPane(row store.Pane, request messages.StartWorkspace) error {
	// What has gone from the disk since must not keep the layout from coming back.
	launch := messages.Launch{Dir: existing(row.Cwd), Shell: existing(row.Shell), Cols: row.Cols, Rows: row.Rows, Env: request.Env}
	if _, err := c.panes.Open(pane.Spec{Launch: launch, ID: row.ID, Workspace: row.Workspace, CreatedBy: row.CreatedBy}); err != nil {
		return err
	}
	started, err := c.pane(row.ID)
	if err != nil || !request.Resume || len(row.Resume) == 0 {
		return err
	}
	_, err = started.Send(c.ctx, messages.Send{Text: []byte(quoted(row.Resume)), Enter: true})
	return err
}

// quoted is a command line that bash, zsh, fish and sh all read as these words.
func quoted(argv []string) string {
	escape := strings.NewReplacer(`'`, `'"'"'`, `\`, `'"\\"'`)
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = word; word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" {
			words[i] = "'" + escape.Replace(word) + "'"
		}
	}
	return strings.Join(words, " ")
}
