package pane

import (
	"context"
	"slices"
	"strings"
	"time"

	"tty7/actors/supervise"
	"tty7/actors/tracker"
	"tty7/internal/agent"
	"tty7/messages"
	"tty7/ptyio/proc"
)

const (
	// maxSignals bounds those that wait for the tracker, and so the record's size.
	maxSignals = 16
	// maxLag is how many rounds in a row the tracker may end with new signals waiting.
	maxLag = 2
)

// hookReport is answered by Done.
type hookReport struct{ signal agent.Signal }

// An agentLink is the pane's side of its tracker.
type agentLink struct {
	ref *supervise.Ref
	// ready says that the tracker has started and has no work in hand.
	ready bool
	// tries counts the times that the same work was sent.
	tries int
	lag   int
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
	onRequest(func(a *actor, hook hookReport) (messages.Done, error) {
		if a.record.Exit == nil {
			a.signal(hook.signal)
			a.suspectFacts()
		}
		return messages.Done{}, nil
	})
}

func (a *actor) resumeAgent() {
	if a.record.Agent.Present() || len(a.record.Signals) > 0 {
		a.track()
	}
}

func (a *actor) track() {
	if a.agent.ref == nil {
		a.agent.ref = tracker.Spawn(a.self, a.name())
		a.tracked.Store(true)
	}
}

// signal queues something for the tracker, which is made when a pane first shows an agent.
func (a *actor) signal(signal agent.Signal) {
	if !signal.Announces() && !a.record.Agent.Present() && len(a.record.Signals) == 0 {
		return
	}
	if a.track(); len(a.record.Signals) >= maxSignals {
		a.applySignals()
	}
	a.record.Signals = append(a.record.Signals, tracker.Stamped{Signal: signal, Stamp: a.tick(), At: time.Now()})
}

func (a *actor) agentOSC(body []byte) {
	signal, reply, ok := agent.FromOSC(body)
	if ok {
		a.signal(signal.Beside(a.screen.ScreenLines))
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
	a.takeAgentState(applied.State, applied.Through)
	if applied.More {
		return
	}
	a.agent.ready, a.agent.tries = a.agent.ref != nil, 0
	if a.agent.lag++; len(a.record.Signals) == 0 {
		a.agent.lag = 0
	} else if a.agent.lag > maxLag {
		a.applySignals()
	}
}

// applySignals does the tracker's work in a flood of reports, so that none is dropped and no wait starves.
func (a *actor) applySignals() {
	state, last := a.record.Agent, uint64(0)
	for _, next := range a.record.Signals {
		state, last = next.Apply(state), next.Stamp
	}
	a.takeAgentState(state, last)
	a.agent.ref.Tell(tracker.Watch{State: state})
}

func (a *actor) takeAgentState(state agent.State, through uint64) {
	// An answer can come twice around a restart, or after applySignals has overtaken it.
	if len(a.record.Signals) == 0 || a.record.Signals[0].Stamp > through {
		return
	}
	before := a.record.Agent
	a.record.Signals = slices.DeleteFunc(a.record.Signals, func(s tracker.Stamped) bool { return s.Stamp <= through })
	a.record.Agent, a.changed = state, true
	if before.Present() && !state.Present() {
		a.record.AgentLeft = through
	}
	if before.SessionID != state.SessionID || !slices.Equal(before.LaunchArgv, state.LaunchArgv) {
		a.archive()
	}
	a.publishFacts()
}

// foregroundChanged tells the tracker of another program, or of the same process under another name.
func (a *actor) foregroundChanged(front proc.Foreground) {
	slug, _ := agent.Recognise(front.Argv, a.panes.Config.AgentCommands)
	// An agent's launcher may exec a file named for its version, and some agents rewrite their argv.
	if slug != "" || front.Pid != a.facts.foreground.Pid || slices.Contains(knownShells, front.Name) {
		a.signal(agent.Foreground(front.Argv, slug))
	}
}

// typedAgent reports that the last text typed was a command that starts an agent, which may have failed unseen.
func (a *actor) typedAgent() bool {
	_, named := agent.Recognise(strings.Fields(a.typedText), a.panes.Config.AgentCommands)
	return named && a.record.Typed.AtPrompt
}

// Report applies what a hook said, and returns once waiters have been told.
func (p *Pane) Report(signal agent.Signal) error {
	if _, err := ask[messages.Done](p, hookReport{signal}); err != nil {
		return err
	}
	_, err := await[Description](context.Background(), p, describe{})
	return err
}

// Running lists the panes that hold one kind of agent.
func (ps *Panes) Running(slug string) (found []agent.Candidate) {
	for _, value := range ps.byID.Range {
		if p := value.(*Pane); p.tracked.Load() {
			if known, _ := await[Description](context.Background(), p, describe{}); known.Agent.Agent == slug {
				found = append(found, agent.Candidate{Pane: p.ID, Dir: known.Facts.Cwd, State: known.Agent})
			}
		}
	}
	return found
}
