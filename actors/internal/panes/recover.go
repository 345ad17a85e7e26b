package panes

import (
	"context"
	"reflect"
	"slices"
	"time"

	"tty7/actors/internal/directory"
	"tty7/actors/supervise"
	"tty7/internal/host/deadline"
	"tty7/internal/layout/store"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// replayTime is how long a new server waits for its panes to rebuild their screens, and so to be listed.
const replayTime = 5 * time.Second

// strays ends the processes that no pane was found for.
type strays struct{}

func init() {
	supervise.OnNote(kind, func(a *actor, _ strays) {
		for _, process := range a.Keeper.Processes() {
			if _, adopted := a.children[process.Pane]; !adopted {
				a.endProcess(process.Pane, process.Master)
			}
		}
	})
}

// A recovery compares what the memory, the keeper and the store each remember.
type recovery struct {
	Services
	rows map[uint64]store.Pane
	// lastIssued is below a living pane's id only if the database has been replaced.
	lastIssued uint64
}

// Recover takes up the panes that an earlier server left, and from then on follows their ends.
// A pane that it was still opening, or already closing, is closed.
func (p Parent) Recover(s Services, slots []*ptyio.Slot) error {
	r := recovery{Services: s, rows: map[uint64]store.Pane{}}
	rows, err := s.Store.Panes("")
	if err != nil {
		return err
	}
	for _, row := range rows {
		r.rows[row.ID] = row
	}
	if r.lastIssued, err = s.Store.LastPane(); err != nil {
		return err
	}
	// Every record is read before any pane runs. Failing then makes the keeper go back to the build
	// that wrote them, which costs no pane.
	var wanted []adopt
	var closing []uint64
	highest := slices.Max(append(p.Recorder.Store.Panes(), 0))
	for _, slot := range slots {
		highest = max(highest, slot.Pane())
		switch keep, err := r.judge(slot); {
		case err != nil:
			return err
		case keep:
			wanted = append(wanted, adopt{slot.Pane(), slot.Address()})
		case isRecorded(slot):
			// It is closed as any other is, which writes the end of its recording.
			wanted, closing = append(wanted, adopt{slot.Pane(), slot.Address()}), append(closing, slot.Pane())
		default:
			slot.Release()
		}
	}
	actors := make([]*supervise.Ref, len(wanted))
	for i, request := range wanted {
		if actors[i], err = supervise.Ask[*supervise.Ref](p.Actor, request); err != nil {
			return err
		}
	}
	p.Actor.Tell(strays{})
	s.Keeper.OnExit(func(id uint64, exit keeper.Exit) { p.Actor.Tell(exited{id, exit}) })
	ctx, cancel := deadline.Within(context.Background(), replayTime)
	defer cancel()
	for _, ref := range actors {
		_, _ = supervise.Await[directory.Entry](ctx, ref, directory.Describe{AsKnown: true})
	}
	p.Close(closing...)
	return s.Store.SkipPanes(highest)
}

// judge reports whether the slot's pane is still wanted, and brings the store up to date with it.
func (r *recovery) judge(slot *ptyio.Slot) (keep bool, err error) {
	id := slot.Pane()
	saved, err := session.Decode[session.Record](slot.Record())
	if err != nil {
		return false, messages.Failf("this build cannot read the record of pane %%%d: %v", id, err)
	}
	if id > r.lastIssued && !saved.LayoutLost {
		saved.LayoutLost = true
		if err := slot.SaveRecord(session.Encode(&saved)); err != nil {
			return false, err
		}
	}
	_, held := r.Keeper.Process(id)
	stored, filed := r.rows[id]
	if neverStarted := !held && saved.Pid == 0; neverStarted || !filed && saved.Run == nil && !saved.LayoutLost {
		return false, nil
	}
	// The last server may have died between storing a move and telling the pane.
	if filed && saved.File(stored.Workspace) {
		if err := slot.SaveRecord(session.Encode(&saved)); err != nil {
			return false, err
		}
	}
	if row := directory.RowOf(id, &saved); filed && isNews(row, stored) {
		_ = r.Store.UpdatePane(row) // The last server died before it could. A full disk must not stop this one.
	}
	return true, nil
}

func isNews(row, stored store.Pane) bool {
	return row.Cwd != stored.Cwd || row.Cols != stored.Cols || row.Rows != stored.Rows ||
		row.Conversation.Argv != nil && !reflect.DeepEqual(row.Conversation, stored.Conversation)
}
