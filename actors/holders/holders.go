// Package holders is the actor that knows which windows are on each workspace.
//
// One claim holds a workspace, any number share it, and those that were displaced may queue to get it
// back. A restart of the actor or of the server forgets every claim, and windows make theirs again.
package holders

import (
	"context"

	"tty7/actors/events"
	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/layout"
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

// News is one thing that a window is to be told.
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
type Holders struct{ Actor *supervise.Ref }

type (
	take struct {
		Claim   Claim
		Resumed bool
	}
	next    struct{ Claim uint64 }
	release struct{ Claim Claim }
	show    struct{ Workspace string }
	list    struct{}
)

type actor struct {
	register
	self   *supervise.Ref
	events *events.Bus
	index  index.Client
	// callers outlives restarts, and holds the job that waits for each claim's news.
	callers map[uint64]*supervise.Caller
}

var kind = supervise.NewKind("holders",
	supervise.Task((*actor).hold),
	supervise.Subscription((*actor).attachWorkspace),
	supervise.Subscription((*actor).detachWorkspace),
	supervise.Subscription((*actor).openWorkspace),

	supervise.Request((*actor).claim),
	supervise.Subscription((*actor).next),
	supervise.Request((*actor).leave),
	supervise.Request(func(a *actor, s show) (bool, error) { return a.show(s.Workspace), nil }),
	supervise.Request(func(a *actor, _ list) (map[string]string, error) { return a.names(), nil }),
	supervise.Note((*actor).started),
	supervise.Note((*actor).tellNews),
)

var errForgotten = messages.CauseInterrupted.Failf("the server has lost track of this window, which is to attach again")

// Spawn starts the actor.
func Spawn(root index.Client, bus *events.Bus) Holders {
	callers := map[uint64]*supervise.Caller{}
	return Holders{kind.Spawn(root.Root, "", func(self *supervise.Self) *actor {
		// Each life numbers its claims above those of the last.
		return &actor{register{lastID: uint64(self.Restarts()) << 32}, self.Ref, bus, root, callers}
	})}
}

// Show asks the window that took its workspace last to show this one, and reports that there is one.
func (h Holders) Show(workspace string) (bool, error) {
	return supervise.Ask[bool](h.Actor, show{workspace})
}

// List names each workspace's holder, or else the window that joined it last.
func (h Holders) List() (map[string]string, error) {
	return supervise.Ask[map[string]string](h.Actor, list{})
}

func (a *actor) started(supervise.Started) {
	for _, caller := range a.callers {
		caller.Fail(errForgotten)
	}
	clear(a.callers)
}

func (a *actor) claim(t take) (Taken, error) {
	if err := layout.CheckName(t.Claim.By); err != nil {
		return Taken{}, err
	}
	taken, err := a.take(t)
	a.index.Root.Tell(index.Touched{})
	if taken.From != "" {
		a.events.Publish(messages.Event{Preempted: &messages.Preempted{Workspace: t.Claim.Workspace, By: t.Claim.By}})
	}
	return taken, err
}

func (a *actor) next(n next, caller *supervise.Caller) {
	if a.find(n.Claim) < 0 {
		caller.Fail(errForgotten)
	} else {
		a.callers[n.Claim] = caller
	}
}

func (a *actor) tellNews(supervise.Handled) {
	for _, c := range a.claims {
		if len(c.untold) > 0 && a.callers[c.ID].Answer(c.untold[0], nil) {
			c.untold = c.untold[1:]
		}
	}
}

func (a *actor) leave(r release) (Released, error) {
	delete(a.callers, r.Claim.ID)
	a.index.Root.Tell(index.Touched{})
	return a.release(r.Claim), nil
}

func workspaceOf(ctx context.Context) string { return supervise.OriginOf(ctx).Workspace }

func (a *actor) attachWorkspace(request messages.AttachWorkspace, caller *supervise.Caller) {
	taken, err := a.claim(take{Claim: Claim{Workspace: workspaceOf(caller.Context()), By: request.By}})
	caller.Answer(messages.WorkspaceAttached{Attached: taken.Claim.Workspace, TookOverFrom: messages.OrNull(taken.From)}, err)
}

func (a *actor) detachWorkspace(_ messages.DetachWorkspace, caller *supervise.Caller) {
	a.detach(workspaceOf(caller.Context()))
	a.index.Root.Tell(index.Touched{})
	caller.Reply(messages.WorkspaceDetached{Detached: workspaceOf(caller.Context())})
}

func (a *actor) openWorkspace(_ messages.OpenWorkspace, caller *supervise.Caller) {
	caller.Reply(messages.WorkspaceOpened{Opened: a.show(workspaceOf(caller.Context()))})
}
