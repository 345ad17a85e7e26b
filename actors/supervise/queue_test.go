package supervise

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"tty7/messages"
)

type (
	owner struct {
		self  *Self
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

var owners = NewKind("owner",
	Subscription(func(o *owner, w work, caller *Caller) {
		began := o.began
		o.self.Enqueue(Operation{Caller: caller, Deadline: time.Now().Add(w.Within), Run: func(_ context.Context, turn Turn) (any, error) {
			s := step{w.Name, turn, make(chan struct{})}
			began <- s
			if <-s.end; w.Name == "panics" {
				panic("on purpose")
			}
			return w.Name, nil
		}})
	}),
)

type fixture struct {
	ref   *Ref
	began chan step
}

func newFixture(t *testing.T) fixture {
	f := fixture{began: make(chan step, 10)}
	f.ref = owners.SpawnRoot(NewSystem(slog.New(slog.DiscardHandler)), func(self *Self) *owner {
		return &owner{self, f.began}
	})
	t.Cleanup(f.ref.Stop)
	return f
}

func (f fixture) ask(name string, within time.Duration) <-chan error {
	answer := make(chan error, 1)
	go func() {
		_, err := Ask[string](f.ref, work{name, within})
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
	if got := [...]error{<-slow, <-last, <-refused}; got != [...]error{nil, nil, ErrGone} {
		t.Errorf("got %v", got)
	}
}
