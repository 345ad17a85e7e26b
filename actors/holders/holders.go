// Package holders is the actor that knows who holds each workspace.
//
// A restart of the actor loses nothing. A restart of the server forgets every hold, and windows
// take theirs again.
package holders

import (
	"tty7/actors/events"
	"tty7/actors/supervise"
	"tty7/messages"
)

// maxUntold is how many requests to show a workspace may wait for a window that is not reading.
const maxUntold = 16

type (
	// A claim is a Hold as the actor knows it.
	claim struct {
		Workspace, By string
		Window        uint64
		// ID is given when the claim is made. A later claim has a higher one.
		ID uint64
	}
	// taken is a claim that has been made, and the holder whom it displaced.
	taken struct {
		Hold claim
		From string
	}
	// news is one thing that a window is to be told. It is empty once the claim is released.
	news struct {
		Show  *messages.ShowWorkspace
		Ended *messages.HoldEnded
	}
)

type register struct {
	events *events.Bus
	holds  map[string]claim
	taken  uint64
	// listeners has an entry for each window's claim until it is released.
	listeners map[uint64]*listener
}

type listener struct {
	untold []news
	caller *supervise.Caller
}

type (
	take struct {
		Hold    claim
		Resumed bool
	}
	next    struct{ Hold uint64 }
	release struct{ Hold claim }
	detach  struct{ Workspace string }
	show    struct{ Workspace string }
	list    struct{}
)

var kind = supervise.NewKind[register]("holders").Resuming()

func init() {
	supervise.OnRequest(kind, (*register).take)
	supervise.OnSubscription(kind, func(r *register, n next, caller *supervise.Caller) {
		if l := r.listeners[n.Hold]; l != nil {
			l.caller = caller
			r.tell(n.Hold)
		} else {
			caller.Reply(news{})
		}
	})
	supervise.OnRequest(kind, (*register).release)
	supervise.OnNote(kind, (*register).detach)
	supervise.OnRequest(kind, (*register).show)
	supervise.OnRequest(kind, (*register).list)
}

// Spawn starts the actor.
func Spawn(parent *supervise.Ref, bus *events.Bus) (Holders, error) {
	ref, err := kind.SpawnUnder(parent, "", func(*supervise.Self) *register {
		return &register{events: bus, holds: map[string]claim{}, listeners: map[uint64]*listener{}}
	})
	return Holders{ref}, err
}

func (r *register) take(t take) (taken, error) {
	r.taken++
	t.Hold.ID = r.taken
	if t.Hold.Window != 0 {
		r.listeners[t.Hold.ID] = &listener{}
	}
	made := taken{Hold: t.Hold}
	if old, held := r.holds[t.Hold.Workspace]; held && (old.Window != t.Hold.Window || old.By != t.Hold.By) {
		if t.Resumed {
			r.tell(t.Hold.ID, news{Ended: &messages.HoldEnded{By: old.By}})
			return made, nil
		}
		made.From = old.By
		r.tell(old.ID, news{Ended: &messages.HoldEnded{By: t.Hold.By}})
		r.events.Publish(messages.Event{Preempted: &messages.Preempted{Workspace: old.Workspace, By: t.Hold.By}})
	}
	r.holds[t.Hold.Workspace] = t.Hold
	return made, nil
}

// tell adds to what a holder is to be told, and gives it the oldest of that if it is listening.
func (r *register) tell(hold uint64, more ...news) {
	l := r.listeners[hold]
	if l == nil {
		return
	}
	if l.untold = append(l.untold, more...); len(l.untold) > 0 && l.caller.Answer(l.untold[0], nil) {
		l.untold = l.untold[1:]
	}
}

func (r *register) release(given release) (last bool, _ error) {
	r.tell(given.Hold.ID, news{})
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
	r.tell(r.holds[d.Workspace].ID, news{Ended: &messages.HoldEnded{}})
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
	r.tell(newest, news{Show: &messages.ShowWorkspace{Workspace: s.Workspace}})
	return true, nil
}

func (r *register) list(list) (map[string]string, error) {
	names := make(map[string]string, len(r.holds))
	for workspace, hold := range r.holds {
		names[workspace] = hold.By
	}
	return names, nil
}
