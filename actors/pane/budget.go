package pane

import (
	"cmp"
	"context"
	"slices"

	"tty7/actors/supervise"
	"tty7/ptyio"
)

type (
	// overBudget is what a pane tells its parent when all panes together keep too much output.
	overBudget struct{}
	// evictOldest is answered by whether the pane let a segment of its log go.
	evictOldest struct{}
	trimmed     struct{}
)

// A candidate is a pane with output that it could let go, and the age of that.
type candidate struct {
	slot   *ptyio.Slot
	actor  *supervise.Ref
	oldest int64
}

func (a *actor) evictOldest(evictOldest) (bool, error) {
	return a.slot.Log.EvictOldest(a.pinned()), nil
}

// keepBudget starts the one job that evicts, across all panes, when they keep too much together.
func (a *parentActor) keepBudget(overBudget) {
	if a.trimming {
		return
	}
	a.trimming = true
	a.self.Job(func(context.Context) {
		defer a.parent.Tell(trimmed{})
		a.trim()
	})
}

// trim evicts the oldest segments, and a little more than it must, so that it runs seldom.
func (s *Services) trim() {
	byAge := func(a, b candidate) int { return cmp.Compare(a.oldest, b.oldest) }
	var queue []candidate
	for slot := range s.Memory.Slots {
		if next := (candidate{slot, s.find(slot.Pane()), slot.Log.Evictable()}); next.actor != nil && next.oldest != 0 {
			queue = append(queue, next)
		}
	}
	slices.SortFunc(queue, byAge)
	for len(queue) > 0 && s.Memory.Kept() > s.Config.HistoryTotal-s.Config.HistoryTotal/64 {
		next := queue[0]
		queue = queue[1:]
		evicted, _ := supervise.Ask[bool](next.actor, evictOldest{})
		if next.oldest = next.slot.Log.Evictable(); evicted && next.oldest != 0 {
			at, _ := slices.BinarySearchFunc(queue, next, byAge)
			queue = slices.Insert(queue, at, next)
		}
	}
}
