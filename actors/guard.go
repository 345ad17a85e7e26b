package actors

import (
	"slices"

	"tty7/messages"
)

// findCaller gives the pane in which the client runs, by its ancestry, or 0.
func (p *peer) findCaller() uint64 {
	if p.hello.Relayed {
		return 0
	}
	id, _ := p.Keeper.PaneOf(p.pid)
	return id
}

// guarded is the caller's pane if the guard applies to it, or 0.
func (p *peer) guarded() uint64 {
	if !p.Config.Guard {
		return 0
	}
	return p.callerPane()
}

// mayTouch refuses a guarded caller any pane but its own and those that descend from it.
func (p *peer) mayTouch(ids ...uint64) error {
	caller := p.guarded()
	for _, id := range ids {
		if caller != 0 && id != caller && !p.descends(id, caller) {
			return messages.Failf("guard is on, and pane %%%d was not made from pane %%%d; `tty7 pane ls --mine` lists those that were", id, caller)
		}
	}
	return nil
}

func (s *server) descends(id, ancestor uint64) bool {
	if found, ok := s.panes.Find(id); ok {
		return slices.Contains(found.Lineage, ancestor)
	}
	row, err := s.Store.Pane(id)
	return err == nil && (row.CreatedBy == ancestor || s.descends(row.CreatedBy, ancestor))
}
