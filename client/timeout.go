package client

import (
	"context"
	"time"

	"tty7/internal/deadline"
	"tty7/messages"
)

// maxSilence is how long a server may say nothing once a call's timeout has passed. The server keeps
// the timeout and gives the better answer; this is for one that is stopped or stuck.
const maxSilence = 1500 * time.Millisecond

var errSilent = messages.CauseTimeout.Failf("timed out; the server is not answering")

type dueKey struct{}

// within starts a call's timeout, which then covers each request made with the context.
// Unlike a context's deadline it cuts off no answer that is arriving.
func within(ctx context.Context, timeout *time.Duration) context.Context {
	if timeout == nil {
		return ctx
	}
	return context.WithValue(ctx, dueKey{}, deadline.After(timeout))
}

// timeLeft is what remains of the timeout that within started, or nil if there is none.
func timeLeft(ctx context.Context) *time.Duration {
	due, limited := ctx.Value(dueKey{}).(time.Time)
	if !limited {
		return nil
	}
	return new(max(0, time.Until(due)))
}

// silenceLimit is when to give up on a read or a write that starts now. It is zero for never.
func silenceLimit(ctx context.Context) time.Time {
	left := timeLeft(ctx)
	if left == nil {
		return time.Time{}
	}
	return time.Now().Add(*left + maxSilence)
}

// reach precedes a request that must not take effect after its timeout. The server counts that from
// when it reads the request, so the time for which it is held up has to be taken off first.
func (c *Client) reach(ctx context.Context) error {
	if timeLeft(ctx) == nil {
		return nil
	}
	_, err := Call(ctx, c, messages.GetStatus{})
	return err
}
