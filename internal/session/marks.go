package session

import (
	"path/filepath"
	"time"

	"tty7/internal/agent"
	"tty7/internal/shell"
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
	kind  Transition
	mark  shell.Mark
	depth int
	// start and end are the mark's offsets.
	start, end int64
}

func (s *Session) marked(mark shell.Mark, start int64) {
	if s.agentsMark(mark) || s.fromAnotherPane(mark) {
		return
	}
	if mark.Kind == shell.PromptStart {
		s.promptStart = start
	}
	wasStarting := s.Starting()
	meant := s.Prompt.Apply(mark)
	if meant == Nothing {
		return
	}
	s.Unsaved = true
	s.stir()
	taken := step{kind: meant, mark: mark, depth: s.Prompt.Depth(), start: start, end: s.Screen.Offset()}
	if meant == Prompted && !wasStarting {
		s.freed()
	}
	s.stepCommands(taken)
	s.stepExecs(taken)
	switch meant {
	case Measured:
		s.measured = &mark.Length
	case Ended:
		s.LastEnd = start
		s.tidyAfter(mark)
	case Prompted:
		if s.ShellHasTerminal() {
			s.Program, s.foreground = filepath.Base(s.ShellArgv[0]), proc.Foreground{}
		}
	}
}

// freed notes that a shell has come back to its prompt.
func (s *Session) freed() {
	s.Freed = s.tick()
	s.Signal(agent.Prompt())
}

// tidyAfter cleans up after a full-screen program that had no chance to. A command that succeeds
// and leaves the alternate screen on, such as `tput smcup`, meant to.
func (s *Session) tidyAfter(mark shell.Mark) {
	modes := s.Screen.Modes()
	mouse := modes.Mouse != vtgrid.MouseOff
	// These would send the shell reports that it cannot read.
	reports := mouse || modes.KeyFlags != 0 || modes.OtherKeys != 0 || modes.ColorReports
	if modes.AltScreen && mouse || mark.Exit != 0 && (modes.AltScreen || reports) {
		s.Screen.Tidy()
		s.Effects.Tidied = append(s.Effects.Tidied, s.Screen.Offset())
	}
}

// IsShell reports that the pane's own process is a shell.
func (s *Session) IsShell() bool { return s.ShellArgv != nil }

// Starting reports that the shell has not yet shown its first prompt.
func (s *Session) Starting() bool { return s.Prompt.Top().Phase == Starting }

// AtPrompt reports that some shell is at its prompt and has run all that was typed.
func (s *Session) AtPrompt(need *Need) bool {
	shells := &s.Prompt
	if s.Exit != nil || s.Typing() {
		return false
	}
	if shells.Idle() {
		return true
	}
	// A shell with marks tells when a command ends, so nobody polls through one.
	ownIsUnmarked := s.IsShell() && shells.Shells[0].Token == ""
	need.Reading = need.Reading || ownIsUnmarked || s.Starting() || shells.Top().Phase == Ready
	return false
}

// Free is AtPrompt for a pane whose own process is a shell.
func (s *Session) Free(need *Need) bool { return s.IsShell() && s.AtPrompt(need) }

// settle takes the kernel's word that the foreground has been waiting for input.
func (s *Session) settle(seen Sample, waited time.Duration) {
	shells := &s.Prompt
	switch {
	case shells.Idle():
	case shells.Depth() > 0 && shells.Shells[0].Token != "" && !s.couldBeNested(seen):
	case shells.Marked() && shells.Top().Phase == Ready && (shells.Depth() == 0 || s.couldBeNested(seen)):
		if shells.Depth() > 0 {
			s.adoptReplacement(seen)
		}
		s.settleMarked(seen, waited)
	case !s.IsShell() || seen.Foreground.Pid != s.Pid || waited == 0:
	case shells.Shells[0].Token == "" && (shells.Depth() == 0 || seen.LineMode), s.Starting() && s.replaced(seen.Foreground),
		s.Starting() && shells.Obstacle != "" && waited >= steadyTime:
		if !s.Starting() || shells.Unrun > 0 {
			s.freed()
		}
		s.leaveShells()
		shells.Unmarked()
	}
}

func (s *Session) settleMarked(seen Sample, waited time.Duration) {
	shells := &s.Prompt
	enough := settleTime
	switch {
	case shells.Unrun == 0:
		enough = 0
	case seen.Foreground.Pid != s.Pid || shells.Depth() > 0 || s.Freed < s.LastInput.Stamp || s.execAt(shells.Depth()) != nil:
		enough = slowSettleTime
	}
	if waited < enough || !s.giveUpOnExec() {
		return
	}
	if shells.Unrun > 0 && s.Freed < s.LastInput.Stamp {
		s.freed()
	}
	shells.Settle()
	s.Unsaved = true
}

// leaveShells ends what was in progress in shells whose marks will never come.
func (s *Session) leaveShells() {
	gone := step{kind: Prompted, start: s.Screen.Offset()}
	s.stepCommands(gone)
	s.stepExecs(gone)
	s.Unsaved = true
}
