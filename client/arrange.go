package client

import (
	"context"
	"slices"
	"strings"

	"tty7/internal/split"
	"tty7/internal/wire"
	"tty7/messages"
)

// RenamePane names a pane, so that "%NAME" addresses it. An empty name clears it.
func (c *Client) RenamePane(ctx context.Context, pane Address, name string) (messages.PaneNamed, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.RenamePane { return messages.RenamePane{Pane: id, Name: name} })
}

// MoveOptions are the flags of pane move. With no Beside the pane gets a new tab.
type MoveOptions struct {
	// Beside is the pane below which it goes, or with Right to whose right. Before makes that above, or left.
	Beside        Address
	Right, Before bool
	// Ratio is Beside's share. Zero means half.
	Ratio float64
	// Workspace is where the new tab is made. By default that is the pane's own.
	Workspace string
}

// MovePane puts a pane elsewhere, also one that no tab holds. Its process and its address stay.
func (c *Client) MovePane(ctx context.Context, pane Address, options MoveOptions) (place messages.Place, err error) {
	if options.Beside != "" && options.Workspace != "" {
		return place, usagef("a workspace is for a new tab; a pane that is moved beside another joins that one's")
	}
	if err := checkRatio(options.Ratio); err != nil {
		return place, err
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return place, err
	}
	request := messages.MovePane{Pane: target.ID, Axis: split.Vertical, Ratio: options.Ratio, Before: options.Before, Workspace: options.Workspace}
	if options.Right {
		request.Axis = split.Horizontal
	}
	if options.Beside != "" {
		if request.Beside, err = c.resolveNear(ctx, target, options.Beside); err != nil {
			return place, err
		}
	}
	return wire.Ask(ctx, target.Client, request)
}

// resolveNear finds a second pane, which must be on the machine of the first.
func (c *Client) resolveNear(ctx context.Context, first Target, address Address) (uint64, error) {
	second, err := c.Resolve(ctx, address)
	if err == nil && second.Client.Machine != first.Client.Machine {
		err = usagef("the two panes are on different machines, and a process cannot leave its own")
	}
	return second.ID, err
}

// SwapPanes gives each of two panes the other's place, in any tabs and workspaces.
func (c *Client) SwapPanes(ctx context.Context, pane, with Address) (swapped messages.PanesSwapped, err error) {
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return swapped, err
	}
	other, err := c.resolveNear(ctx, target, with)
	if err != nil {
		return swapped, err
	}
	return wire.Ask(ctx, target.Client, messages.SwapPanes{Pane: target.ID, With: other})
}

// FocusPane gives a pane the focus of its tab, and makes that its workspace's active tab.
func (c *Client) FocusPane(ctx context.Context, pane Address) (messages.Focused, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.FocusPane { return messages.FocusPane{Pane: id} })
}

// A Side is a direction from a pane.
type Side string

// The sides.
const (
	Left  Side = "left"
	Right Side = "right"
	Above Side = "up"
	Below Side = "down"
)

// FocusBeside is FocusPane for the pane's neighbour. At the edge of its tab, the pane itself gets the focus.
func (c *Client) FocusBeside(ctx context.Context, pane Address, side Side) (focused messages.Focused, err error) {
	axis, known := map[Side]split.Axis{Left: split.Horizontal, Right: split.Horizontal, Above: split.Vertical, Below: split.Vertical}[side]
	if !known {
		return focused, usagef("the side %q is none of left, right, up and down", side)
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return focused, err
	}
	row, err := wire.Ask(ctx, target.Client, messages.GetPane{Pane: target.ID})
	var tree messages.Tree
	if err == nil && row.Tab != nil {
		tree, err = wire.Ask(ctx, target.Client, messages.GetTree{Workspace: *row.Workspace})
	}
	if err != nil {
		return focused, err
	}
	for _, tab := range tree.Tabs {
		if next, found := tab.Root.Beside(row.Pane, axis, side == Right || side == Below); found {
			target.ID = next
		}
	}
	return wire.Ask(ctx, target.Client, messages.FocusPane{Pane: target.ID})
}

// ZoomPane lets a pane fill its tab, or ends that. With a nil on it toggles.
func (c *Client) ZoomPane(ctx context.Context, pane Address, on *bool) (messages.Focused, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.ZoomPane { return messages.ZoomPane{Pane: id, On: on} })
}

// RespawnPane ends a pane's process and starts another at the same address, after the same output.
// What launch leaves empty stays as the pane was started. Its size and name are not read.
func (c *Client) RespawnPane(ctx context.Context, pane Address, launch Launch) (respawned messages.Respawned, err error) {
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return respawned, err
	}
	request := messages.RespawnPane{Pane: target.ID}
	if request.Launch, err = target.Client.launch(launch, ""); err != nil {
		return respawned, err
	}
	return wire.Ask(ctx, target.Client, request)
}

// Layouts lists the names that ArrangeTab takes.
func Layouts() (names []string) {
	for _, layout := range split.Layouts() {
		names = append(names, string(layout))
	}
	return names
}

// ArrangeTab gives a tab's panes one of the Layouts, and keeps their order.
func (c *Client) ArrangeTab(ctx context.Context, tab, layout string) (messages.TreeTab, error) {
	if !slices.Contains(Layouts(), layout) {
		return messages.TreeTab{}, usagef("%q is not a layout; they are %s", layout, strings.Join(Layouts(), " "))
	}
	return askTab(ctx, c, tab, func(tab string) messages.ArrangeTab {
		return messages.ArrangeTab{Tab: tab, Layout: split.Layout(layout)}
	})
}

// TransferTab moves a tab with its panes to a workspace: to index, which counts from 0, or with nil to the end.
func (c *Client) TransferTab(ctx context.Context, tab, workspace string, index *int) (messages.TabTransferred, error) {
	if err := CheckWorkspace(workspace); err != nil {
		return messages.TabTransferred{}, err
	}
	return askTab(ctx, c, tab, func(tab string) messages.TransferTab {
		return messages.TransferTab{Tab: tab, Workspace: workspace, To: index}
	})
}

// CloseExited is ClosePanes for every pane whose process has ended and is not to be restarted. Called
// from inside a pane, it keeps to the caller's workspace.
func (c *Client) CloseExited(ctx context.Context) (messages.PanesClosed, error) {
	if wire.Here(c, PaneVariable) == "" {
		return c.CloseAllExited(ctx)
	}
	own, err := c.OwnWorkspace(ctx)
	if err != nil {
		return messages.PanesClosed{}, usagef("this pane is in no workspace; --all closes the ended panes of every one")
	}
	return c.closeExited(ctx, own)
}

// CloseAllExited is CloseExited for every workspace, wherever it is called from.
func (c *Client) CloseAllExited(ctx context.Context) (messages.PanesClosed, error) {
	return c.closeExited(ctx, "")
}

func (c *Client) closeExited(ctx context.Context, workspace string) (messages.PanesClosed, error) {
	list, err := c.Panes(ctx, PanesOptions{Workspace: workspace, All: true, Exited: true})
	if err != nil {
		return messages.PanesClosed{}, err
	}
	var request messages.ClosePanes
	for _, pane := range list.Panes {
		// A run in progress is still being read.
		if pane.Tab != nil || pane.Orphan {
			request.Panes = append(request.Panes, pane.Pane)
		}
	}
	return c.closePanes(ctx, request)
}
