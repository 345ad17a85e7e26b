package store

import (
	"tty7/messages"
)

// A Rearrangement is a change that moves panes or tabs, in one workspace or between two.
type Rearrangement struct {
	// Tabs are new or changed. Each takes the panes of its tree from wherever they were.
	Tabs []Tab
	// Filed is a pane that was in no tab.
	Filed *Pane
	// Emptied are the tabs whose panes have all left.
	Emptied []string
	// Order and Active hold the tabs and the active tab of each workspace in which they change.
	Order  map[string][]string
	Active map[string]string
}

// Rearrange stores all of it or nothing.
func (s *Store) Rearrange(r Rearrangement) error {
	var steps []step
	for _, tab := range r.Tabs {
		steps = append(steps,
			do(`INSERT INTO tabs (id, workspace, position, root) VALUES (?1, ?2, 0, '') ON CONFLICT (id) DO UPDATE SET workspace = ?2`, tab.ID, tab.Workspace),
			setTab(tab),
			do(`UPDATE panes SET tab = ? WHERE id IN (SELECT value FROM json_each(?))`, tab.ID, inJSON(new(tab.Root.Panes()))))
	}
	if r.Filed != nil {
		steps = append(steps, addPane(*r.Filed))
	}
	for _, tab := range r.Emptied {
		steps = append(steps, do(`DELETE FROM tabs WHERE id = ?`, tab))
	}
	for _, order := range r.Order {
		steps = append(steps, orderTabs(order))
	}
	for workspace, tab := range r.Active {
		steps = append(steps, selectTab(workspace, tab))
	}
	return s.change(steps...)
}

// SetTab stores a tab's focus, its zoom, and a tree of the panes that it has.
func (s *Store) SetTab(tab Tab) error { return s.change(setTab(tab)) }

func setTab(tab Tab) step {
	return do(`UPDATE tabs SET root = ?, focus = ?, zoomed = ? WHERE id = ?`, inJSON(&tab.Root), tab.Focus, tab.Zoomed, tab.ID)
}

// Tree is the tab as clients see it.
func (t Tab) Tree() messages.TreeTab {
	tree := messages.TreeTab{ID: t.ID, Name: messages.OrNull(t.Name), Root: t.Root.Named(t.Names)}
	if _, held := t.Root.Path(t.Focus); held {
		tree.Focus, tree.Zoomed = t.Focus, t.Zoomed
	}
	return tree
}

// RenamePane sets its name.
func (s *Store) RenamePane(id uint64, name string) error {
	return s.change(do(`UPDATE panes SET name = ? WHERE id = ?`, name, id))
}

// PanesNamed finds the panes of every workspace that have this name, by id.
func (s *Store) PanesNamed(name string) ([]Pane, error) {
	return query(s, (*Pane).columns, selectPanes+`WHERE p.name = ? AND p.name != '' ORDER BY p.id`, name)
}

// AnyPaneNamed reports whether some pane has a name.
func (s *Store) AnyPaneNamed() (found bool, err error) {
	err = s.readers.QueryRow(`SELECT EXISTS (SELECT 1 FROM panes WHERE name != '')`).Scan(&found)
	return found, err
}

// CheckPaneName refuses a name that a pane cannot have, or that another has in this workspace.
func (s *Store) CheckPaneName(workspace string, pane uint64, name string) error {
	if name == "" {
		return nil
	}
	if err := messages.CheckPaneName(name); err != nil {
		return err
	}
	named, err := s.PanesNamed(name)
	for _, other := range named {
		if other.Workspace == workspace && other.ID != pane {
			return NameTaken(name, other.ID)
		}
	}
	return err
}

// NameTaken is the failure for a second pane of one name in a workspace.
func NameTaken(name string, by uint64) error {
	return messages.Failf("pane %%%d is already named %q in that workspace; choose another name, or rename or close it", by, name)
}
