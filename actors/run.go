package actors

import (
	"github.com/google/uuid"

	"tty7/actors/layout"
	"tty7/actors/pane"
	"tty7/messages"
)

func init() { handle(run) }

func run(c *call, request messages.Run) (messages.Exited, error) {
	found, open := c.panes.Find(request.Pane)
	var err error
	if request.Pane == 0 {
		found, err = c.openRun(request)
	} else if !open {
		return pane.HungUp(request.Pane), nil
	}
	if err != nil {
		return messages.Exited{}, err
	}
	begun := func() error { return c.send(messages.PaneMade{Pane: found.ID}) }
	return found.Follow(c.ctx, max(request.From, 0), c.hello.Relayed, begun, unbuffered{c})
}

func (c *call) openRun(request messages.Run) (*pane.Pane, error) {
	if len(request.Launch.Argv) == 0 {
		return nil, messages.CauseUsage.Failf("run needs a command")
	}
	workspace, err := c.Store.Workspace(request.Workspace)
	if err != nil && request.Keep {
		return nil, err
	}
	found, err := c.panes.OpenRun(request.Key, request.Keep, pane.Spec{Launch: request.Launch, Workspace: workspace.ID, CreatedBy: c.callerPane()})
	if err != nil || !request.Keep {
		return found, err
	}
	if _, err := c.Store.Pane(found.ID); err == nil {
		return found, nil // filed before a crash
	}
	row, err := found.Row()
	if row.Tab = uuid.NewString(); err == nil {
		_, err = layout.AskWorkspace[messages.Done](c.layout, workspace.ID, layout.AddTab{Pane: row})
	}
	if err != nil {
		c.panes.Close(found.ID)
		return nil, err
	}
	return found, nil
}

// unbuffered sends output as it comes.
type unbuffered struct{ *call }

func (u unbuffered) Write(data []byte) (int, error) {
	return len(data), u.send(messages.Output{Data: data})
}
