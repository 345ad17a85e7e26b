package pane

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/recording"
	"tty7/messages"
	"tty7/ptyio"
)

// A request that takes several steps or streams its answer is a job.
//
// A job holds only the pane's address and ranges of its log, which it replays from shared memory.
// So it costs the pane nothing, and may go at the pace of a slow client.

// A handle is how a job reaches a pane.
type handle struct {
	*Services
	ID    uint64
	Actor *supervise.Ref
	// Recording is nil if the pane has none. If it has no Actor, that is all there is of it.
	Recording *recording.Reader
	// Absent is the failure for what a pane with no Actor cannot do.
	Absent error
}

func ask[Reply any](ctx context.Context, p handle, request any) (Reply, error) {
	if p.Actor == nil {
		return fromRecording[Reply](p, request)
	}
	reply, err := supervise.AskWithin[Reply](ctx, p.Actor, request)
	return reply, p.explain(err)
}

func await[Reply any](ctx context.Context, p handle, subscription any) (Reply, error) {
	if p.Actor == nil {
		return fromRecording[Reply](p, subscription)
	}
	reply, err := supervise.Await[Reply](ctx, p.Actor, subscription)
	return reply, p.explain(err)
}

func (p handle) explain(err error) error {
	if errors.Is(err, supervise.ErrGone) {
		return messages.NoPane(p.ID)
	}
	return err
}

// view opens the pane's log for one call, whose end stops any replay of it.
func (p handle) view(ctx context.Context, log ptyio.Extent) ptyio.View {
	return p.Memory.View(log).For(ctx)
}

func timedOut(err error) bool { return messages.CauseOf(err) == messages.CauseTimeout }

func streamOf(ctx context.Context) supervise.Stream { return supervise.OriginOf(ctx).Stream }

// deadlineOf counts a request's timeout from when the client sent it, if that is known.
func deadlineOf(ctx context.Context, timeout *time.Duration) time.Time {
	return cmp.Or(supervise.OriginOf(ctx).Deadline, deadline.After(timeout))
}
