package pane

import (
	"tty7/internal/agent"
	"tty7/messages"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
)

// processEnded begins a pane's end. It is over only when the terminal has been drained.
func (p *Pane) processEnded(exit keeper.Exit) {
	p.exit.Store(&exit)
	p.reader.Finish()
	p.ref.Tell(arrived{})
}

// finish is called when all the output that there will ever be has been parsed.
func (a *actor) finish() {
	exit := a.exit.Load()
	if exit == nil || a.record.Exit != nil {
		return
	}
	a.record.Exit, a.changed = exit, true
	a.endCommands(0, a.screen.Offset(), a.exitCode())
	for last := len(a.record.Execs) - 1; last >= 0; last-- {
		a.record.Execs[last].Exit = a.exitCode()
		a.endExec(messages.EndingPaneExited, a.screen.Offset())
	}
	a.signal(agent.Prompt())
	a.publishFacts()
	a.commit()
	a.expireIfOrphan()
	a.closeIfLeft()
	if a.reader.Deserted() {
		go a.giveTerminalBack()
	}
}

// giveTerminalBack frees the pty, unless the keeper has processes to end when the pane is closed.
func (p *Pane) giveTerminalBack() {
	if proc.SessionEnded(p.pid) {
		p.panes.Keeper.Release(p.ID)
		_ = p.master.Close()
	}
}

func (a *actor) exitCode() *int {
	if exit := a.record.Exit; exit != nil && exit.Known {
		return new(exit.Code)
	}
	return nil
}

func (a *actor) ended() error {
	return messages.Failf("the process of pane %%%d has ended; the pane can only be read or closed", a.ID)
}
