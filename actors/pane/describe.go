package pane

import (
	"context"

	"tty7/internal/agent"
	"tty7/internal/pane/prompt"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// A Description is what the lists show of a pane.
type Description struct {
	Facts      messages.PaneFacts
	Agent      agent.State
	Workspace  string
	CreatedBy  uint64
	Pid        int
	Cols, Rows int
	ExitCode   *int
	// Followed says that a `run` of the pane is in progress.
	Followed bool

	// certain says that no look at the kernel could add anything.
	certain                     bool
	steps                       int64
	marked, atPrompt, bracketed bool
}

// describe is answered by a Description once the agent's status is up to date.
type describe struct{}

func init() { onSubscription[describe]() }

func (describe) check(a *actor, _ *need) any {
	r := &a.record
	if len(r.Signals) > 0 {
		return nil
	}
	return Description{
		Facts: a.currentFacts(), Agent: r.Agent, Workspace: r.Workspace, CreatedBy: a.createdBy(), Pid: a.pid, Cols: r.Cols, Rows: r.Rows,
		ExitCode: a.exitCode(), Followed: a.followed(),
		certain: r.Exit != nil || a.shellHasTerminal(), steps: a.sampler.steps,
		marked: r.Prompt.Marked() || !a.isShell(), atPrompt: r.Prompt.Top().Phase == prompt.Ready, bracketed: a.screen.Modes().BracketedPaste,
	}
}

// Describe tells of the pane as it is now.
func (p *Pane) Describe() (Description, error) {
	known, err := await[Description](context.Background(), p, describe{})
	if err != nil || known.certain {
		return known, err
	}
	p.ref.Tell(p.glance(known.steps))
	return await[Description](context.Background(), p, describe{})
}

// Foreground names the program that has the terminal.
func (p *Pane) Foreground() messages.Foreground {
	front, _ := proc.ForegroundOf(p.master)
	// A pipeline is named for its end, which is the part that a person would be talking to.
	for _, process := range proc.Tree(p.pid, p.master) {
		if process.Foreground && process.Pid != p.pid {
			front.Name = process.Name
		}
	}
	return messages.Foreground{Name: front.Name, AwaitsInput: proc.AwaitsInput(p.master)}
}

// Processes lists what runs in the pane, and where it listens.
func (p *Pane) Processes() (messages.Processes, error) {
	known, err := p.Describe()
	found := messages.Processes{Context: messages.ProcessContext{LocalPty: true}}
	if err != nil || !known.Facts.Live {
		return found, err
	}
	tree := proc.Tree(p.pid, p.master)
	for _, process := range tree {
		found.Procs = append(found.Procs, messages.Process(process))
	}
	for _, port := range proc.Ports(tree) {
		found.Ports = append(found.Ports, messages.Port(port))
	}
	found.Context.AtPrompt, found.Context.BracketedPaste = known.atPrompt, known.bracketed
	if !known.marked {
		found.Context.AtPrompt = len(tree) > 0 && tree[0].Foreground && proc.AwaitsInput(p.master)
	}
	return found, nil
}
