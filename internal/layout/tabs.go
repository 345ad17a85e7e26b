package layout

import (
	"cmp"
	"slices"
	"strings"

	"tty7/internal/split"
	"tty7/messages"
)

// The edits of whole tabs.

// CloseTab closes a tab and its panes.
func (p *Plan) CloseTab(id string) error {
	tab, err := p.tab(id)
	if err == nil {
		p.drop(tab)
	}
	return err
}

// drop takes a tab out of its workspace. If it was the active one, its neighbour becomes that.
func (p *Plan) drop(tab *Tab) {
	w := p.workspace(tab.Workspace)
	at := w.indexOf(tab.ID)
	w.Tabs = slices.Delete(w.Tabs, at, at+1)
	if len(w.Tabs) == 0 {
		w.ActiveTab = ""
	} else if w.ActiveTab == tab.ID {
		w.ActiveTab = w.Tabs[min(at, len(w.Tabs)-1)].ID
	}
}

// SelectTab makes a tab the active one.
func (p *Plan) SelectTab(id string) error {
	tab, err := p.tab(id)
	if err == nil {
		p.workspace(tab.Workspace).ActiveTab = id
	}
	return err
}

// RenameTab sets a tab's name.
func (p *Plan) RenameTab(id, name string) error {
	tab, err := p.tab(id)
	if err != nil {
		return err
	}
	tab.Name = name
	p.tell(tab.Workspace, messages.Delta{TabRenamed: &messages.TabNamed{Tab: id, Name: messages.OrNull(name)}})
	return CheckName(name)
}

// MoveTab puts a tab at a place in a workspace, which may be its own, or with no place at the end.
// It returns that place.
func (p *Plan) MoveTab(id, workspace string, to *int) (int, error) {
	tab, err := p.tab(id)
	if err != nil {
		return 0, err
	}
	w := p.workspace(workspace)
	active := cmp.Or(w.ActiveTab, id)
	p.drop(tab)
	at := len(w.Tabs)
	if to != nil {
		at = min(max(*to, 0), at)
	}
	if tab.Workspace == workspace {
		p.tell(tab.Workspace, messages.Delta{TabMoved: &messages.TabMoved{Tab: id, To: at}})
	}
	tab.Workspace, w.Tabs, w.ActiveTab = workspace, slices.Insert(w.Tabs, at, tab), active
	return at, nil
}

// SetRatio moves the border of the split that the path leads to.
func (p *Plan) SetRatio(id, path string, ratio float64) error {
	tab, err := p.tab(id)
	if err != nil {
		return err
	}
	changed := messages.RatioChanged{Tab: id, Path: strings.Split(path, ""), Ratio: min(max(ratio, split.MinRatio), split.MaxRatio)}
	p.tell(tab.Workspace, messages.Delta{RatioChanged: &changed})
	tab.Root, err = tab.Root.WithRatio(path, ratio)
	return err
}

// Rebuild gives a tab another tree of the same panes.
func (p *Plan) Rebuild(id string, tree func(split.Node) (split.Node, error)) (messages.TreeTab, error) {
	tab, err := p.tab(id)
	if err == nil {
		tab.Zoomed = false
		tab.Root, err = tree(tab.Root)
	}
	if err != nil {
		return messages.TreeTab{}, err
	}
	return tab.Tree(), nil
}
