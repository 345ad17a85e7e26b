package actors

import (
	"tty7/actors/pane"
	"tty7/messages"
)

// The requests that one pane's own jobs answer.
func init() {
	handleTouching(func(r messages.Send) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.Send) (messages.Sent, error) {
		return p.Send(c.ctx, r)
	})
	handleTouching(func(r messages.Exec) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.Exec) (messages.Executed, error) {
		return p.Exec(c.ctx, r, c)
	})
	handleTouching(func(r messages.Feed) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.Feed) (messages.Done, error) {
		return p.Feed(c.ctx, r)
	})
	handleTouching(func(r messages.ResizePane) uint64 { return r.Pane }, func(_ *call, p *pane.Pane, r messages.ResizePane) (messages.PaneSize, error) {
		return p.Resize(r)
	})
	handleReading(func(r messages.Capture) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.Capture) (messages.Captured, error) {
		return p.Capture(c.ctx, r, c)
	})
	handleReading(func(r messages.GetHistory) uint64 { return r.Pane }, func(_ *call, p *pane.Pane, _ messages.GetHistory) (messages.History, error) {
		return p.History()
	})
	handleReading(func(r messages.GetForeground) uint64 { return r.Pane }, func(_ *call, p *pane.Pane, _ messages.GetForeground) (messages.Foreground, error) {
		return p.Foreground(), nil
	})
	handleReading(func(r messages.MoveMark) uint64 { return r.Pane }, func(_ *call, p *pane.Pane, r messages.MoveMark) (messages.Done, error) {
		return p.MoveMark(r)
	})
	handle(wait)
	handle(listProcesses)
}

func wait(c *call, request messages.Wait) (messages.Waited, error) {
	if found, ok := c.panes.Find(request.Pane); ok {
		return found.Wait(c.ctx, request)
	}
	last, err := c.Store.LastPane()
	if err == nil && (request.Pane == 0 || request.Pane > last) {
		err = messages.NoPane(request.Pane)
	}
	return pane.WaitOnClosed(request), err
}

func listProcesses(c *call, request messages.ListProcesses) (messages.Processes, error) {
	if found, ok := c.panes.Find(request.Pane); ok {
		return found.Processes()
	}
	_, err := c.Store.Pane(request.Pane)
	return messages.Processes{}, err
}
