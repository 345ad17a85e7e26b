package pane

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// minWait lets even a timeout of 0 take the samples that some states need.
const minWait = 3 * session.InputTime

// minSearch lets even a timeout of 0 search what is already there.
const minSearch = time.Second

// holdStep is how far a search goes between two Holds.
const holdStep = 128 << 10

// A waitVerdict answers a wait.Wait: with its result, or with output that must be searched first.
type waitVerdict struct {
	Result     messages.Waited
	Unsearched *unsearchedLog
}

// unsearchedLog is a log, and the text whose echo in it must not count as a match.
type unsearchedLog struct {
	Log       ptyio.Extent
	Typed     output.Typed
	TypedText string
	TextSent  uint64
	// Reported is the offset after the last line that a wait reported.
	Reported int64
}

type (
	// clockAt is answered by the pane's clock as it read at a cursor.
	clockAt struct{ Cursor int64 }
	// A holdLog keeps the output From an offset, and the pane from getting far beyond it, until its
	// Release. So a search misses nothing in a flood.
	holdLog struct {
		Search uint64
		From   int64
	}
	// releaseLog ends a Hold.
	releaseLog struct{ Search uint64 }
)

// wait returns when one of the conditions holds, or can no longer come to hold.
func (p handle) wait(ctx context.Context, request messages.Wait) (messages.Waited, error) {
	w, pattern, err := session.NewWait(request)
	if err != nil {
		return messages.Waited{}, err
	}
	var result messages.Waited
	if request.Since != nil {
		w.Baseline, err = ask[uint64](ctx, p, clockAt{*request.Since})
	}
	if err == nil {
		result, err = p.subscribe(ctx, w, pattern)
	}
	if messages.CauseOf(err) == messages.CauseNoPane {
		return session.WaitOnClosed(request), nil
	}
	if supervise.OriginOf(ctx).Foreign {
		result.Mark = 0 // The client then does not try to move it.
	}
	if result.Report.TimedOut && result.Problem == "" {
		result.Problem = "timed out: " + p.describeWork(ctx)
	}
	if skipped := result.Report.Skipped; skipped > 0 && result.Problem != "" {
		result.Problem += fmt.Sprintf("; %d bytes of output had been dropped and were not searched, which a larger history_per_pane prevents", skipped)
	}
	return result, err
}

// subscribe does so again after each stretch of output that it has searched.
func (p handle) subscribe(ctx context.Context, w session.Wait, pattern *output.Pattern) (messages.Waited, error) {
	limited, cancel := deadline.Until(ctx, deadline.After(deadline.AtLeast(w.Timeout, minWait)))
	defer cancel()
	searching, stop := deadline.Until(ctx, deadline.After(deadline.AtLeast(w.Timeout, minSearch)))
	defer stop()
	search := search{handle: p, pattern: pattern, id: rand.Uint64(), held: -1}
	defer search.release()
	for cutShort := false; ; {
		verdict, err := await[waitVerdict](limited, p, w)
		if timedOut(err) {
			// A pane that floods always has more to search, so the last look is not a search.
			w.Late, w.Seeking = true, false
			verdict, err = ask[waitVerdict](ctx, p, w)
		}
		if err != nil || verdict.Unsearched == nil {
			verdict.Result.Report.Skipped = search.skipped()
			if report := verdict.Result.Report; cutShort && report.TimedOut && !w.Screen {
				verdict.Result.Problem = fmt.Sprintf("timed out with %d bytes of the output of pane %%%d still to be searched", report.Cursor-search.seeker.Offset(), p.ID)
			}
			return verdict.Result, err
		}
		w.Searched = verdict.Unsearched.Log.End
		if w.Screen {
			w.Match, err = p.searchScreen(searching, w.Gone, pattern)
		} else {
			w.Match, err = search.advance(searching, w, *verdict.Unsearched)
		}
		if timedOut(err) {
			w.Late, w.Seeking, cutShort = true, false, true
		} else if err != nil {
			return messages.Waited{}, err
		}
	}
}

// A search is one wait's way through the output.
type search struct {
	handle
	pattern *output.Pattern
	seeker  *output.Seeker
	// textSent is that of the typing that the seeker knows of.
	textSent uint64
	id       uint64
	held     int64
}

func (s *search) advance(ctx context.Context, w session.Wait, next unsearchedLog) (*output.Line, error) {
	next.Typed.Text = next.TypedText
	switch {
	case s.seeker != nil && next.TextSent == s.textSent:
	case s.seeker != nil && w.Since != nil:
		s.seeker.Expect(next.Typed)
	case w.Since != nil:
		s.seeker = output.SeekFrom(*w.Since, s.pattern, next.Typed)
	case w.Changed:
		s.seeker = output.SeekFrom(max(next.Typed.Offset, next.Reported), s.pattern, next.Typed)
	default:
		s.seeker = output.SeekFrom(next.Typed.Offset, s.pattern, next.Typed)
	}
	s.textSent = next.TextSent
	view := s.view(ctx, next.Log)
	if at := s.seeker.Offset(); view.KeptFrom(at) < s.Memory.Unarchived(next.Log).KeptFrom(at) {
		// The search is back in a recording, which may take long to read and needs no hold.
		s.release()
		s.held = -1
		return s.seeker.Advance(view)
	}
	if s.held < 0 {
		s.hold(s.seeker.Offset())
	}
	found, err := s.seeker.Advance(view)
	if next.Log.End-s.held >= holdStep {
		s.hold(next.Log.End)
	}
	return found, err
}

func (s *search) hold(from int64) {
	s.held = from
	s.Actor.Tell(holdLog{s.id, from})
}

func (s *search) release() {
	if s.held >= 0 {
		s.Actor.Tell(releaseLog{s.id})
	}
}

func (s *search) skipped() int64 {
	if s.seeker == nil {
		return 0
	}
	return s.seeker.Skipped
}

// beforeCheck lets a test make the check of a wait panic.
var beforeCheck = func(session.Wait) {}

func (a *actor) judge(w session.Wait, need *session.Need) any {
	beforeCheck(w)
	if w.MustSearch(a.Session) {
		return waitVerdict{Unsearched: &unsearchedLog{Log: a.log(), Typed: a.Typed, TypedText: a.TypedText, TextSent: a.TextSent, Reported: a.Reported}}
	}
	result, answered := w.Judge(a.Session, a.reader.InFlood() || a.behind(), need)
	return when(waitVerdict{Result: result}, answered)
}

func (a *actor) moveMark(move messages.MoveMark) (messages.Done, error) {
	a.MoveMark(move.To)
	if move.Returned != nil {
		a.Return(*move.Returned)
	}
	return messages.Done{}, nil
}

func (a *actor) clockAt(get clockAt) (uint64, error) {
	return a.ClockAt(get.Cursor), checkCursor(a.id, get.Cursor, a.Screen.Offset())
}

// waitOnClosed answers for a pane that has no actor.
func (a *parentActor) waitOnClosed(request messages.Wait) (messages.Waited, error) {
	if request.Pane == 0 || request.Pane > a.Store.LastPane() {
		return messages.Waited{}, messages.NoPane(request.Pane)
	}
	return session.WaitOnClosed(request), nil
}
