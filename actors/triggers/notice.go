package triggers

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"tty7/internal/agent"
	"tty7/messages"
)

// This file turns events into runs of the user's [[on]] commands.
//
// What a pane or an agent said reaches a command only as JSON on standard input and in variables.
// It is never part of the argv, and no shell reads it.

// A Notice is what a command is told. Machine is null for a pane of the server that runs the command.
type Notice struct {
	Event     messages.Happening `json:"event"`
	Seq       uint64             `json:"seq"`
	Machine   *string            `json:"machine"`
	Pane      uint64             `json:"pane"`
	Workspace *string            `json:"workspace"`
	Cwd       *string            `json:"cwd"`
	Agent     *string            `json:"agent"`
	Message   string             `json:"message"`
	Outcome   string             `json:"outcome,omitempty"`
	ExitCode  *int               `json:"exit_code"`
	// Said is the agent's own words, which a command is given as the Message.
	Said string `json:"-"`
}

// Notices gives one for each thing that an event says has happened.
func Notices(machine string, event messages.Event) (notices []Notice) {
	for _, happening := range event.Happened() {
		n := Notice{Event: happening, Seq: event.Sequence().Seq}
		if machine != messages.MachineLocal {
			n.Machine = &machine
		}
		if ended := event.Command; ended != nil {
			n.Pane, n.ExitCode, n.Workspace, n.Cwd = ended.Pane, ended.Exit, ended.Workspace, messages.OrNull(ended.Cwd)
			n.Message = fmt.Sprintf("a command exited with code %d after %v", *ended.Exit, time.Duration(ended.ElapsedMs)*time.Millisecond)
		} else {
			n.Workspace = event.Layout.Workspace
			n.describe(event.Facts().Pane)
		}
		notices = append(notices, n)
	}
	return notices
}

func (n *Notice) describe(pane messages.PaneFacts) {
	n.Pane, n.Cwd, n.ExitCode = pane.ID, messages.OrNull(pane.Cwd), pane.ExitCode
	known := cmp.Or(pane.Agent, &messages.AgentFacts{})
	n.Agent = messages.OrNull(known.Agent)
	program, said := cmp.Or(known.Agent, pane.Title, "the program"), *cmp.Or(known.Message, new(""))
	switch n.Event {
	case messages.AgentWaiting:
		n.Said, n.Message = said, program+" needs an answer"
	case messages.AgentDone:
		n.Said, n.Message, n.Outcome = said, program+" is "+messages.StatusText(agent.Done, known.Outcome), known.Outcome
	case messages.PaneBell:
		n.Message = program + " rang the bell"
	case messages.PaneExited:
		n.Message = program + " exited"
		if pane.ExitCode != nil {
			n.Message += fmt.Sprintf(" with code %d", *pane.ExitCode)
		}
	}
}

// variables has the pane as an address that any verb takes, and the message as one line that no terminal acts on.
func (n Notice) variables() []string {
	address := fmt.Sprintf("%%%d", n.Pane)
	if n.Machine != nil {
		address = *n.Machine + ":" + address
	}
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, agent.OneLine(n.Message))
	return []string{"TTY7_EVENT=" + string(n.Event), "TTY7_EVENT_PANE=" + address, "TTY7_EVENT_MESSAGE=" + line}
}
