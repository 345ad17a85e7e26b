package client

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"tty7/messages"
)

const (
	// linkPatience is how long a request in progress waits for a lost link.
	linkPatience = 60 * time.Second
	// askPatience is that for a question, whose asker would rather hear that the link is down.
	askPatience = 3 * time.Second
	// leastPatience gives a request whose time is up the chance of a proper answer.
	leastPatience = time.Second
	// A request that is cut off this many times in a row, each time at once, is itself the cause.
	maxQuickBreaks = 30
	quickBreak     = 20 * time.Millisecond
)

// Resume repeats attempt for as long as it is cut off by a crash or a lost link. The attempt must
// be safe to repeat. No delay is needed: callers queue on the socket until a server is back.
func (c *Client) Resume(ctx context.Context, attempt func() error) error {
	return c.resumeWithin(ctx, nil, func(*time.Duration) error { return attempt() })
}

// resumeWithin is Resume for a request with a timeout, and tells each attempt what is left of it.
func (c *Client) resumeWithin(ctx context.Context, timeout *time.Duration, attempt func(left *time.Duration) error) error {
	left, resumed := countdown(timeout), false
	patience := func() time.Duration {
		if resumed = true; timeout == nil {
			return linkPatience
		}
		return min(linkPatience, max(*left(), leastPatience))
	}
	err := c.retry(ctx, patience, func() error { return attempt(left()) })
	switch {
	case !resumed || messages.CauseOf(err) != messages.CauseLinkDown:
		return err
	case timeout != nil && *left() == 0:
		return messages.CauseTimeout.Failf("timed out; %v", err)
	}
	return messages.CauseLinkLost.Failf("%v", err)
}

// retry repeats an attempt that is cut off. Each time, patience says how long to wait for a link.
func (c *Client) retry(ctx context.Context, patience func() time.Duration, attempt func() error) error {
	defer func() { c.patience = 0 }()
	for quick := 0; ; {
		began := time.Now()
		err := c.awaitLink(ctx)
		if err == nil {
			err = attempt()
		}
		switch cause := messages.CauseOf(err); {
		case c.patience > 0 && cause == messages.CauseNoServer:
			return messages.CauseNoServer.Failf("the server has stopped; start it with `tty7 server start`")
		case c.patience == 0 && cause == messages.CauseLinkDown && c.underway:
			// The link broke between two steps.
		case cause != messages.CauseInterrupted, quick == maxQuickBreaks:
			return err
		}
		c.patience = patience()
		if time.Since(began) > quickBreak {
			quick = 0
		}
		pause(ctx, time.Duration(quick)*quickBreak)
		quick++
	}
}

// awaitLink waits for a lost link with a request that is harmless to deliver late, or to no one.
func (c *Client) awaitLink(ctx context.Context) error {
	if c.Machine == "" || c.patience == 0 {
		return nil
	}
	_, err := Call(ctx, c, messages.GetStatus{})
	if messages.CauseOf(err) == messages.CauseNoFarServer {
		return nil // The request itself may be one that needs no server.
	}
	return err
}

// Ask is Call, repeated after a crash if the request says that it may be.
func Ask[Reply any](ctx context.Context, c *Client, request messages.Request[Reply]) (reply Reply, err error) {
	if request.Spec().Repeat == messages.Once {
		return Call(ctx, c, request)
	}
	err = c.retry(ctx, func() time.Duration { return askPatience }, func() error {
		reply, err = Call(ctx, c, request)
		return err
	})
	return reply, err
}

// insist is Ask for a step of a run or a wait, which is as patient as they are.
func (c *Client) insist(ctx context.Context, request messages.Request[messages.Done]) error {
	defer c.carryOn()()
	return c.Resume(ctx, func() error {
		_, err := Call(ctx, c, request)
		return err
	})
}

// carryOn says that the requests until done are later steps of a call that has begun.
func (c *Client) carryOn() (done func()) {
	was := c.underway
	c.underway = true
	return func() { c.underway = was }
}

// countdown gives what is left of a timeout each time that it is called.
func countdown(timeout *time.Duration) func() *time.Duration {
	began := time.Now()
	return func() *time.Duration {
		if timeout == nil {
			return nil
		}
		return new(max(0, *timeout-time.Since(began)))
	}
}

// newKey lets the server know a repeated request from a new one.
func newKey() string { return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) }

// naming adds the pane to the error for a lost link, since its work goes on over there.
func naming(pane uint64, err error) error {
	if cause := messages.CauseOf(err); pane != 0 && (cause == messages.CauseLinkLost || cause == messages.CauseTimeout) {
		return fmt.Errorf("lost sight of pane %%%d, which may still be running: %w", pane, err)
	}
	return err
}
