package pane

import "tty7/messages"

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
		a.Root.Tell(Exited{a.id})
	}
	return due
}
