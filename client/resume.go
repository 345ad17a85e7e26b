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
	resumed := false
	patience := func() time.Duration {
		resumed = true
		if left := timeLeft(ctx); left != nil {
			return min(linkPatience, max(*left, leastPatience))
		}
		return linkPatience
	}
	err := c.retry(ctx, patience, attempt)
	switch left := timeLeft(ctx); {
	case !resumed || messages.CauseOf(err) != messages.CauseLinkDown:
		return err
	case left != nil && *left == 0:
		return messages.CauseTimeout.Failf("timed out; %v", err)
	}
	return messages.CauseLinkLost.Failf("%v", err)
}

// retry repeats an attempt that is cut off. Each time, patience says how long to wait for a link.
func (c *Client) retry(ctx context.Context, patience func() time.Duration, attempt func() error) error {
	for quick, again := 0, false; ; quick, again = quick+1, true {
		began := time.Now()
		var err error
		if again {
			err = c.awaitLink(ctx, patience())
		}
		linked := err == nil
		if linked {
			err = attempt()
		}
		switch cause := messages.CauseOf(err); {
		case again && cause == messages.CauseNoServer:
			return messages.CauseNoServer.Failf("the server has stopped; start it with `tty7 server start`")
		case quick == maxQuickBreaks:
			return err
		case cause == messages.CauseLinkDown && linked && (again || ctx.Value(underwayKey{}) != nil):
			// The link broke between two steps.
		case cause != messages.CauseInterrupted:
			return err
		}
		if time.Since(began) > quickBreak {
			quick = 0
		}
		pause(ctx, time.Duration(quick)*quickBreak)
	}
}

// awaitLink waits for a lost link with a request that is harmless to deliver late, or to no one.
func (c *Client) awaitLink(ctx context.Context, patience time.Duration) error {
	if c.Machine == "" {
		return nil
	}
	conn, err := c.connect(ctx, patience)
	if err != nil {
		return err
	}
	request := messages.GetStatus{}
	_, err = exchange[messages.Status](ctx, conn, request, unexpected(request))
	c.pool().keep(c.Machine, conn)
	if messages.CauseOf(err) == messages.CauseNoFarServer {
		return nil // The request itself may be one that needs no server.
	}
	return c.withFacts(err, request)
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
	return c.Resume(underway(ctx), func() error {
		_, err := Call(ctx, c, request)
		return err
	})
}

type underwayKey struct{}

// underway marks the later steps of a call that has begun. For those, a link that is already down
// counts as one that broke under the request.
func underway(ctx context.Context) context.Context {
	return context.WithValue(ctx, underwayKey{}, true)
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
