package actors

import (
	"context"

	"tty7/actors/internal/panes"
	"tty7/actors/internal/terminal"
	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/internal/host/deadline"
	"tty7/internal/pane/session"
	"tty7/messages"
)

func init() { handle(run) }

func run(c *call, request messages.Run) (messages.Exited, error) {
	p := terminal.Pane{ID: request.Pane, Actor: c.permit.Actor, Memory: c.Memory}
	if request.Pane == 0 {
		opened, err := c.openRun(request)
		if err != nil {
			return messages.Exited{}, err
		}
		p.ID, p.Actor = opened.Row.ID, opened.Actor
	} else if p.Actor == nil {
		return terminal.HungUp(request.Pane), nil
	}
	begun := func() error { return c.send(messages.PaneMade{Pane: p.ID}) }
	return p.Follow(c.ctx, max(request.From, 0), c.hello.Relayed, begun, unbuffered{c})
}

func (c *call) openRun(request messages.Run) (opened panes.Opened, err error) {
	if len(request.Launch.Argv) == 0 {
		return opened, messages.CauseUsage.Failf("run needs a command")
	}
	if err := session.CheckKey(request.Key); err != nil {
		return opened, err
	}
	workspace, _ := c.Store.Workspace(request.Workspace) // Only a kept run needs one, and the root has found that.
	opened, err = c.panes.Open(panes.Open{
		Launch: request.Launch, Workspace: workspace.ID, Maker: c.callerPane(), Deadline: deadline.After(request.StartWithin),
		Run: &session.Run{Key: request.Key, Kept: request.Keep, Followed: true},
	})
	if err != nil || !request.Keep {
		return opened, err
	}
	if _, err = supervise.Await[messages.Done](context.Background(), c.permit.Owner, layout.KeepRun{Pane: opened.Row}); err != nil {
		c.panes.Close(opened.Row.ID)
	}
	return opened, err
}

// unbuffered sends output as it comes.
type unbuffered struct{ *call }

func (u unbuffered) Write(data []byte) (int, error) {
	return len(data), u.send(messages.Output{Data: data})
}
