package link

import (
	"errors"
	"time"

	"tty7/internal/ssh"
)

const (
	// The pause doubles from firstPause to longestPause, which leaves a waiting client several tries.
	firstPause   = 100 * time.Millisecond
	longestPause = 10 * time.Second
	// After a refusal it grows faster and further, so that the far side does not ban us.
	firstRefusalPause   = time.Second
	longestRefusalPause = 5 * time.Minute
	// settledAfter is how long an attempt must have worked for the next pause to be the first again.
	settledAfter = time.Second
)

// A backoff spaces the attempts at anything that a link tries until it works. The zero value is ready.
type backoff struct{ pause time.Duration }

// next is the pause after an attempt that worked for a time, and then failed.
func (b *backoff) next(worked time.Duration, failure error) time.Duration {
	if worked > settledAfter {
		b.pause = 0
	}
	if _, refused := errors.AsType[ssh.Refusal](failure); refused {
		b.pause = min(max(4*b.pause, firstRefusalPause), longestRefusalPause)
	} else {
		b.pause = min(max(2*b.pause, firstPause), longestPause)
	}
	return b.pause
}
