package link

import (
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/messages"
)

// retryPause is the wait before asking again of a far server that did not answer, such as one that is stopped.
const retryPause = time.Second

// What a link's actor takes on behalf of the far server.
type (
	// Subscribe has each far event given To an actor as an Event, until either actor stops. The next is
	// not read until that one is handled. A link that breaks loses none that the far server still has.
	Subscribe struct{ To *supervise.Ref }
)

type (
	// Event is a far server's. Machine is the link's label.
	Event struct {
		Machine string
		Event   messages.Event
	}
)

// A proxy is what a link's jobs have of it.
type proxy struct {
	actor   *supervise.Ref
	machine string
}

// Subscribe gives an actor the events of every machine that is linked now or later.
func (l *Links) Subscribe(to *supervise.Ref) { l.Actor.Tell(Subscribe{to}) }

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
