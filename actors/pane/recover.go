package pane

import (
	"context"
	"slices"
	"time"

	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// replayTime is how long a new server waits for its panes to rebuild their screens, and so to be listed.
const replayTime = 5 * time.Second

// Recover takes up the panes that an earlier server left, and from then on follows their ends.
// A pane that it was closing is closed. One that it was opening, for a request whose key is unfinished,
// is kept for a while, so that the request can file it and need not start its command twice.
func (p Parent) Recover(slots []*ptyio.Slot, unfinished map[string]bool) error {
	// Every record is read before any pane runs. Failing then makes the keeper go back to the build
	// that wrote them, which costs no pane.
	s := p.services
	var wanted []*ptyio.Slot
	var closing []uint64
	highest := slices.Max(append(s.Recorder.Store.Panes(), 0))
	for _, slot := range slots {
		highest = max(highest, slot.Pane())
		switch keep, err := s.stillWanted(slot, unfinished); {
		case err != nil:
			return err
		case keep:
			wanted = append(wanted, slot)
		case isRecorded(slot):
			// It is closed as any other is, which writes the end of its recording.
			wanted, closing = append(wanted, slot), append(closing, slot.Pane())
		default:
			slot.Release()
		}
	}
	s.Keeper.OnExit(func(id uint64, exit keeper.Exit) {
		if running := s.find(id); running != nil {
			running.Tell(exit)
		}
	})
	for _, slot := range wanted {
		if _, err := s.adopt(slot, false); err != nil {
			return err
		}
	}
	for _, process := range s.Keeper.Processes() {
		if s.find(process.Pane) == nil {
			p.Close(process.Pane)
		}
	}
	ctx, cancel := deadline.Within(context.Background(), replayTime)
	defer cancel()
	p.Relist(ctx)
	p.Close(closing...)
	return s.Store.SkipPanes(highest)
}

// stillWanted compares what the memory, the keeper and the layout each remember of a slot's pane.
func (s *Services) stillWanted(slot *ptyio.Slot, unfinished map[string]bool) (bool, error) {
	id := slot.Pane()
	saved, err := session.Decode[session.Record](slot.Record())
	if err != nil {
		return false, messages.Failf("this build cannot read the record of pane %%%d: %v", id, err)
	}
	stored, err := s.Index.Pane(context.Background(), id)
	if err != nil {
		return false, err
	}
	// An id that was never issued shows that the database has been replaced.
	changed := id > s.Store.LastPane() && !saved.LayoutLost
	saved.LayoutLost = saved.LayoutLost || changed
	_, held := s.Keeper.Process(id)
	if neverStarted := !held && saved.Pid == 0; neverStarted {
		return false, nil
	}
	if stored.Tab == "" && saved.Run == nil && !saved.LayoutLost {
		if unfinished[saved.Life.Key] {
			s.parent.TellAfter(comebackTime, abandoned{id})
		}
		return unfinished[saved.Life.Key], nil
	}
	// The last server may have died between storing a move and telling the pane.
	if stored.Tab != "" && saved.File(stored.Workspace) || changed {
		return true, slot.SaveRecord(session.Encode(&saved))
	}
	return true, nil
}

// abandoned says that the request for which a pane was half opened has had its time to come again.
type abandoned struct{ Pane uint64 }

func (a *parentActor) closeAbandoned(left abandoned) {
	a.self.Job(func(ctx context.Context) {
		if found, err := a.Index.Pane(ctx, left.Pane); err == nil && found.Tab == "" {
			Parent{a.Services}.Close(left.Pane)
		}
	})
}

// serverReady tells a pane that Ready has been closed.
type serverReady struct{}

// SetReady closes Ready.
func (p Parent) SetReady() {
	close(p.services.Ready)
	for _, pane := range paneKind.Children(p.Actor()) {
		pane.Tell(serverReady{})
	}
}

func (s *Services) isReady() bool {
	select {
	case <-s.Ready:
		return true
	default:
		return false
	}
}
