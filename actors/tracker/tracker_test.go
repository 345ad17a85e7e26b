package tracker

import (
	"log/slog"
	"testing"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
)

// A standIn is a pane that passes on whatever its tracker tells it.
type standIn struct {
	self  *supervise.Self
	heard chan any
}

type spawnTracker struct{}

var standInKind = supervise.NewKind[standIn]("pane")

func init() {
	supervise.OnRequest(standInKind, func(p *standIn, _ spawnTracker) (*supervise.Ref, error) { return Spawn(p.self, "1"), nil })
	supervise.OnNote(standInKind, func(p *standIn, note Ready) { p.heard <- note })
	supervise.OnNote(standInKind, func(p *standIn, note Applied) { p.heard <- note })
	supervise.OnNote(standInKind, func(p *standIn, note Due) { p.heard <- note })
}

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
	var err error
	if r.tracker, err = supervise.Ask[*supervise.Ref](pane, spawnTracker{}); err != nil {
		t.Fatal(err)
	}
	next[Ready](r)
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

func (r rig) applied(status agent.Status, through uint64, more bool) agent.State {
	r.Helper()
	got := next[Applied](r)
	if got.State.Status != status || got.Through != through || got.More != more {
		r.Fatalf("got %s through %d with more=%v, want %s through %d with more=%v", got.State.Status, got.Through, got.More, status, through, more)
	}
	return got.State
}

func hooks(first uint64, at time.Time, events ...agent.Event) (signals []Stamped) {
	for i, event := range events {
		signals = append(signals, Stamped{Signal: agent.Signal{Cause: agent.CauseHook, Agent: "droid", Event: event}, Stamp: first + uint64(i), At: at})
	}
	return signals
}

func TestEachStatusOnTheWayIsTold(t *testing.T) {
	r := newRig(t)
	r.tracker.Tell(Apply{Signals: hooks(1, time.Now(), agent.PromptSubmit, agent.ToolComplete, agent.Stop, agent.ToolComplete)})
	r.applied(agent.Working, 1, true)
	r.applied(agent.Done, 3, true)
	if state := r.applied(agent.Done, 4, false); state.Activity != 2 {
		t.Errorf("%d tools were counted", state.Activity)
	}
	r.tracker.Tell(Observe{hooks(5, time.Now(), agent.PromptSubmit)})
	if state := r.applied(agent.Working, 5, false); state.Turns != 1 {
		t.Errorf("the state was not carried on: %+v", state)
	}
}

func TestARestartCountsNothingTwice(t *testing.T) {
	r := newRig(t)
	r.tracker.Tell(Apply{Signals: hooks(1, time.Now(), agent.PromptSubmit)})
	stored := r.applied(agent.Working, 1, false)
	if err := r.tracker.Crash(); err != nil {
		t.Fatal(err)
	}
	next[Ready](r)
	// This was on its way before the pane heard of the restart, and comes again with the state.
	unanswered := hooks(2, time.Now(), agent.ToolComplete)
	r.tracker.Tell(Observe{unanswered})
	r.tracker.Tell(Apply{State: stored, Signals: unanswered})
	if state := r.applied(agent.Working, 2, false); state.Activity != 1 {
		t.Errorf("%d tools were counted", state.Activity)
	}
}

func TestADeadlineThatPassedMeanwhileIsDue(t *testing.T) {
	r := newRig(t)
	longAgo := time.Now().Add(-time.Hour)
	r.tracker.Tell(Apply{State: hooks(1, longAgo, agent.PromptSubmit)[0].Apply(agent.State{})})
	next[Due](r)
	r.tracker.Tell(Observe{[]Stamped{{Signal: agent.Tick(longAgo, nil, false), Stamp: 2, At: time.Now()}}})
	r.applied(agent.Idle, 2, false)
}
