package workspace

import (
	"tty7/internal/layout"
	"tty7/internal/split"
	"tty7/messages"
)

// The operations that only change the layout. The root has put the id of the tab that a request
// names, or that holds its pane, in the origin.

func (op operation) rename(p *layout.Plan, r messages.RenameWorkspace) (messages.WorkspaceNamed, error) {
	return messages.WorkspaceNamed{ID: op.Workspace, Name: messages.OrNull(r.Name)}, p.Rename(r.Name)
}

func (op operation) remove(p *layout.Plan, _ messages.RemoveWorkspace) (messages.WorkspaceRemoved, error) {
	p.Remove()
	return messages.WorkspaceRemoved{Removed: op.Workspace}, nil
}

func (operation) removeIfEmpty(p *layout.Plan, _ RemoveIfEmpty) (messages.Done, error) {
	if len(p.Workspace().Tabs) == 0 {
		p.Remove()
	}
	return messages.Done{}, nil
}

func (operation) use(p *layout.Plan, _ Use) (messages.Done, error) {
	p.Use()
	return messages.Done{}, nil
}

func (op operation) closeTab(p *layout.Plan, _ messages.CloseTab) (messages.TabClosed, error) {
	return messages.TabClosed{Closed: op.origin.Tab}, p.CloseTab(op.origin.Tab)
}

func (op operation) renameTab(p *layout.Plan, r messages.RenameTab) (messages.TabNamed, error) {
	return messages.TabNamed{Tab: op.origin.Tab, Name: messages.OrNull(r.Name)}, p.RenameTab(op.origin.Tab, r.Name)
}

func (op operation) selectTab(p *layout.Plan, _ messages.SelectTab) (messages.Done, error) {
	return messages.Done{}, p.SelectTab(op.origin.Tab)
}

func (op operation) moveTab(p *layout.Plan, r messages.MoveTab) (messages.TabMoved, error) {
	at, err := p.MoveTab(op.origin.Tab, op.Workspace, &r.To)
	return messages.TabMoved{Tab: op.origin.Tab, To: at}, err
}

func (op operation) setRatio(p *layout.Plan, r messages.SetRatio) (messages.Done, error) {
	return messages.Done{}, p.SetRatio(op.origin.Tab, r.Path, r.Ratio)
}

func (op operation) arrangeTab(p *layout.Plan, r messages.ArrangeTab) (messages.TreeTab, error) {
	return p.Rebuild(op.origin.Tab, func(root split.Node) (split.Node, error) { return root.Arranged(r.Layout) })
}

func (op operation) setTree(p *layout.Plan, r messages.SetTree) (messages.TreeTab, error) {
	return p.Rebuild(op.origin.Tab, func(root split.Node) (split.Node, error) { return root.Replaced(r.Root) })
}

func (operation) closePane(p *layout.Plan, r messages.ClosePane) (messages.Done, error) {
	return messages.Done{}, p.ClosePane(r.Pane)
}

func (operation) renamePane(p *layout.Plan, r messages.RenamePane) (messages.PaneNamed, error) {
	return messages.PaneNamed{Pane: r.Pane, Name: messages.OrNull(r.Name)}, p.RenamePane(r.Pane, r.Name)
}

func (operation) focusPane(p *layout.Plan, r messages.FocusPane) (messages.Focused, error) {
	focused, err := p.Focus(r.Pane, func(zoomed bool) bool { return zoomed })
	if err == nil && !r.InTab {
		err = p.SelectTab(focused.Tab)
	}
	return focused, err
}

func (operation) zoomPane(p *layout.Plan, r messages.ZoomPane) (messages.Focused, error) {
	return p.Focus(r.Pane, func(zoomed bool) bool { return r.On == nil && !zoomed || r.On != nil && *r.On })
}
