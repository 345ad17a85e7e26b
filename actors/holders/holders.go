// Package holders is the actor that knows which windows are on each workspace.
//
// One claim holds a workspace, any number share it, and those that were displaced may queue to get it
// back. A restart of the actor loses nothing. A restart of the server forgets every claim, and windows
// make theirs again.
package holders

import (
	"context"

	"tty7/actors/events"
	"tty7/actors/supervise"
	"tty7/messages"
)

// A Claim is on a workspace, or on a Pane that a window shows alone.
type Claim struct {
	Workspace, By string
	Pane          uint64
	// Window is zero for `ws attach`, which leaves nobody to be told anything.
	Window uint64
	// Shared displaces nobody. Queued waits for a workspace that it may not take.
	Shared, Queued bool
	// Host is the pane in which the window runs, if any, and HostWorkspace is that pane's.
	Host          uint64
	HostWorkspace string
	// ID is given when the claim is made. A later claim has a higher one.
	ID uint64
}

// Taken is a claim that has been made, and the holder whom it displaced.
type Taken struct {
	Claim Claim
	From  string
}

// News is one thing that a window is to be told. It is empty once the claim has been withdrawn.
type News struct {
	// Attached says that the claim is in force. It comes again whenever Others changes.
	Attached *messages.WorkspaceAttached
	Show     *messages.ShowWorkspace
	Ended    *messages.HoldEnded
}

// Released says what a window has left behind.
type Released struct {
	// Gone says that the window has no other claim in force, and Last that this one was in force too.
	Gone, Last bool
}

// Holders is how jobs reach the actor.
type Holders struct{ ref *supervise.Ref }

type (
	take struct {
		Claim   Claim
		Resumed bool
	}
	next    struct{ Claim uint64 }
	release struct{ Claim Claim }
	detach  struct{ Workspace string }
	show    struct{ Workspace string }
	list    struct{}
)

type actor struct {
	register
	events  *events.Bus
	callers map[uint64]*supervise.Caller
}

var kind = supervise.NewKind[actor]("holders").Resuming()

func init() {
	supervise.OnRequest(kind, func(a *actor, t take) (Taken, error) {
		taken, err := a.take(t)
		if taken.From != "" {
			a.events.Publish(messages.Event{Preempted: &messages.Preempted{Workspace: t.Claim.Workspace, By: t.Claim.By}})
		}
		return taken, err
	})
	supervise.OnSubscription(kind, func(a *actor, n next, caller *supervise.Caller) {
		if a.find(n.Claim) < 0 {
			caller.Reply(News{})
		} else {
			a.callers[n.Claim] = caller
		}
	})
	supervise.OnRequest(kind, func(a *actor, r release) (Released, error) {
		a.callers[r.Claim.ID].Reply(News{})
		delete(a.callers, r.Claim.ID)
		return a.release(r.Claim), nil
	})
	supervise.OnNote(kind, func(a *actor, d detach) { a.detach(d.Workspace) })
	supervise.OnRequest(kind, func(a *actor, s show) (bool, error) { return a.show(s.Workspace), nil })
	supervise.OnRequest(kind, func(a *actor, _ list) (map[string]string, error) { return a.names(), nil })
	supervise.OnNote(kind, func(a *actor, _ supervise.Handled) {
		for _, c := range a.claims {
			if len(c.untold) > 0 && a.callers[c.ID].Answer(c.untold[0], nil) {
				c.untold = c.untold[1:]
			}
		}
	})
}

// Spawn starts the actor.
func Spawn(parent *supervise.Ref, bus *events.Bus) (Holders, error) {
	ref, err := kind.SpawnUnder(parent, "", func(*supervise.Self) *actor {
		return &actor{events: bus, callers: map[uint64]*supervise.Caller{}}
	})
	return Holders{ref}, err
}

// Make makes a claim. A window then calls Next, and at last Leave. A resumed claim displaces nobody
// else: it is Ended at once instead, unless it is Queued.
func (h Holders) Make(claim Claim, resumed bool) (Taken, error) {
	return supervise.Ask[Taken](h.ref, take{claim, resumed})
}

// Next waits for something to tell the holder.
func (h Holders) Next(ctx context.Context, claim Claim) (News, error) {
	return supervise.Await[News](ctx, h.ref, next{claim.ID})
}

// Leave withdraws the claim.
func (h Holders) Leave(claim Claim) (Released, error) {
	return supervise.Ask[Released](h.ref, release{claim})
}

// Detach ends every claim that is in force on the workspace.
func (h Holders) Detach(workspace string) error {
	_, err := supervise.Ask[messages.Done](h.ref, detach{workspace})
	return err
}

// Show asks the window that took its workspace last to show this one, and reports that there is one.
func (h Holders) Show(workspace string) (bool, error) {
	return supervise.Ask[bool](h.ref, show{workspace})
}

// List names each workspace's holder, or else the window that joined it last.
func (h Holders) List() (map[string]string, error) {
	return supervise.Ask[map[string]string](h.ref, list{})
}
