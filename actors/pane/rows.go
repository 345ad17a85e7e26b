package pane

import (
	"context"
	"time"

	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/internal/host/deadline"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio/proc"
)

const (
	// resetSequence is a soft reset, then home, then erase.
	resetSequence = "\x1b[!p\x1b[H\x1b[2J"
	// resetTime is how long the reader gets to take that in. Under a flood it never catches up.
	resetTime = time.Second
)

func init() {
	onSubscription(func(a *actor, get terminal.GetGrid, need *session.Need) any {
		if get.Settled && !a.Reacted(need) {
			return nil
		}
		grid := terminal.Grid{State: a.Screen.AppendSnapshot(nil), Log: a.log(), Cleared: a.Cleared, Device: proc.Device(a.terminal.Master)}
		if a.Exit != nil {
			grid.Signal = a.Exit.Signal
		}
		return grid
	})
	// The reset goes through the terminal, so the log has it in its place among the output.
	supervise.OnSubscription(kind, func(a *actor, _ messages.ResetScreen, caller *supervise.Caller) {
		master, reader := a.terminal.Master, a.reader
		if a.Exit != nil {
			caller.Fail(messages.Failf("pane %%%d has exited, so its screen stays as it is", a.id))
			return
		}
		a.self.Serve(caller, func(ctx context.Context) (any, error) {
			err := proc.Print(master, resetSequence)
			if err == nil {
				_, err = deadline.Poll(ctx, resetTime, reader.CaughtUp)
			}
			return messages.Done{}, err
		})
	})
}
