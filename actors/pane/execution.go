package pane

import (
	"slices"
	"time"

	"tty7/internal/pane/prompt"
	"tty7/internal/pane/shell"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// sendPatience is how long after a send an exec waits for the prompt before it is refused.
	sendPatience = 2 * time.Second
	// endingLost is an exec whose line never arrived, because the server died just before typing it.
	endingLost messages.Ending = "lost"
)

// An execution is an exec whose line is typed, or about to be. It is stored, as a record is.
type execution struct {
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
	Ending    messages.Ending
	// Freed is the clock's reading for the prompt that ended it.
	Freed uint64

	// doubted says that a restart came between the decision to type and any sign of the line.
	doubted bool
}

type (
	// execReady is answered by an opening once an exec may be typed or must be refused.
	execReady struct{ since time.Time }
	// beginExec records an exec that is about to be typed. It is answered by an opening.
	beginExec struct{ key, line string }
	// findExec is answered by an execState, whose Key is empty if the exec is not known.
	findExec struct{ key string }
	// execEnded is answered by an execState once the exec has an ending.
	execEnded struct{ key string }
	// forgetLength comes before the key that makes a shell report its line's length. It is
	// answered by an opening.
	forgetLength struct{}
	// lengthReported is answered by that length.
	lengthReported struct{}
	// leftContinuation is answered once the shell no longer asks for the rest of a line.
	leftContinuation struct{}
)

type opening struct {
	refused   messages.Refusal
	dialect   shell.Dialect
	bracketed bool
	// dirty says that the line may hold text, and unfinished that the last send left some there.
	dirty, unfinished bool
	// answered says that it may hold the terminal's answer to a query.
	answered bool
}

type execState struct {
	execution
	view ptyio.View
}

func init() {
	onSubscription[execReady]()
	onRequest((*actor).beginExec)
	onRequest(func(a *actor, find findExec) (execState, error) { return a.execState(find.key), nil })
	onSubscription[execEnded]()
	onRequest(func(a *actor, _ forgetLength) (opening, error) {
		a.measured = nil
		return a.opening(), nil
	})
	onSubscription[lengthReported]()
	onSubscription[leftContinuation]()
}

func (r execReady) check(a *actor, need *need) any {
	shells := &a.record.Prompt
	if a.record.Exit != nil {
		return a.ended()
	}
	if shells.Marked() && a.atPrompt(need) {
		return a.opening()
	}
	// A prompt is on its way after a command's end, and one that is there may only lack the kernel's word.
	phase := shells.Top().Phase
	nearly := shells.Marked() && (phase == prompt.Ready || phase == prompt.Ending) && a.execAt(shells.Depth()) == nil
	switch {
	case shells.Marked() && a.starting(), !need.passed(a.lastInput.sent.Add(sendPatience)), nearly && !need.passed(r.since.Add(sendPatience)):
		return nil
	case !shells.Marked():
		return opening{refused: messages.RefusedNoMarks}
	}
	return opening{refused: messages.RefusedBusy}
}

func (a *actor) opening() opening {
	shells := &a.record.Prompt
	if !shells.Idle() {
		return opening{refused: messages.RefusedBusy}
	}
	return opening{
		dialect: shells.Top().Dialect, bracketed: a.screen.Modes().BracketedPaste,
		dirty: shells.Dirty, answered: shells.Answered, unfinished: a.lastInput.column > 0 && a.lastInput.stamp > a.record.Freed,
	}
}

func (a *actor) beginExec(begin beginExec) (opening, error) {
	if a.record.Exit != nil {
		return opening{}, a.ended()
	}
	open := a.opening()
	if open.refused != "" {
		return open, nil
	}
	a.noteTyping(typing{data: []byte{'\r'}, text: begin.line, first: true, echoed: true, entered: true})
	a.lastInput.sent = time.Time{}
	a.record.Execs = append(a.record.Execs, execution{Key: begin.key, Depth: a.record.Prompt.Depth(), Started: time.Now(), From: a.screen.Offset()})
	return open, nil
}

func (e execEnded) check(a *actor, need *need) any {
	if at := a.execIndex(e.key); at >= 0 {
		unmarkedBelow := a.record.Prompt.Shells[0].Token == "" && a.isShell()
		need.reading = need.reading || a.record.Execs[at].doubted || unmarkedBelow
		return nil
	}
	return a.execState(e.key)
}

func (lengthReported) check(a *actor, _ *need) any {
	if a.measured == nil {
		return nil
	}
	return *a.measured
}

func (leftContinuation) check(a *actor, _ *need) any {
	if a.record.Exit == nil && a.record.Prompt.Top().Phase == prompt.Continuing {
		return nil
	}
	return messages.Done{}
}

func (a *actor) execIndex(key string) int {
	return slices.IndexFunc(a.record.Execs, func(e execution) bool { return e.Key == key })
}

// execAt is the exec in progress in the shell at this depth, if there is one.
func (a *actor) execAt(depth int) *execution {
	if last := len(a.record.Execs) - 1; last >= 0 && a.record.Execs[last].Depth == depth {
		return &a.record.Execs[last]
	}
	return nil
}

func (a *actor) execState(key string) execState {
	state := execState{view: a.view()}
	if at := a.execIndex(key); at >= 0 {
		state.execution = a.record.Execs[at]
		state.To, state.Elapsed, state.Exit = state.view.End, time.Since(state.Started), nil
	} else if a.lastExec.Key == key {
		state.execution = a.lastExec
	} else {
		for next := range a.notes {
			if next.Exec != nil && next.Exec.Key == key {
				state.execution = *next.Exec
			}
		}
	}
	return state
}

// stepExecs follows a mark. Those of a shell within the command mean nothing to its exec.
func (a *actor) stepExecs(s step) {
	for last := len(a.record.Execs) - 1; last >= 0 && a.record.Execs[last].Depth >= s.depth; last-- {
		e := &a.record.Execs[last]
		e.doubted = e.doubted && s.kind == prompt.Redrawn
		switch {
		case s.kind == prompt.Redrawn && !e.Echoed:
			e.From = s.end
		case s.kind == prompt.Entered, s.kind == prompt.Began && !e.Ran:
			e.From, e.Echoed, e.Ran = s.end, true, s.kind == prompt.Began
		case s.kind == prompt.Ended && !e.Over:
			// Another tool's marks need not include a command's start.
			e.To, e.Over, e.Ran = s.start, true, e.Ran || s.mark.Token == ""
			// A prompt's start carries the last command's code, even if this line ran none.
			if s.mark.HasExit && (e.Ran || s.mark.Kind == shell.CommandEnd) {
				e.Exit = &s.mark.Exit
			}
		case s.kind == prompt.Incomplete:
			a.endExec(messages.EndingIncomplete, e.From)
		case s.kind == prompt.Prompted && e.Ran:
			a.endExec(messages.EndingFinished, s.start)
		case s.kind == prompt.Prompted:
			a.endExec(messages.EndingRejected, s.start)
		}
	}
}

// endExec ends the innermost exec, with its output ending at offset unless it is already over.
func (a *actor) endExec(ending messages.Ending, offset int64) {
	last := len(a.record.Execs) - 1
	e := a.record.Execs[last]
	if e.Ending, e.Elapsed, e.Freed = ending, time.Since(e.Started), a.record.Freed; !e.Over {
		e.To = offset
	}
	a.slot.Notes.Push(encode(&note{Exec: &e}))
	a.record.Execs, a.lastExec, a.changed = a.record.Execs[:last], e, true
}

func (a *actor) doubtExecs() {
	if e := a.execAt(0); e != nil && !e.Echoed && a.typists.Load() == 0 {
		e.doubted = true
	}
}

// giveUpOnExec is for a shell that waits at its prompt. It reports that no exec is still owed a mark.
func (a *actor) giveUpOnExec() bool {
	depth := a.record.Prompt.Depth()
	if e := a.execAt(depth); e != nil && e.doubted {
		a.endExec(endingLost, a.screen.Offset())
	}
	return a.execAt(depth) == nil
}
