// Package terminal is the requests about one pane that take several steps or stream their answer,
// as jobs, each beside the messages that it sends to the pane's actor.
//
// A job holds only the pane's address and ranges of its log, which it replays from shared memory.
// So it costs the pane nothing, and may go at the pace of a slow client.
package terminal

import (
	"context"
	"errors"

	"tty7/actors/supervise"
	"tty7/internal/pane/recording"
	"tty7/messages"
	"tty7/ptyio"
)

// A Pane is how a job reaches one.
type Pane struct {
	ID     uint64
	Actor  *supervise.Ref
	Memory *ptyio.Memory
	// Recording is nil if the pane has none. If it has no Actor, that is all there is of it.
	Recording *recording.Reader
	// Absent is the failure for what a pane with no Actor cannot do.
	Absent error
}

func ask[Reply any](ctx context.Context, p Pane, request any) (Reply, error) {
	if p.Actor == nil {
		return fromRecording[Reply](p, request)
	}
	reply, err := supervise.AskWithin[Reply](ctx, p.Actor, request)
	return reply, p.explain(err)
}

func await[Reply any](ctx context.Context, p Pane, subscription any) (Reply, error) {
	if p.Actor == nil {
		return fromRecording[Reply](p, subscription)
	}
	reply, err := supervise.Await[Reply](ctx, p.Actor, subscription)
	return reply, p.explain(err)
}

func (p Pane) explain(err error) error {
	if errors.Is(err, supervise.ErrGone) {
		return messages.NoPane(p.ID)
	}
	return err
}

func timedOut(err error) bool { return messages.CauseOf(err) == messages.CauseTimeout }

type (
	// OverBudget is what a pane tells its parent when all panes together keep too much output.
	OverBudget struct{}
	// EvictOldest is answered by whether the pane let a segment of its log go.
	EvictOldest struct{}
)
