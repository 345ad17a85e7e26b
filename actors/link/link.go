package link

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"tty7/actors/supervise"
	"tty7/internal/ssh"
	"tty7/messages"
)

const (
	// The pause before a dial doubles from firstPause to longestPause, which leaves a waiting
	// client several tries. After refusals it grows faster and further, lest the far side ban us.
	firstPause   = 100 * time.Millisecond
	longestPause = 10 * time.Second
	refusalPause = 5 * time.Minute
	// A link that is lost sooner than this counts as a dial that failed.
	settledAfter = time.Second
)

var (
	errFirstDial    = errors.New("it is still being dialled")
	errLost         = errors.New("the connection ended")
	errDisconnected = errors.New("it was disconnected")
)

// answerTime is when a caller wants to hear of a link that is down.
type answerTime int

const (
	atOnce answerTime = iota
	afterFirstDial
	onceUp
)

type (
	// A route is where to dial with, if it was just dialled, its session.
	route struct {
		Target  ssh.Target
		Env     []string
		Session handle
	}
	// getSession is answered by a handle.
	getSession struct{ When answerTime }
	getMachine struct{}

	// A round lasts as long as a route. What an earlier one set going is stale.
	redial  struct{ Round int }
	outcome struct {
		Round   int
		Session handle
		// Failure says why there is no session, and Refused that trying again is unlikely to help.
		Failure string
		Refused bool
	}
	lost struct {
		Session handle
		Reason  string
	}
)

// linkActor keeps one link up. A panic loses nothing, so calls over the link do not notice it.
type linkActor struct {
	route
	self *supervise.Self
	// down is why there is no session.
	down    error
	round   int
	pauses  pauses
	upSince time.Time
	waiting map[*supervise.Caller]getSession
}

var linkKind = supervise.NewKind("link",
	supervise.Note((*linkActor).adopt),
	supervise.Subscription((*linkActor).getSession),
	supervise.Request(func(l *linkActor, _ getMachine) (messages.Machine, error) {
		return describe(l.Target, l.whyDown()), nil
	}),
	supervise.Note(func(l *linkActor, s Subscribe) { l.proxy().follow(s.To, proxy.subscribe) }),
	supervise.Note((*linkActor).redial),
	supervise.Note((*linkActor).conclude),
	supervise.Note((*linkActor).lose),
	supervise.Note(func(l *linkActor, left supervise.Withdrawn) { delete(l.waiting, left.Caller) }),
)

func spawnLink(parent *supervise.Ref, first route) *supervise.Ref {
	kept := &linkActor{route: first, down: errFirstDial, pauses: newPauses(), waiting: map[*supervise.Caller]getSession{}}
	ref := linkKind.Spawn(parent, first.Target.Label(), func(self *supervise.Self) *linkActor {
		kept.self = self
		return kept
	})
	ref.Tell(first)
	return ref
}

func (l *linkActor) adopt(next route) {
	if old, open := l.Session.session(); open && l.Session != next.Session {
		old.Retire()
	}
	l.route, l.pauses = next, newPauses()
	l.round++
	if next.Session == 0 {
		l.redial(redial{l.round})
		return
	}
	self := l.self.Ref
	self.Job(func(life context.Context) { next.Session.serve(life, self) })
	l.conclude(outcome{Round: l.round, Session: next.Session})
}

func (l *linkActor) redial(due redial) {
	if due.Round != l.round {
		return
	}
	self, to := l.self.Ref, l.route
	self.Job(func(life context.Context) {
		dialled, err := dial(life, to)
		if err != nil {
			_, refused := errors.AsType[ssh.Refusal](err)
			self.Tell(outcome{Round: due.Round, Failure: err.Error(), Refused: refused})
			return
		}
		self.Tell(outcome{Round: due.Round, Session: dialled})
		dialled.serve(life, self)
	})
}

func (l *linkActor) conclude(dial outcome) {
	switch {
	case dial.Round != l.round:
		dial.Session.close()
	case dial.Session == 0:
		l.goDown(errors.New(dial.Failure), dial.Refused)
	default:
		l.self.Log().Info("link is up", "machine", l.Target.Label())
		l.Session, l.down, l.upSince = dial.Session, nil, time.Now()
		l.answerWaiting()
	}
}

func (l *linkActor) lose(loss lost) {
	if loss.Session != l.Session {
		return
	}
	if time.Since(l.upSince) > settledAfter {
		l.pauses = newPauses()
	}
	l.goDown(errors.New(loss.Reason), false)
}

func (l *linkActor) goDown(reason error, refused bool) {
	if l.down == nil || errors.Is(l.down, errFirstDial) {
		// The reason stays out of the log, since it quotes a command that may hold a secret.
		l.self.Log().Warn("link is down", "machine", l.Target.Label())
	}
	l.Session, l.down = 0, reason
	l.self.TellAfter(l.pauses.next(refused), redial{l.round})
	l.answerWaiting()
}

// pauses are the waits before the dials that follow a failure.
type pauses struct{ ordinary, afterRefusal *backoff.ExponentialBackOff }

func newPauses() pauses {
	return pauses{
		&backoff.ExponentialBackOff{InitialInterval: firstPause, Multiplier: 2, MaxInterval: longestPause},
		&backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 4, MaxInterval: refusalPause},
	}
}

func (p pauses) next(refused bool) time.Duration {
	if refused {
		return p.afterRefusal.NextBackOff()
	}
	return p.ordinary.NextBackOff()
}

// whyDown also knows of a loss whose note is still on its way.
func (l *linkActor) whyDown() error {
	if _, open := l.Session.session(); l.down == nil && !open {
		return errLost
	}
	return l.down
}

func (l *linkActor) getSession(request getSession, caller *supervise.Caller) {
	switch down := l.whyDown(); {
	case down == nil:
		caller.Reply(l.Session)
	case request.When == onceUp, request.When == afterFirstDial && errors.Is(down, errFirstDial):
		l.waiting[caller] = request
	default:
		caller.Fail(messages.CauseLinkDown.Failf("the link to %s is down and is being dialled again: %v", l.Target.Label(), down))
	}
}

func (l *linkActor) answerWaiting() {
	waiting := l.waiting
	l.waiting = map[*supervise.Caller]getSession{}
	for caller, request := range waiting {
		l.getSession(request, caller)
	}
}
