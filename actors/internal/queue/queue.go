// Package queue lets an actor run whole operations one at a time, in the order in which they came.
//
// A Queue is part of its actor's state. Each operation runs as a job, and the actor hears when it
// ends. One whose deadline passes, or whose caller leaves, while it waits is never run.
package queue

import (
	"context"
	"errors"
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/messages"
)

// ErrAgain, returned by an operation, puts it at the back of the queue, and its caller goes on waiting.
var ErrAgain = errors.New("the operation is to have another turn")

// An Operation is one caller's work.
type Operation struct {
	Caller *supervise.Caller
	// Deadline is when it must have begun. After that its caller gets a failure of CauseTimeout.
	Deadline time.Time
	// Operations of one Group never overlap, even after one has released its turn.
	Group string
	// Run answers the caller. ctx ends when the caller leaves or the actor stops.
	Run func(ctx context.Context, turn Turn) (any, error)
}

// A Turn is an operation's hold on its queue.
type Turn struct {
	// ID tells the turn from all others of the queue.
	ID    uint64
	owner *supervise.Ref
}

// Release lets the next operation begin, while this one goes on with work that conflicts with none.
func (t Turn) Release() { t.owner.Tell(released{t.ID}) }

// Last makes this the last operation. No other begins, and the actor stops once those that have begun
// are answered, which fails the waiting ones with supervise.ErrGone.
func (t Turn) Last() { t.owner.Tell(closed{}) }

// A Queue is ready for use once it has an Owner.
type Queue struct {
	Owner *supervise.Ref
	// Late is the message for an operation whose deadline passes while it waits.
	Late string

	waiting []entry
	running map[uint64]Operation
	// holder is the running operation that has the turn, or 0.
	holder, last uint64
	closed       bool
}

type entry struct {
	Operation
	id    uint64
	timer *time.Timer
}

type (
	closed   struct{}
	released struct{ ID uint64 }
	expired  struct{ ID uint64 }
	ended    struct {
		ID    uint64
		Again bool
	}
)

// Attach gives a kind of actor the handlers that its queue needs.
func Attach[A any](kind *supervise.Kind[A], of func(*A) *Queue) {
	supervise.OnNote(kind, func(a *A, m released) { of(a).release(m.ID) })
	supervise.OnNote(kind, func(a *A, _ closed) { of(a).closed = true })
	supervise.OnNote(kind, func(a *A, m ended) { of(a).end(m) })
	supervise.OnNote(kind, func(a *A, m expired) { of(a).drop(func(e entry) bool { return e.id == m.ID }) })
	supervise.OnNote(kind, func(a *A, m supervise.Withdrawn) { of(a).drop(func(e entry) bool { return e.Caller == m.Caller }) })
}

// Add puts an operation at the back.
func (q *Queue) Add(operation Operation) {
	q.last++
	q.waiting = append(q.waiting, entry{Operation: operation, id: q.last})
	q.advance()
	if last := len(q.waiting) - 1; last >= 0 && q.waiting[last].id == q.last {
		q.waiting[last].timer = q.Owner.TellAfter(time.Until(operation.Deadline), expired{q.last})
	}
}

// Overtake runs an operation at once, beside the one that has the turn.
func (q *Queue) Overtake(operation Operation) {
	q.last++
	q.run(q.last, operation)
}

func (q *Queue) advance() {
	for q.holder == 0 && !q.closed {
		at := slices.IndexFunc(q.waiting, func(e entry) bool { return !q.groupRuns(e.Group) })
		if at < 0 {
			return
		}
		next := q.take(at)
		if time.Now().After(next.Deadline) || next.Caller.Context().Err() != nil {
			q.refuse(next)
			continue
		}
		q.holder = next.id
		q.run(next.id, next.Operation)
	}
}

func (q *Queue) groupRuns(group string) bool {
	for _, operation := range q.running {
		if group != "" && operation.Group == group {
			return true
		}
	}
	return false
}

func (q *Queue) take(at int) entry {
	taken := q.waiting[at]
	q.waiting = slices.Delete(q.waiting, at, at+1)
	if taken.timer != nil {
		taken.timer.Stop()
	}
	return taken
}

func (q *Queue) refuse(e entry) { e.Caller.Fail(messages.CauseTimeout.Failf("%s", q.Late)) }

func (q *Queue) drop(matches func(entry) bool) {
	if at := slices.IndexFunc(q.waiting, matches); at >= 0 {
		q.refuse(q.take(at))
	}
}

func (q *Queue) run(id uint64, operation Operation) {
	if q.running == nil {
		q.running = map[uint64]Operation{}
	}
	q.running[id] = operation
	owner := q.Owner
	owner.Job(func(life context.Context) {
		reply, err := owner.Attend(life, operation.Caller, func(ctx context.Context) (any, error) {
			return operation.Run(ctx, Turn{id, owner})
		})
		again := errors.Is(err, ErrAgain)
		defer owner.Tell(ended{id, again})
		if !again {
			operation.Caller.Answer(reply, err)
		}
	})
}

func (q *Queue) release(id uint64) {
	if q.holder == id {
		q.holder = 0
	}
	q.advance()
}

func (q *Queue) end(m ended) {
	operation := q.running[m.ID]
	delete(q.running, m.ID)
	q.release(m.ID)
	if m.Again {
		q.Add(operation)
	}
	if q.closed && len(q.running) == 0 {
		q.Owner.Stop()
	}
}
