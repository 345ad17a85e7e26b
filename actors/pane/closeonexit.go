package pane

import (
	"context"

	"tty7/actors/internal/input"
	"tty7/actors/supervise"
	"tty7/messages"
)

// Exited tells the root that the pane has ended in a way that its CloseOnExit covers.
type Exited struct{ Pane uint64 }

func init() {
	onRequestUnless(always, func(a *actor, request messages.CloseOnExit) (messages.Done, error) {
		a.Life.CloseOn, a.Unsaved = request.When, true
		a.closeIfExited()
		return messages.Done{}, nil
	})
}

// closeIfExited reports that it has asked for the pane to be closed.
func (a *actor) closeIfExited() bool {
	due := a.Exit != nil && !a.Life.Respawning && a.Life.CloseOn.Covers(a.Exit.Code)
	if due {
		a.askToClose(Exited{a.id})
	}
	return due
}

// askToClose tells the root only once the input that ended the pane has been answered. Its sender
// would otherwise hear that there is no such pane, for keys that did arrive.
func (a *actor) askToClose(message any) {
	root, typist := a.Root, a.input
	a.self.Job(func(ctx context.Context) {
		if typist != nil {
			_, _ = supervise.AskWithin[messages.Done](ctx, typist, input.AwaitIdle{})
		}
		root.Tell(message)
	})
}
