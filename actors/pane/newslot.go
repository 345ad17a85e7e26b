package pane

import (
	"fmt"
	"sync/atomic"

	"tty7/internal/session"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// recordedRoom is how far a recorded pane may get ahead of the disk before its recording has a gap:
// about a second of the fastest flood. It takes memory only while the disk is that far behind.
const recordedRoom = 64 << 20

// freshLine ends whatever the last process left unfinished, so that the next starts below it.
const freshLine = "\x18\x1b[?2004l\r\n"

// newSlot starts a pane's log. If the pane has a recording, the log and the first record carry on
// from that, so that its output stays above the new prompt and its cursors stay true.
func (s *Services) newSlot(pane uint64, first *session.Record) (*ptyio.Slot, error) {
	<-s.Ready
	earlier, err := s.Recorder.Store.Finished(pane)
	if err != nil {
		return nil, fmt.Errorf("%w; `tty7 record rm %%%d` lets the pane start without its recording", err, pane)
	}
	if earlier != nil && !earlier.Facts().Stopped {
		first.Recording = true
	}
	room := s.Config.HistoryPerPane
	if first.Recording {
		room = max(room, recordedRoom)
	}
	slot, err := s.Memory.NewSlot(room)
	if err != nil {
		return nil, err
	}
	if earlier == nil {
		slot.Log.Cut(0, blankSnapshot(first.Cols, first.Rows))
		return slot, nil
	}
	end, facts := earlier.End(), earlier.Facts()
	screen, err := earlier.Screen()
	if err != nil {
		screen = vtgrid.New(first.Cols, first.Rows)
	}
	screen.SetOffset(end)
	log := slot.Log
	log.StartAt(end, earlier.Position())
	log.Cut(end, screen.AppendSnapshot(nil))
	log.Note(ptyio.Entry{Kind: ptyio.Tidy, Offset: end})
	if cols, rows := screen.Size(); cols != first.Cols || rows != first.Rows {
		log.Note(ptyio.Entry{Kind: ptyio.Resize, Offset: end, Cols: first.Cols, Rows: first.Rows})
	}
	log.Append([]byte(freshLine))
	first.Through, first.Life.Cursor, first.Typed.Offset = log.End(), log.End(), log.End()
	first.RecordedFrom, first.Resized, first.Cleared = end, facts.Resized, facts.Cleared
	if commands := earlier.Commands(); len(commands) > 0 {
		first.CommandCount = commands[len(commands)-1].N
	}
	return slot, nil
}

// lastBlank saves making a terminal for each new pane only to drop it. Those would leave holes among
// the live ones, which cost an idle pane as much memory again.
var lastBlank atomic.Pointer[blank]

type blank struct {
	cols, rows int
	snapshot   []byte
}

func blankSnapshot(cols, rows int) []byte {
	last := lastBlank.Load()
	if last == nil || last.cols != cols || last.rows != rows {
		last = &blank{cols, rows, vtgrid.New(cols, rows).AppendSnapshot(nil)}
		lastBlank.Store(last)
	}
	return last.snapshot
}

func isRecorded(slot *ptyio.Slot) bool {
	saved, err := session.Decode[session.Record](slot.Record())
	return err == nil && saved.Recording && saved.Pid != 0
}
