package actors

import (
	"tty7/actors/holders"
	"tty7/actors/internal/terminal"
	"tty7/actors/layout"
	"tty7/messages"
)

func init() {
	handlePane(func(c *call, p terminal.Pane, _ messages.Watch) (messages.Done, error) {
		return messages.Done{}, p.Watch(c.ctx, c.send)
	})
	toPane[messages.Type]()
	handlePane(scrollback)
	handle(holdWorkspace)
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

func attached(taken holders.Taken) messages.WorkspaceAttached {
	return messages.WorkspaceAttached{Attached: taken.Hold.Workspace, TookOverFrom: messages.OrNull(taken.From)}
}

func attachWorkspace(c *call, request messages.AttachWorkspace) (messages.WorkspaceAttached, error) {
	if err := layout.CheckName(request.By); err != nil {
		return messages.WorkspaceAttached{}, err
	}
	taken, err := c.holders.Attach(holders.Hold{Workspace: c.permit.Workspace.ID, By: request.By})
	return attached(taken), err
}

func holdWorkspace(c *call, request messages.HoldWorkspace) (messages.HoldEnded, error) {
	if err := layout.CheckName(request.By); err != nil {
		return messages.HoldEnded{}, err
	}
	taken, err := c.holders.Take(holders.Hold{Workspace: c.permit.Workspace.ID, By: request.By, Window: request.Window}, request.Resumed)
	if err != nil {
		return messages.HoldEnded{}, err
	}
	defer func() {
		// The next window opens where this one closed.
		if last, _ := c.holders.Release(taken.Hold); last {
			_ = c.Store.UseWorkspace(taken.Hold.Workspace)
		}
	}()
	for err = c.send(attached(taken)); err == nil; {
		var news holders.News
		switch news, err = c.holders.Next(c.ctx, taken.Hold); {
		case news.Ended != nil:
			return *news.Ended, nil
		case news.Show != nil:
			err = c.send(*news.Show)
		}
	}
	return messages.HoldEnded{}, err
}
