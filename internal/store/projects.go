package store

const projectTables = `
-- A project is a tty7.toml that is up. A remote one's path is on the machine that brought it up.
CREATE TABLE projects (
	path      TEXT PRIMARY KEY,
	checkout  TEXT NOT NULL,
	remote    INTEGER NOT NULL,
	workspace TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE project_panes (
	pane INTEGER PRIMARY KEY REFERENCES panes (id) ON DELETE CASCADE,
	path TEXT NOT NULL,
	name TEXT NOT NULL
)`

// A Project is a file that is up in a workspace. Checkout is its repository's, or else its directory.
type Project struct {
	Path, Checkout, Workspace string
	Remote                    bool
}

// Projects lists them all, by path.
func (s *Store) Projects() ([]Project, error) {
	return query(s, func(p *Project) []any { return []any{&p.Path, &p.Checkout, &p.Workspace, &p.Remote} },
		`SELECT path, checkout, workspace, remote FROM projects ORDER BY path`)
}

// PutProject stores a project, unless its workspace has gone.
func (s *Store) PutProject(p Project) error {
	return s.change(do(`REPLACE INTO projects (path, checkout, remote, workspace) SELECT ?, ?, ?, id FROM workspaces WHERE id = ?`, p.Path, p.Checkout, p.Remote, p.Workspace))
}

// RemoveProject forgets that a project is up.
func (s *Store) RemoveProject(path string) error {
	return s.change(do(`DELETE FROM projects WHERE path = ?`, path))
}

// ProjectPanes gives the name that each of a project's panes has in its file, wherever the pane has been moved.
func (s *Store) ProjectPanes(path string) (map[uint64]string, error) {
	type row struct {
		pane uint64
		name string
	}
	rows, err := query(s, func(r *row) []any { return []any{&r.pane, &r.name} }, `SELECT pane, name FROM project_panes WHERE path = ?`, path)
	names := make(map[uint64]string, len(rows))
	for _, r := range rows {
		names[r.pane] = r.name
	}
	return names, err
}

// PutProjectPane makes a pane a project's, unless it has been closed.
func (s *Store) PutProjectPane(path, name string, pane uint64) error {
	return s.change(do(`REPLACE INTO project_panes (pane, path, name) SELECT id, ?, ? FROM panes WHERE id = ?`, path, name, pane))
}
