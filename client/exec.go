package client

import (
	"cmp"
	"context"
	"io"
	"time"

	"tty7/internal/text"
	"tty7/internal/wire"
	"tty7/messages"
)

// ExecOptions are the flags of exec.
type ExecOptions struct {
	// Raw keeps the escape sequences in the output.
	Raw bool
	// StopAtInput returns as soon as the command waits for input, and leaves it waiting.
	StopAtInput bool
	Limits
	// Timeout ends the wait, and leaves the command running. Nil means none.
	Timeout *time.Duration
	// Output, if set, receives the output in place of the result.
	Output io.Writer
}

// ExecResult tells how an exec ended. ExitCode is nil if the code is not known.
type ExecResult struct {
	Pane     uint64 `json:"pane"`
	Command  string `json:"command"`
	ExitCode *int   `json:"exit_code"`
	// Exit and ExitCodeKnown are ExitCode as the original tty7 gives it.
	Exit          *int   `json:"exit"`
	ExitCodeKnown bool   `json:"exit_code_known"`
	TimedOut      bool   `json:"timed_out"`
	PaneExited    bool   `json:"pane_exited"`
	Output        string `json:"output"`
	Exact
	Bytes     int64            `json:"bytes"`
	ElapsedMs int64            `json:"elapsed_ms"`
	Ending    messages.Ending  `json:"ending"`
	Refused   messages.Refusal `json:"refused,omitempty"`
	Dropped   int64            `json:"dropped,omitempty"`
	// Truncated says that the output lacks its end, as Dropped says that it lacks its start.
	Truncated bool `json:"truncated,omitempty"`
	Omission
	// N is the command's number in History, by which Capture gives all of its output.
	N int `json:"n,omitempty"`
	// Problem says why, unless the command finished.
	Problem string          `json:"problem,omitempty"`
	Advice  messages.Advice `json:"advice,omitempty"`
}

// Exec runs a line, or a script of several, at a pane's prompt, and returns when the prompt is back.
func (c *Client) Exec(ctx context.Context, pane Address, line string, options ExecOptions) (ExecResult, error) {
	ctx = wire.Within(ctx, options.Timeout)
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return ExecResult{}, err
	}
	sink := newSink(options.Output)
	finish, err := sink.limit(text.Limits{Tail: options.Tail, Bytes: options.MaxBytes})
	if err != nil {
		return ExecResult{}, err
	}
	reply, err := target.Client.exec(ctx, messages.Exec{Pane: target.ID, Key: wire.NewKey(), Line: line, Raw: options.Raw, StopAtInput: options.StopAtInput}, sink)
	omission, unwritten := finish()
	return ExecResult{
		Pane:          target.ID,
		Command:       line,
		ExitCode:      reply.Exit,
		Exit:          reply.Exit,
		ExitCodeKnown: reply.Exit != nil,
		TimedOut:      reply.Ending == messages.EndingTimedOut,
		PaneExited:    reply.Ending == messages.EndingPaneExited,
		Output:        sink.text(!options.Raw),
		Exact:         sink.exact(!options.Raw),
		Bytes:         reply.Bytes,
		ElapsedMs:     reply.Elapsed.Milliseconds(),
		Ending:        reply.Ending,
		Refused:       reply.Refused,
		Dropped:       reply.Dropped,
		Problem:       reply.Problem,
		Advice:        reply.Advice,
		Truncated:     reply.Truncated,
		Omission:      omission,
		N:             reply.Command,
	}, cmp.Or(err, unwritten)
}

func (c *Client) exec(ctx context.Context, request messages.Exec, sink *outputSink) (reply messages.Executed, err error) {
	began := time.Now()
	err = wire.Resume(ctx, c, func() error {
		if err := wire.Reach(ctx, c); err != nil {
			return err
		}
		request.Timeout, sink.repeated = wire.TimeLeft(ctx), sink.written
		reply, err = wire.Stream(ctx, c, request, sink.take)
		request.Again = true
		return err
	})
	if request.Again {
		err = naming(request.Pane, err)
	}
	if messages.CauseOf(err) == messages.CauseTimeout {
		return messages.Executed{Ending: messages.EndingTimedOut, Problem: err.Error(), Elapsed: time.Since(began)}, nil
	}
	return reply, err
}
