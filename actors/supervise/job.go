package supervise

import (
	"context"
	"runtime/debug"

	"tty7/messages"
)

// jobPanicked restarts an actor, one of whose jobs panicked with no caller to tell.
type jobPanicked struct{}

var errJobPanicked = messages.Failf("the server failed on this request; see `tty7 server logs`")

// stackRoom makes a stack of 16 KiB, which holds a handler that encodes a message.
const stackRoom = 10 << 10

// Go starts a goroutine that will go deep at once. Growing its stack while that is empty costs
// little; growing it step by step, frames and all, took a seventh of the server's time for an exec.
func Go(work func()) {
	go func() {
		growStack(0)
		work()
	}()
}

//go:noinline
func growStack(index int) byte {
	var room [stackRoom]byte
	return room[index]
}

// Job runs slow work for the actor in a goroutine. ctx ends when the actor stops. The work must
// not touch the actor's state: it gets values and addresses, and reports back by message.
func (r *Ref) Job(work func(ctx context.Context)) {
	Go(func() {
		if r.Try(func() error { work(r.life); return nil }) != nil {
			r.Tell(jobPanicked{})
		}
	})
}

// Serve is Job for work that answers a caller. ctx ends when the caller stops waiting. The work
// outlives the actor, so that it can say what the actor's end means for its caller.
func (r *Ref) Serve(caller *Caller, work func(ctx context.Context) (any, error)) {
	if !caller.begin() {
		return
	}
	caller.lend(func() {
		var reply any
		err := r.Try(func() (err error) {
			reply, err = work(caller.Context())
			return err
		})
		caller.Answer(reply, err)
	})
}

// Try is for a job that has someone to tell of a failure. It logs a panic, and returns it as an error.
func (r *Ref) Try(work func() error) (err error) {
	defer func() {
		if reason := recover(); reason != nil {
			r.system.Log.Error("job panic", "actor", r.String(), "reason", reason, "stack", string(debug.Stack()))
			err = errJobPanicked
		}
	}()
	return work()
}
