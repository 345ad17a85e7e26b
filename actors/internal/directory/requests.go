package directory

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"tty7/actors/supervise"
	"tty7/internal/host/deadline"
	"tty7/messages"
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

// Directory is how jobs reach the actor.
type Directory struct{ Actor *supervise.Ref }

// Get gives the entries of those of the panes that are open.
func (d Directory) Get(ctx context.Context, panes ...uint64) ([]*Entry, error) {
	return d.list(ctx, get{Panes: panes})
}

// All gives every entry, by id.
func (d Directory) All(ctx context.Context) ([]*Entry, error) { return d.list(ctx, get{All: true}) }

// Known is All with no look at the kernel.
func (d Directory) Known(ctx context.Context) ([]*Entry, error) {
	return supervise.AskWithin[[]*Entry](ctx, d.Actor, get{All: true})
}

func (d Directory) list(ctx context.Context, request get) ([]*Entry, error) {
	entries, err := supervise.AskWithin[[]*Entry](ctx, d.Actor, request)
	uncertain := 0
	for _, entry := range entries {
		if !entry.Certain {
			uncertain++
		}
	}
	look(ctx, lookTime, entries, func(entry *Entry) bool { return entry.Stale || uncertain <= maxLooks })
	return entries, err
}

// look replaces the wanted entries, as far as there is time, with ones that the kernel has confirmed.
func look(ctx context.Context, limit time.Duration, entries []*Entry, wanted func(*Entry) bool) {
	ctx, cancel := deadline.Within(ctx, limit)
	defer cancel()
	var looks errgroup.Group
	looks.SetLimit(maxLooks)
	for i, entry := range entries {
		if entry.Certain || !wanted(entry) || ctx.Err() != nil {
			continue
		}
		looks.Go(func() error {
			if fresh, err := supervise.Await[Entry](ctx, entry.Actor, Describe{}); err == nil {
				entries[i] = &fresh
			}
			return nil
		})
	}
	_ = looks.Wait()
}

// Save returns once the present directory of each of these panes is in the store.
func (d Directory) Save(ctx context.Context, panes ...uint64) error {
	return d.save(ctx, get{Panes: panes})
}

// SaveAll is Save for every pane.
func (d Directory) SaveAll(ctx context.Context) error { return d.save(ctx, get{All: true}) }

func (d Directory) save(ctx context.Context, request get) error {
	entries, err := supervise.AskWithin[[]*Entry](ctx, d.Actor, request)
	if err == nil {
		look(ctx, saveTime, entries, func(*Entry) bool { return true })
		_, err = supervise.AskWithin[messages.Done](ctx, d.Actor, flush{})
	}
	return err
}

// Freeze stores what is known now, and nothing later. At a shutdown the panes' programs are
// signalled along with the server, and an agent that ends so must still be resumable.
func (d Directory) Freeze() error {
	_, err := supervise.Ask[messages.Done](d.Actor, flush{Final: true})
	return err
}
