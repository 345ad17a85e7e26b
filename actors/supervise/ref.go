package supervise

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"tty7/messages"
)

// ErrGone says that an actor stopped before it took a request, which therefore had no effect.
var ErrGone = errors.New("the actor has stopped")

// A Ref is an actor's address. It stays the same across restarts.
type Ref struct {
	system   *System
	parent   *Ref
	kind, id string
	birth    int64
	restarts atomic.Int64
	gone     chan struct{}
	pid      *actor.PID
}

func (r *Ref) String() string {
	if r.id == "" {
		return r.kind
	}
	return r.kind + "/" + r.id
}

// Tell sends a message and waits for nothing.
func (r *Ref) Tell(message any) { r.system.actors.Root.Send(r.pid, message) }

// TellAfter sends a message later, unless the timer is stopped.
func (r *Ref) TellAfter(delay time.Duration, message any) *time.Timer {
	return time.AfterFunc(delay, func() { r.Tell(message) })
}

// Stop ends the actor and its children, ahead of what is in their mailboxes.
func (r *Ref) Stop() { r.system.actors.Root.Stop(r.pid) }

// Gone is closed once the actor has stopped.
func (r *Ref) Gone() <-chan struct{} { return r.gone }

// Crash makes the actor panic, and returns once it is back.
func (r *Ref) Crash() error {
	r.Tell(crash{})
	_, err := Ask[messages.Done](r, ping{})
	return err
}

// A Caller is waiting for an answer. Only the first answer counts.
type Caller struct{ answer chan answer }

type answer struct {
	value any
	err   error
}

// Reply answers with a value of the type that was asked for.
func (c *Caller) Reply(value any) { c.send(answer{value: value}) }

// Fail answers with an error.
func (c *Caller) Fail(err error) { c.send(answer{err: err}) }

func (c *Caller) send(a answer) {
	if c == nil {
		return
	}
	select {
	case c.answer <- a:
	default:
	}
}

// Withdrawn tells an actor that a subscriber no longer waits.
type Withdrawn struct{ Caller *Caller }

type (
	question struct {
		message any
		caller  *Caller
	}
	crash struct{}
	ping  struct{}
)

// Ask sends a request and waits for its answer. An actor must not call it, lest it block.
func Ask[Reply any](r *Ref, request any) (Reply, error) {
	return Await[Reply](context.Background(), r, request)
}

// Await is Ask for a subscription, which is withdrawn when ctx ends.
func Await[Reply any](ctx context.Context, r *Ref, request any) (Reply, error) {
	caller := &Caller{answer: make(chan answer, 1)}
	r.Tell(question{request, caller})
	select {
	case got := <-caller.answer:
		caller.send(got)
	case <-r.gone:
		caller.Fail(ErrGone)
	case <-ctx.Done():
		r.Tell(Withdrawn{caller})
		caller.Fail(context.Cause(ctx))
	}
	// An answer that came before the actor stopped, or ctx ended, is ahead of those failures.
	got := <-caller.answer
	reply, _ := got.value.(Reply)
	return reply, got.err
}
