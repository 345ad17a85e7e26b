package actors

import (
	"context"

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

func (c *call) take(request messages.HoldWorkspace) (*holders.Hold, messages.WorkspaceAttached, error) {
	if err := layout.CheckName(request.By); err != nil {
		return nil, messages.WorkspaceAttached{}, err
	}
	hold := holders.NewHold(c.permit.Workspace.ID, request.By, request.Window)
	from, err := c.holders.Take(hold, request.Resumed)
	return hold, messages.WorkspaceAttached{Attached: hold.Workspace, TookOverFrom: messages.OrNull(from)}, err
}

func attachWorkspace(c *call, request messages.AttachWorkspace) (messages.WorkspaceAttached, error) {
	_, attached, err := c.take(messages.HoldWorkspace{By: request.By})
	return attached, err
}

func holdWorkspace(c *call, request messages.HoldWorkspace) (messages.HoldEnded, error) {
	hold, attached, err := c.take(request)
	if err != nil {
		return messages.HoldEnded{}, err
	}
	defer func() {
		// The next window opens where this one closed.
		if last, _ := c.holders.Release(hold); last {
			_ = c.Store.UseWorkspace(hold.Workspace)
		}
	}()
	for err = c.send(attached); err == nil; {
		select {
		case show := <-hold.Show:
			err = c.send(show)
		case ended := <-hold.Ended:
			return ended, nil
		case <-c.ctx.Done():
			err = context.Cause(c.ctx)
		}
	}
	return messages.HoldEnded{}, err
}
