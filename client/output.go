package client

import (
	"context"
	"io"
	"time"

	"tty7/messages"
)

// Exec runs a line at a pane's prompt and writes what it printed to out.
func (c *Client) Exec(ctx context.Context, request messages.Exec, out io.Writer) (reply messages.Executed, err error) {
	request.Key = newKey()
	sink, began := &outputSink{out: out}, time.Now()
	err = c.resumeWithin(ctx, request.Timeout, func(left *time.Duration) error {
		request.Timeout = left
		sink.repeated = sink.written
		reply, err = Stream(ctx, c, request, sink.take)
		request.Again = true
		return err
	})
	if err = naming(request.Pane, err); messages.CauseOf(err) == messages.CauseTimeout {
		return messages.Executed{Ending: messages.EndingTimedOut, Problem: err.Error(), Elapsed: time.Since(began)}, nil
	}
	return reply, err
}

// Capture writes a pane's output to out.
func (c *Client) Capture(ctx context.Context, request messages.Capture, out io.Writer) (reply messages.Captured, err error) {
	sink := &outputSink{out: out}
	err = c.Resume(ctx, func() error {
		reply, err = Stream(ctx, c, request, sink.take)
		if sink.written > 0 && messages.CauseOf(err) == messages.CauseInterrupted {
			return messages.Failf("the connection broke part of the way through; capture again")
		}
		return err
	})
	return reply, err
}

// outputSink writes streamed Output, less the bytes that an earlier attempt wrote.
type outputSink struct {
	out               io.Writer
	written, repeated int64
}

func (s *outputSink) take(message messages.Message) error {
	output, _ := message.(messages.Output)
	skip := min(s.repeated, int64(len(output.Data)))
	s.repeated -= skip
	n, err := s.out.Write(output.Data[skip:])
	s.written += int64(n)
	return err
}
