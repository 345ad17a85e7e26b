package pane

import (
	"path/filepath"
	"time"

	"tty7/internal/agent"
	"tty7/internal/pane/prompt"
	"tty7/internal/pane/shell"
	"tty7/ptyio"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

// How long a shell must be seen waiting before lines that no prompt followed count as eaten.
const (
	// settleTime lets output that is on its way arrive.
	settleTime = 10 * time.Millisecond
	// slowSettleTime is for when the lines may be crossing a network, may have started a
	// program whose mark is still unread, or have had no effect at all.
	slowSettleTime = 400 * time.Millisecond
)

// A step is a mark that meant something.
type step struct {
	kind  prompt.Step
	mark  shell.Mark
	depth int
	// start and end are the mark's offsets.
	start, end int64
}

func (a *actor) marked(mark shell.Mark, start int64) {
	wasStarting := a.starting()
	meant := a.record.Prompt.Apply(mark)
	if meant == prompt.Nothing {
		return
	}
	a.changed = true
	a.sampler.stirred()
	taken := step{kind: meant, mark: mark, depth: a.record.Prompt.Depth(), start: start, end: a.screen.Offset()}
	if meant == prompt.Prompted && !wasStarting {
		a.freed()
	}
	a.stepCommands(taken)
	a.stepExecs(taken)
	switch meant {
	case prompt.Measured:
		a.measured = &mark.Length
	case prompt.Ended:
		a.tidyAfter(mark)
	case prompt.Prompted:
		if a.shellHasTerminal() {
			a.record.Program, a.facts.foreground = filepath.Base(a.record.ShellArgv[0]), proc.Foreground{}
		}
	}
}

// freed notes that a shell has come back to its prompt.
func (a *actor) freed() {
	a.record.Freed = a.tick()
	a.signal(agent.Prompt())
}

// tidyAfter cleans up after a full-screen program that had no chance to. A command that succeeds
// and leaves the alternate screen on, such as `tput smcup`, meant to.
func (a *actor) tidyAfter(mark shell.Mark) {
	modes := a.screen.Modes()
	mouse := modes.Mouse != vtgrid.MouseOff
	if modes.AltScreen && mouse || mark.Exit != 0 && (modes.AltScreen || mouse) {
		a.screen.Tidy()
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Tidy, Offset: a.screen.Offset()})
	}
}

func (a *actor) isShell() bool { return a.record.ShellArgv != nil }

func (a *actor) starting() bool { return a.record.Prompt.Top().Phase == prompt.Starting }

// atPrompt reports that some shell is at its prompt and has run all that was typed.
func (a *actor) atPrompt(need *need) bool {
	shells := &a.record.Prompt
	if a.record.Exit != nil || a.typists.Load() > 0 {
		return false
	}
	if shells.Idle() {
		return true
	}
	// A shell with marks tells when a command ends, so nobody polls through one.
	ownIsUnmarked := a.isShell() && shells.Shells[0].Token == ""
	need.reading = need.reading || ownIsUnmarked || a.starting() || shells.Top().Phase == prompt.Ready
	return false
}

func (a *actor) free(need *need) bool { return a.isShell() && a.atPrompt(need) }

// settle takes the kernel's word that the foreground has been waiting for input.
func (a *actor) settle(seen sample, still time.Duration) {
	shells := &a.record.Prompt
	switch {
	case shells.Idle():
	case shells.Depth() > 0 && shells.Shells[0].Token != "" && seen.foreground.Pid == a.pid && !a.replaced(seen.foreground):
		// No other shell is there: fish 4 sends plain marks around its own `read`.
	case shells.Marked() && shells.Top().Phase == prompt.Ready:
		a.settleMarked(seen, still)
	case !a.isShell() || seen.foreground.Pid != a.pid || still == 0:
	case shells.Shells[0].Token == "" && (shells.Depth() == 0 || seen.lineMode), a.starting() && a.replaced(seen.foreground):
		if !a.starting() || shells.Unrun > 0 {
			a.freed()
		}
		a.leaveShells()
		shells.Unmarked()
	}
}

func (a *actor) settleMarked(seen sample, still time.Duration) {
	shells := &a.record.Prompt
	enough := settleTime
	switch {
	case shells.Unrun == 0:
		enough = 0
	case seen.foreground.Pid != a.pid || shells.Depth() > 0 || a.record.Freed < a.lastInput.stamp || a.execAt(shells.Depth()) != nil:
		enough = slowSettleTime
	}
	if still < enough || !a.giveUpOnExec() {
		return
	}
	if shells.Unrun > 0 && a.record.Freed < a.lastInput.stamp {
		a.freed()
	}
	shells.Settle()
	a.changed = true
}

// leaveShells ends what was in progress in shells whose marks will never come.
func (a *actor) leaveShells() {
	gone := step{kind: prompt.Prompted, start: a.screen.Offset()}
	a.stepCommands(gone)
	a.stepExecs(gone)
	a.changed = true
}
