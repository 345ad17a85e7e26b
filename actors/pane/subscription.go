package pane

import (
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
)

// A subscription is a request that is answered once the pane is in some state.
type subscription interface {
	// check gives the answer, which may be an error, or nil. Then it says in need what it lacks.
	// It is called after every message, and does not change the record.
	check(a *actor, need *need) any
}

// A need is what subscribers want that no message would bring by itself.
type need struct {
	// Facts that the kernel cannot push, and that are sampled for as long as they are needed.
	reading, alone, ports bool
	// alarm is the earliest time at which the clock alone changes an answer.
	alarm time.Time
}

// nudge makes the actor look at its subscribers again.
type nudge struct{}

// errTimedOut is the cause of a context made by within.
var errTimedOut = errors.New("timed out")

func init() {
	supervise.OnNote(kind, func(*actor, nudge) {})
	supervise.OnNote(kind, func(a *actor, left supervise.Withdrawn) { delete(a.subscribers, left.Caller) })
}

func onSubscription[S subscription]() {
	supervise.OnSubscription(kind, func(a *actor, s S, caller *supervise.Caller) {
		a.subscribers[caller] = s
		a.catchUp()
	})
}

// await is how a job subscribes.
func await[Reply any](ctx context.Context, p *Pane, s subscription) (Reply, error) {
	reply, err := supervise.Await[Reply](ctx, p.ref, s)
	return reply, p.explain(err)
}

// within ends ctx with errTimedOut after the timeout, if there is one.
func within(ctx context.Context, timeout *time.Duration) (context.Context, context.CancelFunc) {
	if timeout == nil {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, *timeout, errTimedOut)
}

// passed reports whether a time has come, and if not has the subscriber checked again when it does.
func (n *need) passed(at time.Time) bool {
	if !time.Now().Before(at) {
		return true
	}
	if n.alarm.IsZero() || at.Before(n.alarm) {
		n.alarm = at
	}
	return false
}

// review follows every message: it answers whoever can be answered, and arranges for the rest.
func (a *actor) review(supervise.Handled) {
	a.commit()
	a.feedTracker()
	var lacking need
	for caller, s := range a.subscribers {
		a.mishap.checking = caller
		answer := s.check(a, &lacking)
		if a.mishap.checking = nil; answer == nil {
			continue
		}
		if err, failed := answer.(error); failed {
			caller.Fail(err)
		} else {
			caller.Reply(answer)
		}
		delete(a.subscribers, caller)
	}
	a.allowReading()
	a.sampleFor(lacking)
	stopTimer(a.alarm)
	if a.alarm = nil; !lacking.alarm.IsZero() {
		a.alarm = a.self.TellAfter(time.Until(lacking.alarm), nudge{})
	}
}
