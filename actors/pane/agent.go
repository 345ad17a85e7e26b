package pane

import (
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/session"
	"tty7/messages"
)

// maxTrackerStarts is how often the same signals may crash the tracker before they are dropped.
const maxTrackerStarts = 3

// trackerActor is started when the pane first shows an agent.
func (a *actor) trackerActor() *supervise.Ref {
	if a.tracker == nil {
		a.tracker = startTracker(a.self.Ref, actorID(a.id))
	}
	return a.tracker
}

// loadTracker gives the tracker the stored state and every signal since, which is safe at any time.
func (a *actor) loadTracker() {
	// The pane removes signals from its list in place, while the tracker may still be reading them.
	a.trackerActor().Tell(loadAgent{State: a.Agent, Signals: slices.Clone(a.Signals)})
}

// takeHook comes after what the agent printed before the hook. Otherwise the "idle" of an agent's start
// could come after its first hook, and end that turn.
func (a *actor) takeHook(hook messages.ReportHook) {
	if a.Exit == nil {
		a.Signal(hook.Signal)
		a.orderLook()
	}
}

// attendAgent follows each of the actor's messages, for what the screen and the clock change by themselves.
func (a *actor) attendAgent(need *session.Need) {
	if !a.behind() {
		a.WatchDialog(need)
	}
	a.deliver(need)
	if a.Unsaved {
		a.commit()
	}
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
