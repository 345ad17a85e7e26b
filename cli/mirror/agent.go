package mirror

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tty7/client"
	"tty7/messages"
)

// An Agent is one that has given a status.
type Agent struct {
	Machine string `json:"machine"`
	Pane    uint64 `json:"pane"`
	Name    string `json:"name"`
	// Message is what it last said, on one line.
	Message string         `json:"message"`
	Status  messages.State `json:"status"`
	// Outcome is how the last turn ended, if it was not completed.
	Outcome string `json:"outcome,omitempty"`
	// Since is when the status began, in Unix milliseconds.
	Since int64 `json:"since"`
	// Unread says that nobody has looked at it since it finished this Turn.
	Unread bool `json:"unread,omitempty"`
	Turn   int  `json:"turn"`
	// Question is the one that it waits on. Messages are those that are queued for it, or have failed.
	Question *messages.Question      `json:"question,omitempty"`
	Messages []messages.AgentMessage `json:"messages,omitempty"`
	// Offline says why its machine cannot be reached. The rest is then only what was last heard.
	Offline string `json:"offline,omitempty"`
}

// A Section is a part of the inbox. A lower one comes first.
type Section int

const (
	WaitingSection Section = iota
	UnreadSection
	WorkingSection
	OtherSection
)

func (s Section) String() string { return [...]string{"Waiting", "Unread", "Working", "Other"}[s] }

// Section is where the inbox lists it.
func (a Agent) Section() Section {
	switch {
	case a.Offline != "":
	case a.Status == messages.StateWaiting:
		return WaitingSection
	case a.Unread:
		return UnreadSection
	case a.Status == messages.StateWorking:
		return WorkingSection
	}
	return OtherSection
}

// Address is its pane's.
func (a Agent) Address() Address { return Address{a.Machine, a.Pane} }

// Waiting reports that the agent needs an answer, and can be given one.
func (a Agent) Waiting() bool { return a.Section() == WaitingSection }

// State is the status, with the outcome of a turn that was not completed.
func (a Agent) State() string {
	if a.Offline != "" {
		return "offline"
	}
	return messages.StatusText(a.Status, a.Outcome)
}

func agentsOf(machine string, listed messages.Agents) (agents []Agent) {
	for _, row := range listed.Agents {
		state := row.State
		agent := Agent{
			Machine: machine, Pane: row.PaneID, Name: strings.ToLower(cmp.Or(Text(row.Agent), "agent")),
			Message: strings.Join(strings.Fields(Text(state.Message)), " "), Status: messages.State(state.Status), Since: state.SinceMs,
			Unread: state.Unread, Turn: state.Turns, Question: state.Question, Messages: state.Messages,
		}
		if agent.Status == messages.StateDone && state.Outcome != "completed" {
			agent.Outcome = string(state.Outcome)
		}
		agents = append(agents, agent)
	}
	slices.SortFunc(agents, ByUrgency)
	return agents
}

// ByUrgency is the inbox's order: by section, and among those that need a person the longest wait first.
func ByUrgency(a, b Agent) int {
	waited := 0
	if a.Section() <= UnreadSection {
		waited = cmp.Compare(a.Since, b.Since)
	}
	return cmp.Or(cmp.Compare(a.Section(), b.Section()), waited, cmp.Compare(a.Machine, b.Machine), cmp.Compare(a.Pane, b.Pane))
}

// Waiting is the agents that need an answer, the longest wait first.
func (m *Mirror) Waiting() []Agent { return m.upTo(WaitingSection) }

// Needing is the agents that wait, and then those that are unread.
func (m *Mirror) Needing() []Agent { return m.upTo(UnreadSection) }

func (m *Mirror) upTo(last Section) []Agent {
	if end := slices.IndexFunc(m.Agents, func(agent Agent) bool { return agent.Section() > last }); end >= 0 {
		return m.Agents[:end]
	}
	return m.Agents
}

// Title tells an agent from the others: by its pane's name, or else its worktree's or its workspace's.
func (m *Machine) Title(pane uint64) string {
	title := Text(m.Panes[pane].Name)
	if work := m.WorkOf(pane); title == "" && work.Path != "" && !work.Main {
		title = work.Name
	}
	if workspace := m.WorkspaceOf(pane); title == "" && workspace != "" {
		title = m.WorkspaceName(workspace)
	}
	return cmp.Or(title, "run")
}

// SendMessage leaves a message with the server, which gives it to the pane's agent when that can take
// it, and to nothing else. The caller keeps the text as a draft if this fails.
func SendMessage(ctx context.Context, c *client.Client, pane uint64, text string) error {
	_, err := c.Prompt(ctx, client.Pane(pane), text, client.PromptOptions{Queue: true})
	return err
}

// answerTime is how long an answer may take. After a longer stall the person may no longer mean it.
const answerTime = 15 * time.Second

// Answer gives the answer's Choice or Text to the question that was on show, and to no later one.
func Answer(ctx context.Context, c *client.Client, pane uint64, question string, answer client.AnswerOptions) error {
	_, err := c.Answer(ctx, client.Pane(pane), question, client.AnswerOptions{Choice: answer.Choice, Text: answer.Text, Timeout: new(answerTime)})
	return err
}
