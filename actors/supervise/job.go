package supervise

import (
	"context"
	"runtime/debug"

	"tty7/messages"
)

// JobPanicked tells an actor that one of its jobs panicked. One with no handler for it is restarted.
type JobPanicked struct{}

var errJobPanicked = messages.Failf("the server failed on this request; see `tty7 server logs`")

// Job runs slow work for the actor in a goroutine. ctx ends when the actor stops. The work must
// not touch the actor's state: it gets values and addresses, and reports back by message.
func (r *Ref) Job(work func(ctx context.Context)) {
	Go(func() {
		if r.Try(func() error { work(r.life); return nil }) != nil {
			r.Tell(JobPanicked{})
		}
	})
}

// Serve is Job for work that answers a caller.
func (r *Ref) Serve(caller *Caller, work func(ctx context.Context) (any, error)) {
	r.Job(func(life context.Context) { caller.Answer(r.Attend(life, caller, work)) })
}

// Attend is for a job that does work for a caller. The work's ctx also ends when the caller stops
// waiting, and its panic becomes an error.
func (r *Ref) Attend(life context.Context, caller *Caller, work func(ctx context.Context) (any, error)) (reply any, err error) {
	ctx, cancel := context.WithCancel(caller.ctx)
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	err = r.Try(func() (err error) {
		reply, err = work(ctx)
		return err
	})
	if err != nil && life.Err() != nil {
		err = ErrGone
	}
	return reply, err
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
