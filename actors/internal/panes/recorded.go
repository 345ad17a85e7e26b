package panes

import (
	"fmt"

	"tty7/internal/pane/session"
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
func (s Services) newSlot(pane uint64, first *session.Record) (*ptyio.Slot, error) {
	earlier, err := s.recorder.Store.Finished(pane)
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
	screen := vtgrid.New(first.Cols, first.Rows)
	if earlier == nil {
		slot.Log.Cut(0, screen.AppendSnapshot(nil))
		return slot, nil
	}
	end, facts := earlier.End(), earlier.Facts()
	if last, err := earlier.Screen(); err == nil {
		screen = last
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

func isRecorded(slot *ptyio.Slot) bool {
	saved, err := session.Decode[session.Record](slot.Record())
	return err == nil && saved.Recording && saved.Pid != 0
}
