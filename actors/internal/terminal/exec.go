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

// maxExecOutput is how much of the end of its output an exec gives.
const maxExecOutput = 8 << 20

type (
	// AwaitOpening is answered by a session.Opening once an exec may be typed or must be refused.
	AwaitOpening struct{ Since time.Time }
	// FindExec is answered by an ExecState, whose Key is empty if the exec is not known. If Ended is
	// set, that waits until the exec has an ending.
	FindExec struct {
		Key   string
		Ended bool
	}
)

// An ExecState is an exec with the log that holds its output.
type ExecState struct {
	session.Exec
	Log ptyio.Extent
}

// A refusal is an exec that typed nothing.
type refusal messages.Refusal

func (r refusal) Error() string {
	switch messages.Refusal(r) {
	case messages.RefusedNoMarks:
		return "has no shell that sends prompt marks; use `send` and `wait`, or load `tty7 shell-init` in it"
	case messages.RefusedControl:
		return "cannot be given a line with a control character by exec; use `send`"
	case messages.RefusedTyped:
		return "has text typed at its prompt; clear it with `send --key C-u`, or run it with `send --enter`"
	}
	return "is not at its prompt"
}

// Exec types a line at the prompt and writes what it printed to out.
func (p Pane) Exec(ctx context.Context, request messages.Exec, out io.Writer) (messages.Executed, error) {
	if err := session.CheckKey(request.Key); err != nil {
		return messages.Executed{}, err
	}
	if strings.ContainsFunc(request.Line, unicode.IsControl) {
		return p.refuse(ctx, refusal(messages.RefusedControl)), nil
	}
	if shell.Blank(request.Line) {
		return messages.Executed{Ending: messages.EndingFinished, Exit: new(0)}, nil
	}
	state, err := p.execute(ctx, input.Exec{Key: request.Key, Line: request.Line, Deadline: deadline.After(request.Timeout)}, request.Again)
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

func (p Pane) refuse(ctx context.Context, why refusal) messages.Executed {
	problem := fmt.Sprintf("pane %%%d %v", p.ID, why)
	if messages.Refusal(why) == messages.RefusedBusy {
		problem = fmt.Sprintf("not at its prompt: %s; answer it with `send`, or `wait --until free` first", p.describeWork(ctx))
	}
	return messages.Executed{Ending: messages.EndingRefused, Refused: messages.Refusal(why), Problem: problem}
}

func (p Pane) execute(ctx context.Context, line input.Exec, again bool) (state ExecState, err error) {
	limited, cancel := deadline.Until(ctx, line.Deadline)
	defer cancel()
	if again {
		state, err = ask[ExecState](ctx, p, FindExec{Key: line.Key})
	}
	if err == nil && state.Key == "" {
		err = p.typeLine(ctx, limited, line)
	}
	if err == nil {
		state, err = await[ExecState](limited, p, FindExec{Key: line.Key, Ended: true})
	}
	switch {
	case err != nil:
	case state.Ending == messages.EndingFinished, state.Ending == messages.EndingRejected:
		p.Actor.Tell(messages.MoveMark{Pane: p.ID, To: state.Freed})
	case state.Ending == messages.EndingIncomplete:
		_, err = ask[messages.Done](context.WithoutCancel(ctx), p, input.CancelLine{})
	case state.Ending == session.EndingLost && state.From == state.To:
		return p.execute(ctx, line, false)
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
		return refusal(opening.Refused)
	}
	return err
}

func (p Pane) report(ctx context.Context, state ExecState, raw bool, out io.Writer) (result messages.Executed, err error) {
	result = messages.Executed{Ending: state.Ending, Exit: state.Exit, Elapsed: state.Elapsed}
	switch {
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
		result.Problem = fmt.Sprintf("timed out: %s; stop it with `tty7 send %%%d --key C-c`", p.describeWork(ctx), p.ID)
	}
	output := replay.Range{View: p.Memory.View(state.Log), From: state.From, To: max(state.From, state.To)}
	if !state.Echoed {
		output = output.AfterFirstLine()
	}
	whole := output.To - output.From
	output.From = max(output.From, output.To-maxExecOutput)
	var evicted int64
	if raw {
		evicted, err = output.Raw(out)
	} else if whole > 0 {
		evicted, err = output.Text(out, vtgrid.Isolated, 0)
	}
	result.Bytes = output.To - output.From - evicted
	result.Dropped = whole - result.Bytes
	return result, err
}
