package actors

import (
	"slices"

	"tty7/messages"
)

// guard lets a caller in a pane change only that pane and those that descend from it, and a tab or a
// workspace only if it holds no others.
func (r *root) guard(caller uint64, target messages.Target, found *permit) error {
	if target.Scope == messages.ScopePane && found.exists() {
		found.Foreign = !r.owns(caller, target.Pane)
	}
	if target.Access != messages.Changes {
		return nil
	}
	var touched []uint64
	switch target.Scope {
	case messages.ScopeNone:
	case messages.ScopeServer:
		return messages.Failf("guard is on, so the server cannot be stopped from inside a pane")
	case messages.ScopePane:
		if found.Foreign {
			touched = []uint64{target.Pane}
		}
	case messages.ScopeTab:
		tab, err := r.Store.Tab(found.Tab)
		if err != nil {
			return err
		}
		touched = tab.Root.Panes()
	case messages.ScopeWorkspace:
		tabs, err := r.Store.Tabs(found.Workspace.ID)
		if err != nil {
			return err
		}
		touched = panesOf(tabs)
	}
	for _, id := range touched {
		if !r.owns(caller, id) {
			return messages.Failf("guard is on, and pane %%%d was not made from pane %%%d; `tty7 pane ls --mine` lists those that were", id, caller)
		}
	}
	return nil
}

func (r *root) owns(caller, id uint64) bool {
	for id != caller {
		if live, running := r.panes[id]; running {
			return slices.Contains(live.Lineage, caller)
		}
		row, err := r.Store.Pane(id)
		if err != nil || row.CreatedBy >= id {
			return false
		}
		id = row.CreatedBy
	}
	return true
}
