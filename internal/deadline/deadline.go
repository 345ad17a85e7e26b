// Package deadline turns a request's timeout into a context, and waits within one.
package deadline

import (
	"context"
	"time"

	"tty7/messages"
)

// ErrPassed is the cause of a context whose deadline has passed. It survives msgpack.
var ErrPassed = messages.CauseTimeout.Failf("timed out")

// pollPause is the time between two looks at something that the kernel cannot push.
const pollPause = 2 * time.Millisecond

// After is the deadline of a timeout that starts now. It is zero, which means none, for a nil timeout.
func After(timeout *time.Duration) time.Time {
	if timeout == nil {
		return time.Time{}
	}
	return time.Now().Add(*timeout)
}

// AtLeast raises a timeout that is too short for any answer.
func AtLeast(timeout *time.Duration, least time.Duration) *time.Duration {
	if timeout == nil {
		return nil
	}
	return new(max(*timeout, least))
}

// Passed reports whether there is a deadline and it has passed.
func Passed(at time.Time) bool { return !at.IsZero() && time.Now().After(at) }

// Until ends ctx with ErrPassed at the deadline, if there is one.
func Until(ctx context.Context, at time.Time) (context.Context, context.CancelFunc) {
	if at.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, at, ErrPassed)
}

// Within is Until for a length of time.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, ErrPassed)
}

// Sleep returns at a time, or with the cause of ctx's end.
func Sleep(ctx context.Context, until time.Time) error {
	select {
	case <-time.After(time.Until(until)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Poll reports whether holds became true within the limit.
func Poll(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	for end := time.Now().Add(limit); !holds(); {
		if err := Sleep(ctx, time.Now().Add(pollPause)); err != nil || time.Now().After(end) {
			return false, err
		}
	}
	return true, nil
}
