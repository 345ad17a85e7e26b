package pane

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"tty7/internal/pane/seek"
	"tty7/messages"
)

// minWait lets even a timeout of 0 take the samples that some states need.
const minWait = 3 * inputTime

// Wait returns when one of the conditions holds, or can no longer come to hold.
func (p *Pane) Wait(ctx context.Context, request messages.Wait) (messages.Waited, error) {
	matches, err := checkWait(&request)
	if err != nil {
		return messages.Waited{}, err
	}
	if request.Timeout != nil {
		request.Timeout = new(max(*request.Timeout, minWait))
	}
	ctx, cancel := within(ctx, request.Timeout)
	defer cancel()
	result, err := p.watch(ctx, &waiter{Wait: request, seeking: matches != nil, searched: -1}, matches)
	if messages.CauseOf(err) == messages.CauseNoPane {
		return WaitOnClosed(request), nil
	}
	if result.Report.TimedOut && result.Problem == "" {
		result.Problem = "timed out: " + p.describeWork()
	}
	return result, err
}

// watch subscribes again after each stretch of output that it has searched.
func (p *Pane) watch(ctx context.Context, w *waiter, matches func([]byte) bool) (messages.Waited, error) {
	var seeker *seek.Seeker
	var seekingSince uint64
	for {
		got, err := await[verdict](ctx, p, *w)
		if errors.Is(err, errTimedOut) && !w.late {
			// A pane that floods always has more to search, so the last look is not a search.
			w.late, w.seeking, ctx = true, false, context.WithoutCancel(ctx)
			continue
		}
		if err != nil || got.unsearched == nil {
			return got.Waited, err
		}
		if seeker == nil || got.unsearched.textSent != seekingSince {
			seeker, seekingSince = seek.New(matches, got.unsearched.typed), got.unsearched.textSent
		}
		w.searched = got.unsearched.view.End
		if w.match, err = seeker.Advance(got.unsearched.view); err != nil {
			return messages.Waited{}, err
		}
	}
}

// checkWait fills in the default states, and returns the test for a line if one is wanted.
func checkWait(request *messages.Wait) (matches func(line []byte) bool, err error) {
	for _, state := range request.Until {
		if !slices.Contains(messages.States(), state) {
			return nil, messages.CauseUsage.Failf("unknown state %q; the states are %v", state, messages.States())
		}
	}
	request.Until = statesOf(*request)
	if request.Text == "" && request.Regex == "" {
		return nil, nil
	}
	pattern, err := regexp.Compile(request.Regex)
	if err != nil {
		return nil, messages.CauseUsage.Failf("--regex: %v", err)
	}
	text, byPattern := []byte(request.Text), request.Regex != ""
	return func(line []byte) bool {
		return len(text) > 0 && bytes.Contains(line, text) || byPattern && pattern.Match(line)
	}, nil
}

func statesOf(request messages.Wait) []messages.State {
	if len(request.Until) == 0 && request.Text == "" && request.Regex == "" && request.Settled == 0 && request.Port == 0 {
		return []messages.State{messages.StateWaiting, messages.StateDone, messages.StateExit}
	}
	return request.Until
}

// WaitOnClosed is the answer for a pane that once was and has no process or output left.
func WaitOnClosed(request messages.Wait) messages.Waited {
	return endedVerdict(statesOf(request), messages.WaitReport{Pane: request.Pane})
}

// MoveMark moves the pane's mark up.
func (p *Pane) MoveMark(request messages.MoveMark) (messages.Done, error) {
	return ask[messages.Done](p, request)
}

func init() {
	onSubscription[waiter]()
	onRequest(func(a *actor, move messages.MoveMark) (messages.Done, error) {
		a.record.Mark, a.changed = max(a.record.Mark, min(move.To, a.record.Clock)), true
		return messages.Done{}, nil
	})
}

// quietSince is the time of the last input or output.
func (a *actor) quietSince() time.Time {
	if a.lastInput.at.After(a.lastOutput) {
		return a.lastInput.at
	}
	return a.lastOutput
}
