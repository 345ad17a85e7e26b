package actors

import (
	"sync"
	"sync/atomic"
	"time"
)

// drainTime is how long a server that is leaving waits for requests in flight. New callers queue
// meanwhile, and the keeper's patience is only a little longer.
const drainTime = 2 * time.Second

// inFlight counts the work that a restart would cut off with its outcome unknown.
type inFlight struct {
	count atomic.Int64
	none  chan struct{}
}

func newInFlight() *inFlight { return &inFlight{none: make(chan struct{}, 1)} }

func (f *inFlight) begin() (end func()) {
	f.count.Add(1)
	return sync.OnceFunc(func() {
		if f.count.Add(-1) == 0 {
			select {
			case f.none <- struct{}{}:
			default:
			}
		}
	})
}

func (f *inFlight) drain() {
	for limit := time.After(drainTime); f.count.Load() > 0; {
		select {
		case <-f.none:
		case <-limit:
			return
		}
	}
}
