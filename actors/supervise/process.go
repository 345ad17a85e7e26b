package supervise

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"tty7/messages"
)

// The pause before a restart doubles with each panic in a row, so that an actor that cannot work
// does not spin. The longest is short enough for its callers to be answered in time.
const (
	firstPause   = time.Millisecond
	longestPause = 250 * time.Millisecond
	// An actor that has run for settledAfter since its last restart starts again with no pause.
	settledAfter = time.Second
)

// The messages that every actor takes.
type (
	crash struct{}
	ping  struct{}
)

// A process is an actor across all of its restarts.
type process[A any] struct {
	kind  *Kind[A]
	self  Self
	fresh func(*Self) *A
	end   func() // ends the life of its Ref
	// state is nil until Started has been handled.
	state *A

	pause     time.Duration
	restarted time.Time
}

// Receive implements actor.Actor.
func (p *process[A]) Receive(context actor.Context) {
	switch message := context.Message().(type) {
	case *actor.Started:
		p.state = nil
		p.deliver(ping{}, nil)
	case *actor.Stopping:
		p.self.stopChildren()
	case *actor.Stopped:
		defer p.end()
		defer living.Delete(p.self.serial)
		if p.state == nil {
			p.state = p.fresh(&p.self)
		}
		p.dispatch(Stopped{}, nil)
	case *actor.Restarting:
	case question:
		if message.caller.ctx.Err() == nil {
			p.deliver(message.message, message.caller)
		}
	default:
		p.deliver(message, nil)
	}
}

func (p *process[A]) deliver(message any, caller *Caller) {
	defer func() {
		if reason := recover(); reason != nil {
			p.crashed(reason, message, caller)
			panic(reason) // The supervisor restarts the actor.
		}
	}()
	if p.state == nil {
		p.start()
	}
	if left, is := message.(Withdrawn); is {
		delete(p.self.parked, left.Caller)
	}
	if p.self.queue.take(message) {
		return
	}
	switch message.(type) {
	case crash:
		panic("debug crash")
	case ping:
		caller.Reply(messages.Done{})
	case jobPanicked:
		panic("a job of the actor panicked")
	default:
		if !p.dispatch(message, caller) {
			caller.Fail(messages.Failf("a %s actor does not take %T", p.kind.name, message))
		}
		p.dispatch(Handled{}, nil)
	}
}

// start tries until it succeeds, so that a message is never blamed for a failure to start.
func (p *process[A]) start() {
	for !p.tryStart() {
		p.backOff()
	}
}

func (p *process[A]) tryStart() (started bool) {
	defer func() {
		if !started {
			p.report(recover(), Started{})
		}
	}()
	p.self.reincarnate()
	p.state = p.fresh(&p.self)
	p.dispatch(Started{}, nil)
	p.dispatch(Handled{}, nil)
	return true
}

// crashed does what protoactor does not: it logs the stack and answers the caller.
func (p *process[A]) crashed(reason, message any, caller *Caller) {
	p.report(reason, message)
	caller.Fail(messages.Failf("the %s actor crashed on this request and was restarted; see `tty7 server logs`", p.kind.name))
	if _, askedFor := message.(crash); !askedFor {
		p.backOff()
	}
}

func (p *process[A]) report(reason, message any) {
	p.self.restarts.Add(1)
	p.self.Log().Error("actor panic", "actor", p.self.String(), "message", fmt.Sprintf("%T", message), "reason", reason, "stack", string(debug.Stack()))
}

// backOff holds up this actor's mailbox, and at most the one who sent the message.
func (p *process[A]) backOff() {
	if time.Since(p.restarted) > settledAfter {
		p.pause = 0
	}
	time.Sleep(p.pause)
	p.pause, p.restarted = min(max(2*p.pause, firstPause), longestPause), time.Now()
}

func (p *process[A]) dispatch(message any, caller *Caller) bool {
	handler, found := p.kind.handlers[reflect.TypeOf(message)]
	if found {
		handler(p.state, message, caller)
	}
	return found
}
