// Package tracker is the actor that turns a pane's signals into its agent's status.
//
// The state and the signals not yet applied stay in the pane's record, so a restart loses nothing:
// the tracker says Ready, and the pane sends its work again.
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

// Watch tells of a state that the pane has worked out itself, whose deadline is to be kept.
type Watch struct{ State agent.State }

// Apply asks for the state after some signals. The pane is told Applied for each status on the way.
type Apply struct {
	State   agent.State
	Signals []Stamped
}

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
}

var kind = supervise.NewKind[tracker]("agent")

func init() {
	supervise.OnNote(kind, func(t *tracker, _ supervise.Started) { t.pane.Tell(Ready{}) })
	supervise.OnNote(kind, func(t *tracker, _ supervise.Stopped) { t.stopTimer() })
	supervise.OnNote(kind, (*tracker).apply)
	supervise.OnNote(kind, (*tracker).watch)
}

// Spawn starts a tracker under its pane.
func Spawn(pane *supervise.Self, id string) *supervise.Ref {
	return kind.Spawn(pane, id, func(*supervise.Self) *tracker { return &tracker{pane: pane.Ref} })
}

func (t *tracker) apply(work Apply) {
	state := work.State
	for i, next := range work.Signals {
		before, more := state.Status, i < len(work.Signals)-1
		if state = next.Apply(state); state.Status != before || !more {
			t.pane.Tell(Applied{State: state, Through: next.Stamp, More: more})
		}
	}
	t.watch(Watch{state})
}

func (t *tracker) watch(w Watch) {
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
