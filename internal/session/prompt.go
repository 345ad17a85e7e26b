package session

import (
	"slices"

	"tty7/internal/shell"
)

// This file works out, from a pane's marks and what was typed into it, whether its shell is at
// a prompt with every line run. It is pure, and a Tracker is stored in the pane's record.
//
// Lines typed are counted against prompts shown. The count may be too high, since a program can eat
// a line, and is never too low. So zero is proof, and anything else is settled by asking the kernel.

// maxDepth bounds the shells within shells that output can make us believe in.
const maxDepth = 8

// A Phase is where a shell is in its loop. The values are stored.
type Phase uint8

// The phases. A shell that sends no marks is Starting until it first reads, and then Ready or Running.
const (
	Starting Phase = iota
	Ready
	Continuing
	Running
	Ending
)

// A Shell is the pane's own, or one that runs within it.
type Shell struct {
	Token   string
	Phase   Phase
	Dialect shell.Dialect
	// Version is that of the script that it loaded.
	Version int
	// Prompt is the count of its latest prompt, and Count the highest in any of its marks.
	Prompt, Count int
}

// A Shells follows one pane.
type Shells struct {
	// Shells has the pane's own process first. It has a Token only if it sends our marks.
	Shells []Shell
	// Unrun counts the lines that were typed and that no prompt has followed.
	Unrun int
	// Dirty says that the line editor may hold text.
	Dirty bool
	// Answered says that it may hold the answer to a query, which its program ended without reading.
	Answered bool
	// Seen says that the kernel has shown a reader behind a nested prompt, which output could fake.
	Seen bool
	// Obstacle is why the pane's own shell said that it may send no marks.
	Obstacle string
}

// A Transition is what a mark meant.
type Transition uint8

// The steps.
const (
	Nothing Transition = iota
	Prompted
	Entered
	Incomplete
	Began
	Ended
	Measured
	Redrawn
)

// NewShells follows a pane whose own process starts in this phase, and marks with token if it is not empty.
func NewShells(token string, phase Phase) Shells {
	return Shells{Shells: []Shell{{Token: token, Phase: phase}}}
}

// Depth is 0 unless the innermost shell is a nested one.
func (t *Shells) Depth() int { return len(t.Shells) - 1 }

// Top is the innermost shell.
func (t *Shells) Top() *Shell { return &t.Shells[t.Depth()] }

// Marked reports whether the innermost shell sends marks.
func (t *Shells) Marked() bool { return t.Depth() > 0 || t.Top().Token != "" }

// Idle reports that a shell is at its prompt and has run every line.
func (t *Shells) Idle() bool {
	return t.Top().Phase == Ready && t.Unrun == 0 && (t.Depth() == 0 || t.Seen)
}

// Typed takes note of input before it is written.
func (t *Shells) Typed(data []byte) {
	for _, b := range data {
		t.Dirty, t.Answered = !endsLine(b), t.Answered && !endsLine(b)
		// C-o runs the line and fetches another, and C-d leaves a nested shell.
		if endsLine(b) || b == 'O'&0x1f || b == 'D'&0x1f && t.Depth() > 0 {
			t.Unrun++
		}
	}
	if !t.Marked() && t.Top().Phase == Ready && t.Unrun > 0 {
		t.Top().Phase = Running
	}
}

func endsLine(b byte) bool { return b == '\r' || b == '\n' || b == 'C'&0x1f }

// Settle is for when the kernel shows that the shell has read everything and waits for more.
func (t *Shells) Settle() {
	t.Dirty = t.Dirty || t.Unrun > 0
	t.Unrun, t.Seen = 0, true
}

// Unmarked is for when the pane's own process waits for input with no marks, as after `exec sh`.
func (t *Shells) Unmarked() { *t = Shells{Shells: []Shell{{Phase: Ready}}, Obstacle: t.Obstacle} }

// ReplaceOuter is for when the innermost shell has taken the process of the one around it.
func (t *Shells) ReplaceOuter() { t.Shells = slices.Delete(t.Shells, t.Depth()-1, t.Depth()) }

// Apply takes a mark. Unless it meant Nothing, its shell is then the innermost.
func (t *Shells) Apply(mark shell.Mark) Transition {
	depth := t.depthOf(mark.Token)
	if depth < 0 {
		return t.meet(mark)
	}
	sender := &t.Shells[depth]
	if sender.Phase == Starting && (mark.Kind == shell.NoMarks || mark.Kind == shell.PromptEnd) {
		t.Obstacle = mark.Why
	}
	if mark.Token == "" {
		mark.Count = sender.guessCount(mark.Kind)
	}
	wasStarting, wasReady := sender.Phase == Starting, sender.Phase == Ready
	step := sender.apply(mark)
	if step != Nothing {
		t.Shells = t.Shells[:depth+1]
	}
	// A line that did not run may be offered again, and a command can leave text for the next.
	if step == Ended && wasReady || step == Prompted && mark.Length > 0 {
		t.Dirty = true
	}
	if step == Prompted && !wasStarting {
		t.Unrun, t.Seen = max(0, t.Unrun-1), false
	}
	return step
}

func (t *Shells) depthOf(token string) int {
	if token != "" {
		return slices.IndexFunc(t.Shells, func(s Shell) bool { return s.Token == token })
	}
	// A shell with our marks may send another tool's too, at its prompt.
	if top := t.Top(); top.Token != "" && top.Phase != Running {
		return -1
	}
	for depth := t.Depth(); depth > 0; depth-- {
		if t.Shells[depth].Token == "" {
			return depth
		}
	}
	return -1
}

// meet takes a mark from an unknown shell, which counts if it is a prompt within a running command.
func (t *Shells) meet(mark shell.Mark) Transition {
	top := t.Top()
	switch {
	case mark.Kind != shell.PromptEnd:
		return Nothing
	case t.Depth() > 0 && top.Phase != Running && mark.Token != "":
		t.Shells = t.Shells[:t.Depth()]
	case t.Marked() && top.Phase != Running, t.Depth() == maxDepth:
		return Nothing
	case !t.Marked():
		top.Phase = Running
	}
	t.Shells = append(t.Shells, Shell{Token: mark.Token, Phase: Ready, Dialect: dialectOf(mark), Version: mark.Version, Prompt: mark.Count, Count: mark.Count})
	t.Unrun, t.Seen = max(0, t.Unrun-1), false
	return Prompted
}

// guessCount numbers another tool's mark: a prompt is new if anything has happened since the last.
func (s *Shell) guessCount(kind byte) int {
	if (kind == shell.PromptStart || kind == shell.PromptEnd) && s.Phase != Ready {
		return s.Prompt + 1
	}
	return s.Count
}

func (s *Shell) apply(mark shell.Mark) Transition {
	if mark.Count < s.Count || s.Phase == Starting && mark.Kind != shell.PromptEnd {
		return Nothing
	}
	newer, editing := mark.Count > s.Count, s.Phase == Ready || s.Phase == Continuing
	s.Count = mark.Count
	switch {
	case mark.Kind == shell.PromptEnd && mark.Count > s.Prompt:
		s.Phase, s.Prompt, s.Dialect, s.Version = Ready, mark.Count, dialectOf(mark), mark.Version
		return Prompted
	case mark.Kind == shell.PromptEnd && s.Phase == Ready:
		return Redrawn
	// If bash's standard error is a pipe, the first script's D overtakes its C.
	case mark.Kind == shell.CommandStart && (editing || newer || s.Phase == Ending && s.Version == 0 && mark.Token != "" && mark.Count == s.Prompt):
		s.Phase = Running
		return Began
	case mark.Kind == shell.CommandEnd && s.Phase != Ending,
		mark.Kind == shell.PromptStart && s.Phase != Ending && mark.Count > s.Prompt:
		s.Phase = Ending
		return Ended
	case mark.Kind == shell.Incomplete && editing:
		s.Phase = Continuing
		return Incomplete
	case mark.Kind == shell.LineEntered && editing:
		return Entered
	case mark.Kind == shell.BufferLength && editing:
		return Measured
	}
	return Nothing
}

// dialectOf is empty for a shell that knows none of our private keys.
func dialectOf(mark shell.Mark) shell.Dialect {
	if mark.NoEditor || mark.Token == "" {
		return ""
	}
	return mark.Dialect
}
