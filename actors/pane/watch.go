package pane

import (
	"context"
	"slices"
	"sync"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid/parser"
)

// What a watcher is sent in one period is bounded, whatever the pane prints.
const (
	// watchPeriod is as often as a flood is worth showing.
	watchPeriod = 33 * time.Millisecond
	// watchBytes is a full redraw of a large screen. Past it a snapshot is less work for both sides.
	watchBytes = 64 << 10
	// watchPieces lets keys be echoed at once, and gathers output that comes in a drizzle.
	watchPieces = 8
	// copyReach is how far behind a copy to the clipboard a watcher may be, and still be sent it.
	copyReach = 2 * parser.MaxCopy
)

// A watcher is answered by a watchUpdate once the pane is no longer as the watcher last saw it.
type watcher struct {
	// Offset and Entry are how far it has got in the log's output and entries. Entry is -1 at first.
	Offset, Entry int64
	// Credit is the most output that it takes in place of a snapshot.
	Credit int64
}

// A watchUpdate is the log up to where the watcher is to go. With a Snapshot of the screen there, the
// output before it is skipped.
type watchUpdate struct {
	Log      ptyio.Extent
	Snapshot []byte
	Ended    bool
}

// watch streams the pane's screen until the pane ends, and meanwhile types what the client sends.
func (p handle) watch(ctx context.Context, request messages.Watch) (done messages.Done, _ error) {
	var sending sync.Mutex
	send := func(batch ...messages.Message) error {
		sending.Lock()
		defer sending.Unlock()
		return streamOf(ctx).Send(batch...)
	}
	if request.Keyboard == 0 {
		return done, p.streamScreen(ctx, send)
	}
	if err := p.confirmKeys(ctx, request.Keyboard, send); err != nil {
		return done, err
	}
	if request.KeysOnly {
		return done, p.typeStream(ctx, request.Keyboard, send)
	}
	typing, stopTyping := context.WithCancel(ctx)
	var typist sync.WaitGroup
	defer typist.Wait()
	defer stopTyping()
	typist.Go(func() {
		// Whatever else ends the typing also ends the screen's stream.
		if err := p.Actor.Try(func() error { _ = p.typeStream(typing, request.Keyboard, send); return nil }); err != nil {
			_ = send(messages.Typed{Refused: err.Error()})
		}
	})
	return done, p.streamScreen(ctx, send)
}

// streamScreen never slows the pane, however long the client takes.
func (p handle) streamScreen(ctx context.Context, send func(...messages.Message) error) error {
	s := streamer{send: send, entry: -1}
	s.lost = func(int64) error { s.entry = -1; return nil }
	var periodEnd time.Time
	for credit, pieces := int64(0), 0; ; {
		if !time.Now().Before(periodEnd) {
			credit = watchBytes
		}
		next, err := await[watchUpdate](ctx, p, watcher{s.at, s.entry, credit})
		if err != nil || next.Ended {
			return err
		}
		if now := time.Now(); !now.Before(periodEnd) {
			periodEnd, credit, pieces = now.Add(watchPeriod), watchBytes, watchPieces
		}
		if s.entry = next.Log.Entries[len(next.Log.Entries)-1].Position; next.Snapshot == nil {
			credit, pieces = credit-(next.Log.End-s.at), pieces-1
			err = s.catchUp(p.Memory.Unarchived(next.Log))
		} else {
			// The snapshot of a huge screen takes more than one period's share.
			periodEnd, pieces = periodEnd.Add(time.Duration(len(next.Snapshot)/watchBytes)*watchPeriod), 0
			s.at, err = next.Log.End, send(messages.Snapshot{State: next.Snapshot})
		}
		if err == nil && (pieces <= 0 || credit <= 0) {
			err = deadline.Sleep(ctx, periodEnd)
		}
		if err != nil {
			return err
		}
	}
}

func (a *actor) watched(w watcher, _ *session.Need) any {
	view := a.slot.Log.View(a.Screen.Offset())
	update, behind := watchUpdate{Log: view.Extent()}, view.End-w.Offset
	if toCopy := a.Screen.CopyEnd() - w.Offset; behind > w.Credit && toCopy > 0 && toCopy <= copyReach {
		update.Log.End, behind, w.Credit = a.Screen.CopyEnd(), toCopy, toCopy
	}
	switch {
	case behind > w.Credit || behind < 0 || w.missedEntry(view):
		update.Log.End, update.Snapshot = view.End, a.Screen.AppendSnapshot(nil)
	case behind > 0:
	case a.Exit != nil:
		update.Ended = true
	default:
		return nil
	}
	return update
}

// missedEntry reports that something other than output has changed the screen, or may have.
func (w watcher) missedEntry(view ptyio.View) bool {
	for _, entry := range slices.Backward(view.Entries) {
		if entry.Position == w.Entry {
			return w.Offset < view.Start()
		}
		if entry.Kind != ptyio.Snapshot {
			break
		}
	}
	return true
}
