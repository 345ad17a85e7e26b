package mirror

import (
	"cmp"
	"slices"
	"strings"

	"tty7/messages"
)

// An Agent is one that has given a status.
type Agent struct {
	Machine       string
	Pane          uint64
	Name, Message string
	Status        messages.State
	// Outcome is how the last turn ended, if it was not completed.
	Outcome string
	// Since is when the status began, in Unix milliseconds.
	Since int64
}

// Waiting reports that the agent needs an answer.
func (a Agent) Waiting() bool { return a.Status == messages.StateWaiting }

// State is the status, with the outcome of a turn that was not completed.
func (a Agent) State() string { return messages.StatusText(a.Status, a.Outcome) }

func agentsOf(machine string, listed messages.Agents) (agents []Agent) {
	for _, row := range listed.Agents {
		agent := Agent{
			Machine: machine, Pane: row.PaneID, Name: strings.ToLower(cmp.Or(Text(row.Agent), "agent")),
			Message: strings.Join(strings.Fields(Text(row.State.Message)), " "), Status: messages.State(row.State.Status), Since: row.State.SinceMs,
		}
		if agent.Status == messages.StateDone && row.State.Outcome != "completed" {
			agent.Outcome = string(row.State.Outcome)
		}
		agents = append(agents, agent)
	}
	slices.SortFunc(agents, byUrgency)
	return agents
}

func byUrgency(a, b Agent) int {
	order := []messages.State{messages.StateWaiting, messages.StateDone, messages.StateWorking, messages.StateIdle}
	waited := 0
	if a.Waiting() {
		waited = cmp.Compare(a.Since, b.Since)
	}
	return cmp.Or(slices.Index(order, a.Status)-slices.Index(order, b.Status), waited, cmp.Compare(a.Machine, b.Machine), cmp.Compare(a.Pane, b.Pane))
}
