package session

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tty7/internal/shell"
	"tty7/messages"
)

// sendPatience is how long after a send an exec waits for the prompt before it is refused.
const sendPatience = 2 * time.Second

// checkedText is how much of a line is compared with what the shell runs.
const checkedText = 2 << 10

// The endings that no client is told as such.
const (
	// EndingLost is an exec whose line never arrived, because the server died just before typing it.
	EndingLost messages.Ending = "lost"
	// EndingUnknown is an exec whose marks may have been in output that could not be parsed.
	EndingUnknown messages.Ending = "unknown"
)

// An Exec is one whose line is typed, or about to be.
type Exec struct {
	Key     string
	Depth   int
	Started time.Time
	Elapsed time.Duration
	// From is where the output starts if Echoed is set, and else where the echo does.
	From, To int64
	Echoed   bool
	// Ran is set by the mark of a command's start, and Over by that of its end.
	Ran, Over bool
	Exit      *int
	// Command is its number in the history, or 0 if it ran none.
	Command int
	// Line is the start of what was typed, until the shell has said what it runs. Other is what it
	// said, if that was something else.
	Line, Other string
	Ending      messages.Ending
	// Freed is the clock's reading for the prompt that ended it.
	Freed uint64
	// Doubted says that a restart came between the decision to type and any sign of the line.
	Doubted bool `msgpack:"-"`
}

// An Opening says whether an exec may be typed now, and how.
type Opening struct {
	Refused messages.Refusal
	// Why is a phrase for a refusal that has a particular cause.
	Why    string
	Editor shell.Editor
	// Dirty says that the line may hold text, and Unfinished that the last send left some there.
	Dirty, Unfinished bool
	// Answered says that it may hold the terminal's answer to a query.
	Answered bool
}

// AwaitOpening reports whether an exec that has waited since a time may be typed or must be refused.
func (s *Session) AwaitOpening(since time.Time, need *Need) (_ Opening, decided bool) {
	shells := &s.Prompt
	if shells.Marked() && s.AtPrompt(need) {
		return s.Opening(), true
	}
	if startup, stuck := s.Stuck(need); stuck && startup.Asking {
		return Opening{Refused: messages.RefusedBusy, Why: fmt.Sprintf("its start-up files wait for input at %q", startup.Question)}, true
	} else if stuck {
		return Opening{Refused: messages.RefusedNoMarks, Why: "its start-up files gave the terminal to " + startup.Program}, true
	}
	// A prompt is on its way after a command's end, and one that is there may only lack the kernel's word.
	phase := shells.Top().Phase
	nearly := shells.Marked() && (phase == Ready || phase == Ending) && s.execAt(shells.Depth()) == nil
	switch {
	case shells.Marked() && s.Starting(), !s.Passed(s.LastInput.Sent.Add(sendPatience), need), nearly && !s.Passed(since.Add(sendPatience), need):
		return Opening{}, false
	case !shells.Marked():
		return Opening{Refused: messages.RefusedNoMarks, Why: shells.Obstacle}, true
	}
	return Opening{Refused: messages.RefusedBusy}, true
}

// Opening is that of this moment.
func (s *Session) Opening() Opening {
	shells := &s.Prompt
	if !shells.Idle() {
		return Opening{Refused: messages.RefusedBusy}
	}
	return Opening{
		Editor: s.editor(), Dirty: shells.Dirty, Answered: shells.Answered, Unfinished: s.LastInput.Column > 0 && s.LastInput.Stamp > s.Freed,
	}
}

func (s *Session) editor() shell.Editor {
	top := s.Prompt.Top()
	return shell.Editor{Dialect: top.Dialect, Version: top.Version, Bracketed: s.Screen.Modes().BracketedPaste}
}

// BeginExec records an exec whose line is about to be typed, unless it is refused.
func (s *Session) BeginExec(key, text string) Opening {
	opening := s.Opening()
	if opening.Refused == "" {
		line := opening.Editor.Line(text)
		s.ExecText = clip(text, maxCommandText)
		s.NoteTyping(Typing{Data: []byte{'\r'}, Text: line, First: true, Echoed: true, Entered: true})
		s.LastInput.Sent = time.Time{}
		begun := Exec{Key: key, Depth: s.Prompt.Depth(), Started: s.Now, From: s.Screen.Offset()}
		if !opening.Editor.Recalls(line) {
			begun.Line = clip(line, checkedText)
		}
		s.Execs = append(s.Execs, begun)
	}
	return opening
}

// ExecInProgress is the exec with this key as far as it has got, unless it has ended or never began.
func (s *Session) ExecInProgress(key string, need *Need) (Exec, bool) {
	at := slices.IndexFunc(s.Execs, func(e Exec) bool { return e.Key == key })
	if at < 0 {
		return Exec{}, false
	}
	e := s.Execs[at]
	unmarkedBelow := s.Prompt.Shells[0].Token == "" && s.IsShell()
	// A new prompt within the command may be that of a shell that has replaced the exec's.
	unseenAbove := s.Prompt.Depth() > e.Depth && s.Prompt.Top().Phase == Ready && !s.Prompt.Seen
	need.Reading = need.Reading || e.Doubted || unmarkedBelow || unseenAbove
	e.To, e.Elapsed, e.Exit = s.Screen.Offset(), s.Now.Sub(e.Started), nil
	return e, true
}

// ExecAwaitsInput reports that an exec's command, and not its shell, waits for input.
func (s *Session) ExecAwaitsInput(e Exec, need *Need) bool {
	return e.Ran && !e.Over && s.WantsInput(need)
}

// ForgetLength comes before the key that makes a shell report the length of its edit buffer.
func (s *Session) ForgetLength() { s.measured = nil }

// Length is that report, or nil until it comes.
func (s *Session) Length() *int { return s.measured }

// LoseTrack is for when some output could not be parsed. No exec in progress can be told its outcome.
func (s *Session) LoseTrack() {
	for len(s.Execs) > 0 {
		s.endExec(EndingUnknown, s.Screen.Offset())
	}
}

// execAt is the exec in progress in the shell at this depth, if there is one.
func (s *Session) execAt(depth int) *Exec {
	if last := len(s.Execs) - 1; last >= 0 && s.Execs[last].Depth == depth {
		return &s.Execs[last]
	}
	return nil
}

// stepExecs follows a mark. Those of a shell within the command mean nothing to its exec.
func (s *Session) stepExecs(step step) {
	for last := len(s.Execs) - 1; last >= 0 && s.Execs[last].Depth >= step.depth; last-- {
		e := &s.Execs[last]
		e.Doubted = e.Doubted && step.kind == Redrawn
		if step.kind == Began && !e.Ran {
			e.Command, e.Over = s.CommandCount, false
			e.check(step.mark.Command)
		}
		switch {
		case step.kind == Redrawn && !e.Echoed:
			e.From = step.end
		case step.kind == Entered, step.kind == Began && !e.Ran:
			e.From, e.Echoed, e.Ran = step.end, true, step.kind == Began
		case step.kind == Ended && !e.Over:
			// Another tool's marks need not include a command's start.
			e.To, e.Over, e.Ran = step.start, true, e.Ran || step.mark.Token == ""
			// A prompt's start carries the last command's code, even if this line ran none.
			if step.mark.HasExit && (e.Ran || step.mark.Kind == shell.CommandEnd) {
				e.Exit = &step.mark.Exit
			}
		case step.kind == Incomplete:
			s.endExec(messages.EndingIncomplete, e.From)
		case step.kind == Prompted && e.Ran:
			s.endExec(messages.EndingFinished, step.start)
		case step.kind == Prompted:
			s.endExec(messages.EndingRejected, step.start)
		}
	}
}

// check compares the line with what the shell says that it runs, where it says. Blanks do not
// count, since a shell may tidy them for its history.
func (e *Exec) check(running string) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	want, got := squeeze(e.Line), squeeze(running)
	clipped := len(e.Line) > checkedText-utf8.UTFMax
	if want != "" && got != "" && got != want && (!clipped || !strings.HasPrefix(got, want)) {
		e.Other = clip(running, checkedText)
	}
	e.Line = ""
}

// giveUpOnExec is for a shell that waits at its prompt. It reports that no exec is still owed a mark.
func (s *Session) giveUpOnExec() bool {
	depth := s.Prompt.Depth()
	if e := s.execAt(depth); e != nil && e.Doubted {
		s.endExec(EndingLost, s.Screen.Offset())
	}
	return s.execAt(depth) == nil
}

// endExec ends the innermost exec, with its output ending at offset unless it is already over.
func (s *Session) endExec(ending messages.Ending, offset int64) {
	last := len(s.Execs) - 1
	e := s.Execs[last]
	e.Line = ""
	e.Ending, e.Elapsed, e.Freed = ending, s.Now.Sub(e.Started), s.Freed
	if !e.Over {
		e.To = offset
	}
	s.Effects.Notes = append(s.Effects.Notes, Note{Exec: &e})
	s.Return(e.To)
	s.Execs, s.Unsaved = s.Execs[:last], true
}
