package actors

import (
	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/internal/pane/wait"
	"tty7/messages"
)

// The requests about one pane's terminal.
func init() {
	toPane[messages.Send]()
	toPane[messages.Feed]()
	toPane[messages.ResizePane]()
	toPane[messages.GetForeground]()
	toPane[messages.MoveMark]()
	handlePane(func(c *call, p terminal.Pane, r messages.Exec) (messages.Executed, error) { return p.Exec(c.ctx, r, c) })
	handleOutput(func(c *call, p terminal.Pane, r messages.Capture) (messages.Captured, error) {
		captured, err := p.Capture(c.ctx, r, c)
		if err == nil && r.SpansApart && captured.Screen != nil {
			err = sendSpans(c, captured.Screen)
		}
		return captured, err
	})
	handleOutput(func(c *call, p terminal.Pane, _ messages.GetHistory) (messages.History, error) {
		return p.History(c.ctx)
	})
	handle(waitFor)
	addRoute[messages.ListProcesses](route{forward: listProcesses})
}

func waitFor(c *call, request messages.Wait) (messages.Waited, error) {
	if c.permit.Actor != nil {
		waited, err := terminal.Pane{ID: request.Pane, Actor: c.permit.Actor, Memory: c.Memory}.Wait(c.ctx, request)
		if c.permit.Foreign {
			waited.Mark = 0 // The client then does not try to move it.
		}
		return waited, err
	}
	last, err := c.Store.LastPane()
	if err == nil && (request.Pane == 0 || request.Pane > last) {
		err = messages.NoPane(request.Pane)
	}
	return wait.OnClosed(request), err
}

func listProcesses(_ *root, req request, found permit, caller *supervise.Caller) {
	switch typed := req.Message.Message.(messages.ListProcesses); {
	case found.Actor != nil:
		caller.Forward(found.Actor, typed)
	case found.exists():
		caller.Reply(messages.Processes{})
	default:
		caller.Fail(messages.NoPane(typed.Pane))
	}
}
