package link

import (
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/ssh"
	"tty7/internal/store"
	"tty7/messages"
)

var errFirstDial = errors.New("it is still being dialled")

// A link is the actor for one machine. It keeps a session up, is the proxy of the far root, has a copy of the far
// index, and listens for the forwards.
//
// After a panic it does what a new server does: it reads its row, and dials. Calls carry on as across a lost link.
type link struct {
	self   *supervise.Self
	roster *supervise.Ref
	store  *store.Store
	label  string
	// target has no Key until the link has been stored. env is that of the connect, while that is known.
	target ssh.Target
	env    []string

	// session is nil while the link is down, and then down says why.
	session *ssh.Session
	down    error
	upSince time.Time
	// dials holds the sessions that jobs are dialling. current numbers the one that is up or next to be.
	dials   map[int64]*ssh.Session
	current int64
	serial  int64
	backoff backoff
	// refused says that the last dial was, and agent is the last ssh agent that a caller has offered since.
	refused bool
	agent   string

	copy     indexCopy
	forwards forwards
	reported messages.Machine
}

type (
	// connect dials a new route, and has it stored. It is answered by a messages.Machine.
	connect struct {
		Target ssh.Target
		Env    []string
	}
	// adopt ends a connect that has succeeded.
	adopt struct {
		Dial  int64
		Route connect
	}
	redial  struct{ Dial int64 }
	dialled struct{ Dial int64 }
	// ended says that a dial has failed, or that its session is over.
	ended struct {
		Dial    int64
		Reason  string
		Refused bool
	}
	quietChanged struct{}
)

var linkKind = supervise.NewKind("link",
	// The connection.
	supervise.Subscription((*link).connect),
	supervise.Note((*link).adopt),
	supervise.Note((*link).redial),
	supervise.Note((*link).dialled),
	supervise.Note((*link).ended),
	supervise.Note(func(*link, quietChanged) {}),

	// The proxy.
	supervise.Subscription((*link).call),
	supervise.Subscription((*link).relay),
	supervise.Subscription((*link).carry),

	// The copy of the far index.
	supervise.Request((*link).getCopy),
	supervise.Note((*link).refresh),
	supervise.Note((*link).copied),
	supervise.Note((*link).unwatched),
	supervise.Note((*link).relayEnded),

	// Forwards.
	supervise.Subscription((*link).addForward),
	supervise.Subscription((*link).forwardPane),
	supervise.Subscription((*link).removeForward),
	supervise.Request((*link).listForwards),
	supervise.Note((*link).portsChanged),

	supervise.Note((*link).load),
	supervise.Note((*link).report),
	supervise.Note(func(l *link, _ reportAgain) { l.reported = messages.Machine{} }),
	supervise.Note(func(l *link, _ supervise.Stopped) { l.forwards.closeAll() }),
)

func spawnLink(roster *supervise.Ref, db *store.Store, label string) *supervise.Ref {
	var last *link
	return linkKind.Spawn(roster, label, func(self *supervise.Self) *link {
		l := &link{
			self: self, roster: roster, store: db, label: label, down: errFirstDial,
			dials: map[int64]*ssh.Session{}, serial: int64(self.Restarts()) << 32,
		}
		if last != nil {
			// The new state needs the last one's ports, and the environment, which is stored nowhere.
			last.forwards.closeAll()
			l.env = last.env
		}
		last = l
		return l
	})
}

func (l *link) load(supervise.Started) {
	row, err := l.store.Link(l.label)
	if err != nil {
		panic(err)
	}
	if row != nil {
		l.target = ssh.Target(*row)
		l.loadForwards()
		l.dial()
	}
}

// number tells one dial or fetch from all others, also those of before a restart, whose news may yet come.
func (l *link) number() int64 {
	l.serial++
	return l.serial
}

func (l *link) newSession() (int64, *ssh.Session) {
	self, id := l.self.Ref, l.number()
	l.dials[id] = &ssh.Session{OnQuiet: func() { self.Tell(quietChanged{}) }}
	return id, l.dials[id]
}

// hold is the job that ends a session with the actor's state, and tells the actor if it ends sooner.
func hold(life context.Context, self *supervise.Ref, id int64, session *ssh.Session) {
	defer session.Close()
	defer context.AfterFunc(life, session.Close)()
	self.Tell(ended{Dial: id, Reason: session.Wait().Error()})
}

func (l *link) connect(request connect, caller *supervise.Caller) {
	self, roster, life := l.self.Ref, l.roster, l.self.Incarnation()
	id, session := l.newSession()
	self.Serve(caller, func(ctx context.Context) (any, error) {
		if err := session.Dial(ctx, request.Target, request.Env); err != nil {
			self.Tell(ended{Dial: id})
			return nil, err
		}
		self.Job(func(context.Context) { hold(life, self, id, session) })
		request.Target.Identity = session.Identity()
		// Once it may have been stored, the link is adopted even if its client has gone.
		replaced, err := supervise.AskWithin[[]*supervise.Ref](context.WithoutCancel(ctx), roster, add{request.Target, self})
		if err != nil {
			session.Close()
			return nil, err
		}
		for _, old := range replaced {
			<-old.Gone() // It has the forwards' ports until then.
		}
		_, err = supervise.Ask[messages.Done](self, adopt{id, request})
		return describe(request.Target), err
	})
}

func (l *link) adopt(next adopt) {
	if l.session != nil {
		l.session.Retire()
	}
	first := l.target.Key == ""
	if was, now := l.target.Identity, next.Route.Target.Identity; was != "" && now != was {
		l.forgetPanes()
	}
	l.target, l.env, l.agent, l.backoff = next.Route.Target, next.Route.Env, "", backoff{}
	if l.session, l.current = nil, next.Dial; l.dials[next.Dial] == nil {
		l.down = errFirstDial
		l.dial() // The session has ended already.
	} else {
		l.dialled(dialled{next.Dial})
	}
	if l.reported = (messages.Machine{}); first {
		l.loadForwards()
	}
	l.report(supervise.Handled{}) // The client's next request must find the link.
}

func (l *link) redial(due redial) {
	if due.Dial == l.current {
		l.dial()
	}
}

func (l *link) dial() {
	self, life, target, env, agent := l.self.Ref, l.self.Incarnation(), l.target, l.env, l.agent
	id, session := l.newSession()
	l.current = id
	self.Job(func(context.Context) {
		if err := session.Dial(life, target, target.Environment(env, agent)); err != nil {
			_, refused := errors.AsType[ssh.Refusal](err)
			self.Tell(ended{id, err.Error(), refused})
			return
		}
		self.Tell(dialled{id})
		hold(life, self, id, session)
	})
}

func (l *link) dialled(dial dialled) {
	session := l.dials[dial.Dial]
	delete(l.dials, dial.Dial)
	if dial.Dial != l.current {
		if session != nil {
			session.Close()
		}
		return
	}
	l.self.Log().Info("link is up", "machine", l.label)
	l.session, l.down, l.refused, l.upSince = session, nil, false, time.Now()
	if l.target.Identity == "" && session.Identity() != "" && l.store.SetIdentity(l.label, session.Identity()) == nil {
		l.target.Identity = session.Identity()
	}
	l.dropCopy()
	l.fetch()
	l.self.Wake()
}

func (l *link) ended(end ended) {
	delete(l.dials, end.Dial)
	if end.Dial != l.current {
		return
	}
	var worked time.Duration
	if l.session != nil {
		worked = time.Since(l.upSince)
	}
	if l.session != nil || errors.Is(l.down, errFirstDial) {
		// The reason stays out of the log, since it quotes a command that may hold a secret.
		l.self.Log().Warn("link is down", "machine", l.label)
	}
	if l.session, l.down, l.refused = nil, errors.New(end.Reason), end.Refused; end.Refused {
		l.down = ssh.Refusal{Message: end.Reason}
	}
	l.dropCopy()
	l.self.TellAfter(l.backoff.next(worked, l.down), redial{l.current})
	l.report(supervise.Handled{}) // Whoever is told that the link is down and then lists must find it so.
	l.self.Wake()
}

// offerAgent dials at once with a caller's ssh agent, if the link was refused and has not tried that one. So a
// link whose agent went with a reboot comes back at its first use.
func (l *link) offerAgent(socket string) {
	if l.refused && socket != "" && socket != l.agent {
		l.agent, l.refused, l.down = socket, false, errFirstDial
		l.dial()
	}
}

// report tells the roster of any change in the link's state.
func (l *link) report(supervise.Handled) {
	if l.target.Key == "" {
		return
	}
	now := describe(l.target)
	switch {
	case l.session == nil:
		now.Connected, now.Reason = false, new(l.down.Error())
	case l.session.Quiet():
		now.Stale, now.Reason = true, new("the link has gone silent")
	case l.copy.problem != "":
		now.Stale, now.Reason = true, new(l.copy.problem)
	}
	if !sameState(now, l.reported) {
		l.reported = now
		l.roster.Tell(reported{now, l.self.Ref, l.target.Identity})
	}
}

// describe gives the row of a link that is up.
func describe(target ssh.Target) messages.Machine {
	return messages.Machine{Key: target.Key, Kind: target.Kind(), Connected: true, Name: messages.OrNull(target.Name)}
}

func sameState(a, b messages.Machine) bool {
	return a.Key == b.Key && a.Connected == b.Connected && a.Stale == b.Stale && (a.Reason == nil || b.Reason != nil && *a.Reason == *b.Reason)
}
