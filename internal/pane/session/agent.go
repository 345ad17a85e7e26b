package session

import (
	"slices"
	"strings"
	"time"

	"tty7/internal/agent"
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
	stamped := Signal{Signal: signal, Stamp: s.tick(), At: s.Now}
	s.Signals = append(s.Signals, stamped)
	s.Effects.Signals = append(s.Effects.Signals, stamped)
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
	if s.Agent.Present() && !state.Present() {
		s.AgentLeft = through
	}
	s.Signals = slices.DeleteFunc(s.Signals, func(signal Signal) bool { return signal.Stamp <= through })
	s.Agent, s.Unsaved = state, true
	s.PublishFacts()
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
