package pane

import (
	"bytes"
	"context"
	"slices"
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

// A watcher is answered by an Update when the pane is no longer as it last saw it.
type watcher struct {
	// Offset and Entry are how far it has got in the log's output and entries. Entry is -1 at first.
	Offset, Entry int64
	// Room is the most output that it takes in place of a snapshot.
	Room int
}

// An watchUpdate brings a watcher up to Reached.
type watchUpdate struct {
	Reached watcher
	// News is a Snapshot, Output, or Done if the pane has ended.
	News messages.Packed
}

// Update is what the watcher has missed of a session and its log, if anything.
func (w watcher) Update(s *session.Session, log *ptyio.Log) (watchUpdate, bool) {
	view := log.View(s.Screen.Offset())
	update := watchUpdate{Reached: watcher{Offset: view.End, Entry: view.Entries[len(view.Entries)-1].Position}}
	behind, room := view.End-w.Offset, int64(w.Room)
	if toCopy := s.Screen.CopyEnd() - w.Offset; behind > room && toCopy > 0 && toCopy <= copyReach {
		behind, room = toCopy, toCopy
	}
	switch {
	case behind > room || behind < 0 || w.missedEntry(view):
		update.News.Message = messages.Snapshot{State: s.Screen.AppendSnapshot(nil)}
	case behind > 0:
		data := bytes.Clone(log.Peek(w.Offset, int(behind)))
		update.Reached.Offset, update.News.Message = w.Offset+int64(len(data)), messages.Output{Data: data}
	case s.Exit != nil:
		update.News.Message = messages.Done{}
	}
	return update, update.News.Message != nil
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

// watch streams the pane's screen and then its changes, until it ends. The client may take its time.
func (p handle) watch(ctx context.Context, _ messages.Watch) (done messages.Done, _ error) {
	at, send := watcher{Entry: -1}, streamOf(ctx).Send
	var periodEnd time.Time
	for room, pieces := 0, 0; ; {
		at.Room = room
		if !time.Now().Before(periodEnd) {
			at.Room = watchBytes
		}
		seen, err := await[watchUpdate](ctx, p, at)
		if _, ended := seen.News.Message.(messages.Done); err != nil || ended {
			return done, err
		}
		if now := time.Now(); !now.Before(periodEnd) {
			periodEnd, room, pieces = now.Add(watchPeriod), watchBytes, watchPieces
		}
		switch news := seen.News.Message.(type) {
		case messages.Output:
			room, pieces = room-len(news.Data), pieces-1
		case messages.Snapshot:
			// The snapshot of a huge screen takes more than one period's share.
			periodEnd, pieces = periodEnd.Add(time.Duration(len(news.State)/watchBytes)*watchPeriod), 0
		}
		if err := send(seen.News.Message); err != nil {
			return done, err
		}
		at = seen.Reached
		if pieces <= 0 || room <= 0 {
			if err := deadline.Sleep(ctx, periodEnd); err != nil {
				return done, err
			}
		}
	}
}

func (a *actor) watched(w watcher, _ *session.Need) any { return when(w.Update(a.Session, a.slot.Log)) }
