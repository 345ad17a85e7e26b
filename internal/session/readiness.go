package session

import (
	"fmt"
	"strings"
	"time"

	"tty7/internal/agent"
	"tty7/messages"
)

// This file holds the rules of when a pane's agent can be given a message.

const (
	// recogniseTime is how long a command that is already running gets to turn out to be an agent.
	recogniseTime = 2 * time.Second
	// firstStatusTime is how long an agent gets to give its first status. A slow one takes a third of it.
	firstStatusTime = 30 * time.Second
	// An agent may call itself idle before it reads its input. So at its start it must also turn
	// bracketed paste on and be quiet for boxQuiet. One that never does gets boxTime.
	boxQuiet = 500 * time.Millisecond
	boxTime  = 10 * time.Second
	// keyTime is how long the screen may take to show the effect of a key.
	keyTime = 200 * time.Millisecond
	// PastePause is longer than any known program takes an Enter after text for part of a paste.
	PastePause = 200 * time.Millisecond
	// drawTime is how long an agent that has read a paste gets to show it, which proves that it has taken it in.
	drawTime = 2 * time.Second
	// dialogTime is how long a dialog that has just been typed at gets to go.
	dialogTime = 3 * time.Second
)

// A Readiness says whether a message may be typed.
type Readiness uint8

const (
	// AgentSoon means that the answer will be known within seconds, so other input can wait for it.
	AgentSoon Readiness = iota
	// AgentBusy means that the agent works or starts, which may take any time.
	AgentBusy
	AgentReady
)

// CheckAgent judges a message that has waited since a time. An error says why it must not be typed.
func CheckAgent(s *Session, since time.Time, need *Need) (Readiness, error) {
	switch known := s.Agent; {
	case s.Exit != nil:
		return AgentSoon, s.Ended()
	case s.AgentChanging():
		return AgentSoon, nil
	case !s.AgentInFront():
		return AgentSoon, s.NoAgentAfter(since, need)
	case known.Status == agent.Working, known.Question.Closed:
		return AgentBusy, nil
	case known.Status == agent.Waiting:
		if known.Memory.Answered && !s.Passed(s.LastInput.At.Add(dialogTime), need) {
			return AgentSoon, nil
		}
		if s.QuestionPending() {
			return AgentSoon, nil
		}
		return AgentSoon, messages.Failf("the agent in pane %%%[1]d is showing a dialog (%[2]q), so nothing was typed; see `tty7 answer %%%[1]d`, or add --queue", s.ID, known.Message)
	case known.Status == agent.Unknown:
		return AgentBusy, checkSilent(s, since, need)
	case known.Starting():
		return checkStart(s, need)
	}
	return checkBox(s, need)
}

// NoAgentAfter is the failure for a pane that has had its time to turn out to hold an agent, and nil until then.
func (s *Session) NoAgentAfter(since time.Time, need *Need) error {
	if !s.Free(need) && !s.Passed(since.Add(recogniseTime), need) {
		return nil
	}
	return messages.Failf("no agent is running in pane %%%d, so nothing was typed; `tty7 agents` lists them", s.ID)
}

// checkSilent is for an agent that has given no status yet, which a dialog may be the cause of.
func checkSilent(s *Session, since time.Time, need *Need) error {
	if s.Passed(since.Add(firstStatusTime), need) {
		return messages.Failf("the agent in pane %%%d reports no status, so nothing was typed; see `tty7 agents`, or use `tty7 send --paste --enter`", s.ID)
	}
	if !s.Passed(s.QuietSince().Add(boxQuiet), need) {
		return nil
	}
	if dialog := agent.StartupDialog(s.Screen.ScreenLines()); dialog != "" {
		return showsDialog(s, dialog)
	}
	return nil
}

// checkStart is for an agent whose word cannot be taken yet, since it does not report its first dialogs.
func checkStart(s *Session, need *Need) (Readiness, error) {
	overdue := s.Passed(time.UnixMilli(s.Agent.Since).Add(boxTime), need)
	if !overdue && !s.Passed(s.QuietSince().Add(boxQuiet), need) {
		return AgentSoon, nil
	}
	if dialog := agent.StartupDialog(s.Screen.ScreenLines()); dialog != "" {
		return AgentSoon, showsDialog(s, dialog)
	}
	kind, _ := agent.Lookup(s.Agent.Agent)
	if !strings.Contains(strings.Join(s.Screen.ScreenLines(), "\n"), kind.Drawn) && !s.Passed(time.UnixMilli(s.Agent.Since).Add(firstStatusTime), need) {
		return AgentBusy, nil
	}
	if !overdue && kind.Box != "" && !s.Screen.Modes().BracketedPaste {
		return AgentSoon, nil
	}
	return checkBox(s, need)
}

// checkBox refuses a menu, and a box that is not empty, as when Claude Code hands an interrupted message back.
func checkBox(s *Session, need *Need) (Readiness, error) {
	if !s.Passed(s.LastInput.At.Add(keyTime), need) {
		return AgentSoon, nil
	}
	kind, _ := agent.Lookup(s.Agent.Agent)
	screen, caret := s.Screen.ScreenLines(), s.Screen.Cursor()
	menu := agent.OpenMenu(screen)
	switch {
	case menu == "" && !kind.HasDraft(screen, caret.Row, caret.Col):
		return AgentReady, nil
	case !s.Passed(later(s.LastInput.At, time.UnixMilli(s.Agent.Since)).Add(drawTime), need): // A turn's spinner may still be on show.
		return AgentSoon, nil
	case menu != "":
		return AgentSoon, showsDialog(s, menu)
	}
	return AgentSoon, messages.Failf("the input box in pane %%%[1]d already holds text, so nothing was typed; `tty7 send %%%[1]d --key C-c` clears it", s.ID)
}

func showsDialog(s *Session, message string) error {
	if message != "" {
		message = fmt.Sprintf(" (%q)", message)
	}
	return messages.Failf("the agent in pane %%%[1]d is showing a dialog%[2]s, so nothing was typed; read it with `tty7 capture %%%[1]d --screen` and answer it with `tty7 send`", s.ID, message)
}

// PasteTaken reports that an Enter would no longer count as part of a paste that the agent had read by a time.
func PasteTaken(s *Session, read time.Time, need *Need) bool {
	latest := read
	if s.LastOutput.After(latest) {
		latest = s.LastOutput
	}
	drawn := s.Screen.Offset() > s.Typed.Offset && s.Passed(latest.Add(PastePause), need)
	return !s.AgentChanging() && (drawn || s.Passed(read.Add(drawTime), need))
}
