package queue

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"tty7/actors/supervise"
	"tty7/messages"
)

type (
	owner struct {
		queue Queue
		began chan<- step
	}
	work struct {
		Name   string
		Within time.Duration
	}
	// A step is an operation that has begun, and lasts until end is closed.
	step struct {
		name string
		turn Turn
		end  chan struct{}
	}
)

var owners = supervise.NewKind[owner]("owner")

func init() {
	Attach(owners, func(o *owner) *Queue { return &o.queue })
	supervise.OnSubscription(owners, func(o *owner, w work, caller *supervise.Caller) {
		began := o.began
		o.queue.Add(Operation{Caller: caller, Deadline: time.Now().Add(w.Within), Run: func(_ context.Context, turn Turn) (any, error) {
			s := step{w.Name, turn, make(chan struct{})}
			began <- s
			if <-s.end; w.Name == "panics" {
				panic("on purpose")
			}
			return w.Name, nil
		}})
	})
}

type fixture struct {
	ref   *supervise.Ref
	began chan step
}

func newFixture(t *testing.T) fixture {
	f := fixture{began: make(chan step, 10)}
	f.ref = owners.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(self *supervise.Self) *owner {
		return &owner{Queue{Owner: self.Ref, Late: "late"}, f.began}
	})
	t.Cleanup(f.ref.Stop)
	return f
}

func (f fixture) ask(name string, within time.Duration) <-chan error {
	answer := make(chan error, 1)
	go func() {
		_, err := supervise.Ask[string](f.ref, work{name, within})
		answer <- err
	}()
	return answer
}

func TestALateOperationNeverRunsAndAPanicFreesTheTurn(t *testing.T) {
	f := newFixture(t)
	panicked := f.ask("panics", time.Hour)
	first := <-f.began
	if err := <-f.ask("late", time.Millisecond); messages.CauseOf(err) != messages.CauseTimeout {
		t.Errorf("the late one got %v", err)
	}
	f.ask("next", time.Hour)
	close(first.end)
	next := <-f.began
	defer close(next.end)
	if err := <-panicked; err == nil || next.name != "next" {
		t.Errorf("after %v, %q ran", err, next.name)
	}
}

func TestAReleasedTurnLetsTheNextBeginAndTheLastStopsTheActor(t *testing.T) {
	f := newFixture(t)
	slow := f.ask("slow", time.Hour)
	first := <-f.began
	first.turn.Release()
	last := f.ask("last", time.Hour)
	second := <-f.began
	second.turn.Last()
	refused := f.ask("refused", time.Hour)
	close(second.end)
	close(first.end)
	if got := [...]error{<-slow, <-last, <-refused}; got != [...]error{nil, nil, supervise.ErrGone} {
		t.Errorf("got %v", got)
	}
}
