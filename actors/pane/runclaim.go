package pane

import (
	"sync"

	"tty7/messages"
)

// A runClaim makes two connections that bring the same key get the same pane.
type runClaim struct {
	once sync.Once
	id   uint64
	err  error
}

// OpenRun starts a run's pane, unless its key has one already.
func (ps *Panes) OpenRun(key string, kept bool, spec Spec) (*Pane, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	found, _ := ps.runs.LoadOrStore(key, &runClaim{})
	claim := found.(*runClaim)
	claim.once.Do(func() {
		spec.run = &run{Key: key, Kept: kept, Followed: true}
		if claim.id, claim.err = ps.Open(spec); claim.err != nil {
			ps.runs.Delete(key)
		}
	})
	if pane, open := ps.Find(claim.id); open || claim.err != nil {
		return pane, claim.err
	}
	return nil, messages.NoPane(claim.id)
}
