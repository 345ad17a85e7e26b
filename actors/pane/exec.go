package pane

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"tty7/internal/deadline"
	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

type (
	// awaitOpening is answered by a session.Opening once an exec may be typed or must be refused.
	awaitOpening struct{ Since time.Time }
	// findExec is answered by an ExecState, whose Key is empty if the exec is not known. If Ended is
	// set, that waits until the exec has an ending, which with StopAtInput may be EndingAwaitingInput.
	findExec struct {
		Key                string
		Ended, StopAtInput bool
	}
)

// An execState is an exec with the log that holds its output.
type execState struct {
	session.Exec
	Log ptyio.Extent
}

// A refusal is an exec that typed nothing.
type refusal struct {
	Refused messages.Refusal
	Why     string
}

func (r refusal) Error() string { return string(r.Refused) }

// exec types a line at the prompt and streams what it printed.
func (p handle) exec(ctx context.Context, request messages.Exec) (messages.Executed, error) {
	if err := session.CheckKey(request.Key); err != nil {
		return messages.Executed{}, err
	}
	if len(request.Line) > shell.MaxScript {
		return messages.Executed{}, messages.Failf("%d bytes is over the limit of %d MiB for one exec, so nothing was typed; put the script in a file", len(request.Line), shell.MaxScript>>20)
	}
	request.Line = shell.Script(request.Line)
	if strings.ContainsFunc(request.Line, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return p.refuse(ctx, refusal{Refused: messages.RefusedControl, Why: "the text has a control character"}), nil
	}
	if shell.Blank(request.Line) {
		return messages.Executed{Ending: messages.EndingFinished, Exit: new(0)}, nil
	}
	state, err := p.execute(ctx, typeExec{Key: request.Key, Line: request.Line, Deadline: deadlineOf(ctx, request.Timeout)}, request.Again, request.StopAtInput)
	if refused, ok := errors.AsType[refusal](err); ok {
		return p.refuse(ctx, refused), nil
	}
	if timedOut(err) {
		state, err = ask[execState](ctx, p, findExec{Key: request.Key})
		state.Ending = cmp.Or(state.Ending, messages.EndingTimedOut)
	}
	switch {
	case messages.CauseOf(err) == messages.CauseNoPane:
		return messages.Executed{Ending: messages.EndingPaneExited, Problem: fmt.Sprintf("pane %%%d was closed", p.ID)}, nil
	case err != nil:
		return messages.Executed{}, err
	case state.Ending == session.EndingUnknown:
		return messages.Executed{}, messages.Failf("part of the output of pane %%%[1]d could not be parsed, so how the command ended is unknown; see `tty7 capture %%%[1]d` and `tty7 server logs`", p.ID)
	}
	if state.Key != "" && (state.Ending == messages.EndingTimedOut || state.Ending == messages.EndingAwaitingInput) {
		p.Actor.Hand(messages.MoveMark{Pane: p.ID, Returned: &state.To})
	}
	return p.report(ctx, state, request.Raw, streamOf(ctx))
}

func (p handle) refuse(ctx context.Context, r refusal) messages.Executed {
	var problem string
	var advice messages.Advice
	switch {
	case r.Refused == messages.RefusedNoMarks && r.Why == "":
		problem, advice = fmt.Sprintf("pane %%%d has no shell that sends prompt marks", p.ID), messages.AdviceGiveMarks
	case r.Refused == messages.RefusedNoMarks:
		problem, advice = fmt.Sprintf("the shell of pane %%%d sends no prompt marks, because %s", p.ID, r.Why), messages.AdviceSkipStartup
	case r.Refused == messages.RefusedControl:
		why := cmp.Or(r.Why, "its shell takes no line breaks or tabs within a command")
		problem, advice = fmt.Sprintf("nothing was typed into pane %%%d, because %s", p.ID, why), messages.AdviceSendInstead
	case r.Refused == messages.RefusedTyped:
		problem, advice = fmt.Sprintf("pane %%%d has text typed at its prompt", p.ID), messages.AdviceClearLine
	case r.Why != "":
		problem, advice = fmt.Sprintf("not at its prompt: the shell of pane %%%d is starting, and %s", p.ID, r.Why), messages.AdviceAnswerStartup
	default:
		problem, advice = p.explainWork(ctx, "not at its prompt: ")
	}
	return messages.Executed{Ending: messages.EndingRefused, Refused: r.Refused, Problem: problem, Advice: advice}
}

func (p handle) execute(ctx context.Context, line typeExec, again, stopAtInput bool) (state execState, err error) {
	limited, cancel := deadline.Until(ctx, line.Deadline)
	defer cancel()
	if again {
		state, err = ask[execState](ctx, p, findExec{Key: line.Key})
	}
	if again && err == nil {
		_, err = await[messages.Refusal](ctx, p, typeExec{Key: line.Key, Line: line.Line, Rest: true, Recorded: state.Key != ""})
	}
	if err == nil && state.Key == "" {
		err = p.typeLine(limited, line)
	}
	if err == nil {
		state, err = await[execState](limited, p, findExec{Key: line.Key, Ended: true, StopAtInput: stopAtInput})
	}
	switch {
	case err != nil:
	case state.Ending == messages.EndingFinished, state.Ending == messages.EndingRejected, state.Ending == messages.EndingAwaitingInput:
		p.Actor.Hand(messages.MoveMark{Pane: p.ID, To: state.Freed})
	case state.Ending == messages.EndingIncomplete:
		_, err = ask[messages.Done](context.WithoutCancel(ctx), p, cancelLine{})
	case state.Ending == session.EndingLost && state.From == state.To:
		return p.execute(ctx, line, false, stopAtInput)
	case state.Ending == session.EndingLost:
		err = messages.Failf("the server restarted while the line was being typed, and it did not run").Advise(messages.AdviceCancelLine, p.ID)
	}
	return state, err
}

// typeLine may give up at the deadline, since the pane records no exec after it.
func (p handle) typeLine(ctx context.Context, line typeExec) error {
	opening, err := await[session.Opening](ctx, p, awaitOpening{time.Now()})
	if err == nil && opening.Refused == "" {
		opening.Refused, err = await[messages.Refusal](ctx, p, line)
	}
	if err == nil && opening.Refused != "" {
		return refusal{opening.Refused, opening.Why}
	}
	return err
}

func (p handle) report(ctx context.Context, state execState, raw bool, out io.Writer) (result messages.Executed, err error) {
	result = messages.Executed{Ending: state.Ending, Exit: state.Exit, Elapsed: state.Elapsed, Command: state.Command}
	switch {
	case state.Other != "":
		result.Ending, result.Exit = messages.EndingAltered, nil
		result.Problem = fmt.Sprintf("the line editor of pane %%%d changed the line, and the shell ran %q; a key binding or hook of that shell is the cause", p.ID, state.Other)
	case state.Ending == messages.EndingRejected:
		result.Problem = "the shell rejected the line"
		// With no command run, a code of 0 is the previous command's.
		if state.Exit == nil || *state.Exit == 0 {
			result.Exit = new(1)
		}
	case state.Ending == messages.EndingIncomplete:
		result.Problem = "incomplete line, such as an open quote; it was cancelled and nothing ran"
	case state.Ending == messages.EndingTimedOut && state.Key == "":
		result.Problem = fmt.Sprintf("timed out before pane %%%d could take the line; nothing was typed that could run later", p.ID)
	case state.Ending == messages.EndingTimedOut:
		result.Problem, result.Advice = p.explainWork(ctx, "timed out: ")
	case state.Ending == messages.EndingAwaitingInput:
		result.Problem, result.Advice = p.explainWork(ctx, "")
	}
	span := output.Range{View: p.view(ctx, state.Log), From: state.From, To: max(state.From, state.To)}
	if !state.Echoed {
		span = span.AfterFirstLine()
	}
	text := &replacementSpotter{Writer: out}
	result.Dropped, err = p.whole(ctx, span, func(span output.Range) (int64, error) {
		if raw || span.From == span.To {
			return span.Raw(out)
		}
		if state.Ran {
			return span.Text(text, vtgrid.Printed, 0)
		}
		return span.Text(out, vtgrid.Isolated, 0) // The shell's complaint has its line editor's blank lines around it.
	})
	result.Bytes = span.To - span.From - result.Dropped
	if text.seen && result.Problem == "" {
		result.Problem = "the text has U+FFFD, which stands for bytes that are not UTF-8; the raw output has them"
	}
	if errors.Is(err, output.ErrTooMuchText) {
		result.Problem, result.Truncated = strings.TrimPrefix(result.Problem+"; "+output.ErrTooMuchText.Error(), "; "), true
		return result, nil
	}
	return result, err
}

// A replacementSpotter notes whether text has the replacement character. No write splits a character.
type replacementSpotter struct {
	io.Writer
	seen bool
}

func (s *replacementSpotter) Write(text []byte) (int, error) {
	s.seen = s.seen || bytes.Contains(text, []byte("\ufffd"))
	return s.Writer.Write(text)
}

func (a *actor) findExec(find findExec, need *session.Need) any {
	found, inProgress := a.ExecInProgress(find.Key, need)
	switch {
	case inProgress && find.StopAtInput && a.ExecAwaitsInput(found, need):
		found.Ending, found.Freed = messages.EndingAwaitingInput, a.InputWanted
	case inProgress && find.Ended:
		return nil
	case inProgress:
	case a.lastExec.Key == find.Key:
		found = a.lastExec
	default:
		for note := range a.notes {
			if note.Exec != nil && note.Exec.Key == find.Key {
				found = *note.Exec
			}
		}
	}
	return execState{Exec: found, Log: a.log()}
}

func (a *actor) notes(yield func(session.Note) bool) {
	for _, item := range a.slot.Notes.All() {
		if note, err := session.Decode[session.Note](item); err == nil && !yield(note) {
			return
		}
	}
}

func (a *actor) awaitOpening(await awaitOpening, need *session.Need) any {
	if a.Exit != nil {
		return a.Ended()
	}
	return when(a.AwaitOpening(await.Since, need))
}
