package client

import (
	"context"

	"tty7/messages"
)

// A tab is given by its ordinal or its whole id, with or without an @.

// Tabs lists a workspace's tabs.
func (c *Client) Tabs(ctx context.Context, workspace string) (messages.Tabs, error) {
	return askWorkspace(ctx, c, messages.ListTabs{Workspace: workspace})
}

// TabOptions are the flags of tab new. The directory is by default that of the active tab.
type TabOptions struct {
	Launch
}

// NewTab makes a tab with one pane.
func (c *Client) NewTab(ctx context.Context, workspace string, options TabOptions) (messages.TabMade, error) {
	launch, err := c.launch(options.Launch, "")
	if err != nil {
		return messages.TabMade{}, err
	}
	return askWorkspace(ctx, c, messages.NewTab{Workspace: workspace, Launch: launch})
}

// CloseTab closes a tab and its panes.
func (c *Client) CloseTab(ctx context.Context, tab string) (messages.TabClosed, error) {
	return askTab(ctx, c, tab, func(tab string) messages.CloseTab { return messages.CloseTab{Tab: tab} })
}

// RenameTab names a tab. An empty name clears it.
func (c *Client) RenameTab(ctx context.Context, tab, name string) (messages.TabNamed, error) {
	return askTab(ctx, c, tab, func(tab string) messages.RenameTab { return messages.RenameTab{Tab: tab, Name: name} })
}

// MoveTab moves a tab within its workspace. index counts from 0.
func (c *Client) MoveTab(ctx context.Context, tab string, index int) (messages.TabMoved, error) {
	return askTab(ctx, c, tab, func(tab string) messages.MoveTab { return messages.MoveTab{Tab: tab, To: index} })
}
