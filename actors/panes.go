package actors

import (
	"tty7/actors/layout"
	"tty7/actors/pane"
	"tty7/internal/layout/store"
	"tty7/messages"
)

func init() {
	handle(splitPane)
	handle(closePanes)
}

// openPane starts a pane for a tab, and has file put it there.
func (c *call) openPane(launch messages.Launch, workspace, tab string, file func(store.Pane) error) (uint64, error) {
	return c.panes.Open(pane.Spec{Launch: launch, Workspace: workspace, CreatedBy: c.callerPane(), File: func(row store.Pane) error {
		row.Tab = tab
		return file(row)
	}})
}

func splitPane(c *call, request messages.SplitPane) (made messages.PaneMade, err error) {
	old, err := c.Store.Pane(request.Pane)
	if _, exists := c.panes.Find(request.Pane); err != nil && exists {
		return made, messages.Failf("pane %%%d is in no tab, so it cannot be split; use `tty7 new` or `tty7 tab new`", request.Pane)
	} else if err != nil {
		return made, err
	}
	// A split that the tree would refuse must start no process.
	tab, err := c.Store.Tab(old.Tab)
	if err == nil {
		_, err = tab.Root.Divide(old.ID, 0, request.Axis, request.Ratio)
	}
	if err != nil {
		return made, err
	}
	if request.Launch.Dir == "" {
		request.Launch.Dir = existing(c.factsOf(old.ID).Cwd)
	}
	made.Pane, err = c.openPane(request.Launch, old.Workspace, old.Tab, func(row store.Pane) error {
		_, err := layout.AskTab[messages.Done](c.layout, old.Workspace, old.Tab, layout.Divide{Old: old.ID, New: row, Axis: request.Axis, Ratio: request.Ratio})
		return err
	})
	return made, err
}

func closePanes(c *call, request messages.ClosePanes) (result messages.PanesClosed, err error) {
	if request.Orphans {
		all, err := listPanes(c, messages.ListPanes{All: true})
		if err != nil {
			return result, err
		}
		for _, row := range all.Panes {
			if row.Orphan {
				request.Panes = append(request.Panes, row.Pane)
			}
		}
	}
	var ending []uint64
	tried := map[uint64]bool{}
	for _, id := range request.Panes {
		if tried[id] {
			continue
		}
		tried[id] = true
		if released, err := c.release(id); err != nil {
			result.Failed, result.Errors = append(result.Failed, id), append(result.Errors, err.Error())
		} else {
			result.Closed, ending = append(result.Closed, id), append(ending, released...)
		}
	}
	c.panes.Close(ending...)
	return result, nil
}

// release takes a pane out of the layout, if it is there, and returns the panes to be closed.
func (c *call) release(id uint64) ([]uint64, error) {
	row, err := c.Store.Pane(id)
	_, running := c.panes.Find(id)
	if err != nil && (!running || messages.CauseOf(err) != messages.CauseNoPane) {
		return nil, err
	}
	if refusal := c.mayTouch(id); refusal != nil || err != nil {
		return []uint64{id}, refusal
	}
	return c.layout.RemovePane(row)
}
