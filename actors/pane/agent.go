package pane

import (
	"time"

	"tty7/actors/internal/input"
	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/actors/tracker"
	"tty7/internal/agent"
	"tty7/internal/agent/readiness"
	"tty7/internal/pane/session"
	"tty7/messages"
)

const (
	// maxTrackerStarts is how often the same signals may crash the tracker before they are dropped.
	maxTrackerStarts = 3
	// hookLag is how long a hook waits for a terminal that never empties, and hookPoll how often it looks.
	hookLag  = 200 * time.Millisecond
	hookPoll = time.Millisecond
)

// The pane's side of its tracker, and of a message to its agent.
func init() {
	onNote(func(a *actor, _ tracker.Ready) {
		a.trackerStarts++
		if a.trackerStarts > maxTrackerStarts && a.AgentChanging() {
			a.Signals, a.Unsaved = nil, true
		}
		a.loadTracker()
	})
	onNote(func(a *actor, applied tracker.Applied) {
		a.trackerStarts = 0
		a.AgentChanged(applied.State, applied.Through)
	})
	onNote(func(a *actor, _ tracker.Due) {
		a.Signal(agent.Tick(a.LastOutput, a.Screen.ScreenLines(), a.Screen.Modes().BracketedPaste))
	})
	supervise.OnSubscription(kind, (*actor).takeHook)

	onSubscription(func(a *actor, await terminal.AgentNotBusy, need *session.Need) any {
		verdict, err := readiness.Check(a.Session, await.Since, need)
		return errorOr(err, messages.Done{}, verdict != readiness.Busy && !a.AgentChanging() && a.AgentInFront())
	})
	onSubscription(func(a *actor, await input.AgentReady, need *session.Need) any {
		verdict, err := readiness.Check(a.Session, await.Since, need)
		return errorOr(err, a.agentView(verdict == readiness.Busy), verdict != readiness.Soon)
	})
	onSubscription(func(a *actor, paste input.PasteTaken, need *session.Need) any {
		return when(a.agentView(false), readiness.PasteTaken(a.Session, paste.Read, need))
	})
	onSubscription(func(a *actor, turn input.TurnBegun, _ *session.Need) any {
		begun, err := readiness.TurnBegun(a.Session, turn.After)
		return errorOr(err, messages.Done{}, begun)
	})
}

func errorOr[T any](err error, answer T, ready bool) any {
	if err != nil {
		return err
	}
	return when(answer, ready)
}

// trackerActor is started when the pane first shows an agent.
func (a *actor) trackerActor() *supervise.Ref {
	if a.tracker == nil {
		a.tracker = tracker.Spawn(a.self, a.name())
	}
	return a.tracker
}

// loadTracker gives the tracker the stored state and every signal since, which is safe at any time.
func (a *actor) loadTracker() {
	a.trackerActor().Tell(tracker.Apply{State: a.Agent, Signals: stamped(a.Signals)})
}

func stamped(signals []session.Signal) []tracker.Stamped {
	converted := make([]tracker.Stamped, len(signals))
	for i, signal := range signals {
		converted[i] = tracker.Stamped(signal)
	}
	return converted
}

func (a *actor) agentView(busy bool) input.AgentView {
	return input.AgentView{Busy: busy, Agent: a.Agent.Agent, Status: a.Agent.Status, Clock: a.Clock, Bracketed: a.Screen.Modes().BracketedPaste}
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
