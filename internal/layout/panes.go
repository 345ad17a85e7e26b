package layout

import (
	"cmp"

	"tty7/internal/split"
	"tty7/messages"
)

// The edits of single panes.

// File lets the next edit be the move of a pane that is new, or in no tab.
func (p *Plan) File(pane Pane) { p.filed = &pane }

// lift takes a pane out of its tab, closes a tab that it leaves empty, and returns the pane's name.
func (p *Plan) lift(pane uint64) (name string, err error) {
	if p.filed != nil && p.filed.ID == pane {
		return p.filed.Name, nil
	}
	tab, err := p.tabOf(pane)
	if err != nil {
		return "", err
	}
	root, anyLeft := tab.Root.Remove(pane)
	name, tab.Root, tab.Zoomed = tab.Names[pane], root, false
	if tab.setName(pane, ""); !anyLeft {
		p.drop(tab)
	}
	return name, nil
}

func (t *Tab) setName(pane uint64, name string) {
	switch {
	case name == "":
		delete(t.Names, pane)
	case t.Names == nil:
		t.Names = map[uint64]string{pane: name}
	default:
		t.Names[pane] = name
	}
}

// ClosePane closes a pane, and a tab that it leaves empty.
func (p *Plan) ClosePane(pane uint64) error {
	_, err := p.lift(pane)
	return err
}

// RenamePane sets a pane's name, or clears it.
func (p *Plan) RenamePane(pane uint64, name string) error {
	tab, err := p.tabOf(pane)
	if err != nil {
		return err
	}
	tab.setName(pane, name)
	return p.workspace(tab.Workspace).CheckPaneName(pane, name)
}

// Focus gives a pane the focus of its tab. zoom says whether it is to fill the tab, given whether it does now.
func (p *Plan) Focus(pane uint64, zoom func(bool) bool) (messages.Focused, error) {
	tab, err := p.tabOf(pane)
	if err != nil {
		return messages.Focused{}, err
	}
	tab.Focus, tab.Zoomed = pane, zoom(tab.Zoomed && tab.Focus == pane) && tab.Root.Split != nil
	return messages.Focused{Pane: pane, Tab: tab.ID, Zoomed: tab.Zoomed}, nil
}

// Split puts a new pane beside an old one, which keeps the share that ratio gives.
func (p *Plan) Split(old uint64, pane Pane, axis split.Axis, ratio float64) error {
	p.filed, p.isSplit = &pane, true
	_, err := p.divide(old, pane.ID, axis, ratio)
	return err
}

func (p *Plan) divide(old, pane uint64, axis split.Axis, ratio float64) (*Tab, error) {
	name, err := p.lift(pane)
	if err != nil {
		return nil, err
	}
	tab, err := p.tabOf(old)
	if err != nil {
		return nil, err
	}
	tab.setName(pane, name)
	tab.Zoomed = false
	tab.Root, err = tab.Root.Divide(old, pane, axis, ratio)
	return tab, err
}

// Beside moves a pane next to another.
func (p *Plan) Beside(move messages.MovePane) error {
	if move.Pane == move.Beside {
		return messages.CauseUsage.Failf("pane %%%d cannot be put beside itself", move.Pane)
	}
	ratio := cmp.Or(move.Ratio, 0.5)
	if move.Before {
		ratio = 1 - ratio
	}
	tab, err := p.divide(move.Beside, move.Pane, move.Axis, ratio)
	if err == nil && move.Before {
		tab.Root = tab.Root.Swapped(move.Pane, move.Beside)
	}
	return err
}

// NewTab moves a pane to a new last tab with this id, which becomes the active one. A pane that has
// a tab of that workspace to itself stays there.
func (p *Plan) NewTab(pane uint64, workspace, id string) error {
	if p.filed == nil {
		if tab, err := p.tabOf(pane); err != nil || tab.Workspace == workspace && tab.Root.Leaf != nil {
			return err
		}
	}
	name, err := p.lift(pane)
	w, tab := p.workspace(workspace), &Tab{ID: id, Workspace: workspace, Root: split.NewLeaf(pane)}
	tab.setName(pane, name)
	w.Tabs, w.ActiveTab, p.copied[tab] = append(w.Tabs, tab), id, true
	return err
}

// Swap gives each of two panes the other's place. Within a tab the focus goes with its pane, and
// between tabs it stays in its place.
func (p *Plan) Swap(a, b uint64) error {
	first, err := p.tabOf(a)
	if err != nil {
		return err
	}
	second, err := p.tabOf(b)
	switch {
	case err != nil || a == b:
		return err
	case first == second:
		first.Root, first.Zoomed = first.Root.Swapped(a, b), false
	default:
		nameA, nameB := first.Names[a], second.Names[b]
		first.replace(a, b, nameB)
		second.replace(b, a, nameA)
	}
	return nil
}

func (t *Tab) replace(old, pane uint64, name string) {
	t.Root, t.Zoomed = t.Root.Swapped(old, pane), false
	t.setName(old, "")
	if t.setName(pane, name); t.Focus == old {
		t.Focus = pane
	}
}
