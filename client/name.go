package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tty7/internal/wire"
	"tty7/messages"
)

// NameOf is the name in an address such as "%web", or empty if it is not of that form.
func NameOf(address Address) string {
	if name, isAddress := strings.CutPrefix(string(address), "%"); isAddress && messages.CheckPaneName(name) == nil {
		return name
	}
	return ""
}

// named finds the pane of this name in the caller's workspace, or else the only one.
func (c *Client) named(ctx context.Context, name string) (uint64, error) {
	found, err := wire.Ask(ctx, c, messages.FindPanes{Name: name})
	switch {
	case err != nil:
		return 0, err
	case len(found.Panes) == 0:
		return 0, messages.CauseNoPane.Failf("no pane is named %q", name).Advise(messages.AdviceListPanes, 0)
	case len(found.Panes) == 1:
		return found.Panes[0].Pane, nil
	}
	if own, err := c.OwnWorkspace(ctx); err == nil {
		tabs, _ := c.Tabs(ctx, own) // The variable may hold a name.
		if at := slices.IndexFunc(found.Panes, func(p messages.Place) bool { return p.Workspace == tabs.Workspace }); at >= 0 && tabs.Workspace != "" {
			return found.Panes[at].Pane, nil
		}
	}
	return 0, c.ambiguous(ctx, name, found.Panes)
}

func (c *Client) ambiguous(ctx context.Context, name string, places []messages.Place) error {
	where := map[string]string{"": "no tab"}
	list, _ := c.Workspaces(ctx)
	for _, workspace := range list.Workspaces {
		where[workspace.ID] = "workspace " + workspace.ID
		if workspace.Name != nil {
			where[workspace.ID] = fmt.Sprintf("workspace %q", *workspace.Name)
		}
	}
	candidates := make([]string, len(places))
	for i, place := range places {
		candidates[i] = fmt.Sprintf("%s (in %s)", Pane(place.Pane), where[place.Workspace])
	}
	return messages.Failf("%%%s is ambiguous; use one of %s", name, strings.Join(candidates, ", "))
}

// followPane gives the workspace that holds the caller's pane, if that has left the one that its
// variable names. A variable that the user has set to another is taken at its word.
func (c *Client) followPane(ctx context.Context, workspace string) string {
	if own, err := c.OwnPane(); err == nil {
		if pane, err := c.Pane(ctx, own); err == nil && pane.StartedIn == cmp.Or(workspace, messages.StartedOutside) && pane.Workspace != nil {
			return *pane.Workspace
		}
	}
	return workspace
}
