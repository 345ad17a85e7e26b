package wire

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"tty7/internal/deadline"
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
func Resume(ctx context.Context, peer Peer, attempt func() error) error {
	resumed := false
	patience := func() time.Duration {
		resumed = true
		if left := TimeLeft(ctx); left != nil {
			return min(linkPatience, max(*left, leastPatience))
		}
		return linkPatience
	}
	err := peer.endpoint().retry(ctx, patience, attempt)
	switch left := TimeLeft(ctx); {
	case !resumed || messages.CauseOf(err) != messages.CauseLinkDown:
		return err
	case left != nil && *left == 0:
		return messages.CauseTimeout.Failf("timed out; %v", err)
	}
	return messages.CauseLinkLost.Failf("%v", err)
}

// Retry is Resume for a question, whose asker would rather hear soon that a link is down.
func Retry(ctx context.Context, peer Peer, attempt func() error) error {
	return peer.endpoint().retry(ctx, func() time.Duration { return askPatience }, attempt)
}

// retry repeats an attempt that is cut off. Each time, patience says how long to wait for a link.
func (c *Endpoint) retry(ctx context.Context, patience func() time.Duration, attempt func() error) error {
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
		case cause == messages.CauseLinkDown && linked && (again || isUnderway(ctx)):
			// The link broke between two steps.
		case cause != messages.CauseInterrupted:
			return err
		}
		if time.Since(began) > quickBreak {
			quick = 0
		}
		Pause(ctx, time.Duration(quick)*quickBreak)
	}
}

// awaitLink waits for a lost link with a request that is harmless to deliver late, or to no one.
func (c *Endpoint) awaitLink(ctx context.Context, patience time.Duration) error {
	if c.Machine == "" {
		return nil
	}
	conn, err := c.connect(ctx, patience)
	if err != nil {
		return err
	}
	request := messages.GetStatus{}
	_, err = exchange[messages.Status](ctx, conn, []messages.Message{request}, unexpected(request))
	c.pool().keep(c.Machine, conn)
	if messages.CauseOf(err) == messages.CauseNoFarServer {
		return nil // The request itself may be one that needs no server.
	}
	return c.withFacts(err, messages.Target{})
}

type underwayKey struct{}

// Underway marks the later steps of a call that has begun. For those, a link that is already down
// counts as one that broke under the request.
func Underway(ctx context.Context) context.Context {
	return context.WithValue(ctx, underwayKey{}, true)
}

// NewKey lets the server know a repeated request from a new one.
func NewKey() string { return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) }

func isUnderway(ctx context.Context) bool { return ctx.Value(underwayKey{}) != nil }

// MaxSilence is how long a server may say nothing once a call's timeout has passed. The server keeps
// the timeout and gives the better answer; this is for one that is stopped or stuck.
const MaxSilence = 1500 * time.Millisecond

// ErrSilent is the failure for such a server.
var ErrSilent = messages.CauseTimeout.Failf("timed out; the server is not answering")

type dueKey struct{}

// Within starts a call's timeout, which then covers each request made with the context.
// Unlike a context's deadline it cuts off no answer that is arriving.
func Within(ctx context.Context, timeout *time.Duration) context.Context {
	if timeout == nil {
		return ctx
	}
	return context.WithValue(ctx, dueKey{}, deadline.After(timeout))
}

// TimeLeft is what remains of the timeout that Within started, or nil if there is none.
func TimeLeft(ctx context.Context) *time.Duration {
	due, limited := ctx.Value(dueKey{}).(time.Time)
	if !limited {
		return nil
	}
	return new(max(0, time.Until(due)))
}

// silenceLimit is when to give up on a read or a write that starts now. It is zero for never.
func silenceLimit(ctx context.Context) time.Time {
	left := TimeLeft(ctx)
	if left == nil {
		return time.Time{}
	}
	return time.Now().Add(*left + MaxSilence)
}

// Reach precedes a request to another machine that must not take effect after its timeout. That server
// counts from when it reads the request, so the time for which it is held up has to be taken off first.
func Reach(ctx context.Context, peer Peer) error {
	if TimeLeft(ctx) == nil || peer.endpoint().Machine == "" {
		return nil
	}
	_, err := Call(ctx, peer, messages.GetStatus{})
	return err
}
