package layout

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"tty7/actors/internal/panes"
	"tty7/actors/internal/terminal"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// The operations that end and start a workspace's processes, and leave its layout as it is.
func init() {
	onOperation(operation.stop)
	onOperation(operation.start)
}

func (op operation) panes() ([]store.Pane, error) {
	if _, err := op.exists(); err != nil {
		return nil, err
	}
	return op.Store.Panes(op.workspace)
}

func (op operation) stop(Routed[messages.StopWorkspace]) (stopped messages.WorkspaceStopped, err error) {
	rows, err := op.panes()
	if err != nil {
		return stopped, err
	}
	ids := make([]uint64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	_ = op.Directory.Save(context.Background(), ids...) // A database that is stuck must not keep them running.
	return messages.WorkspaceStopped{Stopped: op.workspace}, op.end(ids...)
}

func (op operation) start(r Routed[messages.StartWorkspace]) (messages.WorkspaceStarted, error) {
	rows, err := op.panes()
	var resumes errgroup.Group
	for _, row := range rows {
		// What has gone from the disk since must not keep the layout from coming back.
		launch := messages.Launch{Dir: existing(row.Cwd), Shell: existing(row.Shell), Cols: row.Cols, Rows: row.Rows, Env: r.Request.Env}
		opened, failure := op.Panes.Open(panes.Open{Launch: launch, ID: row.ID, Workspace: row.Workspace, Maker: row.CreatedBy})
		err = cmp.Or(err, failure)
		if failure != nil || !r.Request.Resume || len(row.Resume) == 0 {
			continue
		}
		resumes.Go(func() error {
			_, err := terminal.Pane{ID: row.ID, Actor: opened.Actor}.Resume(op.ctx)
			if opened.Existing {
				return nil // It may well be in use, and is then left alone.
			}
			return err
		})
	}
	op.turn.Release()
	return messages.WorkspaceStarted{Started: op.workspace}, cmp.Or(err, resumes.Wait())
}
