package pane

import (
	"fmt"
	"slices"

	"tty7/internal/agent"
	"tty7/internal/pane/seek"
	"tty7/messages"
	"tty7/ptyio"
)

// A waiter is a wait's subscription. It is answered by a verdict.
type waiter struct {
	messages.Wait
	// seeking says that its job looks for a line, and has found match, if any, up to searched.
	seeking  bool
	searched int64
	match    *string
	// late says that the time is up.
	late bool
}

// A verdict is the wait's answer, or else output that its job must search first.
type verdict struct {
	messages.Waited
	unsearched *unsearched
}

type unsearched struct {
	view     ptyio.View
	typed    seek.Typed
	textSent uint64
}

// A finding is a condition that holds, with the clock's reading when it came to.
type finding struct {
	state   messages.State
	entered uint64
}

func (w waiter) check(a *actor, need *need) any {
	if w.seeking && w.match == nil && w.searched < a.screen.Offset() {
		typed := a.record.Typed
		typed.Text = a.typedText
		return verdict{unsearched: &unsearched{a.view(), typed, a.record.TextSent}}
	}
	if len(a.record.Signals) > 0 && !w.late {
		return nil // the agent's status is about to change
	}
	if found, holds := w.find(a, need); holds {
		return verdict{Waited: w.matched(a, found)}
	}
	switch {
	case a.record.Exit != nil:
		return verdict{Waited: endedVerdict(w.Until, a.report(messages.StateExit))}
	case w.awaitsDeadWork(a, need):
		problem := fmt.Sprintf("pane %%%d is back at its shell with nothing left running, and nothing matched; `tty7 capture %%%d --plain` shows why", a.ID, a.ID)
		return verdict{Waited: messages.Waited{Report: a.report(messages.StateFree), Problem: problem}}
	case w.late:
		return verdict{Waited: w.timedOut(a)}
	}
	return nil
}

// find tries the conditions. An agent's state comes before free.
func (w waiter) find(a *actor, need *need) (finding, bool) {
	r := &a.record
	status, entered := r.Agent.Status, r.Agent.Entered
	anew := func(state messages.State, at uint64) bool {
		return slices.Contains(w.Until, state) && (!w.Changed || at > r.Mark)
	}
	if w.match != nil {
		return finding{state: messages.StateText}, true
	}
	if r.Exit != nil {
		return finding{}, false
	}
	switch now := (finding{stateOf(status), uint64(entered.Of(status))}); {
	case status != agent.Unknown && anew(now.state, now.entered):
		return now, true
	case w.Changed && anew(messages.StateWorking, uint64(entered.Working)):
		return finding{messages.StateWorking, uint64(entered.Working)}, true
	case slices.Contains(w.Until, messages.StateFree) && a.free(need) && anew(messages.StateFree, r.Freed):
		return finding{messages.StateFree, r.Freed}, true
	case status == agent.Unknown && anew(messages.StateNoAgent, r.AgentLeft):
		return finding{messages.StateNoAgent, r.AgentLeft}, true
	case slices.Contains(w.Until, messages.StateInput) && a.wantsInput(need) && anew(messages.StateInput, r.InputWanted):
		return finding{messages.StateInput, r.InputWanted}, true
	case w.Port != 0 && a.listensOn(w.Port, need):
		return finding{state: messages.StatePort}, true
	case w.Settled != 0 && a.typists.Load() == 0 && !a.reader.InFlood() && need.passed(a.quietSince().Add(w.Settled)):
		return finding{state: messages.StateSettled}, true
	}
	return finding{}, false
}

// awaitsDeadWork reports that what is awaited has gone, and left nothing that could still match.
func (w waiter) awaitsDeadWork(a *actor, need *need) bool {
	r := &a.record
	if w.Settled != 0 || slices.Contains(w.Until, messages.StateFree) {
		return false
	}
	commandGone := (w.seeking || w.Port != 0) && r.TextSent != 0
	agentGone := slices.ContainsFunc(w.Until, isAgentState) && !r.Agent.Present() && (r.AgentLeft > r.TextSent || a.typedAgent())
	return (commandGone || agentGone) && a.free(need) && r.Freed > r.TextSent && a.alone(need)
}

func (w waiter) matched(a *actor, found finding) messages.Waited {
	result := messages.Waited{Report: a.report(found.state)}
	result.Report.Matched, result.Report.Match = true, w.match
	if found.entered > a.record.Mark {
		result.Mark = found.entered
	}
	result.Report.Stale = result.Mark == 0 && slices.Contains(w.Until, found.state)
	return result
}

func (w waiter) timedOut(a *actor) messages.Waited {
	state, hint := stateOf(a.record.Agent.Status), ""
	if state == messages.StateNoAgent && slices.Contains(w.Until, messages.StateFree) && a.free(&need{}) {
		state = messages.StateFree
	}
	report := a.report(state)
	if report.TimedOut, report.Stale = true, slices.Contains(w.Until, state); report.Stale {
		hint = ", as it was before; --changed needs that to happen anew"
	} else if state == messages.StateNoAgent && slices.ContainsFunc(w.Until, isAgentState) {
		hint = "; for a command's end use --until free, and for an agent see `tty7 agents`"
	}
	if state == messages.StateNoAgent && hint == "" && !a.record.Prompt.Idle() {
		return messages.Waited{Report: report} // the job asks the kernel what is going on
	}
	if state == messages.StateNoAgent && hint == "" {
		return messages.Waited{Report: report, Problem: fmt.Sprintf("timed out: pane %%%d is at its prompt, and nothing matched", a.ID)}
	}
	return messages.Waited{Report: report, Problem: fmt.Sprintf("timed out: pane %%%d is %s%s", a.ID, state, hint)}
}

func endedVerdict(until []messages.State, report messages.WaitReport) messages.Waited {
	report.Status, report.Matched = messages.StateExit, slices.Contains(until, messages.StateExit)
	if report.Matched {
		return messages.Waited{Report: report}
	}
	return messages.Waited{Report: report, Problem: fmt.Sprintf("pane %%%d ended before anything matched", report.Pane)}
}

func (a *actor) report(state messages.State) messages.WaitReport {
	known := a.record.Agent
	report := messages.WaitReport{
		Pane: a.ID, Status: state, Cursor: a.screen.Offset(),
		Message: messages.OrNull(known.Message), SessionID: messages.OrNull(known.SessionID),
	}
	if known.Status != agent.Unknown {
		report.Activity = &known.Activity
	}
	switch state {
	case messages.StateFree:
		report.ExitCode = a.record.LastExit
	case messages.StateExit:
		report.ExitCode = a.exitCode()
	case messages.StateDone:
		report.Outcome = string(known.Outcome)
	}
	return report
}

func stateOf(status agent.Status) messages.State {
	if status == agent.Unknown {
		return messages.StateNoAgent
	}
	return messages.State(status)
}

func isAgentState(state messages.State) bool {
	return slices.Contains([]messages.State{messages.StateIdle, messages.StateWorking, messages.StateWaiting, messages.StateDone}, state)
}
