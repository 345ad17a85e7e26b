package session

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tty7/internal/agent"
	"tty7/messages"
	"tty7/ptyio"
)

// This file holds the messages that a pane keeps for its agent. Each is for one process, and is typed
// in its turn, into that process or nowhere.

const (
	// MaxMessages bounds those that are queued or failed.
	MaxMessages = 100
	// previewSize is how much of a message's text is in the pane's facts.
	previewSize = 1024
	// outcomeTime is how long the outcome of a message is kept, for a request that comes again after a lost link.
	outcomeTime = 10 * time.Minute
)

// A Stage is how far a message has got. Its values are stored.
type Stage uint8

const (
	// Queued means that none of it has been typed.
	Queued Stage = iota
	Pasting
	// Submitted means that Enter is being pressed, or has been.
	Submitted
	Failed
	// Delivered means that its turn has begun, and Cancelled that it was dropped. Neither has a text any more.
	Delivered
	Cancelled
)

// A Message is one for the pane's agent.
type Message struct {
	ID string
	// Key is that of the request that brought it.
	Key   string
	Text  ptyio.Span
	Stage Stage
	// Agent is its slug, Group the process group that it is for, and Added the reading of the clock when it came.
	Agent string
	Group int
	Added uint64
	// Awaited says that its caller waits to hear the outcome. It is not begun after Deadline.
	Awaited  bool
	Deadline time.Time `msgpack:",omitempty"`
	// Entered is the reading of the clock before its Enter, and Turn the number of the turn that this begins.
	Entered uint64
	Turn    int
	// Changed is when it entered its Stage.
	Changed time.Time
	Problem string `msgpack:",omitempty"`
}

// Pending reports that the message has yet to reach its agent or fail.
func (m Message) Pending() bool { return m.Stage < Failed }

// listed reports that the pane shows the message, and has its text. The caller of an awaited one is told of its failure instead.
func (m Message) listed() bool { return m.Pending() || m.Stage == Failed && !m.Awaited }

// Message finds one by its id or its request's key. The result is valid until the next is added.
func (s *Session) Message(name string) *Message {
	if at := slices.IndexFunc(s.Outbox, func(m Message) bool { return m.ID == name || m.Key == name && name != "" }); at >= 0 {
		return &s.Outbox[at]
	}
	return nil
}

// NextMessage is the first that is pending, or nil.
func (s *Session) NextMessage() *Message {
	if at := slices.IndexFunc(s.Outbox, Message.Pending); at >= 0 {
		return &s.Outbox[at]
	}
	return nil
}

// MessageTexts says where each text is.
func (s *Session) MessageTexts() (spans []ptyio.Span) {
	for _, m := range s.Outbox {
		if m.listed() {
			spans = append(spans, m.Text)
		}
	}
	return spans
}

// AdmitMessage reports that it is known which agent a new message of this size is for. An error refuses it.
func (s *Session) AdmitMessage(size int, queued bool, since time.Time, need *Need) (bool, error) {
	spans := s.MessageTexts()
	for _, span := range spans {
		size += span.Size
	}
	kind, known := agent.Lookup(s.Agent.Agent)
	switch _, err := CheckAgent(s, since, need); {
	case len(spans) >= MaxMessages || size > messages.MaxPayload:
		return false, messages.Failf("a pane holds at most %d messages and 16 MiB of them, so nothing was typed; `tty7 prompt %%%d --list` shows them, and --cancel drops one", MaxMessages, s.ID)
	case s.Exit != nil || s.AgentChanging() || !s.AgentInFront():
		return false, err
	case queued && known && s.Agent.Status == agent.Unknown && kind.Hooks.Format == agent.NoHooks:
		return false, messages.Failf("%s does not say when its turn ends, so nothing was queued; use `tty7 send --paste --enter`", kind.Slug)
	}
	return true, nil
}

// AddMessage puts a message at the back of the queue, and gives it its id.
func (s *Session) AddMessage(m Message) Message {
	m.Agent, m.Added, m.Changed = s.Agent.Agent, s.tick(), s.Now
	m.ID = "m" + strconv.FormatInt(s.Now.Unix(), 36) + strconv.FormatUint(m.Added, 36)
	spare := len(s.Outbox) - len(s.MessageTexts()) - MaxMessages
	s.Outbox = append(slices.DeleteFunc(s.Outbox, func(old Message) bool {
		drop := !old.listed() && (spare >= 0 || s.Now.Sub(old.Changed) > outcomeTime)
		if drop {
			spare--
		}
		return drop
	}), m)
	if !m.Awaited && s.Agent.Status == agent.Done {
		s.Baseline = m.Added // so that `wait --changed` does not take the last turn for this one
	}
	s.PublishFacts()
	return m
}

// MoveMessage puts a message in a stage.
func (s *Session) MoveMessage(m *Message, stage Stage, problem string) {
	listed := m.listed()
	m.Stage, m.Problem, m.Changed, s.Unsaved = stage, problem, s.Now, true
	if stage == Submitted {
		m.Entered, m.Turn = s.Clock, s.Agent.Turns+1
	}
	if listed && !m.listed() {
		s.Effects.Dropped = append(s.Effects.Dropped, m.Text)
	}
	s.PublishFacts()
}

// AgentGone ends a message whose process is no longer there.
func (s *Session) AgentGone(m *Message) {
	s.MoveMessage(m, Failed, fmt.Sprintf("the agent in pane %%%d ended %s", s.ID, map[Stage]string{
		Queued: "first, so nothing was typed", Pasting: "before the message was submitted", Submitted: "before it began a turn",
	}[m.Stage]))
}

// settleMessages follows each change of the agent.
func (s *Session) settleMessages() {
	entered := s.Agent.Entered
	for i := range s.Outbox {
		switch m := &s.Outbox[i]; {
		case m.Stage == Submitted && uint64(max(entered.Working, entered.Done)) > m.Entered:
			s.MoveMessage(m, Delivered, "")
		case m.Pending() && uint64(s.Agent.Left) > m.Added:
			s.AgentGone(m)
		}
	}
}

// Messages lists those that are queued or failed, with at most limit bytes of each.
func (s *Session) Messages(limit int) (list []messages.AgentMessage) {
	for _, m := range s.Outbox {
		if !m.listed() {
			continue
		}
		text := s.ReadText(ptyio.Span{At: m.Text.At, Size: min(m.Text.Size, limit)})
		shown := messages.AgentMessage{ID: m.ID, Text: text, Status: messages.MessageQueued, Truncated: m.Text.Size > limit, Problem: m.Problem}
		if shown.Truncated {
			shown.Text = strings.ToValidUTF8(text, "")
		}
		if m.Stage == Failed {
			shown.Status = messages.MessageFailed
		}
		list = append(list, shown)
	}
	return list
}

// pastTurn answers a wait for a turn which has ended, and which another has followed.
func (s *Session) pastTurn(n int) (messages.Waited, bool) {
	known := s.Agent
	at := slices.IndexFunc(known.EndedTurns(), func(t agent.Turn) bool { return t.N == n })
	if at < 0 || known.Status == agent.Done && known.Turns == n || !known.Present() {
		return messages.Waited{}, false
	}
	report := reportOf(s, messages.StateDone)
	report.Matched, report.Message, report.Question, report.Turn, report.Outcome = true, nil, nil, n, string(known.Ended[at].Outcome)
	return messages.Waited{Report: report}, true
}
