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
	// WaitText, Regex and Settled are as WaitOptions' Text, Regex and Settled. With any of them the
	// step waits for that, and not for input to be wanted.
	WaitText, Regex string
	Settled         time.Duration
	// Timeout ends the wait, and leaves the program running. Nil means none.
	Timeout *time.Duration
	// Output, if set, receives what was earlier and then the output, in place of the result.
	Output io.Writer
}

// StepResult is what was sent and what came of it.
type StepResult struct {
	SendResult
	Response
}

// A Response is what a pane printed in answer to input, and how it stands.
type Response struct {
	// Earlier is what the pane printed between the end of the last Step or Exec and this input.
	Earlier string `json:"earlier,omitempty"`
	Output  string `json:"output"`
	Exact
	// Status is input, free, exit, text or settled, and unknown after a timeout.
	Status messages.State `json:"status"`
	// Matched says that what was waited for came.
	Matched bool `json:"matched"`
	// Match is the line that matched, with which Output ends. Groups are as in a WaitResult.
	Match  *string   `json:"match,omitempty"`
	Groups []*string `json:"groups,omitempty"`
	// Submitted says that the input gave a shell its command.
	Submitted bool  `json:"submitted"`
	ExitCode  *int  `json:"exit_code"`
	Cursor    int64 `json:"cursor"`
	TimedOut  bool  `json:"timed_out,omitempty"`
	Dropped   int64 `json:"dropped,omitempty"`
	Omission
	// Problem says why nothing matched, or why more may be coming.
	Problem string          `json:"problem,omitempty"`
	Advice  messages.Advice `json:"advice,omitempty"`
}

// Step is Send, and then waits until the program wants more input, the shell is back or the pane has
// ended. It gives the new text without the echo, and moves the pane's mark.
func (c *Client) Step(ctx context.Context, pane Address, options StepOptions) (result StepResult, err error) {
	// A bad pattern must be found before anything is typed.
	if options.WaitText != "" || options.Regex != "" {
		if _, err := text.ParseQuery(text.Query{Text: options.WaitText, Regex: options.Regex}); err != nil {
			return result, usagef("%v", err)
		}
	}
	timed, limits := wire.Within(ctx, options.Timeout), text.Limits{Tail: options.Tail, Bytes: options.MaxBytes}
	sink, earlier := newSink(options.Output), newSink(nil)
	finish, err := sink.limit(limits)
	if err != nil {
		return result, err
	}
	finishEarlier, _ := earlier.limit(limits)
	target, err := c.Resolve(timed, pane)
	if err == nil {
		result.SendResult, err = target.Client.Send(ctx, Pane(target.ID), options.SendOptions)
	}
	if err != nil {
		return result, err
	}
	request := messages.AwaitResponse{Pane: target.ID, Cursor: result.cursor, Text: options.WaitText, Regex: options.Regex, Settled: options.Settled}
	first := earlier
	if options.Output != nil {
		first = sink
	}
	reply, err := target.response(wire.Underway(timed), request, first, sink)
	if err != nil {
		return result, err
	}
	before, _ := finishEarlier() // It writes to memory.
	omission, err := finish()
	result.Response = Response{
		Earlier: earlier.text(true), Output: sink.text(true), Exact: sink.exact(true),
		Status: reply.Status, Matched: reply.Matched, Match: reply.Match, Groups: reply.Groups,
		Submitted: reply.Submitted, ExitCode: reply.ExitCode, Cursor: reply.Cursor,
		TimedOut: reply.Status == messages.StateUnknown, Dropped: reply.Dropped, Problem: reply.Problem, Advice: reply.Advice,
		Omission: Omission{before.Omitted + omission.Omitted, before.OmittedLines + omission.OmittedLines},
	}
	// Only now has the caller had the output, so only now may the pane take it as returned.
	if err == nil && (reply.Matched || reply.End != 0) {
		err = target.moveMark(timed, messages.MoveMark{To: reply.Mark, Returned: &reply.End})
	}
	return result, err
}

func (t Target) response(ctx context.Context, request messages.AwaitResponse, earlier, sink *outputSink) (reply messages.Responded, err error) {
	err = wire.Resume(ctx, t.Client, func() error {
		earlier.repeated, sink.repeated, request.Timeout = earlier.written, sink.written, wire.TimeLeft(ctx)
		reply, err = wire.Stream(ctx, t.Client, request, func(message messages.Message) error {
			if before, isEarlier := message.(messages.Earlier); isEarlier {
				return earlier.write(before.Data)
			}
			return sink.take(message)
		})
		return err
	})
	switch err = naming(t.ID, err); messages.CauseOf(err) {
	case messages.CauseTimeout:
		return messages.Responded{Status: messages.StateUnknown, Cursor: request.Cursor, Problem: err.Error()}, nil
	case messages.CauseNoPane:
		return reply, messages.CauseNoPane.Failf("the input was sent, and pane %%%d was closed before its answer could be read", t.ID)
	}
	return reply, err
}
