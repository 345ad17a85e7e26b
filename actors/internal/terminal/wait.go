package terminal

import (
	"context"

	"tty7/internal/host/deadline"
	"tty7/internal/pane/seek"
	"tty7/internal/pane/session"
	"tty7/internal/pane/wait"
	"tty7/messages"
	"tty7/ptyio"
)

// minWait lets even a timeout of 0 take the samples that some states need.
const minWait = 3 * session.InputTime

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

// Wait returns when one of the conditions holds, or can no longer come to hold.
func (p Pane) Wait(ctx context.Context, request messages.Wait) (messages.Waited, error) {
	w, matches, err := wait.New(request)
	if err != nil {
		return messages.Waited{}, err
	}
	result, err := p.subscribe(ctx, w, matches)
	if messages.CauseOf(err) == messages.CauseNoPane {
		return wait.OnClosed(request), nil
	}
	if result.Report.TimedOut && result.Problem == "" {
		result.Problem = "timed out: " + p.describeWork(ctx)
	}
	return result, err
}

// subscribe does so again after each stretch of output that it has searched.
func (p Pane) subscribe(ctx context.Context, w wait.Wait, matches func([]byte) bool) (messages.Waited, error) {
	limited, cancel := deadline.Until(ctx, deadline.After(deadline.AtLeast(w.Timeout, minWait)))
	defer cancel()
	var seeker *seek.Seeker
	var seekingSince uint64
	for {
		verdict, err := await[Verdict](limited, p, w)
		if timedOut(err) {
			// A pane that floods always has more to search, so the last look is not a search.
			w.Late, w.Seeking = true, false
			verdict, err = ask[Verdict](ctx, p, w)
		}
		next := verdict.Unsearched
		if err != nil || next == nil {
			return verdict.Result, err
		}
		if seeker == nil || next.TextSent != seekingSince {
			next.Typed.Text = next.TypedText
			seeker, seekingSince = seek.New(matches, next.Typed), next.TextSent
		}
		w.Searched = next.Log.End
		if w.Match, err = seeker.Advance(p.Memory.View(next.Log)); err != nil {
			return messages.Waited{}, err
		}
	}
}
