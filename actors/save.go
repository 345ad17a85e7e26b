package actors

import (
	"context"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/layout"
	"tty7/messages"
)

// The root stores what each pane would need to start again, so that no pane waits for the disk.

// savePause is the wait before a write that failed is tried again.
const savePause = time.Second

type (
	// takeUnsaved is answered by the []layout.Pane that the store lacks.
	takeUnsaved struct{}
	// notSaved gives them back after a failure.
	notSaved struct{ Rows []layout.Pane }
)

func (r *root) saveIfNeeded(supervise.Handled) {
	if !r.saving && r.known.HasUnsaved() {
		r.flush(index.Flush{}, nil)
	}
}

func (r *root) flush(request index.Flush, caller *supervise.Caller) {
	if r.saving = r.saving || caller == nil; request.Final {
		r.known.Freeze()
	}
	r.self.Enqueue(supervise.Operation{Caller: caller, Groups: []string{"rows"}, Parallel: true, Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
		rows, err := supervise.Ask[[]layout.Pane](r.self.Ref, takeUnsaved{})
		if len(rows) == 0 {
			return messages.Done{}, err
		}
		if err = r.Store.UpdatePanes(rows...); err != nil {
			r.log.Error("cannot store the panes' directories, and will try again", "panes", len(rows), "error", err)
			r.self.Tell(notSaved{rows})
		}
		if err != nil && caller == nil {
			_ = deadline.Sleep(ctx, time.Now().Add(savePause))
		}
		return messages.Done{}, err
	}})
}

func (r *root) takeUnsaved(takeUnsaved) ([]layout.Pane, error) {
	r.saving = false
	return r.known.TakeUnsaved(), nil
}

func (r *root) notSaved(failed notSaved) { r.known.NotSaved(failed.Rows) }
