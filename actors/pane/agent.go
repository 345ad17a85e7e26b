package pane

import (
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/actors/tracker"
	"tty7/internal/agent"
)

// maxSignals bounds those that wait for the tracker. Of a flood of reports the latest matter.
const maxSignals = 32

// An agentLink is the pane's side of its tracker.
type agentLink struct {
	ref *supervise.Ref
	// ready says that the tracker has started and has no work in hand.
	ready bool
	// tries counts the times that the same work was sent.
	tries int
}

func init() {
	supervise.OnNote(kind, func(a *actor, _ tracker.Ready) {
		if a.agent.ready = true; a.agent.tries > 2 {
			a.record.Signals, a.changed = nil, true
		}
		a.tickAgent(tracker.Due{})
	})
	supervise.OnNote(kind, (*actor).agentChanged)
	supervise.OnNote(kind, (*actor).tickAgent)
}

func (a *actor) resumeAgent() {
	if a.record.Agent.Present() || len(a.record.Signals) > 0 {
		a.agent.ref = tracker.Spawn(a.self, a.name())
	}
}

// signal queues something for the tracker, which is made when a pane first shows an agent.
func (a *actor) signal(signal agent.Signal) {
	if !signal.Announces() && !a.record.Agent.Present() && len(a.record.Signals) == 0 {
		return
	}
	if a.agent.ref == nil {
		a.agent.ref = tracker.Spawn(a.self, a.name())
	}
	waiting := append(a.record.Signals, tracker.Stamped{Signal: signal, Stamp: a.tick(), At: time.Now()})
	a.record.Signals = waiting[max(0, len(waiting)-maxSignals):]
}

func (a *actor) agentOSC(body []byte) {
	signal, reply, ok := agent.FromOSC(body)
	if ok {
		a.signal(signal)
	} else if reply != nil {
		a.reply(reply)
	}
}

func (a *actor) resetAgent() { a.signal(agent.Reset()) }

func (a *actor) tickAgent(tracker.Due) { a.signal(agent.Tick(a.lastOutput, a.screen.ScreenLines())) }

func (a *actor) feedTracker() {
	if a.agent.ready && len(a.record.Signals) > 0 {
		a.agent.ready = false
		a.agent.tries++
		a.agent.ref.Tell(tracker.Apply{State: a.record.Agent, Signals: slices.Clone(a.record.Signals)})
	}
}

func (a *actor) agentChanged(applied tracker.Applied) {
	a.agent.ready, a.agent.tries = a.agent.ref != nil, 0
	// An answer can come twice around a restart.
	if len(a.record.Signals) == 0 || a.record.Signals[0].Stamp > applied.Through {
		return
	}
	before := a.record.Agent
	a.record.Signals = slices.DeleteFunc(a.record.Signals, func(s tracker.Stamped) bool { return s.Stamp <= applied.Through })
	a.record.Agent, a.changed = applied.State, true
	if before.Present() && !applied.State.Present() {
		a.record.AgentLeft = applied.Through
	}
	if before.SessionID != applied.State.SessionID {
		a.archive()
	}
	a.publishFacts()
}
