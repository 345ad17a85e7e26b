package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// maxBatch is the most events in one update, and how far the stream is read ahead.
	maxBatch = 256
	// After a list a feed rests for restFactor times as long as that took, within these bounds, so
	// that a storm of events costs the server a bounded share of its time.
	restFactor          = 4
	leastRest, mostRest = 30 * time.Millisecond, time.Second
	// maxRequests is how many lists are asked for side by side, so that they share a link's round trip.
	maxRequests = 8
)

// A feed follows one machine. One goroutine posts both its events and its lists, so no list is
// followed by an older one, and every event that a list may have missed comes after it.
type feed struct {
	*Follower
	client *client.Client
	// unlink is nil once the machine has been asked for by name, since it may be on show.
	unlink context.CancelFunc
	syncs  chan syncCall
	work   *workReader

	seq       uint64
	gaps      gaps
	last      map[uint64]messages.PaneFacts
	unsettled map[uint64]time.Time
	loaded    map[string]bool
}

// A syncCall is answered once all up to the event seq has been posted, with the trees at the addresses.
type syncCall struct {
	seq       uint64
	addresses []string
	answer    chan syncAnswer
}

type syncAnswer struct {
	trees []messages.Tree
	err   error
}

// run never gives up, since a linked machine may get a server at any time.
func (f *feed) run(ctx context.Context) {
	f.spawn(func() {
		select {
		case <-f.filling:
			f.work.run(ctx, func(update Update) { f.send(ctx, update) })
		case <-ctx.Done():
		}
	})
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		err := Persist(ctx, f.client, func() error {
			err := f.follow(ctx)
			if machine := f.client.Machine; machine != "" && messages.CauseOf(err) == messages.CauseInterrupted {
				// Waiting for the link would leave this on show. The next attempt hears why it is down.
				err = messages.CauseLinkDown.Failf("the connection to %s broke; reconnecting", ShortName(machine))
			}
			if Passing(err) {
				f.send(ctx, Update{Problem: err})
			}
			return err
		})
		f.send(ctx, Update{Problem: err})
		return struct{}{}, err
	}, backoff.WithMaxElapsedTime(0))
	f.send(f.ctx, Update{Unlinked: true})
}

func (f *feed) send(ctx context.Context, update Update) {
	if update.Machine = f.client.Machine; ctx.Err() == nil {
		f.post(update)
		f.work.note(update)
	}
}

// follow returns when the stream of events has broken.
func (f *feed) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stream := make(chan messages.Message, maxBatch)
	f.spawn(func() {
		_, err := wire.Stream(ctx, f.client, messages.Subscribe{}, func(message messages.Message) error {
			select {
			case stream <- message:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		cancel(err)
	})
	f.gaps, f.last, f.unsettled = allGaps(), map[uint64]messages.PaneFacts{}, map[uint64]time.Time{}
	f.take(ctx, stream, nil, 0)
	rested := time.NewTimer(0)
	for ctx.Err() == nil {
		var due <-chan time.Time
		filling := f.filling
		if f.isFilling() {
			if filling = nil; f.gaps.any() {
				due = rested.C
			}
		}
		select {
		case <-ctx.Done():
		case <-filling:
		case message := <-stream:
			f.take(ctx, stream, message, 0)
		case call := <-f.syncs:
			if f.seq < call.seq {
				f.take(ctx, stream, nil, call.seq)
			}
			trees, err := f.fetch(ctx, f.urgentGaps(), call.addresses...)
			if call.answer <- (syncAnswer{trees, err}); Passing(err) {
				return err
			}
		case <-due:
			began, wanted := time.Now(), f.gaps
			f.gaps = noGaps()
			if _, err := f.fetch(ctx, wanted); err != nil {
				return err
			}
			rested.Reset(max(leastRest, min(restFactor*time.Since(began), mostRest)))
		}
	}
	return context.Cause(ctx)
}

// take posts the stream's messages from the given one, or from the next: up to the event until, and
// then those that have already come.
func (f *feed) take(ctx context.Context, stream <-chan messages.Message, message messages.Message, until uint64) {
	var update Update
	for ; ; message = nil {
		if message == nil {
			select {
			case message = <-stream:
			case <-ctx.Done():
				return
			}
		}
		switch message := message.(type) {
		case messages.Subscribed:
			f.seq = message.Seq
			f.send(ctx, Update{})
		case messages.Event:
			if f.seq = message.Sequence().Seq; f.gaps.note(message, f.last) {
				update.Events = append(update.Events, message)
			}
		}
		if f.seq >= until && (len(stream) == 0 || len(update.Events) >= maxBatch) {
			break
		}
	}
	if len(update.Events) > 0 {
		f.send(ctx, update)
	}
}

// urgentGaps takes those that a caller's own change may have left. The long lists wait for their turn.
func (f *feed) urgentGaps() gaps {
	urgent := gaps{allTrees: f.gaps.allTrees, trees: f.gaps.trees, panes: f.gaps.panes}
	f.gaps.allTrees, f.gaps.trees, f.gaps.panes = false, map[string]bool{}, map[uint64]bool{}
	return urgent
}

// fetch lists what is wanted, loads the workspaces at the addresses, and posts it all as one update.
func (f *feed) fetch(ctx context.Context, wanted gaps, addresses ...string) (added []messages.Tree, err error) {
	var update Update
	var group errgroup.Group
	group.SetLimit(maxRequests)
	if wanted.workspaces {
		update.Workspaces = list(ctx, &group, f.client, messages.ListWorkspaces{})
	}
	if wanted.allPanes {
		update.AllPanes = list(ctx, &group, f.client, messages.ListPanes{All: true})
	}
	if wanted.agents {
		update.Agents = list(ctx, &group, f.client, messages.ListAgents{Env: wire.Env(f.client)})
	}
	rows, trees := map[uint64]*messages.Pane{}, map[string]*messages.Tree{}
	for pane := range wanted.panes {
		rows[pane] = list(ctx, &group, f.client, messages.GetPane{Pane: pane})
	}
	for id := range f.loaded {
		if wanted.allTrees || wanted.trees[id] {
			trees[id] = list(ctx, &group, f.client, messages.GetTree{Workspace: id})
		}
	}
	added = make([]messages.Tree, len(addresses))
	refusals := make([]error, len(addresses))
	for i, address := range addresses {
		group.Go(func() error {
			added[i], refusals[i] = wire.Call(ctx, f.client, messages.GetTree{Workspace: address})
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		f.gaps = allGaps()
		return nil, err
	}
	for pane, row := range rows {
		if row.Pane == 0 {
			update.Gone = append(update.Gone, pane)
		} else {
			update.Panes = append(update.Panes, *row)
		}
	}
	for id, tree := range trees {
		if tree.ID == "" {
			delete(f.loaded, id)
			removal := &messages.LayoutEvent{Workspace: &id, Delta: messages.Delta{WorkspaceDeleted: true}}
			update.Events = append(update.Events, messages.Event{Layout: removal})
		} else {
			update.Trees = append(update.Trees, *tree)
		}
	}
	for _, tree := range added {
		if tree.ID != "" {
			f.loaded[tree.ID], update.Trees = true, append(update.Trees, tree)
		}
	}
	f.gaps.noteRows(update, f.last, f.unsettled, time.Now())
	f.send(ctx, update)
	return added, errors.Join(refusals...)
}

// list fills in its result by the time that the group has been waited for. That stays zero if the
// pane or the workspace has gone.
func list[Reply any](ctx context.Context, group *errgroup.Group, c *client.Client, request messages.Request[Reply]) *Reply {
	reply := new(Reply)
	group.Go(func() (err error) {
		*reply, err = wire.Call(ctx, c, request)
		if cause := messages.CauseOf(err); cause == messages.CauseNoPane || cause == messages.CauseNoWorkspace {
			return nil
		}
		return err
	})
	return reply
}
