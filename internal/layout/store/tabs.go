package store

import (
	"strconv"
	"strings"

	"tty7/internal/layout/split"
	"tty7/messages"
)

// A Tab is one row.
type Tab struct {
	ID, Workspace, Name string
	Root                split.Node
	Focus               uint64
	Zoomed              bool
	// Names has those of its panes that have one.
	Names map[uint64]string
}

const (
	selectTabs = `SELECT t.id, t.workspace, t.name, t.root, t.focus, t.zoomed,
		(SELECT json_group_object(p.id, p.name) FROM panes p INDEXED BY panes_by_tab WHERE p.tab = t.id AND p.name != '')
		FROM workspaces w JOIN tabs t ON t.workspace = w.id `
	treeOrder = ` ORDER BY w.position, t.position`
)

func (t *Tab) columns() []any {
	return []any{&t.ID, &t.Workspace, &t.Name, inJSON(&t.Root), &t.Focus, &t.Zoomed, inJSON(&t.Names)}
}

// Tabs lists a workspace's tabs in order, or with no workspace all tabs in tree order.
func (s *Store) Tabs(workspace string) ([]Tab, error) {
	if workspace == "" {
		return query(s, (*Tab).columns, selectTabs+treeOrder)
	}
	return query(s, (*Tab).columns, selectTabs+`WHERE w.id = ?`+treeOrder, workspace)
}

// TabsBefore counts the tabs of earlier workspaces, which a workspace's ordinals follow.
func (s *Store) TabsBefore(workspace string) (count int, err error) {
	err = s.readers.QueryRow(`
		SELECT count(*) FROM workspaces w JOIN tabs t ON t.workspace = w.id
		WHERE w.position < (SELECT position FROM workspaces WHERE id = ?)`, workspace).Scan(&count)
	return count, err
}

// Tab finds the one that an id or an ordinal names.
func (s *Store) Tab(address string) (Tab, error) {
	lookup := do(selectTabs+`WHERE t.id = ?`, strings.ToLower(address))
	if ordinal, err := strconv.Atoi(address); err == nil && ordinal > 0 {
		lookup = do(selectTabs+treeOrder+` LIMIT 1 OFFSET ?`, ordinal-1)
	}
	found, err := query(s, (*Tab).columns, lookup.sql, lookup.args...)
	return first(found, err, NoTab(address))
}

// NoTab is the failure for an address that names none.
func NoTab(address string) error {
	return messages.Failf("no tab @%s; `tty7 tab ls WORKSPACE` lists them", address)
}

// AddTab stores a new last tab, which becomes the active one, with its one pane.
func (s *Store) AddTab(pane Pane) error { return s.change(addTab(pane)...) }

func addTab(pane Pane) []step {
	return []step{
		do(`INSERT INTO tabs (id, workspace, root, position)
			VALUES (?1, ?2, ?3, coalesce((SELECT max(position) FROM tabs WHERE workspace = ?2), 0) + 1)`,
			pane.Tab, pane.Workspace, inJSON(new(split.NewLeaf(pane.ID)))),
		addPane(pane),
		selectTab(pane.Workspace, pane.Tab),
	}
}

// RenameTab sets its name.
func (s *Store) RenameTab(id, name string) error {
	return s.change(do(`UPDATE tabs SET name = ? WHERE id = ?`, name, id))
}

// OrderTabs puts all of a workspace's tabs in this order.
func (s *Store) OrderTabs(ids []string) error { return s.change(orderTabs(ids)) }

func orderTabs(ids []string) step {
	return do(`UPDATE tabs SET position = place.key FROM json_each(?) place WHERE tabs.id = place.value`, inJSON(&ids))
}

// setRoot is for a tab that gains or loses a pane, which ends its zoom.
func setRoot(tab string, root split.Node) step {
	return do(`UPDATE tabs SET root = ?, zoomed = 0 WHERE id = ?`, inJSON(&root), tab)
}

// RemoveTab deletes it, makes another tab active, and returns the panes that it held.
func (s *Store) RemoveTab(workspace, id, active string) ([]uint64, error) {
	return s.removePanes(do(`tab = ?`, id), do(`DELETE FROM tabs WHERE id = ?`, id), selectTab(workspace, active))
}
