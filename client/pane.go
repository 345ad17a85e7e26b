package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tty7/internal/split"
	"tty7/internal/wire"
	"tty7/messages"
)

// PanesOptions are the arguments of pane ls.
type PanesOptions struct {
	// Workspace keeps the panes of one. Empty means every workspace.
	Workspace string
	// All adds the panes that no tab holds: runs in progress, and orphans.
	All bool
	// Mine keeps the panes that were made from the caller's pane.
	Mine bool
	// Exited keeps those whose process has ended and is not to be restarted.
	Exited bool
}

// Panes lists panes in tree order.
func (c *Client) Panes(ctx context.Context, options PanesOptions) (messages.Panes, error) {
	list, err := wire.Ask(ctx, c, messages.ListPanes{Workspace: options.Workspace, All: options.All, Mine: options.Mine})
	if options.Exited {
		list.Panes = slices.DeleteFunc(list.Panes, func(pane messages.Pane) bool {
			if !pane.Exited() && pane.Orphan && list.Orphans != nil {
				*list.Orphans--
			}
			return !pane.Exited()
		})
	}
	return list, err
}

// Pane describes one pane.
func (c *Client) Pane(ctx context.Context, pane Address) (messages.Pane, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.GetPane { return messages.GetPane{Pane: id} })
}

// Processes lists a pane's processes and the ports on which they listen.
func (c *Client) Processes(ctx context.Context, pane Address) (messages.Processes, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.ListProcesses { return messages.ListProcesses{Pane: id} })
}

// ResizePane changes a pane's size. A zero keeps that dimension.
func (c *Client) ResizePane(ctx context.Context, pane Address, cols, rows int) (messages.PaneSize, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.ResizePane { return messages.ResizePane{Pane: id, Cols: cols, Rows: rows} })
}

// SplitOptions are the flags of split. With no directory the new pane starts in the old one's.
type SplitOptions struct {
	Launch
	// Beside puts the new pane to the right, and not below.
	Beside bool
	// Ratio is the old pane's share. Zero means half.
	Ratio float64
}

// Split starts a pane next to another in its tab.
func (c *Client) Split(ctx context.Context, pane Address, options SplitOptions) (made messages.PaneMade, err error) {
	if err := checkRatio(options.Ratio); err != nil {
		return made, err
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return made, err
	}
	request := messages.SplitPane{Pane: target.ID, Axis: split.Vertical, Ratio: cmp.Or(options.Ratio, 0.5)}
	if options.Beside {
		request.Axis = split.Horizontal
	}
	if request.Launch, err = target.Client.launch(options.Launch, ""); err != nil {
		return made, err
	}
	return wire.Ask(ctx, target.Client, request)
}

// checkRatio takes zero, which means half.
func checkRatio(ratio float64) error {
	if ratio == 0 || ratio >= split.MinRatio && ratio <= split.MaxRatio {
		return nil
	}
	return usagef("the ratio %v is not from %v to %v", ratio, split.MinRatio, split.MaxRatio)
}

// ClosePanes ends what runs in each pane and closes it. It tries every one, and its result says
// which were closed even when the error says that one was not.
func (c *Client) ClosePanes(ctx context.Context, panes ...Address) (closed messages.PanesClosed, err error) {
	targets, err := c.resolveAll(ctx, panes)
	if err != nil {
		return closed, err
	}
	byMachine := map[string][]uint64{}
	for _, target := range targets {
		byMachine[target.Client.Machine] = append(byMachine[target.Client.Machine], target.ID)
	}
	for _, machine := range slices.Sorted(maps.Keys(byMachine)) {
		reply, failure := c.On(machine).closePanes(ctx, messages.ClosePanes{Panes: byMachine[machine]})
		closed.Closed = append(closed.Closed, reply.Closed...)
		closed.Failed = append(closed.Failed, reply.Failed...)
		closed.Errors = append(closed.Errors, reply.Errors...)
		err = errors.Join(err, failure)
	}
	return closed, err
}

// CloseOrphans is ClosePanes for every pane that an interrupted run left behind.
func (c *Client) CloseOrphans(ctx context.Context) (messages.PanesClosed, error) {
	return c.closePanes(ctx, messages.ClosePanes{Orphans: true})
}

func (c *Client) closePanes(ctx context.Context, request messages.ClosePanes) (messages.PanesClosed, error) {
	reply, err := wire.Ask(ctx, c, request)
	if err != nil || len(reply.Failed) == 0 {
		return reply, err
	}
	var failed []string
	for _, id := range reply.Failed {
		failed = append(failed, string(Pane(id)))
	}
	return reply, fmt.Errorf("could not close %s: %s", strings.Join(failed, " "), reply.Errors[0])
}
