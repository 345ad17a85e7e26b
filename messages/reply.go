package messages

import "tty7/internal/agent"

// GetReply asks for the answer of an agent's turn, or with 0 of its last. It is answered by Replied.
type GetReply struct {
	Pane uint64
	Turn int
	// Peek leaves the turn unread.
	Peek bool
}

// Replied has a Problem, for stderr, if the turn has ended and there is no answer to give.
type Replied struct {
	Reply   Reply
	Problem string
}

// A Reply is the last message of a turn, as the agent wrote it. Source is hook or transcript.
type Reply struct {
	Pane      uint64        `json:"pane"`
	Turn      int           `json:"turn"`
	Outcome   agent.Outcome `json:"outcome"`
	Text      string        `json:"text"`
	Truncated bool          `json:"truncated"`
	Source    *string       `json:"source"`
}

// ResumeAgent types the command that reopens a pane's last conversation. It is answered by AgentResumed.
type ResumeAgent struct{ Pane uint64 }

// AgentResumed says what was typed.
type AgentResumed struct {
	Pane uint64 `json:"pane"`
	ResumeOffer
}

// A ResumeOffer is a conversation that ResumeAgent would reopen. Agent is a variant, as in Agent.
type ResumeOffer struct {
	Agent   string       `json:"agent"`
	Command List[string] `json:"command"`
	// Interrupted says that the agent was cut off in a turn, and Note names the launch flags that Command lacks.
	Interrupted bool   `json:"interrupted,omitempty"`
	Note        string `json:"note,omitempty"`
}

func (r GetReply) Spec() Spec[Replied] {
	return Spec[Replied]{"GetReply", Repeatable, OnPane(r.Pane, Reads)}
}

func (r ResumeAgent) Spec() Spec[AgentResumed] {
	return Spec[AgentResumed]{"ResumeAgent", Keyed, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[GetReply]()
	register[Replied]()
	registerRequest[ResumeAgent]()
	register[AgentResumed]()
}
