package terminal

import (
	"bytes"
	"context"
	"slices"
	"time"

	"tty7/internal/host/deadline"
	"tty7/internal/pane/session"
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

// A Watcher is answered by an Update when the pane is no longer as it last saw it.
type Watcher struct {
	// Offset and Entry are how far it has got in the log's output and entries. Entry is -1 at first.
	Offset, Entry int64
	// Room is the most output that it takes in place of a snapshot.
	Room int
}

// An Update brings a watcher up to Reached.
type Update struct {
	Reached Watcher
	// News is a Snapshot, Output, or Done if the pane has ended.
	News messages.Packed
}

// Update is what the watcher has missed of a session and its log, if anything.
func (w Watcher) Update(s *session.Session, log *ptyio.Log) (Update, bool) {
	view := log.View(s.Screen.Offset())
	update := Update{Reached: Watcher{Offset: view.End, Entry: view.Entries[len(view.Entries)-1].Position}}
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
func (w Watcher) missedEntry(view ptyio.View) bool {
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

// Watch sends the pane's screen and then its changes, until it ends. send may take its time.
func (p Pane) Watch(ctx context.Context, send func(...messages.Message) error) error {
	at := Watcher{Entry: -1}
	var periodEnd time.Time
	for room, pieces := 0, 0; ; {
		at.Room = room
		if !time.Now().Before(periodEnd) {
			at.Room = watchBytes
		}
		seen, err := await[Update](ctx, p, at)
		if _, ended := seen.News.Message.(messages.Done); err != nil || ended {
			return err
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
			return err
		}
		at = seen.Reached
		if pieces <= 0 || room <= 0 {
			if err := deadline.Sleep(ctx, periodEnd); err != nil {
				return err
			}
		}
	}
}
