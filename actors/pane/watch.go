package pane

import (
	"bytes"
	"context"
	"slices"
	"time"

	"tty7/messages"
	"tty7/ptyio"
)

// What a watcher is sent in one period is bounded, whatever the pane prints.
const (
	// watchPeriod is as often as a flood is worth showing.
	watchPeriod = 33 * time.Millisecond
	// watchBytes is a full redraw of a large screen. Past it a snapshot is less work for both sides.
	watchBytes = 64 << 10
	// watchPieces lets keys be echoed at once, and gathers output that comes in a drizzle.
	watchPieces = 8
)

// A watcher is answered by a sight when the pane is no longer as it last saw it.
type watcher struct {
	// offset and entry are how far it has got in the log's output and entries. entry is -1 at first.
	offset, entry int64
	// room is the most output that it takes in place of a snapshot.
	room int
}

type sight struct {
	watcher
	// news is a Snapshot, Output, or Done if the pane has ended.
	news messages.Message
}

func init() { onSubscription[watcher]() }

func (w watcher) check(a *actor, _ *need) any {
	view := a.view()
	next := watcher{offset: view.End, entry: view.Entries[len(view.Entries)-1].Position}
	switch behind := view.End - w.offset; {
	case behind > int64(w.room) || behind < 0 || w.missedEntry(view):
		return sight{next, messages.Snapshot{State: a.screen.AppendSnapshot(nil)}}
	case behind > 0:
		data := bytes.Clone(a.slot.Log.Peek(w.offset, int(behind)))
		next.offset = w.offset + int64(len(data))
		return sight{next, messages.Output{Data: data}}
	case a.record.Exit != nil:
		return sight{next, messages.Done{}}
	}
	return nil
}

// missedEntry reports that something other than output has changed the screen, or may have.
func (w watcher) missedEntry(view ptyio.View) bool {
	for _, entry := range slices.Backward(view.Entries) {
		if entry.Position == w.entry {
			return w.offset < view.Start()
		}
		if entry.Kind != ptyio.Snapshot {
			break
		}
	}
	return true
}

// Watch sends the pane's screen and then its changes, until it ends. send may take its time.
func (p *Pane) Watch(ctx context.Context, send func(...messages.Message) error) error {
	at := watcher{entry: -1}
	var periodEnd time.Time
	for room, pieces := 0, 0; ; {
		if at.room = room; !time.Now().Before(periodEnd) {
			at.room = watchBytes
		}
		seen, err := await[sight](ctx, p, at)
		if _, ended := seen.news.(messages.Done); err != nil || ended {
			return err
		}
		if now := time.Now(); !now.Before(periodEnd) {
			periodEnd, room, pieces = now.Add(watchPeriod), watchBytes, watchPieces
		}
		switch news := seen.news.(type) {
		case messages.Output:
			room, pieces = room-len(news.Data), pieces-1
		case messages.Snapshot:
			// The snapshot of a huge screen takes more than one period's share.
			periodEnd, pieces = periodEnd.Add(time.Duration(len(news.State)/watchBytes)*watchPeriod), 0
		}
		if err := send(seen.news); err != nil {
			return err
		}
		if at = seen.watcher; pieces <= 0 || room <= 0 {
			if err := sleepUntil(ctx, periodEnd); err != nil {
				return err
			}
		}
	}
}
