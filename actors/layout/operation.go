package layout

import (
	"context"
	"os"
	"time"

	"tty7/actors/internal/panes"
	"tty7/actors/internal/queue"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// turnTime is how long an operation may wait for those before it.
const turnTime = time.Minute

// An operation is a job that has its workspace's turn. Once begun it is finished even if its caller
// leaves, as one does that closes its own pane.
type operation struct {
	*Services
	workspace string
	actor     *supervise.Ref
	turn      queue.Turn
	// ctx ends when the caller leaves. It is only for waiting after the turn.
	ctx context.Context
}

// onOperation adds a request that waits for the workspace's turn.
func onOperation[M, Reply any](run func(operation, M) (Reply, error)) {
	supervise.OnSubscription(workspaceKind, func(w *workspace, request M, caller *supervise.Caller) {
		op := operation{Services: w.Services, workspace: w.id, actor: w.self.Ref}
		w.operations.Add(queue.Operation{Caller: caller, Deadline: time.Now().Add(turnTime), Run: func(ctx context.Context, turn queue.Turn) (any, error) {
			op.ctx, op.turn = ctx, turn
			return run(op, request)
		}})
	})
}

func askTab[Reply any](op operation, tab string, request any) (reply Reply, err error) {
	ref, err := supervise.Ask[*supervise.Ref](op.actor, FindTab{tab})
	if err != nil {
		return reply, err
	}
	return supervise.Ask[Reply](ref, request)
}

// exists fails once the workspace has been removed, while its actor waits for the panes to end.
func (op operation) exists() (store.Workspace, error) { return op.Store.Workspace(op.workspace) }

// pane finds one that is still in this workspace, now that the operation has its turn.
func (op operation) pane(id uint64) (store.Pane, error) {
	row, err := op.Store.Pane(id)
	if err == nil && row.Workspace != op.workspace {
		err = ErrMoved
	}
	return row, err
}

// open starts a pane and has file put it in a tab. If that fails the pane is closed.
func (op operation) open(launch messages.Launch, maker uint64, tab string, file func(store.Pane) error) (uint64, error) {
	opened, err := op.Panes.Open(panes.Open{Launch: launch, Workspace: op.workspace, Maker: maker})
	if err != nil {
		return 0, err
	}
	opened.Row.Tab = tab
	if err := file(opened.Row); err != nil {
		_ = op.end(opened.Row.ID)
		return 0, err
	}
	return opened.Row.ID, nil
}

// end hangs panes up, and lets the next operation begin while it waits for their processes to go.
func (op operation) end(ids ...uint64) error {
	op.Panes.Close(ids...)
	op.turn.Release()
	return op.Panes.AwaitClosed(context.Background(), ids...)
}

// directoryOf is where a pane is now, or where it was stopped. It is empty if that has gone.
func (op operation) directoryOf(id uint64) string {
	if entries, _ := op.Directory.Get(context.Background(), id); len(entries) > 0 {
		return existing(entries[0].Facts.Cwd)
	}
	row, _ := op.Store.Pane(id)
	return existing(row.Cwd)
}

// existing is path, or empty if it has gone. It is for a path that the caller did not choose.
func existing(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}
