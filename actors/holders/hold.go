package holders

import (
	"context"

	"tty7/actors/supervise"
	"tty7/messages"
)

// A Hold is one holder's claim on a workspace.
type Hold struct {
	Workspace, By string
	// Window is zero for `ws attach`, which leaves nobody to be told anything.
	Window uint64
	// Show and Ended are written until the hold is released, and never closed.
	Show  chan messages.ShowWorkspace
	Ended chan messages.HoldEnded

	made claim
}

// NewHold is a claim that has not been made yet.
func NewHold(workspace, by string, window uint64) *Hold {
	return &Hold{
		Workspace: workspace, By: by, Window: window,
		Show: make(chan messages.ShowWorkspace, maxUntold), Ended: make(chan messages.HoldEnded, 1),
	}
}

// Holders is how jobs reach the actor.
type Holders struct{ ref *supervise.Ref }

// Take makes the claim, and names whom it displaced. A resumed claim displaces nobody else: it is
// Ended at once instead.
func (h Holders) Take(hold *Hold, resumed bool) (from string, err error) {
	got, err := supervise.Ask[taken](h.ref, take{claim{Workspace: hold.Workspace, By: hold.By, Window: hold.Window}, resumed})
	hold.made = got.Hold
	if err == nil && hold.Window != 0 {
		h.ref.Job(func(ctx context.Context) { h.deliver(ctx, hold) })
	}
	return got.From, err
}

// deliver puts the actor's news in the hold's channels. A window that does not read misses some.
func (h Holders) deliver(ctx context.Context, hold *Hold) {
	for {
		told, _ := supervise.Await[news](ctx, h.ref, next{hold.made.ID})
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
	return supervise.Ask[bool](h.ref, release{hold.made})
}

// Detach ends whatever claim is on the workspace.
func (h Holders) Detach(workspace string) error {
	_, err := supervise.Ask[messages.Done](h.ref, detach{workspace})
	return err
}

// Show asks the window that took its workspace last to show this one, and reports that there is one.
func (h Holders) Show(workspace string) (bool, error) {
	return supervise.Ask[bool](h.ref, show{workspace})
}

// List names each held workspace's holder.
func (h Holders) List() (map[string]string, error) {
	return supervise.Ask[map[string]string](h.ref, list{})
}
