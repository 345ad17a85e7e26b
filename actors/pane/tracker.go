package pane

import (
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/session"
)

// This file is the actor that owns the state of a pane's agent, and moves it by the pane's signals.
//
// The pane stores the tracker's latest state and the signals that it has not yet answered. So a
// restart loses nothing: the tracker says trackerReady, and the pane sends those with loadAgent.

// loadAgent gives the tracker its state, and then some signals to observe.
type loadAgent struct {
	State   agent.State
	Signals []session.Signal
}

// observe moves the state by some signals. The pane is told agentChanged for each status on the way.
type observe struct{ Signals []session.Signal }

// What a tracker tells its pane.
type (
	// trackerReady comes at each start.
	trackerReady struct{}
	// agentChanged is the state after the signals up to the stamp Through.
	agentChanged struct {
		State   agent.State
		Through uint64
	}
	// tickDue says that the state's deadline has come, and it wants a tick.
	tickDue struct{}
)

type tracker struct {
	pane     *supervise.Ref
	deadline *time.Timer
	// state is nil until the pane has given it.
	state *agent.State
}

var trackerKind = supervise.NewKind("agent",
	supervise.Note((*tracker).load),
	supervise.Note((*tracker).observe),
	supervise.Note(func(t *tracker, _ supervise.Started) { t.pane.Tell(trackerReady{}) }),
	supervise.Note(func(t *tracker, _ supervise.Stopped) { t.stopTimer() }),
)

// startTracker starts a tracker under its pane.
func startTracker(pane *supervise.Ref, id string) *supervise.Ref {
	return trackerKind.Spawn(pane, id, func(*supervise.Self) *tracker { return &tracker{pane: pane} })
}

func (t *tracker) load(work loadAgent) {
	t.state = &work.State
	t.observe(observe{work.Signals})
}

func (t *tracker) observe(work observe) {
	if t.state == nil {
		return // These signals will come again, with the state.
	}
	state := *t.state
	for i, next := range work.Signals {
		before, more := state.Status, i < len(work.Signals)-1
		state = state.Apply(next.Signal, next.At, int64(next.Stamp))
		if state.Status != before || !more {
			t.pane.Tell(agentChanged{State: state, Through: next.Stamp})
		}
	}
	t.state = &state
	t.stopTimer()
	if at, wanted := state.Deadline(); wanted {
		t.deadline = t.pane.TellAfter(time.Until(at), tickDue{})
	}
}

func (t *tracker) stopTimer() {
	if t.deadline != nil {
		t.deadline.Stop()
	}
}
