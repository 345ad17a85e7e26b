package messages

// Prompt gives a pane's agent a message, once it can take one. It is answered by Prompted when the turn
// has begun or the call's timeout has passed, or with Queue at once.
type Prompt struct {
	Pane  uint64
	Text  string
	Queue bool
}

// Prompted says how far a message got. Problem is set unless it was queued or its turn began.
type Prompted struct {
	Pane  uint64  `json:"pane"`
	Agent *string `json:"agent"`
	Bytes int     `json:"bytes"`
	// Message is the id of a queued message, and Turn the number of the turn that another one began.
	Message  string `json:"message,omitempty"`
	Turn     int    `json:"turn,omitempty"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

// A MessageStatus says what has become of a message that the agent has not had.
type MessageStatus string

const (
	MessageQueued MessageStatus = "queued"
	MessageFailed MessageStatus = "failed"
)

// An AgentMessage is one that a pane holds for its agent.
type AgentMessage struct {
	ID     string        `json:"id"`
	Text   string        `json:"text"`
	Status MessageStatus `json:"status"`
	// Truncated says that Text is only the start. ListMessages gives all of it.
	Truncated bool `json:"truncated,omitempty"`
	// Problem says why it failed or, in ListMessages, what holds it up.
	Problem string `json:"problem,omitempty"`
}

// ListMessages is answered by AgentMessages.
type ListMessages struct{ Pane uint64 }

// AgentMessages lists a pane's queued and failed messages, oldest first.
type AgentMessages struct {
	Pane     uint64             `json:"pane"`
	Messages List[AgentMessage] `json:"messages"`
}

// CancelMessage drops a message that has failed, or of which nothing has been typed. It is answered by MessageCancelled.
type CancelMessage struct {
	Pane    uint64
	Message string
}

// MessageCancelled names the message that was dropped.
type MessageCancelled struct {
	Pane    uint64 `json:"pane"`
	Message string `json:"cancelled"`
}

func (r Prompt) Spec() Spec[Prompted] {
	return Spec[Prompted]{"Prompt", Keyed, OnPane(r.Pane, Changes)}
}

func (r ListMessages) Spec() Spec[AgentMessages] {
	return Spec[AgentMessages]{"ListMessages", Repeatable, OnPane(r.Pane, Reads)}
}

func (r CancelMessage) Spec() Spec[MessageCancelled] {
	return Spec[MessageCancelled]{"CancelMessage", Keyed, OnPane(r.Pane, Changes)}
}

func init() {
	registerRequest[Prompt]()
	register[Prompted]()
	registerRequest[ListMessages]()
	register[AgentMessages]()
	registerRequest[CancelMessage]()
	register[MessageCancelled]()
}
