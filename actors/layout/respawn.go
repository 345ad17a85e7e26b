package layout

import (
	"cmp"

	"tty7/actors/internal/directory"
	"tty7/actors/internal/panes"
	"tty7/actors/supervise"
	"tty7/messages"
)

func init() { onOperation(operation.respawn) }

func (op operation) respawn(r Routed[messages.RespawnPane]) (respawned messages.Respawned, err error) {
	row, err := op.pane(r.Request.Pane)
	if err != nil {
		return respawned, err
	}
	if open, _ := op.Directory.Get(op.ctx, row.ID); len(open) > 0 {
		// The old process may take a second to go, and the panes' parent orders this with a close.
		op.turn.Release()
		if respawned, err = op.Panes.Respawn(r.Request); messages.CauseOf(err) == messages.CauseNoPane {
			err = ErrMoved // It was stopped or closed meanwhile.
		}
		return respawned, err
	}
	launch := r.Request.Launch
	launch.Name, launch.Cols, launch.Rows = "", row.Cols, row.Rows
	if !r.Request.Afresh {
		launch.Dir, launch.Shell = cmp.Or(launch.Dir, existing(row.Cwd)), cmp.Or(launch.Shell, existing(row.Shell))
	}
	opened, err := op.Panes.Open(panes.Open{Launch: launch, ID: row.ID, Workspace: row.Workspace, Maker: row.CreatedBy})
	if err != nil {
		return respawned, err
	}
	if opened.Existing {
		return respawned, ErrMoved
	}
	entry, err := supervise.Ask[directory.Entry](opened.Actor, directory.Describe{AsKnown: true})
	return messages.Respawned{Pane: row.ID, Pid: entry.Pid}, err
}
