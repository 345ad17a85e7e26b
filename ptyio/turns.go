package ptyio

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// turnTime is how long a flooding terminal is read before the next has its turn.
	turnTime = 2 * time.Millisecond
	// restTime follows each turn while terminals queue for one and a caller has come within callerTime.
	// Most of a call is the start of its process, which needs a processor before the server hears of it.
	restTime   = time.Millisecond
	callerTime = time.Second
)

var (
	// turns lets only so many terminals flood at once. The programs of the rest sleep on full
	// terminals, which leaves the processors free for a caller: one flood keeps two of them busy.
	turns = make(chan struct{}, max(1, runtime.NumCPU()/2))
	// queued counts the terminals that wait for a turn.
	queued   atomic.Int64
	calledAt atomic.Pointer[time.Time]
)

// CallerCame says that more callers are likely, for whom competing floods should leave room.
func CallerCame() { calledAt.Store(new(time.Now())) }

func beginTurn() {
	queued.Add(1)
	turns <- struct{}{}
	queued.Add(-1)
}

func endTurn() {
	if at := calledAt.Load(); at != nil && queued.Load() > 0 && time.Since(*at) < callerTime {
		time.Sleep(restTime)
	}
	<-turns
}
