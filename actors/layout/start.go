package layout

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"golang.org/x/sync/errgroup"

	"tty7/actors/internal/panes"
	"tty7/actors/supervise"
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
		if err = cmp.Or(err, failure); failure == nil && !opened.Existing && r.Request.Resume && len(row.Resume) > 0 {
			resumes.Go(func() error { return op.resume(opened.Actor, row) })
		}
	}
	op.turn.Release()
	return messages.WorkspaceStarted{Started: op.workspace}, cmp.Or(err, resumes.Wait())
}

func (op operation) resume(actor *supervise.Ref, row store.Pane) error {
	_, err := supervise.Await[messages.Sent](op.ctx, actor, messages.Send{Pane: row.ID, Text: []byte(quoted(row.Resume)), Enter: true})
	if errors.Is(err, supervise.ErrGone) {
		return messages.NoPane(row.ID)
	}
	return err
}

// quoted is a command line that bash, zsh, fish and sh all read as these words.
func quoted(argv []string) string {
	escape := strings.NewReplacer(`'`, `'"'"'`, `\`, `'"\\"'`)
	words := make([]string, len(argv))
	for i, word := range argv {
		if words[i] = word; word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" {
			words[i] = "'" + escape.Replace(word) + "'"
		}
	}
	return strings.Join(words, " ")
}
