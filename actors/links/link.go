package links

import (
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/host/link"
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
	// dialled is a route with, if it was just dialled, its session.
	dialled struct {
		target  link.Target
		env     []string
		session *link.Session
	}
	getSession struct{ when answerTime }
	getMachine struct{}

	// A round lasts as long as a route. What an earlier one set going is stale.
	redial  struct{ round int }
	outcome struct {
		round   int
		session *link.Session
		err     error
	}
	lost struct {
		session *link.Session
		reason  error
	}
)

// linkActor keeps one link up. A restart loses nothing, so calls over the link do not notice it.
type linkActor struct {
	dialled
	self *supervise.Self
	life context.Context
	end  context.CancelFunc
	// down is why there is no session.
	down    error
	round   int
	pause   time.Duration
	upSince time.Time
	waiting map[*supervise.Caller]getSession
}

var linkKind = supervise.NewKind[linkActor]("link")

func init() {
	supervise.OnNote(linkKind, func(l *linkActor, _ supervise.Stopped) { l.end() })
	supervise.OnNote(linkKind, (*linkActor).adopt)
	supervise.OnNote(linkKind, (*linkActor).redial)
	supervise.OnNote(linkKind, (*linkActor).conclude)
	supervise.OnNote(linkKind, (*linkActor).lose)
	supervise.OnSubscription(linkKind, (*linkActor).getSession)
	supervise.OnNote(linkKind, func(l *linkActor, left supervise.Withdrawn) { delete(l.waiting, left.Caller) })
	supervise.OnRequest(linkKind, func(l *linkActor, _ getMachine) (messages.Machine, error) {
		return describe(l.target, l.whyDown()), nil
	})
}

func spawnLink(parent *supervise.Self, first dialled) entry {
	life, end := context.WithCancel(context.Background())
	state := &linkActor{life: life, end: end, down: errFirstDial, waiting: map[*supervise.Caller]getSession{}}
	e := entry{target: first.target, life: life}
	e.ref = linkKind.Spawn(parent, first.target.Label(), func(self *supervise.Self) *linkActor {
		state.self = self
		return state
	})
	e.adopt(first)
	return e
}

// adopt gives the actor its route. The session ends with the actor even if it never gets there.
func (e entry) adopt(next dialled) {
	if next.session != nil {
		next.session.Bind(e.life)
	}
	e.ref.Tell(next)
}

func (l *linkActor) adopt(next dialled) {
	if l.session != nil {
		l.session.Retire()
	}
	l.dialled, l.pause = next, 0
	l.round++
	if next.session == nil {
		l.redial(redial{l.round})
	} else {
		l.conclude(outcome{round: l.round, session: next.session})
	}
}

func (l *linkActor) redial(due redial) {
	if due.round != l.round {
		return
	}
	ref, life, route := l.self.Ref, l.life, l.dialled
	go func() {
		session, err := link.Dial(life, route.target, route.env)
		if err == nil {
			session.Bind(life)
		}
		ref.Tell(outcome{due.round, session, err})
	}()
}

func (l *linkActor) conclude(dial outcome) {
	switch {
	case dial.round != l.round && dial.session != nil:
		dial.session.Close()
	case dial.round != l.round:
	case dial.err != nil:
		l.goDown(dial.err)
	default:
		l.self.Log().Info("link is up", "machine", l.target.Label())
		l.session, l.down, l.upSince = dial.session, nil, time.Now()
		ref := l.self.Ref
		go func() { ref.Tell(lost{dial.session, dial.session.Wait()}) }()
		l.answerWaiting()
	}
}

func (l *linkActor) lose(loss lost) {
	if loss.session != l.session {
		return
	}
	if time.Since(l.upSince) > settledAfter {
		l.pause = 0
	}
	l.goDown(loss.reason)
}

func (l *linkActor) goDown(reason error) {
	if l.down == nil || errors.Is(l.down, errFirstDial) {
		// The reason stays out of the log, since it quotes a command that may hold a secret.
		l.self.Log().Warn("link is down", "machine", l.target.Label())
	}
	l.session, l.down = nil, reason
	l.pause = nextPause(l.pause, reason)
	l.self.TellAfter(l.pause, redial{l.round})
	l.answerWaiting()
}

func nextPause(last time.Duration, reason error) time.Duration {
	if _, refused := errors.AsType[link.Refusal](reason); refused {
		return min(max(4*last, time.Second), refusalPause)
	}
	return min(max(2*last, firstPause), longestPause)
}

// whyDown also knows of a loss whose note is still on its way.
func (l *linkActor) whyDown() error {
	if l.session != nil && l.session.Lost() {
		return errLost
	}
	return l.down
}

func (l *linkActor) getSession(request getSession, caller *supervise.Caller) {
	switch down := l.whyDown(); {
	case down == nil:
		caller.Reply(l.session)
	case request.when == onceUp, request.when == afterFirstDial && errors.Is(down, errFirstDial):
		l.waiting[caller] = request
	default:
		caller.Fail(messages.CauseLinkDown.Failf("the link to %s is down and is being dialled again: %v", l.target.Label(), down))
	}
}

func (l *linkActor) answerWaiting() {
	waiting := l.waiting
	l.waiting = map[*supervise.Caller]getSession{}
	for caller, request := range waiting {
		l.getSession(request, caller)
	}
}
