package actors

import (
	"cmp"
	"os"
	"path/filepath"

	"tty7/internal/layout/store"
	"tty7/messages"
)

func init() {
	handle(listTabs)
	toWorkspace[messages.NewTab]()
	toWorkspace[messages.CloseTab]()
	toWorkspace[messages.RenameTab]()
	toWorkspace[messages.SetRatio]()
	toWorkspace[messages.MoveTab]()
	toWorkspace[messages.SelectTab]()
}

func listTabs(c *call, _ messages.ListTabs) (messages.Tabs, error) {
	workspace := c.permit.Workspace
	tabs, err := c.Store.Tabs(workspace.ID)
	if err != nil {
		return messages.Tabs{}, err
	}
	before, err := c.Store.TabsBefore(workspace.ID)
	if err != nil {
		return messages.Tabs{}, err
	}
	rows, err := c.describeTabs(tabs)
	for i := range rows {
		rows[i].Ordinal = before + i + 1
	}
	return messages.Tabs{Workspace: workspace.ID, Tabs: rows}, err
}

// describeTabs leaves out the ordinals. A tab goes by its first pane, and by its first agent.
func (c *call) describeTabs(tabs []store.Tab) ([]messages.Tab, error) {
	entries, err := c.describe(panesOf(tabs)...)
	if err != nil {
		return nil, err
	}
	rows := make([]messages.Tab, len(tabs))
	repositories := map[string]string{}
	for i, tab := range tabs {
		rows[i] = messages.Tab{ID: tab.ID, Name: messages.OrNull(tab.Name), Panes: tab.Root.Panes()}
		var first messages.PaneFacts
		for at := range rows[i].Panes {
			facts := entries[0].Facts
			entries = entries[1:]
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
	return rows, nil
}

func panesOf(tabs []store.Tab) (ids []uint64) {
	for _, tab := range tabs {
		ids = append(ids, tab.Root.Panes()...)
	}
	return ids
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
