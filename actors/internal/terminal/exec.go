package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"tty7/actors/internal/input"
	"tty7/internal/host/deadline"
	"tty7/internal/pane/replay"
	"tty7/internal/pane/session"
	"tty7/internal/pane/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

type (
	// AwaitOpening is answered by a session.Opening once an exec may be typed or must be refused.
	AwaitOpening struct{ Since time.Time }
	// FindExec is answered by an ExecState, whose Key is empty if the exec is not known. If Ended is
	// set, that waits until the exec has an ending, which with StopAtInput may be EndingAwaitingInput.
	FindExec struct {
		Key                string
		Ended, StopAtInput bool
	}
)

// An ExecState is an exec with the log that holds its output.
type ExecState struct {
	session.Exec
	Log ptyio.Extent
}

// A refusal is an exec that typed nothing.
type refusal struct {
	Refused messages.Refusal
	Why     string
}

func (r refusal) Error() string { return string(r.Refused) }

// Exec types a line at the prompt and writes what it printed to out.
func (p Pane) Exec(ctx context.Context, request messages.Exec, out io.Writer) (messages.Executed, error) {
	if err := session.CheckKey(request.Key); err != nil {
		return messages.Executed{}, err
	}
	request.Line = shell.Script(request.Line)
	if strings.ContainsFunc(request.Line, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return p.refuse(ctx, refusal{Refused: messages.RefusedControl, Why: "the text has a control character"}), nil
	}
	if shell.Blank(request.Line) {
		return messages.Executed{Ending: messages.EndingFinished, Exit: new(0)}, nil
	}
	state, err := p.execute(ctx, input.Exec{Key: request.Key, Line: request.Line, Deadline: deadline.After(request.Timeout)}, request.Again, request.StopAtInput)
	if refused, ok := errors.AsType[refusal](err); ok {
		return p.refuse(ctx, refused), nil
	}
	if timedOut(err) {
		state, err = ask[ExecState](ctx, p, FindExec{Key: request.Key})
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
	return p.report(ctx, state, request.Raw, out)
}

func (p Pane) refuse(ctx context.Context, r refusal) messages.Executed {
	var problem string
	switch r.Refused {
	case messages.RefusedNoMarks:
		problem = fmt.Sprintf("pane %%%d has no shell that sends prompt marks; use `send --wait`, or load `tty7 shell-init` in it", p.ID)
		if r.Why != "" {
			problem = fmt.Sprintf("the shell of pane %%%d sends no prompt marks, because %s; use `send --wait`, or skip that when TTY7 is set", p.ID, r.Why)
		}
	case messages.RefusedControl:
		problem = fmt.Sprintf("nothing was typed into pane %%%d, because %s; use `send`", p.ID, cmp.Or(r.Why, "its shell takes no line breaks or tabs within a command"))
	case messages.RefusedTyped:
		problem = fmt.Sprintf("pane %%%d has text typed at its prompt; clear it with `send --key C-u`, or run it with `send --enter`", p.ID)
	default:
		problem = fmt.Sprintf("not at its prompt: the shell of pane %%%[1]d is starting, and %[2]s; answer it with `tty7 send %%%[1]d KEY`", p.ID, r.Why)
		if r.Why == "" {
			work := p.work(ctx)
			problem = fmt.Sprintf("not at its prompt: %v; %s", work, work.advice())
		}
	}
	return messages.Executed{Ending: messages.EndingRefused, Refused: r.Refused, Problem: problem}
}

func (p Pane) execute(ctx context.Context, line input.Exec, again, stopAtInput bool) (state ExecState, err error) {
	limited, cancel := deadline.Until(ctx, line.Deadline)
	defer cancel()
	if again {
		state, err = ask[ExecState](ctx, p, FindExec{Key: line.Key})
	}
	if err == nil && state.Key == "" {
		err = p.typeLine(ctx, limited, line)
	}
	if err == nil {
		state, err = await[ExecState](limited, p, FindExec{Key: line.Key, Ended: true, StopAtInput: stopAtInput})
	}
	switch {
	case err != nil:
	case state.Ending == messages.EndingFinished, state.Ending == messages.EndingRejected, state.Ending == messages.EndingAwaitingInput:
		p.Actor.Tell(messages.MoveMark{Pane: p.ID, To: state.Freed})
	case state.Ending == messages.EndingIncomplete:
		_, err = ask[messages.Done](context.WithoutCancel(ctx), p, input.CancelLine{})
	case state.Ending == session.EndingLost && state.From == state.To:
		return p.execute(ctx, line, false, stopAtInput)
	case state.Ending == session.EndingLost:
		err = messages.Failf("the server restarted while the line was being typed, and it did not run; clear it with `send %%%d --key C-c`", p.ID)
	}
	return state, err
}

// typeLine leaves the deadline of the typing itself to the input actor, which alone knows whether it has begun.
func (p Pane) typeLine(ctx, limited context.Context, line input.Exec) error {
	opening, err := await[session.Opening](limited, p, AwaitOpening{time.Now()})
	if err == nil && opening.Refused == "" {
		opening.Refused, err = await[messages.Refusal](ctx, p, line)
	}
	if err == nil && opening.Refused != "" {
		return refusal{opening.Refused, opening.Why}
	}
	return err
}

func (p Pane) report(ctx context.Context, state ExecState, raw bool, out io.Writer) (result messages.Executed, err error) {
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
		result.Problem = fmt.Sprintf("timed out before pane %%%d showed a prompt; nothing was typed", p.ID)
	case state.Ending == messages.EndingTimedOut:
		work := p.work(ctx)
		result.Problem = fmt.Sprintf("timed out: %v; %s", work, work.advice())
	case state.Ending == messages.EndingAwaitingInput:
		work := p.work(ctx)
		result.Problem = fmt.Sprintf("%v; %s", work, work.advice())
	}
	output := replay.Range{View: p.Memory.View(state.Log), From: state.From, To: max(state.From, state.To)}
	if !state.Echoed {
		output = output.AfterFirstLine()
	}
	result.Dropped, err = p.whole(ctx, output, func(output replay.Range) (int64, error) {
		if raw || output.From == output.To {
			return output.Raw(out)
		}
		return output.Text(out, vtgrid.Isolated, 0)
	})
	result.Bytes = output.To - output.From - result.Dropped
	if errors.Is(err, replay.ErrTooMuchText) {
		result.Problem, result.Truncated = strings.TrimPrefix(result.Problem+"; "+replay.ErrTooMuchText.Error(), "; "), true
		return result, nil
	}
	return result, err
}
