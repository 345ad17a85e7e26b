package supervise

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"tty7/messages"
)

// askTime is the deadline of an Ask. An actor answers within milliseconds, or seconds if it must
// wait for a locked database.
const askTime = 20 * time.Second

var errNoAnswer = messages.Failf("a part of the server did not answer within %v; see `tty7 server logs`", askTime)

// A Caller is the sender of a request, and is waiting for an answer. Only the first answer counts.
type Caller struct {
	ctx    context.Context
	system *System
	// steps holds work for the goroutine that waits. It is closed once there is an answer.
	steps chan func()

	lock     sync.Mutex
	answered bool
	answer   answer
	// begun says that a job has the request, and that only its answer will do.
	begun bool
	// holder has the request now, and unwatch stops its end from failing the caller.
	holder  *Ref
	unwatch *func() bool
}

type answer struct {
	value any
	err   error
}

// Withdrawn tells an actor that a caller no longer waits.
type Withdrawn struct{ Caller *Caller }

// A question is the envelope of a request.
type question struct {
	message any
	caller  *Caller
}

// Context ends at the caller's deadline, or when it stops waiting.
func (c *Caller) Context() context.Context {
	if c == nil {
		return context.Background()
	}
	return c.ctx
}

// Reply answers with a value of the type that was asked for.
func (c *Caller) Reply(value any) { c.Answer(value, nil) }

// Fail answers with an error.
func (c *Caller) Fail(err error) { c.Answer(nil, err) }

// Answer is Reply or Fail, and reports whether the caller was still waiting.
func (c *Caller) Answer(value any, err error) bool {
	if c == nil {
		return false
	}
	if err != nil && c.system.encodes && !errors.Is(err, ErrGone) {
		err = messages.FailureOf(err)
	}
	return c.settle(answer{c.system.carry(value), err}, true)
}

// begin reports whether the caller still waits. From then on it waits for the true outcome, even if
// its time runs out or the actor stops: "timed out" would be false for work that then takes effect.
func (c *Caller) begin() bool {
	if c == nil {
		return true
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.begun = !c.answered
	return c.begun
}

func (c *Caller) settle(a answer, isOutcome bool) bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.answered || c.begun && !isOutcome {
		return false
	}
	c.answered, c.answer = true, a
	(*c.unwatch)()
	close(c.steps)
	return true
}

// lend has the goroutine that waits for the answer do a step towards it. If there is none, or that has
// another step to begin, the step gets a goroutine of its own.
func (c *Caller) lend(step func()) {
	if c != nil {
		c.lock.Lock()
		defer c.lock.Unlock()
		if !c.answered && len(c.steps) == 0 {
			c.steps <- step
			return
		}
	}
	Go(step)
}

// wait does the steps that it is lent for, until there is an answer.
func (c *Caller) wait() answer {
	for withdrawn := false; ; {
		var step func()
		select {
		case step = <-c.steps:
		default:
			// Done is asked for only now, since a connection then begins to watch for its client's leaving.
			left := c.ctx.Done()
			if withdrawn {
				left = nil
			}
			select {
			case step = <-c.steps:
			case <-left:
				step, withdrawn = c.withdraw, true
			}
		}
		if step == nil {
			return c.answer
		}
		step()
	}
}

func (c *Caller) withdraw() {
	if c.settle(answer{err: context.Cause(c.ctx)}, false) {
		c.holder.post(Withdrawn{c})
	}
}

// Forward passes the caller on to another actor, which then answers it.
func (c *Caller) Forward(to *Ref, request any) {
	envelope := question{c.system.carry(request), c}
	if c.passTo(to) {
		to.post(envelope)
	}
}

func (c *Caller) passTo(to *Ref) (waiting bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.answered {
		(*c.unwatch)()
		c.holder, c.unwatch = to, new(to.OnStop(func() { c.settle(answer{err: ErrGone}, false) }))
		c.begun = false
	}
	return !c.answered
}

// Ask sends a request and waits for its answer, for a limited time. An actor must not call it,
// lest it block: it starts a job that does.
func Ask[Reply any](r *Ref, request any) (Reply, error) {
	return AskWithin[Reply](context.Background(), r, request)
}

// AskWithin is Ask for a caller that may give up sooner.
func AskWithin[Reply any](ctx context.Context, r *Ref, request any) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, askTime, errNoAnswer)
	defer cancel()
	return Await[Reply](ctx, r, request)
}

// Await is Ask for a subscription, which is withdrawn when ctx ends. A request that is withdrawn
// while it is still in a mailbox has no effect.
func Await[Reply any](ctx context.Context, r *Ref, request any) (reply Reply, err error) {
	caller := &Caller{ctx: ctx, system: r.system, steps: make(chan func(), 1), unwatch: new(func() bool { return false })}
	caller.Forward(r, request)
	got := caller.wait()
	reply, expected := got.value.(Reply)
	if got.err == nil && !expected {
		return reply, fmt.Errorf("%s answered %T with %T, not %T", r, request, got.value, reply)
	}
	return reply, got.err
}
