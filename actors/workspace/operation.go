package workspace

import (
	"context"
	"errors"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/internal/store"
	"tty7/messages"
)

// queueTime is how long an operation may wait for those before it.
const queueTime = time.Minute

// An operation is a job that has its workspace's turn. Once begun it is finished even if its caller
// leaves, as one does that closes its own pane.
type operation struct {
	*Services
	Owner
	turn   supervise.Turn
	origin *supervise.Origin
	// ctx ends when the caller leaves. It is only for waiting after the turn.
	ctx context.Context
}

// queued is the row for a request that waits for the workspace's turn.
func queued[M, Reply any](run func(operation, M) (Reply, error)) supervise.Handler[workspace] {
	return supervise.Subscription(func(w *workspace, request M, caller *supervise.Caller) {
		w.self.Enqueue(supervise.Operation{
			Caller: caller, Deadline: time.Now().Add(queueTime), Late: "timed out behind other changes to the workspace; nothing was done",
			Run: func(ctx context.Context, turn supervise.Turn) (any, error) {
				reply, err := run(operation{w.Services, Owner{w.id, w.self.Ref}, turn, supervise.OriginOf(ctx), ctx}, request)
				if errors.Is(err, layout.ErrElsewhere) {
					err = index.ErrMoved
				}
				return reply, err
			},
		})
	})
}

// edit is the row for an operation that only changes the layout.
func edit[M, Reply any](apply func(operation, *layout.Plan, M) (Reply, error)) supervise.Handler[workspace] {
	return queued(func(op operation, request M) (reply Reply, err error) {
		plan, err := op.plan(op.Owner)
		if err == nil {
			reply, err = apply(op, plan, request)
		}
		if err == nil {
			_, err = op.commit(plan, reply, op.Owner)
		}
		return reply, err
	})
}

// layoutOf fails once a workspace has been removed, while its actor waits for the panes to end.
func (op operation) layoutOf(owner Owner) (*layout.Workspace, error) {
	w, err := op.Index.Workspace(context.Background(), owner.Workspace)
	if messages.CauseOf(err) == messages.CauseNoWorkspace {
		err = index.ErrMoved // The next attempt finds out what has gone.
	}
	return w, err
}

// plan starts from the workspaces as they are, now that the operation has their turns.
func (op operation) plan(owners ...Owner) (_ *layout.Plan, err error) {
	workspaces := make([]*layout.Workspace, len(owners))
	for i, owner := range owners {
		if workspaces[i], err = op.layoutOf(owner); err != nil {
			return nil, err
		}
	}
	return layout.NewPlan(time.Now(), workspaces...), nil
}

// commit stores, indexes and announces a plan, and then ends the panes that it closes. reply is the answer
// that the request is about to get, and gets again if it is sent again after a crash.
func (op operation) commit(plan *layout.Plan, reply messages.Message, owners ...Owner) (layout.Change, error) {
	change, err := plan.Finish()
	var receipts []store.Receipt
	if err == nil && op.origin.Key != "" {
		receipts = []store.Receipt{{Key: op.origin.Key}}
		receipts[0].Outcome, err = messages.Marshal(reply)
	}
	if err != nil {
		return change, err
	}
	op.Events.Announce(func() []messages.Event {
		if err = op.Store.Apply(change, receipts...); err != nil {
			return nil
		}
		op.Index.Root.Tell(change)
		for _, owner := range owners {
			settleTabs(owner, change)
		}
		return change.Events
	})
	if err == nil && change.Removed != "" {
		op.turn.Last()
	}
	if err == nil && len(change.ClosedPanes) > 0 {
		err = op.end(change.ClosedPanes...)
	}
	return change, err
}

// end hangs panes up, and lets the next operation begin while it waits for their processes to go.
func (op operation) end(ids ...uint64) error {
	op.Panes.Close(ids...)
	op.turn.Release()
	return op.Panes.AwaitClosed(context.Background(), ids...)
}

// pane finds one that is still in this workspace, now that the operation has its turn.
func (op operation) pane(id uint64) (index.Pane, error) {
	found, err := op.Index.Pane(context.Background(), id)
	if err == nil && found.Workspace != op.Workspace {
		err = index.ErrMoved
	}
	return found, err
}
