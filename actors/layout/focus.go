package layout

import (
	"maps"
	"reflect"

	"tty7/actors/supervise"
	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// The changes that keep a tab's panes: their names, focus, zoom and arrangement.
func init() {
	onOperation(operation.renamePane)
	onOperation(operation.focus)
	toTab[messages.ZoomPane, messages.Focused]()
	toTab[messages.ArrangeTab, messages.TreeTab]()
	toTab[messages.SetTree, messages.TreeTab]()

	supervise.OnRequest(tabKind, (*tab).renamePane)
	supervise.OnRequest(tabKind, func(t *tab, r messages.FocusPane) (messages.Focused, error) {
		return t.focus(r.Pane, func(zoomed bool) bool { return zoomed })
	})
	supervise.OnRequest(tabKind, func(t *tab, r messages.ZoomPane) (messages.Focused, error) {
		return t.focus(r.Pane, func(zoomed bool) bool { return r.On == nil && !zoomed || r.On != nil && *r.On })
	})
	supervise.OnRequest(tabKind, func(t *tab, r messages.ArrangeTab) (messages.TreeTab, error) {
		return t.rebuild(func(root split.Node) (split.Node, error) { return root.Arranged(r.Layout) })
	})
	supervise.OnRequest(tabKind, func(t *tab, r messages.SetTree) (messages.TreeTab, error) {
		return t.rebuild(func(root split.Node) (split.Node, error) { return root.Replaced(r.Root) })
	})
}

func (op operation) renamePane(r Routed[messages.RenamePane]) (named messages.PaneNamed, err error) {
	row, err := op.pane(r.Request.Pane)
	if err == nil {
		err = op.Store.CheckPaneName(op.workspace, row.ID, r.Request.Name)
	}
	if err != nil {
		return named, err
	}
	return askTab[messages.PaneNamed](op, row.Tab, r.Request)
}

func (op operation) focus(r Routed[messages.FocusPane]) (messages.Focused, error) {
	focused, err := askTab[messages.Focused](op, r.Tab, r.Request)
	if err == nil && !r.Request.InTab {
		_, err = supervise.Ask[messages.Done](op.actor, selectTab{r.Tab})
	}
	return focused, err
}

func restructured(row store.Tab) *messages.Delta {
	return &messages.Delta{TabRestructured: &messages.TabRestructured{Tab: row.Tree()}}
}

func (t *tab) renamePane(r messages.RenamePane) (messages.PaneNamed, error) {
	return messages.PaneNamed{Pane: r.Pane, Name: messages.OrNull(r.Name)}, t.change(func(row *store.Tab) (*messages.Delta, error) {
		name(row, r.Pane, r.Name)
		return restructured(*row), t.Store.RenamePane(r.Pane, r.Name)
	})
}

// name leaves the row's old map alone, since the change may yet fail.
func name(row *store.Tab, pane uint64, name string) {
	names := map[uint64]string{}
	maps.Copy(names, row.Names)
	names[pane], row.Names = name, names
}

// edit stores and announces a change in the tree, focus or zoom, if it makes one.
func (t *tab) edit(apply func(*store.Tab) error) (tree messages.TreeTab, err error) {
	err = t.change(func(row *store.Tab) (*messages.Delta, error) {
		before := row.Tree()
		if err := apply(row); err != nil {
			return nil, err
		}
		if tree = row.Tree(); reflect.DeepEqual(tree, before) {
			return nil, nil
		}
		return restructured(*row), t.Store.SetTab(*row)
	})
	return tree, err
}

// focus has zoom say whether the pane is to fill the tab, given whether it does now.
func (t *tab) focus(pane uint64, zoom func(bool) bool) (messages.Focused, error) {
	tree, err := t.edit(func(row *store.Tab) error {
		if _, held := row.Root.Path(pane); !held {
			return ErrMoved
		}
		row.Focus, row.Zoomed = pane, zoom(row.Zoomed && row.Focus == pane) && row.Root.Split != nil
		return nil
	})
	return messages.Focused{Pane: pane, Tab: tree.ID, Zoomed: tree.Zoomed}, err
}

func (t *tab) rebuild(tree func(split.Node) (split.Node, error)) (messages.TreeTab, error) {
	return t.edit(func(row *store.Tab) (err error) {
		row.Root, err = tree(row.Root)
		row.Zoomed = false
		return err
	})
}
