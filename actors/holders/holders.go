// Package holders is the actor that knows who holds each workspace.
//
// A restart of the actor loses nothing. A restart of the server forgets every hold, and windows
// take theirs again.
package holders

import (
	"context"

	"tty7/actors/events"
	"tty7/actors/supervise"
	"tty7/messages"
)

// maxUntold is how many requests to show a workspace may wait for a window that is not reading.
const maxUntold = 16

// A Hold is one holder's claim on a workspace.
type Hold struct {
	Workspace, By string
	// Window is zero for `ws attach`, which leaves nobody to be told anything.
	Window uint64
	// ID is given when the claim is made. A later claim has a higher one.
	ID uint64
}

// Taken is a claim that has been made, and the holder whom it displaced.
type Taken struct {
	Hold Hold
	From string
}

// News is one thing that a window is to be told.
type News struct {
	Show  *messages.ShowWorkspace
	Ended *messages.HoldEnded
}

// Holders is how jobs reach the actor.
type Holders struct{ ref *supervise.Ref }

type register struct {
	events *events.Bus
	holds  map[string]Hold
	taken  uint64
	// listeners has an entry for each followed hold until it is released.
	listeners map[uint64]*listener
}

type listener struct {
	untold []News
	caller *supervise.Caller
}

type (
	take struct {
		Hold              Hold
		Resumed, Followed bool
	}
	next    struct{ Hold uint64 }
	release struct{ Hold Hold }
	detach  struct{ Workspace string }
	show    struct{ Workspace string }
	list    struct{}
)

var kind = supervise.NewKind[register]("holders").Resuming()

func init() {
	supervise.OnRequest(kind, (*register).take)
	supervise.OnSubscription(kind, func(r *register, n next, caller *supervise.Caller) {
		r.listeners[n.Hold].caller = caller
		r.tell(n.Hold)
	})
	supervise.OnRequest(kind, (*register).release)
	supervise.OnNote(kind, (*register).detach)
	supervise.OnRequest(kind, (*register).show)
	supervise.OnRequest(kind, (*register).list)
}

// Spawn starts the actor.
func Spawn(parent *supervise.Ref, bus *events.Bus) (Holders, error) {
	ref, err := kind.SpawnUnder(parent, "", func(*supervise.Self) *register {
		return &register{events: bus, holds: map[string]Hold{}, listeners: map[uint64]*listener{}}
	})
	return Holders{ref}, err
}

// Attach makes a claim that nobody follows.
func (h Holders) Attach(hold Hold) (Taken, error) {
	return supervise.Ask[Taken](h.ref, take{Hold: hold})
}

// Take makes a claim whose holder then calls Next, and at last Release. A resumed claim displaces
// nobody else: it is Ended at once instead.
func (h Holders) Take(hold Hold, resumed bool) (Taken, error) {
	return supervise.Ask[Taken](h.ref, take{hold, resumed, true})
}

// Next waits for something to tell the holder.
func (h Holders) Next(ctx context.Context, hold Hold) (News, error) {
	return supervise.Await[News](ctx, h.ref, next{hold.ID})
}

// Release withdraws the claim, and reports that it was the last that its window had in force.
func (h Holders) Release(hold Hold) (last bool, err error) {
	return supervise.Ask[bool](h.ref, release{hold})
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

func (r *register) take(t take) (Taken, error) {
	r.taken++
	t.Hold.ID = r.taken
	if t.Followed {
		r.listeners[t.Hold.ID] = &listener{}
	}
	taken := Taken{Hold: t.Hold}
	if old, held := r.holds[t.Hold.Workspace]; held && (old.Window != t.Hold.Window || old.By != t.Hold.By) {
		if t.Resumed {
			r.tell(t.Hold.ID, News{Ended: &messages.HoldEnded{By: old.By}})
			return taken, nil
		}
		taken.From = old.By
		r.tell(old.ID, News{Ended: &messages.HoldEnded{By: t.Hold.By}})
		r.events.Publish(messages.Event{Preempted: &messages.Preempted{Workspace: old.Workspace, By: t.Hold.By}})
	}
	r.holds[t.Hold.Workspace] = t.Hold
	return taken, nil
}

// tell adds to what a holder is to be told, and gives it the oldest of that if it is listening.
func (r *register) tell(hold uint64, news ...News) {
	l := r.listeners[hold]
	if l == nil {
		return
	}
	if l.untold = append(l.untold, news...); len(l.untold) > 0 && l.caller.Answer(l.untold[0], nil) {
		l.untold = l.untold[1:]
	}
}

func (r *register) release(given release) (last bool, _ error) {
	delete(r.listeners, given.Hold.ID)
	if r.holds[given.Hold.Workspace] != given.Hold {
		return false, nil
	}
	delete(r.holds, given.Hold.Workspace)
	for _, other := range r.holds {
		if other.Window == given.Hold.Window {
			return false, nil
		}
	}
	return true, nil
}

func (r *register) detach(d detach) {
	r.tell(r.holds[d.Workspace].ID, News{Ended: &messages.HoldEnded{}})
	delete(r.holds, d.Workspace)
}

func (r *register) show(s show) (bool, error) {
	var newest uint64
	for _, hold := range r.holds {
		if hold.Window != 0 {
			newest = max(newest, hold.ID)
		}
	}
	if l := r.listeners[newest]; l == nil || len(l.untold) >= maxUntold {
		return false, nil
	}
	r.tell(newest, News{Show: &messages.ShowWorkspace{Workspace: s.Workspace}})
	return true, nil
}

func (r *register) list(list) (map[string]string, error) {
	names := make(map[string]string, len(r.holds))
	for workspace, hold := range r.holds {
		names[workspace] = hold.By
	}
	return names, nil
}
