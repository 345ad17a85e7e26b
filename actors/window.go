package actors

import (
	"context"

	"tty7/actors/holders"
	"tty7/actors/internal/terminal"
	"tty7/actors/layout"
	"tty7/actors/pane"
	"tty7/messages"
)

func init() {
	handlePane(func(c *call, p terminal.Pane, _ messages.Watch) (messages.Done, error) {
		return messages.Done{}, p.Watch(c.ctx, c.send)
	})
	toPane[messages.Type]()
	handleOutput(scrollback)
	handle(func(c *call, r messages.HoldWorkspace) (messages.HoldEnded, error) {
		return c.hold(holders.Claim{Workspace: c.permit.Workspace.ID, By: r.By, Window: r.Window, Queued: r.Queued}, r.Resumed)
	})
	handle(func(c *call, r messages.ShareWorkspace) (messages.HoldEnded, error) {
		return c.hold(holders.Claim{Workspace: c.permit.Workspace.ID, By: r.By, Window: r.Window, Shared: true}, false)
	})
	handle(func(c *call, r messages.HoldPane) (messages.HoldEnded, error) {
		return c.hold(holders.Claim{Pane: r.Pane, Window: r.Window, Shared: true}, false)
	})
	handle(attachWorkspace)
	handle(func(c *call, _ messages.DetachWorkspace) (messages.WorkspaceDetached, error) {
		return messages.WorkspaceDetached{Detached: c.permit.Workspace.ID}, c.holders.Detach(c.permit.Workspace.ID)
	})
}

func scrollback(c *call, p terminal.Pane, request messages.Scrollback) (messages.ScrollbackSent, error) {
	replayed, sent, err := p.Scrollback(c.ctx, request)
	for i := 0; i < len(replayed) && err == nil; i++ {
		err = c.send(replayed[i])
	}
	return sent, err
}

func attachWorkspace(c *call, request messages.AttachWorkspace) (messages.WorkspaceAttached, error) {
	if err := layout.CheckName(request.By); err != nil {
		return messages.WorkspaceAttached{}, err
	}
	from, err := c.holders.Take(holders.NewHold(c.permit.Workspace.ID, request.By, 0), false)
	return messages.WorkspaceAttached{Attached: c.permit.Workspace.ID, TookOverFrom: messages.OrNull(from)}, err
}

// hold lasts until the claim ends, or the window hangs up.
func (c *call) hold(claim holders.Claim, resumed bool) (messages.HoldEnded, error) {
	if err := layout.CheckName(claim.By); err != nil {
		return messages.HoldEnded{}, err
	}
	if claim.Host = c.callerPane(); claim.Host != 0 {
		row, _ := c.Store.Pane(claim.Host) // A run is in no workspace.
		claim.HostWorkspace = row.Workspace
	}
	claim.Window = max(claim.Window, 1) // Only `ws attach` is no window.
	taken, err := c.holders.Make(claim, resumed)
	if err != nil {
		return messages.HoldEnded{}, err
	}
	defer c.leave(taken.Claim)
	for err == nil {
		var news holders.News
		switch news, err = c.holders.Next(c.ctx, taken.Claim); {
		case news.Ended != nil:
			return *news.Ended, nil
		case news.Attached != nil:
			err = c.send(*news.Attached)
		case news.Show != nil:
			err = c.send(*news.Show)
		}
	}
	return messages.HoldEnded{}, err
}

// leave is not reached when the server itself leaves, so a restart resizes nothing.
func (c *call) leave(claim holders.Claim) {
	left, _ := c.holders.Leave(claim)
	if left.Last && claim.Workspace != "" {
		_ = c.Store.UseWorkspace(claim.Workspace) // The next window opens where this one closed.
	}
	if left.Gone {
		open, _ := c.Directory.Known(context.Background())
		for _, entry := range open {
			entry.Actor.Tell(pane.ReturnSize{Window: claim.Window})
		}
	}
}
