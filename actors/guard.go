package actors

import (
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// guarded is the caller's pane, if the guard is on and it runs in one.
func (r *root) guarded(origin *supervise.Origin) uint64 {
	if !r.Config.Guard {
		return 0
	}
	return origin.Pane()
}

// isForeign reports that the guard lets the caller only read the pane that is its target.
func (r *root) isForeign(target messages.Target, origin *supervise.Origin) bool {
	caller := r.guarded(origin)
	return caller != 0 && target.Scope == messages.ScopePane && r.known.Pane(target.Pane).Entry != nil && !r.known.Owns(caller, target.Pane)
}

// guard lets a caller in a pane change only that pane and those that descend from it, and a tab or a
// workspace only if its tabs hold no others.
func (r *root) guard(target messages.Target, tabs []*layout.Tab, origin *supervise.Origin) error {
	caller := r.guarded(origin)
	if caller == 0 || target.Access != messages.Changes {
		return nil
	}
	if target.Scope == messages.ScopeServer {
		return messages.Failf("guard is on, so the server cannot be stopped from inside a pane")
	}
	touched := layout.Panes(tabs...)
	if r.isForeign(target, origin) {
		touched = []uint64{target.Pane}
	}
	for _, id := range touched {
		if !r.known.Owns(caller, id) {
			return messages.Failf("guard is on, and pane %%%d was not made from pane %%%d; `tty7 pane ls --mine` lists those that were", id, caller)
		}
	}
	return nil
}
