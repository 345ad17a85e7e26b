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

// A Hold is one holder's claim on a workspace.
type Hold struct {
	Workspace, By string
	// Window is zero for `ws attach`, which leaves nobody to be told anything.
	Window uint64
	// Show and Ended are written by the actor and never closed.
	Show  chan messages.ShowWorkspace
	Ended chan messages.HoldEnded

	order int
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

type register struct {
	events *events.Bus
	holds  map[string]*Hold
	taken  int
}

type (
	take struct {
		hold    *Hold
		resumed bool
	}
	release struct{ hold *Hold }
	detach  struct{ workspace string }
	show    struct{ workspace string }
	list    struct{}
)

var kind = supervise.NewKind[register]("holders")

func init() {
	supervise.OnRequest(kind, (*register).take)
	supervise.OnRequest(kind, (*register).release)
	supervise.OnNote(kind, (*register).detach)
	supervise.OnRequest(kind, (*register).show)
	supervise.OnRequest(kind, (*register).list)
}

// Spawn starts the actor.
func Spawn(parent *supervise.Ref, bus *events.Bus) (Holders, error) {
	lasting := &register{events: bus, holds: map[string]*Hold{}}
	ref, err := kind.SpawnUnder(parent, "", func(*supervise.Self) *register { return lasting })
	return Holders{ref}, err
}

// Take makes the claim, and names whom it displaced. A resumed claim displaces nobody else: it is
// Ended at once instead.
func (h Holders) Take(hold *Hold, resumed bool) (from string, err error) {
	return supervise.Ask[string](h.ref, take{hold, resumed})
}

// Release withdraws the claim, and reports that it was the last that its window had in force.
func (h Holders) Release(hold *Hold) (last bool, err error) {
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

func (r *register) take(t take) (from string, _ error) {
	old, hold := r.holds[t.hold.Workspace], t.hold
	if old != nil && (old.Window != hold.Window || old.By != hold.By) {
		if t.resumed {
			hold.Ended <- messages.HoldEnded{By: old.By}
			return "", nil
		}
		from = old.By
		old.Ended <- messages.HoldEnded{By: hold.By}
		r.events.Publish(messages.Event{Preempted: &messages.Preempted{Workspace: hold.Workspace, By: hold.By}})
	}
	r.taken++
	r.holds[hold.Workspace], hold.order = hold, r.taken
	return from, nil
}

func (r *register) release(given release) (last bool, _ error) {
	if r.holds[given.hold.Workspace] != given.hold {
		return false, nil
	}
	delete(r.holds, given.hold.Workspace)
	for _, other := range r.holds {
		if other.Window == given.hold.Window {
			return false, nil
		}
	}
	return true, nil
}

func (r *register) detach(d detach) {
	if old := r.holds[d.workspace]; old != nil {
		old.Ended <- messages.HoldEnded{}
		delete(r.holds, d.workspace)
	}
}

func (r *register) show(s show) (bool, error) {
	newest := &Hold{}
	for _, hold := range r.holds {
		if hold.Window != 0 && hold.order > newest.order {
			newest = hold
		}
	}
	select {
	case newest.Show <- messages.ShowWorkspace{Workspace: s.workspace}:
		return true, nil
	default:
		return false, nil
	}
}

func (r *register) list(list) (map[string]string, error) {
	names := make(map[string]string, len(r.holds))
	for workspace, hold := range r.holds {
		names[workspace] = hold.By
	}
	return names, nil
}
