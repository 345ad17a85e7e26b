package pane

import (
	"cmp"
	"slices"
)

// evictOldest is answered by whether a segment went.
type evictOldest struct{}

func init() {
	onRequest(func(a *actor, _ evictOldest) (bool, error) { return a.slot.Log.EvictOldest(a.pinned()), nil })
}

// keepBudget starts the one job that evicts, across all panes, when they keep too much together.
func (ps *Panes) keepBudget() {
	if ps.overBudget(0) && !ps.trimming.Swap(true) {
		go func() {
			defer ps.trimming.Store(false)
			ps.trim()
		}()
	}
}

func (ps *Panes) overBudget(slack int64) bool { return ps.Memory.Kept() > ps.Config.HistoryTotal-slack }

// trim evicts the oldest segments, and a little more than it must, so that it runs seldom.
func (ps *Panes) trim() {
	type candidate struct {
		pane   *Pane
		oldest int64
	}
	byAge := func(a, b candidate) int { return cmp.Compare(a.oldest, b.oldest) }
	var queue []candidate
	for _, pane := range ps.All() {
		if oldest := pane.slot.Log.Evictable(); oldest != 0 {
			queue = append(queue, candidate{pane, oldest})
		}
	}
	slices.SortFunc(queue, byAge)
	for len(queue) > 0 && ps.overBudget(ps.Config.HistoryTotal/64) {
		next := queue[0]
		queue = queue[1:]
		evicted, _ := ask[bool](next.pane, evictOldest{})
		if next.oldest = next.pane.slot.Log.Evictable(); evicted && next.oldest != 0 {
			at, _ := slices.BinarySearchFunc(queue, next, byAge)
			queue = slices.Insert(queue, at, next)
		}
	}
}
