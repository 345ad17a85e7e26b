package panes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
)

type trimmed struct{}

// A candidate is a pane with output that it could let go, and the age of that.
type candidate struct {
	child
	oldest int64
}

func init() {
	supervise.OnNote(kind, (*actor).keepBudget)
	supervise.OnNote(kind, func(a *actor, _ trimmed) { a.trimming = false })
}

// keepBudget starts the one job that evicts, across all panes, when they keep too much together.
func (a *actor) keepBudget(terminal.OverBudget) {
	if a.trimming {
		return
	}
	a.trimming = true
	self, services, children := a.self.Ref, a.Services, slices.Collect(maps.Values(a.children))
	self.Job(func(context.Context) {
		defer self.Tell(trimmed{})
		services.trim(children)
	})
}

// trim evicts the oldest segments, and a little more than it must, so that it runs seldom.
func (s Services) trim(children []child) {
	byAge := func(a, b candidate) int { return cmp.Compare(a.oldest, b.oldest) }
	var queue []candidate
	for _, c := range children {
		if oldest := c.slot.Log.Evictable(); oldest != 0 {
			queue = append(queue, candidate{c, oldest})
		}
	}
	slices.SortFunc(queue, byAge)
	for len(queue) > 0 && s.Memory.Kept() > s.Config.HistoryTotal-s.Config.HistoryTotal/64 {
		next := queue[0]
		queue = queue[1:]
		evicted, _ := supervise.Ask[bool](next.Actor, terminal.EvictOldest{})
		if next.oldest = next.slot.Log.Evictable(); evicted && next.oldest != 0 {
			at, _ := slices.BinarySearchFunc(queue, next, byAge)
			queue = slices.Insert(queue, at, next)
		}
	}
}
