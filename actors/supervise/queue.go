package supervise

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"tty7/messages"
)

// Each actor has a queue, which runs whole operations as jobs, one at a time and in the order in
// which they came. One whose deadline passes, or whose caller leaves, while it waits is never run.

// ErrAgain, returned by an operation, puts it at the back of the queue, and its caller goes on waiting.
var ErrAgain = errors.New("the operation is to have another turn")

// An Operation is one caller's work.
type Operation struct {
	// Caller is nil for the actor's own work.
	Caller *Caller
	// Deadline is when it must have begun, if that is sooner than its caller's Origin says. After
	// that the caller gets a failure of CauseTimeout, whose text is Late.
	Deadline time.Time
	Late     string
	// Begun says that it finishes what was cut off, so that no deadline applies.
	Begun bool
	// Operations that share one of their Groups never overlap, even after one has released its turn.
	Groups []string
	// A Parallel operation needs no turn, and waits only for its Groups.
	Parallel bool
	// Run answers the caller. ctx ends when the caller leaves or the actor stops.
	Run func(ctx context.Context, turn Turn) (any, error)
}

// A Turn is an operation's hold on its queue.
type Turn struct {
	// ID tells the turn from all others of the queue.
	ID    uint64
	owner *Ref
}

// Release lets the next operation begin, while this one goes on with work that conflicts with none.
func (t Turn) Release() { t.owner.Tell(released{t.ID}) }

// Last makes this the last operation. No other begins, and the actor stops once those that have begun
// are answered, which fails the waiting ones with ErrGone.
func (t Turn) Last() { t.owner.Tell(closed{}) }

type queue struct {
	owner   *Ref
	waiting []entry
	running map[uint64]Operation
	// busy counts the running operations of each group.
	busy map[string]int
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

// Enqueue puts an operation at the back of the actor's queue.
func (s *Self) Enqueue(operation Operation) {
	asked := OriginOf(operation.Caller.Context()).Deadline
	if operation.Begun {
		operation.Deadline = time.Time{}
	} else if operation.Deadline.IsZero() || !asked.IsZero() && asked.Before(operation.Deadline) {
		operation.Deadline = asked
	}
	s.operations().add(operation)
}

// Overtake runs an operation at once, beside those that have the turn or its groups.
func (s *Self) Overtake(operation Operation) {
	q := s.operations()
	q.last++
	q.run(q.last, operation)
}

func (s *Self) operations() *queue {
	if s.queue == nil {
		s.queue = &queue{owner: s.Ref, running: map[uint64]Operation{}, busy: map[string]int{}}
	}
	return s.queue
}

// take reports whether a message was for the queue alone.
func (q *queue) take(message any) bool {
	if q == nil {
		return false
	}
	switch m := message.(type) {
	case released:
		q.release(m.ID)
	case closed:
		q.closed = true
	case ended:
		q.end(m)
	case expired:
		q.drop(func(e entry) bool { return e.id == m.ID })
	case Withdrawn:
		return q.drop(func(e entry) bool { return e.Caller == m.Caller })
	default:
		return false
	}
	return true
}

func (q *queue) add(operation Operation) {
	q.last++
	q.waiting = append(q.waiting, entry{Operation: operation, id: q.last})
	q.advance()
	if last := len(q.waiting) - 1; last >= 0 && q.waiting[last].id == q.last && !operation.Deadline.IsZero() {
		q.waiting[last].timer = q.owner.TellAfter(time.Until(operation.Deadline), expired{q.last})
	}
}

func (q *queue) advance() {
	// An operation that must wait keeps later ones of its groups behind it.
	reserved := map[string]bool{}
	blocked := func(group string) bool { return q.busy[group] > 0 || reserved[group] }
	for at := 0; at < len(q.waiting) && !q.closed; {
		if e := q.waiting[at]; q.holder != 0 && !e.Parallel || slices.ContainsFunc(e.Groups, blocked) {
			for _, group := range e.Groups {
				reserved[group] = true
			}
			at++
			continue
		}
		switch next := q.remove(at); {
		case !next.Deadline.IsZero() && time.Now().After(next.Deadline), next.Caller.Context().Err() != nil:
			next.refuse()
		case q.run(next.id, next.Operation) && !next.Parallel:
			q.holder = next.id
		}
	}
}

func (q *queue) remove(at int) entry {
	removed := q.waiting[at]
	q.waiting = slices.Delete(q.waiting, at, at+1)
	if removed.timer != nil {
		removed.timer.Stop()
	}
	return removed
}

func (e entry) refuse() {
	e.Caller.Fail(messages.CauseTimeout.Failf("%s", cmp.Or(e.Late, "timed out before its turn came; nothing was done")))
}

func (q *queue) drop(matches func(entry) bool) bool {
	at := slices.IndexFunc(q.waiting, matches)
	if at >= 0 {
		q.remove(at).refuse()
		q.advance()
	}
	return at >= 0
}

// run reports false if the caller no longer waits.
func (q *queue) run(id uint64, operation Operation) bool {
	if !operation.Caller.begin() {
		return false
	}
	q.running[id] = operation
	for _, group := range operation.Groups {
		q.busy[group]++
	}
	owner := q.owner
	operation.Caller.lend(func() {
		ctx, cancel := context.WithCancel(operation.Caller.Context())
		defer cancel()
		defer owner.OnStop(cancel)()
		var reply any
		err := owner.Try(func() (err error) {
			reply, err = operation.Run(ctx, Turn{id, owner})
			return err
		})
		if err != nil && owner.life.Err() != nil {
			err = ErrGone
		}
		again := errors.Is(err, ErrAgain) && operation.Caller.passTo(owner)
		if !again {
			operation.Caller.Answer(reply, err)
		}
		owner.Hand(ended{id, again})
	})
	return true
}

func (q *queue) release(id uint64) {
	if q.holder == id {
		q.holder = 0
	}
	q.advance()
}

func (q *queue) end(m ended) {
	operation := q.running[m.ID]
	delete(q.running, m.ID)
	for _, group := range operation.Groups {
		if q.busy[group]--; q.busy[group] == 0 {
			delete(q.busy, group)
		}
	}
	q.release(m.ID)
	if m.Again {
		q.add(operation)
	}
	if q.closed && len(q.running) == 0 {
		q.owner.Stop()
	}
}
