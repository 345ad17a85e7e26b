package client

import (
	"context"
	"io"
	"time"

	"tty7/internal/text"
	"tty7/internal/wire"
	"tty7/messages"
)

// StepOptions are the flags of send --wait.
type StepOptions struct {
	SendOptions
	Limits
	// Timeout ends the wait, and leaves the program running. Nil means none.
	Timeout *time.Duration
	// Output, if set, receives the output in place of the result.
	Output io.Writer
}

// StepResult is what was sent and what came of it.
type StepResult struct {
	SendResult
	Response
}

// A Response is what a pane printed in answer to input, and how it stands.
type Response struct {
	Output string `json:"output"`
	// Status is input, free or exit. It is settled behind a relay such as ssh, and unknown after a timeout.
	Status   messages.State `json:"status"`
	ExitCode *int           `json:"exit_code"`
	Cursor   int64          `json:"cursor"`
	TimedOut bool           `json:"timed_out,omitempty"`
	Dropped  int64          `json:"dropped,omitempty"`
	Omission
	// Problem explains a status of settled or unknown.
	Problem string `json:"-"`
}

// Step is Send, and then waits until the program wants more input, the shell is back or the pane has
// ended. It gives the new text without the echo, and moves the pane's mark.
func (c *Client) Step(ctx context.Context, pane Address, options StepOptions) (result StepResult, err error) {
	timed, sink := wire.Within(ctx, options.Timeout), newSink(options.Output)
	finish, err := sink.limit(text.Limits{Tail: options.Tail, Bytes: options.MaxBytes})
	if err != nil {
		return result, err
	}
	target, err := c.Resolve(timed, pane)
	if err == nil {
		result.SendResult, err = target.Client.Send(ctx, Pane(target.ID), options.SendOptions)
	}
	if err != nil {
		return result, err
	}
	reply, err := target.response(wire.Underway(timed), result.cursor, sink)
	if err != nil {
		return result, err
	}
	omission, err := finish()
	result.Response = Response{
		Output: sink.text(true), Status: reply.Status, ExitCode: reply.ExitCode, Cursor: reply.Cursor,
		TimedOut: reply.Status == messages.StateUnknown, Dropped: reply.Dropped, Omission: omission, Problem: reply.Problem,
	}
	if err == nil && reply.Mark != 0 {
		err = answer{Waited: messages.Waited{Report: messages.WaitReport{Pane: target.ID}, Mark: reply.Mark}, target: target}.commit(timed)
	}
	return result, err
}

func (t Target) response(ctx context.Context, cursor int64, sink *outputSink) (reply messages.Responded, err error) {
	err = wire.Resume(ctx, t.Client, func() error {
		sink.repeated = sink.written
		reply, err = wire.Stream(ctx, t.Client, messages.AwaitResponse{Pane: t.ID, Cursor: cursor, Timeout: wire.TimeLeft(ctx)}, sink.take)
		return err
	})
	switch err = naming(t.ID, err); messages.CauseOf(err) {
	case messages.CauseTimeout:
		return messages.Responded{Status: messages.StateUnknown, Cursor: cursor, Problem: err.Error()}, nil
	case messages.CauseNoPane:
		return reply, messages.CauseNoPane.Failf("the input was sent, and pane %%%d was closed before its answer could be read", t.ID)
	}
	return reply, err
}
