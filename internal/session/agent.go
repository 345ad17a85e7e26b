package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tty7/internal/agent"
	"tty7/internal/shell"
	"tty7/messages"
)

// A Signal is something for the agent's tracker, with when it happened by the pane's clock and by the wall's.
type Signal struct {
	Signal agent.Signal
	Stamp  uint64
	At     time.Time
}

// Signal queues something for the tracker, unless it could mean nothing to a pane with no agent.
func (s *Session) Signal(signal agent.Signal) {
	if !signal.Announces() && !s.HasAgent() {
		return
	}
	stamped := Signal{Signal: s.keyAtDialog(signal), Stamp: s.tick(), At: s.Now}
	stamped.Signal.Kept = 0
	if signal.Answer.Source != "" {
		stamped.Signal.Kept = int64(stamped.Stamp)
	}
	s.Effects.Signals = append(s.Effects.Signals, stamped)
	stamped.Signal.Answer = agent.Answer{} // The owner keeps that apart, since no record could hold it.
	s.Signals = append(s.Signals, stamped)
}

// HasAgent reports that the pane holds an agent, or may turn out to.
func (s *Session) HasAgent() bool { return s.Agent.Present() || s.AgentChanging() }

// AgentChanging reports that the tracker has signals in hand, so that Agent may be out of date.
func (s *Session) AgentChanging() bool { return len(s.Signals) > 0 }

// AgentChanged takes the tracker's state after the signals up to a stamp.
func (s *Session) AgentChanged(state agent.State, through uint64) {
	// An answer can come twice around a restart.
	if len(s.Signals) == 0 || s.Signals[0].Stamp > through {
		return
	}
	s.Conversation = s.LastConversation()
	if s.Agent.Present() && !state.Present() {
		s.AgentLeft = through
		s.Conversation.Quit = s.Conversation.Quit || s.Agent.SessionID != "" && !s.agentKilled()
	}
	var happened []messages.Happening
	// A question is told of once the screen has been read, so that the event has all of it.
	if state.Status == agent.Waiting && state.Question.Read && (state.Entered.Waiting != s.Agent.Entered.Waiting || !s.Agent.Question.Read) {
		happened = append(happened, messages.AgentWaiting)
	} else if state.Entered.Done != s.Agent.Entered.Done && state.Status == agent.Done {
		happened = append(happened, messages.AgentDone)
	}
	s.Signals = slices.DeleteFunc(s.Signals, func(signal Signal) bool { return signal.Stamp <= through })
	s.Agent, s.Unsaved = state, true
	s.PublishFacts(happened...)
	s.settleMessages()
}

// agentKilled reports that the agent which has just left did not do so at the user's wish.
func (s *Session) agentKilled() bool {
	if s.Exit != nil {
		return !s.Exit.Known || agent.Killed(s.Exit.Code)
	}
	return s.LastExit != nil && agent.Killed(*s.LastExit)
}

// agentFailed reports that the agent which has just left gave a code other than 0.
func (s *Session) agentFailed() bool {
	code := cmp.Or(s.ExitCode(), s.LastExit)
	return code != nil && *code != 0
}

// MayBeAgent reports that a process group is the agent's, if its process is known at all.
func (s *Session) MayBeAgent(group int) bool {
	return group != 0 && (s.Agent.LaunchArgv == nil || s.foreground.Group == 0 || group == s.foreground.Group)
}

// agentsMark reports that a mark is no shell's: Kimi, for one, puts A, B and C around each message.
// None of them sends D, so that is a shell's word that the agent has ended.
func (s *Session) agentsMark(mark shell.Mark) bool {
	leaving := slices.ContainsFunc(s.Signals, func(pending Signal) bool { return pending.Signal.Cause == agent.CausePrompt })
	if mark.Token != "" || s.Agent.LaunchArgv == nil || leaving {
		return false
	}
	if mark.Kind == shell.CommandEnd {
		s.Signal(agent.Prompt())
		return false
	}
	return true
}

// TypedAgent reports that the last text typed was a command that starts an agent, which may have failed unseen.
func (s *Session) TypedAgent() bool {
	_, named := agent.Recognise(strings.Fields(s.TypedText), s.AgentCommands)
	return named && s.Typed.AtPrompt
}

// AgentInFront reports that what has the terminal is the agent, and not the shell that it has left.
func (s *Session) AgentInFront() bool {
	shellInFront := s.IsShell() && s.foreground.Pid == s.Pid && s.Agent.LaunchArgv == nil
	return s.Agent.Present() && !s.editing() && !shellInFront
}
