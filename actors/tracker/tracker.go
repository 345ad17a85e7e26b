// Package tracker is the actor that owns the state of a pane's agent, and moves it by the pane's signals.
//
// The pane stores the tracker's latest state and the signals that it has not yet answered. So a
// restart loses nothing: the tracker says Ready, and the pane sends those with Apply.
package tracker

import (
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
)

// A Stamped is a signal with when it happened, by the pane's clock and by the wall's.
type Stamped struct {
	Signal agent.Signal
	Stamp  uint64
	At     time.Time
}

// Apply is the state after the signal.
func (s Stamped) Apply(state agent.State) agent.State {
	return state.Apply(s.Signal, s.At, int64(s.Stamp))
}

// Watch gives the tracker its state.
type Watch struct{ State agent.State }

// Apply is Watch and then Observe.
type Apply struct {
	State   agent.State
	Signals []Stamped
}

// Observe moves the state by some signals. The pane is told Applied for each status on the way.
type Observe struct{ Signals []Stamped }

// What a tracker tells its pane.
type (
	// Ready comes at each start.
	Ready struct{}
	// Applied is the state after the signals up to the stamp Through.
	Applied struct {
		State   agent.State
		Through uint64
		// More says that the work goes on.
		More bool
	}
	// Due says that the state's deadline has come, and it wants a tick.
	Due struct{}
)

type tracker struct {
	pane     *supervise.Ref
	deadline *time.Timer
	// state is nil until the pane has given it.
	state *agent.State
}

var kind = supervise.NewKind[tracker]("agent")

func init() {
	supervise.OnNote(kind, func(t *tracker, _ supervise.Started) { t.pane.Tell(Ready{}) })
	supervise.OnNote(kind, func(t *tracker, _ supervise.Stopped) { t.stopTimer() })
	supervise.OnNote(kind, func(t *tracker, work Apply) {
		t.state = &work.State
		t.observe(Observe{work.Signals})
	})
	supervise.OnNote(kind, (*tracker).observe)
	supervise.OnNote(kind, (*tracker).watch)
}

// Spawn starts a tracker under its pane.
func Spawn(pane *supervise.Self, id string) *supervise.Ref {
	return kind.Spawn(pane, id, func(*supervise.Self) *tracker { return &tracker{pane: pane.Ref} })
}

func (t *tracker) observe(work Observe) {
	if t.state == nil {
		return // These signals will come again, with the state.
	}
	state := *t.state
	for i, next := range work.Signals {
		before, more := state.Status, i < len(work.Signals)-1
		state = next.Apply(state)
		if state.Status != before || !more {
			t.pane.Tell(Applied{State: state, Through: next.Stamp, More: more})
		}
	}
	t.watch(Watch{state})
}

func (t *tracker) watch(w Watch) {
	t.state = &w.State
	t.stopTimer()
	if at, wanted := w.State.Deadline(); wanted {
		t.deadline = t.pane.TellAfter(time.Until(at), Due{})
	}
}

func (t *tracker) stopTimer() {
	if t.deadline != nil {
		t.deadline.Stop()
	}
}
