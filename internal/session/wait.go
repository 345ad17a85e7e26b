package session

import (
	"fmt"
	"slices"
	"time"

	"tty7/internal/agent"
	"tty7/internal/output"
	"tty7/internal/text"
	"tty7/messages"
)

// This file holds the rules of when a wait is met, can no longer be, or has timed out.
//
// A wait changes nothing in its session. Searching output for a line is slow, so it is left to the
// caller, which comes back with what it found.

// relayPatience is how long a relay may be quiet before a wait for input gives up on it. Until then
// it may yet ask for a password, or show a prompt with marks.
const relayPatience = 3 * time.Second

var onlyInput = []messages.State{messages.StateInput}

// A Wait is a request together with how far its caller has got.
type Wait struct {
	messages.Wait
	// Seeking says that the caller looks for a line, and has found Match, if any, up to Searched.
	Seeking  bool
	Searched int64
	Match    *output.Line
	// Baseline is the clock's reading at Since.
	Baseline uint64
	// Late says that the time is up.
	Late bool
}

// A finding is a condition that holds, with the clock's reading when it came to.
type finding struct {
	state   messages.State
	entered uint64
	port    int
}

// NewWait checks a request and fills in its default states. The pattern is nil unless a line is wanted.
func NewWait(request messages.Wait) (_ Wait, pattern *output.Pattern, err error) {
	for _, state := range request.Until {
		if !slices.Contains(messages.States(), state) {
			return Wait{}, nil, messages.CauseUsage.Failf("unknown state %q; the states are %v", state, messages.States())
		}
	}
	request.Until = statesOf(request)
	w := Wait{Wait: request, Seeking: request.Text != "" || request.Regex != "", Searched: -1}
	if !w.Seeking {
		return w, nil, nil
	}
	if pattern, err = output.Compile(text.Query{Text: request.Text, Regex: request.Regex}); err != nil {
		return Wait{}, nil, messages.CauseUsage.Failf("%v", err)
	}
	return w, pattern, nil
}

// MustSearch reports that there is output to be searched before the wait can be judged.
func (w Wait) MustSearch(s *Session) bool {
	return w.Seeking && w.Match == nil && w.Searched < s.Screen.Offset()
}

// Judge gives the wait's answer, if it has one yet. flooding says that output may be waiting to be
// read, so that a pause is no sign of quiet.
func (w Wait) Judge(s *Session, flooding bool, need *Need) (_ messages.Waited, answered bool) {
	if (s.AgentChanging() || s.QuestionPending() && slices.Contains(w.Until, messages.StateWaiting)) && !w.Late {
		return messages.Waited{}, false
	}
	if result, over := s.pastTurn(w.Turn); over {
		return result, true
	}
	if found, holds := w.find(s, flooding, need); holds {
		return w.matched(s, found), true
	}
	switch {
	case s.Exit != nil && (!s.Life.Restarting() || slices.Contains(w.Until, messages.StateExit)):
		return ended(w.Until, reportOf(s, messages.StateExit)), true
	case w.awaitsDeadWork(s, need):
		problem := fmt.Sprintf("pane %%%d is back at its shell with nothing left running, and nothing matched", s.ID)
		return messages.Waited{Report: reportOf(s, messages.StateFree), Problem: problem, Advice: messages.AdviceReadOutput}, true
	case w.Settled == 0 && !w.Seeking && w.Port == 0 && slices.Equal(w.Until, onlyInput) && s.Hidden(relayPatience, need) != "":
		problem := fmt.Sprintf("%s in pane %%%d hides whether a program behind it waits for input", s.Hidden(0, need), s.ID)
		return messages.Waited{Report: reportOf(s, messages.StateUnknown), Problem: problem, Advice: messages.AdviceWaitForText}, true
	case w.Late:
		return w.timedOut(s), true
	}
	return messages.Waited{}, false
}

// WaitOnClosed is the answer for a pane that once was and has no process or output left.
func WaitOnClosed(request messages.Wait) messages.Waited {
	return ended(statesOf(request), messages.WaitReport{Pane: request.Pane})
}

// find tries the conditions. An agent's state comes before free.
func (w Wait) find(s *Session, flooding bool, need *Need) (finding, bool) {
	status, entered := s.Agent.Status, s.Agent.Entered
	anew := func(state messages.State, at uint64) bool {
		return slices.Contains(w.Until, state) && (!w.Changed && w.Since == nil || at > w.baseline(s))
	}
	if w.Match != nil && w.Gone {
		return finding{state: messages.StateGone}, true
	}
	if w.Match != nil {
		return finding{state: messages.StateText}, true
	}
	if s.Exit != nil {
		return finding{}, false
	}
	switch now := (finding{state: stateOf(status), entered: uint64(entered.Of(status))}); {
	case status != agent.Unknown && anew(now.state, now.entered):
		return now, true
	case (w.Changed || w.Since != nil) && anew(messages.StateWorking, uint64(entered.Working)):
		return finding{state: messages.StateWorking, entered: uint64(entered.Working)}, true
	case slices.Contains(w.Until, messages.StateFree) && s.Free(need) && anew(messages.StateFree, s.Freed):
		return finding{state: messages.StateFree, entered: s.Freed}, true
	case status == agent.Unknown && anew(messages.StateNoAgent, s.AgentLeft):
		return finding{state: messages.StateNoAgent, entered: s.AgentLeft}, true
	case slices.Contains(w.Until, messages.StateInput) && s.WantsInput(need) && anew(messages.StateInput, s.InputWanted):
		return finding{state: messages.StateInput, entered: s.InputWanted}, true
	case w.Port != 0 && s.ListensOn(w.Port, need):
		return finding{state: messages.StatePort, port: s.Port(w.Port, need)}, true
	case w.Settled != 0 && !s.Typing() && !flooding && s.Passed(s.QuietSince().Add(w.Settled), need):
		return finding{state: messages.StateSettled}, true
	}
	return finding{}, false
}

func (w Wait) baseline(s *Session) uint64 {
	if w.Since != nil {
		return w.Baseline
	}
	return s.Baseline
}

// awaitsDeadWork reports that what is awaited has gone, and left nothing that could still match.
func (w Wait) awaitsDeadWork(s *Session, need *Need) bool {
	if w.Settled != 0 || slices.Contains(w.Until, messages.StateFree) {
		return false
	}
	// A watcher from a cursor has no part in what was typed before that.
	if w.Since != nil && s.TextSent <= w.Baseline && s.Freed <= w.Baseline {
		return false
	}
	// No job in the background can take input, so for that it does not matter what is left running.
	if slices.Contains(w.Until, messages.StateInput) && !w.Seeking && w.Port == 0 && !slices.ContainsFunc(w.Until, isAgentState) {
		return s.TextSent != 0 && s.Free(need) && s.Freed > s.TextSent && s.Prompt.Depth() == 0
	}
	commandGone := (w.Seeking || w.Port != 0) && s.TextSent != 0
	agentGone := slices.ContainsFunc(w.Until, isAgentState) && !s.Agent.Present() && (s.AgentLeft > s.TextSent || s.TypedAgent())
	return (commandGone || agentGone) && s.Free(need) && s.Freed > s.TextSent && s.Alone(need)
}

func (w Wait) matched(s *Session, found finding) messages.Waited {
	result := messages.Waited{Report: reportOf(s, found.state)}
	result.Report.Matched, result.Report.Port = true, found.port
	result.Report.Stale = found.entered <= w.baseline(s) && slices.Contains(w.Until, found.state)
	if w.Match != nil && !w.Gone {
		result.Report.Match, result.Report.Groups = &w.Match.Text, w.Match.Groups
	}
	switch {
	case w.Screen && w.Match != nil: // A screen is no line of the output, so no mark or cursor moves to it.
	case w.Since != nil && w.Match != nil:
		result.Report.Cursor = w.Match.End // so that the next wait from it misses no line
	case w.Since != nil:
	case w.Match != nil && w.Match.End > s.Reported:
		result.Mark = LineMark(w.Match.End)
	case found.entered > s.Baseline:
		result.Mark = found.entered
	}
	return result
}

func (w Wait) timedOut(s *Session) messages.Waited {
	state := stateOf(s.Agent.Status)
	if state == messages.StateNoAgent && slices.Contains(w.Until, messages.StateFree) && s.Free(&Need{}) {
		state = messages.StateFree
	}
	report := reportOf(s, state)
	report.TimedOut, report.Stale = true, slices.Contains(w.Until, state)
	result := messages.Waited{Report: report, Problem: fmt.Sprintf("timed out: pane %%%d is %s", s.ID, state)}
	switch {
	case report.Stale:
		result.Problem += ", as it was before; the wait was for that to happen anew"
	case state != messages.StateNoAgent:
	case slices.ContainsFunc(w.Until, isAgentState):
		result.Advice = messages.AdviceWaitForFree
	case s.Prompt.Idle():
		result.Problem = fmt.Sprintf("timed out: pane %%%d is at its prompt, and nothing matched", s.ID)
	default:
		result.Problem = "" // The caller asks the kernel what is going on.
	}
	return result
}

func ended(until []messages.State, report messages.WaitReport) messages.Waited {
	report.Status, report.Matched = messages.StateExit, slices.Contains(until, messages.StateExit)
	if report.Matched {
		return messages.Waited{Report: report}
	}
	return messages.Waited{Report: report, Problem: fmt.Sprintf("pane %%%d ended before anything matched", report.Pane)}
}

func reportOf(s *Session, state messages.State) messages.WaitReport {
	known := s.Agent
	report := messages.WaitReport{
		Pane: s.ID, Status: state, Cursor: s.Screen.Offset(),
		Message: messages.OrNull(known.Message), SessionID: messages.OrNull(known.SessionID), Question: messages.QuestionOf(known),
	}
	if known.Status != agent.Unknown {
		report.Activity = &known.Activity
	}
	switch state {
	case messages.StateFree:
		report.ExitCode = s.LastExit
	case messages.StateExit:
		report.ExitCode = s.ExitCode()
	case messages.StateDone:
		report.Outcome, report.Turn = string(known.Outcome), known.Turns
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

func statesOf(request messages.Wait) []messages.State {
	if len(request.Until) == 0 && request.Text == "" && request.Regex == "" && request.Settled == 0 && request.Port == 0 {
		return []messages.State{messages.StateWaiting, messages.StateDone, messages.StateExit}
	}
	return request.Until
}
