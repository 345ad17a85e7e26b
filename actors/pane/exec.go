package pane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"tty7/internal/pane/replay"
	"tty7/internal/pane/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
	"tty7/vtgrid"
)

const (
	// maxExecOutput is how much of the end of its output an exec gives.
	maxExecOutput = 8 << 20
	// answerTime is how long a shell at its prompt gets to answer a key.
	answerTime = 2 * time.Second
	// cancelPause is the time between two tries to cancel an incomplete line.
	cancelPause = 100 * time.Millisecond
	// eraseKey is C-u, which erases the line in every shell.
	eraseKey = "\x15"
)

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
func (p *Pane) Exec(ctx context.Context, request messages.Exec, out io.Writer) (messages.Executed, error) {
	if err := checkKey(request.Key); err != nil {
		return messages.Executed{}, err
	}
	if strings.ContainsFunc(request.Line, unicode.IsControl) {
		return p.refuse(refusal(messages.RefusedControl)), nil
	}
	if shell.Blank(request.Line) {
		return messages.Executed{Ending: messages.EndingFinished, Exit: new(0)}, nil
	}
	ctx, cancel := within(ctx, request.Timeout)
	defer cancel()
	state, err := p.execute(ctx, request)
	if refused, ok := errors.AsType[refusal](err); ok {
		return p.refuse(refused), nil
	}
	switch {
	case errors.Is(err, errTimedOut):
		if state, err = ask[execState](p, findExec{request.Key}); state.Ending == "" {
			state.Ending = messages.EndingTimedOut
		}
	case messages.CauseOf(err) == messages.CauseNoPane:
		return messages.Executed{Ending: messages.EndingPaneExited, Problem: fmt.Sprintf("pane %%%d was closed", p.ID)}, nil
	}
	if err != nil {
		return messages.Executed{}, err
	}
	return p.report(state, request.Raw, out)
}

func (p *Pane) refuse(why refusal) messages.Executed {
	problem := fmt.Sprintf("pane %%%d %v", p.ID, why)
	if messages.Refusal(why) == messages.RefusedBusy {
		problem = fmt.Sprintf("not at its prompt: %s; answer it with `send`, or `wait --until free` first", p.describeWork())
	}
	return messages.Executed{Ending: messages.EndingRefused, Refused: messages.Refusal(why), Problem: problem}
}

func (p *Pane) execute(ctx context.Context, request messages.Exec) (state execState, err error) {
	if request.Again {
		state, err = ask[execState](p, findExec{request.Key})
	}
	if err == nil && state.Key == "" {
		err = p.typeLine(ctx, request)
	}
	if err == nil {
		state, err = await[execState](ctx, p, execEnded{request.Key})
	}
	switch {
	case err != nil:
	case state.Ending == messages.EndingFinished, state.Ending == messages.EndingRejected:
		// The answer stands even if the pane has just been closed.
		_, _ = p.MoveMark(messages.MoveMark{Pane: p.ID, To: state.Freed})
	case state.Ending == messages.EndingIncomplete:
		err = p.cancelLine(context.WithoutCancel(ctx))
	case state.Ending == endingLost && state.From == state.To:
		request.Again = false
		return p.execute(ctx, request)
	case state.Ending == endingLost:
		err = messages.Failf("the server restarted while the line was being typed, and it did not run; clear it with `send %%%d --key C-c`", p.ID)
	}
	return state, err
}

func (p *Pane) typeLine(ctx context.Context, request messages.Exec) error {
	open, err := await[opening](ctx, p, execReady{since: time.Now()})
	if err != nil || open.refused != "" {
		return firstError(err, refusal(open.refused))
	}
	if len(request.Line) > ptyio.MaxLine && open.dialect == "" && proc.LineMode(p.master) {
		return lineTooLong(p.ID, len(request.Line))
	}
	release, err := p.takeKeyboard(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := p.checkLineEmpty(ctx); err != nil {
		return err
	}
	if open, err = ask[opening](p, beginExec{request.Key, request.Line}); err != nil || open.refused != "" {
		return firstError(err, refusal(open.refused))
	}
	// Half a line must not be left behind because the caller gave up.
	_, err = p.keyboard.Write(context.WithoutCancel(ctx), shell.Submit(open.dialect, request.Line, open.bracketed), stallTime)
	return err
}

// checkLineEmpty asks the shell, if anything may have been typed. The screen cannot tell.
func (p *Pane) checkLineEmpty(ctx context.Context) error {
	open, err := ask[opening](p, forgetLength{})
	switch {
	case err != nil || open.refused != "":
		return firstError(err, refusal(open.refused))
	case !open.dirty && !open.answered:
		return nil
	case open.dialect == "" && open.unfinished:
		return refusal(messages.RefusedTyped)
	case open.dialect == "":
		return nil
	}
	keys := shell.ReportKey
	if !open.dirty {
		keys = eraseKey + keys // nobody typed what is there
	}
	if _, err := p.keyboard.Write(ctx, []byte(keys), stallTime); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, answerTime, refusal(messages.RefusedBusy))
	defer cancel()
	length, err := await[int](ctx, p, lengthReported{})
	if err == nil && length > 0 {
		return refusal(messages.RefusedTyped)
	}
	return err
}

// cancelLine repeats itself, because a shell can miss a C-c while its editor starts.
func (p *Pane) cancelLine(ctx context.Context) error {
	for deadline := time.Now().Add(answerTime); time.Now().Before(deadline); {
		state, err := ask[inputState](p, inspectInput{})
		if err != nil || !state.continuing {
			return err
		}
		if _, err := p.keyboard.Write(ctx, []byte(shell.CancelKey), stallTime); err != nil {
			return err
		}
		try, cancel := within(ctx, new(cancelPause))
		_, _ = await[messages.Done](try, p, leftContinuation{})
		cancel()
	}
	return nil
}

func (p *Pane) report(state execState, raw bool, out io.Writer) (result messages.Executed, err error) {
	result = messages.Executed{Ending: state.Ending, Exit: state.Exit, Elapsed: state.Elapsed}
	switch state.Ending {
	case messages.EndingRejected:
		// With no command run, a code of 0 is the previous command's.
		if result.Problem = "the shell rejected the line"; state.Exit == nil || *state.Exit == 0 {
			result.Exit = new(1)
		}
	case messages.EndingIncomplete:
		result.Problem = "incomplete line, such as an open quote; it was cancelled and nothing ran"
	case messages.EndingTimedOut:
		result.Problem = p.describeTimeout(state.Key != "")
	}
	output := replay.Range{View: state.view, From: state.From, To: max(state.From, state.To)}
	if !state.Echoed {
		output = output.AfterFirstLine()
	}
	whole := output.To - output.From
	output.From = max(output.From, output.To-maxExecOutput)
	var evicted int64
	if raw {
		evicted, err = output.Raw(out)
	} else if whole > 0 {
		evicted, err = output.Text(out, vtgrid.Output, 0)
	}
	result.Bytes = output.To - output.From - evicted
	result.Dropped = whole - result.Bytes
	return result, err
}

func (p *Pane) describeTimeout(typed bool) string {
	if !typed {
		return fmt.Sprintf("timed out before pane %%%d showed a prompt; nothing was typed", p.ID)
	}
	return fmt.Sprintf("timed out: %s; stop it with `tty7 send %%%d --key C-c`", p.describeWork(), p.ID)
}

// describeWork says what keeps the pane from its prompt.
func (p *Pane) describeWork() string {
	if state, _ := ask[inputState](p, inspectInput{}); state.continuing {
		return fmt.Sprintf("the shell of pane %%%d waits for the rest of an incomplete line, which C-c cancels", p.ID)
	}
	front := p.Foreground()
	doing := "is still running"
	if front.AwaitsInput {
		doing = "is waiting for input"
	}
	return fmt.Sprintf("%s %s in pane %%%d", cmp.Or(front.Name, "a program"), doing, p.ID)
}

func firstError(err, otherwise error) error {
	if err != nil {
		return err
	}
	return otherwise
}
