package session

import (
	"time"

	"tty7/internal/shell"
)

// The rules for prompts that are not those of the pane's own shell. Any command can print marks, so
// such a prompt counts only if the kernel shows a reader that could have drawn it.

// fromAnotherPane reports a mark of a shell that tty7 itself started elsewhere. It can only be a copy.
func (s *Session) fromAnotherPane(mark shell.Mark) bool {
	return mark.Token != "" && mark.Token != s.Prompt.Shells[0].Token && shell.PidOf(mark.Token) == 0
}

// couldBeNested reports that a reader may be the innermost shell, or a relay to it.
func (s *Session) couldBeNested(seen Sample) bool {
	front := seen.Foreground
	switch pid := shell.PidOf(s.Prompt.Top().Token); {
	case pid == front.Pid:
		return true
	case front.Pid == s.Pid && s.Prompt.Shells[0].Token != "" && !s.replaced(front):
		return false // fish 4 sends plain marks around its own `read`
	case seen.Transparent, s.relayed(seen):
		return true
	case pid == 0 && isKnownShell(front.Name):
		return true
	}
	// A shell in a sandbox numbers its processes differently, and may not lead its job.
	return !seen.LineMode && isKnownShell(seen.Last)
}

// relayed reports that the reader only passes input on. A relay may ask for a password first, or
// whether to trust a host, and does that in line mode, after a question.
func (s *Session) relayed(seen Sample) bool {
	return seen.Relay != "" && (!seen.LineMode || s.Screen.Cursor().Col == 0)
}

// Hidden names the relay, quiet for so long, that hides whether a program waits for input.
func (s *Session) Hidden(quiet time.Duration, need *Need) string {
	if s.ShellHasTerminal() || s.Prompt.Depth() > 0 {
		return ""
	}
	need.Reading = true
	if seen, valid := s.recent(); valid && seen.Reading && s.relayed(seen) && s.Passed(s.QuietSince().Add(quiet), need) {
		return seen.Relay
	}
	return ""
}

// adoptReplacement is for a shell that has run `exec` of another with our marks. The new one took the
// old one's process, so the old one's command is over.
func (s *Session) adoptReplacement(seen Sample) {
	shells := &s.Prompt
	outer, pid := shells.Depth()-1, shell.PidOf(shells.Top().Token)
	outerPid := shell.PidOf(shells.Shells[outer].Token)
	if outer == 0 && s.IsShell() {
		outerPid = s.Pid
	}
	if pid == 0 || pid != outerPid || pid != seen.Foreground.Pid && (outer == 0 || !seen.Transparent) {
		return
	}
	ended := step{kind: Ended, mark: shell.Mark{Kind: shell.CommandEnd, HasExit: true}, depth: outer, start: s.promptStart}
	if e := s.execAt(outer); e != nil {
		ended.start = max(ended.start, e.From)
	}
	s.stepCommands(ended)
	s.stepExecs(ended)
	s.stepExecs(step{kind: Prompted, depth: outer, start: ended.start})
	shells.ReplaceOuter()
	if outer == 0 {
		s.ShellArgv = seen.Foreground.Argv
	}
}
