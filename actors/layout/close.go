package layout

import (
	"tty7/actors/supervise"
	"tty7/messages"
)

// The operations that take panes out of the layout.
func init() {
	onOperation(operation.closePane)
	onOperation(operation.closeTab)
	onOperation(operation.remove)
}

func (op operation) closePane(r Routed[messages.ClosePane]) (done messages.Done, err error) {
	row, err := op.pane(r.Request.Pane)
	if err != nil {
		return done, err
	}
	wasLast, err := askTab[bool](op, row.Tab, removePane{row.ID})
	if err == nil && wasLast {
		_, err = supervise.Ask[[]uint64](op.actor, removeTab{row.Tab})
	}
	if err != nil {
		return done, err
	}
	return done, op.end(row.ID)
}

func (op operation) closeTab(r Routed[messages.CloseTab]) (messages.TabClosed, error) {
	held, err := supervise.Ask[[]uint64](op.actor, removeTab{r.Tab})
	if err == nil {
		err = op.end(held...)
	}
	return messages.TabClosed{Closed: r.Tab}, err
}

func (op operation) remove(Routed[messages.RemoveWorkspace]) (removed messages.WorkspaceRemoved, err error) {
	if _, err := op.exists(); err != nil {
		return removed, err
	}
	var held []uint64
	err = announce(op.Events, op.workspace, func() (_ []messages.Delta, err error) {
		held, err = op.Store.RemoveWorkspace(op.workspace)
		return []messages.Delta{{WorkspaceDeleted: true}}, err
	})
	if err != nil {
		return removed, err
	}
	op.turn.Last()
	return messages.WorkspaceRemoved{Removed: op.workspace}, op.end(held...)
}
