package pane

import (
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/session"
	"tty7/messages"
)

const (
	// maxTrackerStarts is how often the same signals may crash the tracker before they are dropped.
	maxTrackerStarts = 3
	// hookLag is how long a hook waits for a terminal that never empties, and hookPoll how often it looks.
	hookLag  = 200 * time.Millisecond
	hookPoll = time.Millisecond
)

// trackerActor is started when the pane first shows an agent.
func (a *actor) trackerActor() *supervise.Ref {
	if a.tracker == nil {
		a.tracker = startTracker(a.self.Ref, actorID(a.id))
	}
	return a.tracker
}

// loadTracker gives the tracker the stored state and every signal since, which is safe at any time.
func (a *actor) loadTracker() {
	a.trackerActor().Tell(loadAgent{State: a.Agent, Signals: a.Signals})
}

func (a *actor) agentView(busy bool) agentView {
	return agentView{Busy: busy, Agent: a.Agent.Agent, Status: a.Agent.Status, Clock: a.Clock, Bracketed: a.Screen.Modes().BracketedPaste}
}

// takeHook puts a hook after what the agent printed before it, which may still be in the terminal.
// Otherwise the "idle" of an agent's start could come after its first hook, and end that turn.
func (a *actor) takeHook(hook messages.ReportHook, caller *supervise.Caller) {
	giveUp, printed := time.Now().Add(hookLag), int64(-1)
	a.requests = append(a.requests, waiter{caller, a.barrier(false), func(a *actor, need *session.Need) any {
		if a.Exit != nil {
			return messages.Done{}
		}
		if printed < 0 && (a.reader.CaughtUp() || a.Now.After(giveUp)) {
			printed = a.slot.Log.End()
		}
		if printed < 0 || a.Screen.Offset() < printed {
			a.Passed(a.Now.Add(hookPoll), need)
			return nil
		}
		a.Signal(hook.Signal)
		a.orderLook()
		a.commit()
		return messages.Done{}
	}})
}

func (a *actor) trackerReady(trackerReady) {
	a.trackerStarts++
	if a.trackerStarts > maxTrackerStarts && a.AgentChanging() {
		a.Signals, a.Unsaved = nil, true
	}
	a.loadTracker()
}

func (a *actor) agentChanged(applied agentChanged) {
	a.trackerStarts = 0
	a.AgentChanged(applied.State, applied.Through)
}

func (a *actor) tick(tickDue) {
	a.Signal(agent.Tick(a.LastOutput, a.Screen.ScreenLines(), a.Screen.Modes().BracketedPaste))
}
