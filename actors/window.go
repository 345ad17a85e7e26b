package actors

import (
	"context"

	"tty7/actors/holders"
	"tty7/actors/layout"
	"tty7/actors/pane"
	"tty7/messages"
)

func init() {
	handleReading(func(r messages.Watch) uint64 { return r.Pane }, func(c *call, p *pane.Pane, _ messages.Watch) (messages.Done, error) {
		return messages.Done{}, p.Watch(c.ctx, c.send)
	})
	handleTouching(func(r messages.Type) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.Type) (messages.Done, error) {
		return p.Type(c.ctx, r)
	})
	handleReading(func(r messages.Scrollback) uint64 { return r.Pane }, scrollback)
	handle(holdWorkspace)
	handle(func(c *call, request messages.AttachWorkspace) (messages.WorkspaceAttached, error) {
		_, attached, err := c.take(messages.HoldWorkspace{Workspace: request.Workspace, By: request.By})
		return attached, err
	})
	handle(func(c *call, request messages.DetachWorkspace) (messages.WorkspaceDetached, error) {
		workspace, err := c.Store.Workspace(request.Workspace)
		if err == nil {
			err = c.holders.Detach(workspace.ID)
		}
		return messages.WorkspaceDetached{Detached: workspace.ID}, err
	})
}

func scrollback(c *call, p *pane.Pane, request messages.Scrollback) (messages.ScrollbackSent, error) {
	replayed, sent, err := p.Scrollback(request)
	for i := 0; i < len(replayed) && err == nil; i++ {
		err = c.send(replayed[i])
	}
	return sent, err
}

func (s *server) take(request messages.HoldWorkspace) (*holders.Hold, messages.WorkspaceAttached, error) {
	workspace, err := s.Store.Workspace(request.Workspace)
	if err == nil {
		err = layout.CheckName(request.By)
	}
	if err != nil {
		return nil, messages.WorkspaceAttached{}, err
	}
	hold := holders.NewHold(workspace.ID, request.By, request.Window)
	from, err := s.holders.Take(hold, request.Resumed)
	return hold, messages.WorkspaceAttached{Attached: workspace.ID, TookOverFrom: messages.OrNull(from)}, err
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

// closeLeft closes a pane whose shell a person has exited.
func (s *server) closeLeft(id uint64) {
	if row, err := s.Store.Pane(id); err == nil {
		if released, err := s.layout.RemovePane(row); err == nil {
			s.panes.Close(released...)
		}
	}
}
