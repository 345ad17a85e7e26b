package terminal

import (
	"context"
	"fmt"
	"math/rand/v2"

	"tty7/internal/host/deadline"
	"tty7/internal/pane/seek"
	"tty7/internal/pane/session"
	"tty7/internal/pane/wait"
	"tty7/messages"
	"tty7/ptyio"
)

// minWait lets even a timeout of 0 take the samples that some states need.
const minWait = 3 * session.InputTime

// holdStep is how far a search goes between two Holds.
const holdStep = 128 << 10

// A Verdict answers a wait.Wait: with its result, or with output that must be searched first.
type Verdict struct {
	Result     messages.Waited
	Unsearched *Unsearched
}

// Unsearched is a log, and the text whose echo in it must not count as a match.
type Unsearched struct {
	Log       ptyio.Extent
	Typed     seek.Typed
	TypedText string
	TextSent  uint64
	// Reported is the offset after the last line that a wait reported.
	Reported int64
}

type (
	// ClockAt is answered by the pane's clock as it read at a cursor.
	ClockAt struct{ Cursor int64 }
	// A Hold keeps the output From an offset, and the pane from getting far beyond it, until its
	// Release. So a search misses nothing in a flood.
	Hold struct {
		Search uint64
		From   int64
	}
	// Release ends a Hold.
	Release struct{ Search uint64 }
)

// Wait returns when one of the conditions holds, or can no longer come to hold.
func (p Pane) Wait(ctx context.Context, request messages.Wait) (messages.Waited, error) {
	w, matches, err := wait.New(request)
	if err != nil {
		return messages.Waited{}, err
	}
	var result messages.Waited
	if request.Since != nil {
		w.Baseline, err = ask[uint64](ctx, p, ClockAt{*request.Since})
	}
	if err == nil {
		result, err = p.subscribe(ctx, w, matches)
	}
	if messages.CauseOf(err) == messages.CauseNoPane {
		return wait.OnClosed(request), nil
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
func (p Pane) subscribe(ctx context.Context, w wait.Wait, matches func([]byte) bool) (messages.Waited, error) {
	limited, cancel := deadline.Until(ctx, deadline.After(deadline.AtLeast(w.Timeout, minWait)))
	defer cancel()
	search := search{Pane: p, matches: matches, id: rand.Uint64(), held: -1}
	defer search.release()
	for {
		verdict, err := await[Verdict](limited, p, w)
		if timedOut(err) {
			// A pane that floods always has more to search, so the last look is not a search.
			w.Late, w.Seeking = true, false
			verdict, err = ask[Verdict](ctx, p, w)
		}
		if err != nil || verdict.Unsearched == nil {
			verdict.Result.Report.Skipped = search.skipped()
			return verdict.Result, err
		}
		w.Searched = verdict.Unsearched.Log.End
		if w.Screen {
			w.Match, err = p.searchScreen(limited, w.Gone, matches, verdict.Unsearched.Log)
		} else {
			w.Match, err = search.advance(w, *verdict.Unsearched)
		}
		if err != nil {
			return messages.Waited{}, err
		}
	}
}

// A search is one wait's way through the output.
type search struct {
	Pane
	matches func([]byte) bool
	seeker  *seek.Seeker
	// textSent is that of the typing that the seeker knows of.
	textSent uint64
	id       uint64
	held     int64
}

func (s *search) advance(w wait.Wait, next Unsearched) (*seek.Line, error) {
	next.Typed.Text = next.TypedText
	switch {
	case s.seeker != nil && next.TextSent == s.textSent:
	case s.seeker != nil && w.Since != nil:
		s.seeker.Expect(next.Typed)
	case w.Since != nil:
		s.seeker = seek.From(*w.Since, s.matches, next.Typed)
	case w.Changed:
		s.seeker = seek.From(max(next.Typed.Offset, next.Reported), s.matches, next.Typed)
	default:
		s.seeker = seek.From(next.Typed.Offset, s.matches, next.Typed)
	}
	s.textSent = next.TextSent
	view := s.Memory.View(next.Log)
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
	s.Actor.Tell(Hold{s.id, from})
}

func (s *search) release() {
	if s.held >= 0 {
		s.Actor.Tell(Release{s.id})
	}
}

func (s *search) skipped() int64 {
	if s.seeker == nil {
		return 0
	}
	return s.seeker.Skipped
}
