package store

import (
	"fmt"
	"strings"
	"time"

	"tty7/messages"
)

// A Workspace is one row. LastActive is in seconds since 1970.
type Workspace struct {
	ID, Name, ActiveTab string
	LastActive          int64
}

// A Summary is a workspace with counts of what it holds.
type Summary struct {
	Workspace
	Tabs, Panes int
}

const workspaceColumns = `id, name, active_tab, last_active`

func (w *Workspace) columns() []any { return []any{&w.ID, &w.Name, &w.ActiveTab, &w.LastActive} }

// Workspaces lists them all, oldest first.
func (s *Store) Workspaces() ([]Summary, error) {
	return query(s, func(w *Summary) []any { return append(w.columns(), &w.Tabs, &w.Panes) }, `
		SELECT `+workspaceColumns+`,
			(SELECT count(*) FROM tabs WHERE workspace = w.id),
			(SELECT count(*) FROM tabs JOIN panes ON panes.tab = tabs.id WHERE workspace = w.id)
		FROM workspaces w ORDER BY position`)
}

// Workspace finds the one that an address names: by its id, else its name, else a prefix of its id.
func (s *Store) Workspace(address string) (Workspace, error) {
	id := strings.ToLower(address)
	for _, way := range []step{do(`id = ?`, id), do(`name = ?`, address), do(`id > ? AND id < ?`, id, id+"~")} {
		found, err := query(s, (*Workspace).columns, `SELECT `+workspaceColumns+` FROM workspaces WHERE `+way.sql+` ORDER BY position`, way.args...)
		switch {
		case err != nil:
			return Workspace{}, err
		case address == "" || len(found) == 0:
		case len(found) == 1:
			return found[0], nil
		default:
			return Workspace{}, ambiguous(address, found)
		}
	}
	return Workspace{}, NoWorkspace(address)
}

// NoWorkspace is the failure for an address that names none.
func NoWorkspace(address string) error {
	return messages.CauseNoWorkspace.Failf("no workspace %q; `tty7 ls` lists them", address)
}

func ambiguous(address string, found []Workspace) error {
	candidates := make([]string, len(found))
	for i, workspace := range found {
		if candidates[i] = workspace.ID; workspace.Name != "" {
			candidates[i] += fmt.Sprintf(" (%q)", workspace.Name)
		}
	}
	return messages.Failf("workspace %q is ambiguous; use one of %s", address, strings.Join(candidates, ", "))
}

// AddWorkspace stores a new workspace, and with it its first tab and pane if there is one.
func (s *Store) AddWorkspace(workspace Workspace, first *Pane) error {
	steps := []step{do(`INSERT INTO workspaces (id, name, last_active) VALUES (?, ?, ?)`, workspace.ID, workspace.Name, workspace.LastActive)}
	if first != nil {
		steps = append(steps, addTab(*first)...)
	}
	return s.change(steps...)
}

// RenameWorkspace sets its name.
func (s *Store) RenameWorkspace(id, name string) error {
	return s.change(do(`UPDATE workspaces SET name = ? WHERE id = ?`, name, id))
}

// SelectTab sets a workspace's active tab.
func (s *Store) SelectTab(workspace, tab string) error { return s.change(selectTab(workspace, tab)) }

func selectTab(workspace, tab string) step {
	return do(`UPDATE workspaces SET active_tab = ?, last_active = ? WHERE id = ?`, tab, time.Now().Unix(), workspace)
}

// RemoveWorkspace deletes it, and returns the panes that it held.
func (s *Store) RemoveWorkspace(id string) ([]uint64, error) {
	return s.removePanes(do(`tab IN (SELECT id FROM tabs WHERE workspace = ?)`, id), do(`DELETE FROM workspaces WHERE id = ?`, id))
}

// UseWorkspace sets its LastActive to now.
func (s *Store) UseWorkspace(id string) error {
	return s.change(do(`UPDATE workspaces SET last_active = ? WHERE id = ?`, time.Now().Unix(), id))
}
