package actors

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"tty7/actors/layout"
	"tty7/internal/host/environment"
	"tty7/internal/layout/store"
	"tty7/messages"
)

func init() {
	handle(listTabs)
	handle(newTab)
	handle(closeTab)
	handle(func(c *call, request messages.RenameTab) (messages.TabNamed, error) {
		if err := layout.CheckName(request.Name); err != nil {
			return messages.TabNamed{}, err
		}
		return askTab[messages.TabNamed](c, request.Tab, request)
	})
	handle(func(c *call, request messages.SetRatio) (messages.Done, error) {
		return askTab[messages.Done](c, request.Tab, request)
	})
	handle(func(c *call, request messages.MoveTab) (messages.TabMoved, error) {
		tab, err := c.Store.Tab(request.Tab)
		if err != nil {
			return messages.TabMoved{}, err
		}
		return layout.AskWorkspace[messages.TabMoved](c.layout, tab.Workspace, messages.MoveTab{Tab: tab.ID, To: request.To})
	})
	handle(func(c *call, request messages.SelectTab) (messages.Done, error) {
		tab, err := c.Store.Tab(request.Tab)
		if err != nil {
			return messages.Done{}, err
		}
		return layout.AskWorkspace[messages.Done](c.layout, tab.Workspace, messages.SelectTab{Tab: tab.ID})
	})
}

func askTab[Reply any](c *call, address string, request any) (reply Reply, err error) {
	tab, err := c.Store.Tab(address)
	if err != nil {
		return reply, err
	}
	return layout.AskTab[Reply](c.layout, tab.Workspace, tab.ID, request)
}

func listTabs(c *call, request messages.ListTabs) (messages.Tabs, error) {
	workspace, tabs, err := c.tabsOf(request.Workspace)
	if err != nil {
		return messages.Tabs{}, err
	}
	before, err := c.Store.TabsBefore(workspace.ID)
	rows := c.describeTabs(tabs)
	for i := range rows {
		rows[i].Ordinal = before + i + 1
	}
	return messages.Tabs{Workspace: workspace.ID, Tabs: rows}, err
}

// describeTabs leaves out the ordinals. A tab goes by its first pane, and by its first agent.
func (s *server) describeTabs(tabs []store.Tab) []messages.Tab {
	rows := make([]messages.Tab, len(tabs))
	repositories := map[string]string{}
	for i, tab := range tabs {
		rows[i] = messages.Tab{ID: tab.ID, Name: messages.OrNull(tab.Name), Panes: tab.Root.Panes()}
		var first messages.PaneFacts
		for at, id := range rows[i].Panes {
			facts := s.factsOf(id)
			if at == 0 {
				first = facts
			}
			if facts.Agent != nil && rows[i].Agent == nil {
				rows[i].Agent = messages.OrNull(facts.Agent.Agent)
			}
		}
		if _, known := repositories[first.Cwd]; !known {
			repositories[first.Cwd] = repositoryOf(first.Cwd)
		}
		_, dir := filepath.Split(first.Cwd)
		rows[i].Group = messages.OrNull(repositories[first.Cwd])
		rows[i].Label = cmp.Or(tab.Name, *cmp.Or(rows[i].Agent, new("")), dir, first.Title)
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

func newTab(c *call, request messages.NewTab) (made messages.TabMade, err error) {
	workspace, err := c.Store.Workspace(request.Workspace)
	if err != nil {
		return made, err
	}
	if request.Launch.Dir == "" {
		request.Launch.Dir = existing(environment.Environment(request.Launch.Env).Get("PWD"))
		if active, err := c.Store.Tab(workspace.ActiveTab); err == nil {
			request.Launch.Dir = cmp.Or(existing(c.factsOf(active.Root.Panes()[0]).Cwd), request.Launch.Dir)
		}
	}
	made.Tab = uuid.NewString()
	made.Pane, err = c.openPane(request.Launch, workspace.ID, made.Tab, func(row store.Pane) error {
		_, err := layout.AskWorkspace[messages.Done](c.layout, workspace.ID, layout.AddTab{Pane: row})
		return err
	})
	return made, err
}

// existing is path, or empty if it has gone. It is for a path that the caller did not choose.
func existing(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

func closeTab(c *call, request messages.CloseTab) (messages.TabClosed, error) {
	tab, err := c.Store.Tab(request.Tab)
	if err == nil {
		err = c.mayTouch(tab.Root.Panes()...)
	}
	if err != nil {
		return messages.TabClosed{}, err
	}
	released, err := layout.AskWorkspace[[]uint64](c.layout, tab.Workspace, messages.CloseTab{Tab: tab.ID})
	c.panes.Close(released...)
	return messages.TabClosed{Closed: tab.ID}, err
}
