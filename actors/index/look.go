package index

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
)

const (
	// A program that has no shell marks can change its directory without printing. So a list of up to
	// maxLooks such panes has the kernel looked at for each, and a longer one for those that are Stale.
	maxLooks = 32
	// lookTime bounds the wait for those looks. A pane that is too busy is listed as it last was.
	lookTime = 250 * time.Millisecond
	// saveTime is that for panes that are about to be stopped, whose directory would be lost.
	saveTime = 5 * time.Second
)

// Look brings the panes up to date with the kernel, as far as that is worth its time, and returns them.
func Look(ctx context.Context, panes []Pane) []Pane {
	uncertain := 0
	for _, p := range panes {
		if p.Entry != nil && !p.Certain {
			uncertain++
		}
	}
	if uncertain > 0 {
		look(ctx, lookTime, panes, func(entry *Entry) bool { return entry.Stale || uncertain <= maxLooks })
	}
	return panes
}

// look replaces the wanted entries, as far as there is time, with ones that the kernel has confirmed.
func look(ctx context.Context, limit time.Duration, panes []Pane, wanted func(*Entry) bool) {
	ctx, cancel := deadline.Within(ctx, limit)
	defer cancel()
	var looks errgroup.Group
	looks.SetLimit(maxLooks)
	for i, p := range panes {
		if p.Entry == nil || p.Certain || !wanted(p.Entry) || ctx.Err() != nil {
			continue
		}
		looks.Go(func() error {
			if fresh, err := supervise.Await[Entry](ctx, p.Actor, Describe{}); err == nil {
				panes[i].Entry = &fresh
			}
			return nil
		})
	}
	_ = looks.Wait()
}
