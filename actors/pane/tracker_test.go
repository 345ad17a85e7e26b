package pane

import (
	"log/slog"
	"testing"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/session"
)

// A standIn is a pane that passes on whatever its tracker tells it.
type standIn struct {
	self  *supervise.Self
	heard chan any
}

var standInKind = supervise.NewKind("pane",
	supervise.Note(func(p *standIn, note trackerReady) { p.heard <- note }),
	supervise.Note(func(p *standIn, note agentChanged) { p.heard <- note }),
	supervise.Note(func(p *standIn, note tickDue) { p.heard <- note }),
)

type rig struct {
	*testing.T
	tracker *supervise.Ref
	heard   chan any
}

func newRig(t *testing.T) rig {
	t.Setenv(supervise.EncodeVariable, "1")
	r := rig{T: t, heard: make(chan any, 16)}
	pane := standInKind.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(self *supervise.Self) *standIn { return &standIn{self, r.heard} })
	t.Cleanup(pane.Stop)
	r.tracker = startTracker(pane, "1")
	next[trackerReady](r)
	return r
}

func next[Note any](r rig) Note {
	r.Helper()
	var heard any
	select {
	case heard = <-r.heard:
	case <-time.After(time.Minute):
	}
	note, expected := heard.(Note)
	if !expected {
		r.Fatalf("got %T %+v, want %T", heard, heard, note)
	}
	return note
}

func (r rig) applied(status agent.Status, through uint64) agent.State {
	r.Helper()
	got := next[agentChanged](r)
	if got.State.Status != status || got.Through != through {
		r.Fatalf("got %s through %d, want %s through %d", got.State.Status, got.Through, status, through)
	}
	return got.State
}

func hooks(first uint64, at time.Time, events ...agent.Event) (signals []session.Signal) {
	for i, event := range events {
		signals = append(signals, session.Signal{Signal: agent.Signal{Cause: agent.CauseHook, Agent: "droid", Event: event}, Stamp: first + uint64(i), At: at})
	}
	return signals
}

func TestEachStatusOnTheWayIsTold(t *testing.T) {
	r := newRig(t)
	r.tracker.Tell(loadAgent{Signals: hooks(1, time.Now(), agent.PromptSubmit, agent.ToolComplete, agent.Stop, agent.ToolComplete)})
	r.applied(agent.Working, 1)
	r.applied(agent.Done, 3)
	if state := r.applied(agent.Done, 4); state.Activity != 2 {
		t.Errorf("%d tools were counted", state.Activity)
	}
	r.tracker.Tell(observe{hooks(5, time.Now(), agent.PromptSubmit)})
	if state := r.applied(agent.Working, 5); state.Turns != 1 {
		t.Errorf("the state was not carried on: %+v", state)
	}
}

func TestARestartCountsNothingTwice(t *testing.T) {
	r := newRig(t)
	r.tracker.Tell(loadAgent{Signals: hooks(1, time.Now(), agent.PromptSubmit)})
	stored := r.applied(agent.Working, 1)
	if err := r.tracker.Crash(); err != nil {
		t.Fatal(err)
	}
	next[trackerReady](r)
	// This was on its way before the pane heard of the restart, and comes again with the state.
	unanswered := hooks(2, time.Now(), agent.ToolComplete)
	r.tracker.Tell(observe{unanswered})
	r.tracker.Tell(loadAgent{State: stored, Signals: unanswered})
	if state := r.applied(agent.Working, 2); state.Activity != 1 {
		t.Errorf("%d tools were counted", state.Activity)
	}
}

func TestADeadlineThatPassedMeanwhileIsDue(t *testing.T) {
	r := newRig(t)
	longAgo := time.Now().Add(-time.Hour)
	r.tracker.Tell(loadAgent{State: agent.State{}.Apply(hooks(1, longAgo, agent.PromptSubmit)[0].Signal, longAgo, 1)})
	next[tickDue](r)
	r.tracker.Tell(observe{[]session.Signal{{Signal: agent.Tick(longAgo, nil, false), Stamp: 2, At: time.Now()}}})
	r.applied(agent.Idle, 2)
}
