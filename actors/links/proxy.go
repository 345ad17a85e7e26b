package links

import (
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/host/deadline"
	"tty7/messages"
)

// retryPause is the wait before asking again of a far server that did not answer, such as one that is stopped.
const retryPause = time.Second

// What a link's actor takes on behalf of the far server.
type (
	// ask is answered by the far server's reply, Packed.
	ask struct{ Request messages.Packed }
	// Subscribe has each far event given To an actor as an Event, until either actor stops. The next is
	// not read until that one is handled. A link that breaks loses none that the far server still has.
	Subscribe struct{ To *supervise.Ref }
	// watch has an actor told Terminated.
	watch struct {
		Pane uint64
		To   *supervise.Ref
	}
)

type (
	// Event is a far server's. Machine is the link's label.
	Event struct {
		Machine string
		Event   messages.Event
	}
	// Terminated says that a far pane has ended, or was never there. With Unlinked, that can no longer be known.
	Terminated struct {
		Machine  string
		Pane     uint64
		Unlinked bool
	}
)

// A proxy is what a link's jobs have of it.
type proxy struct {
	actor   *supervise.Ref
	machine string
}

func init() {
	supervise.OnSubscription(linkKind, func(l *linkActor, a ask, caller *supervise.Caller) {
		p := l.proxy()
		l.self.Serve(caller, func(ctx context.Context) (any, error) {
			reply, err := p.call(ctx, afterFirstDial, a.Request.Message, nil)
			if err != nil {
				return nil, err
			}
			return messages.Packed{Message: reply}, nil
		})
	})
	supervise.OnNote(linkKind, func(l *linkActor, s Subscribe) { l.proxy().follow(s.To, proxy.subscribe) })
	supervise.OnNote(linkKind, func(l *linkActor, w watch) {
		l.proxy().follow(w.To, func(p proxy, ctx context.Context, to *supervise.Ref) { p.watch(ctx, w.Pane, to) })
	})
}

// Ask makes a request of a linked machine that streams nothing, within the time that any ask has.
func Ask[Reply any](ctx context.Context, l *Links, machine string, request messages.Request[Reply]) (reply Reply, err error) {
	found, err := supervise.AskWithin[entry](ctx, l.ref, find{machine})
	if err != nil {
		return reply, err
	}
	packed, err := supervise.AskWithin[messages.Packed](ctx, found.Actor, ask{messages.Packed{Message: request}})
	reply, expected := packed.Message.(Reply)
	if err == nil && !expected {
		err = messages.Failf("%s answered %s with %s", machine, messages.Kind(request), messages.Kind(packed.Message))
	}
	return reply, err
}

// Subscribe gives an actor the events of every machine that is linked now or later.
func (l *Links) Subscribe(to *supervise.Ref) { l.ref.Tell(Subscribe{to}) }

// Watch has an actor told Terminated once a far pane has ended.
func (l *Links) Watch(machine string, pane uint64, to *supervise.Ref) error {
	found, err := supervise.Ask[entry](l.ref, find{machine})
	if err == nil {
		_, err = supervise.Ask[messages.Done](found.Actor, watch{pane, to})
	}
	return err
}

func (l *linkActor) proxy() proxy { return proxy{l.self.Ref, l.Target.Label()} }

func (p proxy) call(ctx context.Context, when answerTime, request messages.Message, each func(messages.Message) bool) (messages.Message, error) {
	dialled, err := supervise.Await[handle](ctx, p.actor, getSession{when})
	if err != nil {
		return nil, err
	}
	if session, open := dialled.session(); open {
		reply, err := session.Call(ctx, request, each)
		if _, answered := errors.AsType[messages.Failure](err); answered || err == nil {
			return reply, err
		}
	}
	return nil, messages.CauseInterrupted.Failf("the link to %s broke before the answer came", p.machine)
}

// follow starts a job that lasts no longer than the link's actor or the one that it serves.
func (p proxy) follow(to *supervise.Ref, work func(proxy, context.Context, *supervise.Ref)) {
	p.actor.Job(func(life context.Context) {
		ctx, cancel := context.WithCancel(life)
		defer cancel()
		defer to.OnStop(cancel)()
		work(p, ctx, to)
	})
}

func (p proxy) subscribe(ctx context.Context, to *supervise.Ref) {
	var since *uint64
	for ctx.Err() == nil {
		_, _ = p.call(ctx, onceUp, messages.Subscribe{Since: since}, func(message messages.Message) bool {
			switch message := message.(type) {
			case messages.Subscribed:
				since = &message.Seq
			case messages.Event:
				if sequenced := message.Sequence(); sequenced != nil {
					since = new(sequenced.Seq)
					_, _ = supervise.AskWithin[messages.Done](ctx, to, Event{p.machine, message})
				}
			}
			return false
		})
		_ = deadline.Sleep(ctx, time.Now().Add(retryPause))
	}
}

func (p proxy) watch(ctx context.Context, pane uint64, to *supervise.Ref) {
	for ctx.Err() == nil {
		_, err := p.call(ctx, onceUp, messages.Wait{Pane: pane, Until: []messages.State{messages.StateExit}}, nil)
		if cause := messages.CauseOf(err); err == nil || cause == messages.CauseNoPane || cause == messages.CauseNoFarServer {
			to.Tell(Terminated{Machine: p.machine, Pane: pane})
			return
		}
		_ = deadline.Sleep(ctx, time.Now().Add(retryPause))
	}
	to.Tell(Terminated{Machine: p.machine, Pane: pane, Unlinked: true})
}
