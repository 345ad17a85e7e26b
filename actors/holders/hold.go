package holders

import (
	"context"

	"tty7/messages"
)

// A Hold is a Claim whose news comes on channels.
type Hold struct {
	Workspace, By string
	// Window is zero for `ws attach`, which leaves nobody to be told anything.
	Window uint64
	// Show and Ended are written until the hold is released, and never closed.
	Show  chan messages.ShowWorkspace
	Ended chan messages.HoldEnded

	made Claim
}

// NewHold is a claim that has not been made yet.
func NewHold(workspace, by string, window uint64) *Hold {
	return &Hold{
		Workspace: workspace, By: by, Window: window,
		Show: make(chan messages.ShowWorkspace, maxUntold), Ended: make(chan messages.HoldEnded, 1),
	}
}

// Take makes the claim, and names whom it displaced. A resumed claim displaces nobody else: it is
// Ended at once instead.
func (h Holders) Take(hold *Hold, resumed bool) (from string, err error) {
	got, err := h.Make(Claim{Workspace: hold.Workspace, By: hold.By, Window: hold.Window}, resumed)
	hold.made = got.Claim
	if err == nil && hold.Window != 0 {
		h.ref.Job(func(ctx context.Context) { h.deliver(ctx, hold) })
	}
	return got.From, err
}

// deliver puts the actor's news in the hold's channels. A window that does not read misses some.
func (h Holders) deliver(ctx context.Context, hold *Hold) {
	for {
		told, _ := h.Next(ctx, hold.made)
		if told.Attached != nil {
			continue
		}
		if told.Ended != nil {
			hold.Ended <- *told.Ended
		}
		if told.Show == nil {
			return
		}
		select {
		case hold.Show <- *told.Show:
		default:
		}
	}
}

// Release withdraws the claim, and reports that it was the last that its window had in force.
func (h Holders) Release(hold *Hold) (last bool, err error) {
	released, err := h.Leave(hold.made)
	return released.Last, err
}
