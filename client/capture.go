package client

import (
	"cmp"
	"context"
	"io"

	"tty7/internal/text"
	"tty7/internal/wire"
	"tty7/messages"
)

// CaptureOptions are the flags of capture. Screen, Since and Command exclude each other.
type CaptureOptions struct {
	// Plain gives the text that the bytes drew, and Screen the visible rows.
	Plain, Screen bool
	// Scrollback adds what was written before the last clear or, for bytes, the last resize.
	Scrollback bool
	// Styled adds the caret, modes and styles to a Screen.
	Styled bool
	// Head and Tail keep only so many of the first or of the last lines. MaxBytes is as in Limits.
	Head, Tail, MaxBytes int
	// Since is the cursor of an earlier capture or wait.
	Since *int64
	// Command is a number from History, or messages.LastCommand.
	Command int
	// Output, if set, receives the text in place of the result.
	Output io.Writer
}

// CaptureResult is a pane's output. Dropped counts the bytes at its start that are no longer kept. It is
// nil if there are none, except for a Since or a Command.
type CaptureResult struct {
	Pane uint64 `json:"pane"`
	Text string `json:"text"`
	Exact
	Bytes   int64  `json:"bytes"`
	Cursor  int64  `json:"cursor"`
	Dropped *int64 `json:"dropped,omitempty"`
	// Gaps counts the bytes that are missing in the middle, from a recording.
	Gaps int64 `json:"gaps,omitempty"`
	// Skipped counts the bytes from before the last resize, which Scrollback would add.
	Skipped int64 `json:"skipped,omitempty"`
	Omission
	*messages.Screen
}

// Capture reads a pane's output.
func (c *Client) Capture(ctx context.Context, pane Address, options CaptureOptions) (CaptureResult, error) {
	hasSince, hasCommand := options.Since != nil, options.Command != 0
	if hasSince && hasCommand || options.Screen && (hasSince || hasCommand) {
		return CaptureResult{}, usagef("give only one of --screen, --since and --command")
	}
	if options.Head != 0 && options.Tail != 0 {
		return CaptureResult{}, usagef("give --head or --tail, not both; --max-bytes keeps both ends")
	}
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return CaptureResult{}, err
	}
	sink := newSink(options.Output)
	finish, err := sink.limit(text.Limits{Head: options.Head, Bytes: options.MaxBytes})
	if err != nil {
		return CaptureResult{}, err
	}
	reply, err := target.Client.capture(ctx, messages.Capture{
		Pane: target.ID, Plain: options.Plain, Scrollback: options.Scrollback, Screen: options.Screen,
		Styled: options.Screen && options.Styled, Tail: options.Tail, Since: options.Since, Command: options.Command,
		WholeRunes: options.Output == nil,
	}, sink)
	omission, unwritten := finish()
	result := CaptureResult{
		Omission: omission,
		Pane:     target.ID, Text: sink.text(options.Plain || options.Screen), Exact: sink.exact(options.Plain || options.Screen),
		Bytes: reply.Bytes, Cursor: reply.Cursor, Gaps: reply.Gaps, Skipped: reply.Skipped, Screen: reply.Screen,
	}
	if hasSince || hasCommand || reply.Dropped > 0 {
		result.Dropped = &reply.Dropped
	}
	return result, cmp.Or(err, unwritten)
}

func (c *Client) capture(ctx context.Context, request messages.Capture, sink *outputSink) (reply messages.Captured, err error) {
	err = wire.Resume(ctx, c, func() error {
		reply, err = wire.Stream(ctx, c, request, sink.take)
		if sink.written > 0 && messages.CauseOf(err) == messages.CauseInterrupted {
			return messages.Failf("the connection broke part of the way through; capture again")
		}
		return err
	})
	return reply, err
}

// History lists the commands that a pane's shell has run, oldest first.
func (c *Client) History(ctx context.Context, pane Address) (messages.History, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.GetHistory { return messages.GetHistory{Pane: id} })
}
