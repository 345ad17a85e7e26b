package store

import "slices"

// An addition is a step that earlier builds can ignore: a new table, an index that refuses nothing,
// or a column with a default. It leaves the version alone, so if the build that made it then fails to
// start, the one that the keeper goes back to still opens the database. Whatever reads an addition
// must allow for rows that such a build has changed since.
type addition struct{ name, sql string }

// additions are made in this order, each once. New ones go at the end, and a released one is never edited.
var additions = []addition{
	{"names and focus", `
ALTER TABLE panes ADD COLUMN name TEXT NOT NULL DEFAULT '';
CREATE INDEX panes_by_name ON panes (name) WHERE name != '';
-- focus is a pane, and counts only while the tab holds it. zoomed says that it fills the tab.
ALTER TABLE tabs ADD COLUMN focus INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tabs ADD COLUMN zoomed INTEGER NOT NULL DEFAULT 0`},
	{"labels", labelTable},
	{"conversations", `ALTER TABLE panes ADD COLUMN conversation TEXT NOT NULL DEFAULT 'null'`},
	{"receipts", `CREATE TABLE receipts (place INTEGER PRIMARY KEY, key TEXT NOT NULL, outcome BLOB NOT NULL)`},
	{"worktree ports", `CREATE TABLE worktree_ports (port INTEGER PRIMARY KEY, holder TEXT NOT NULL UNIQUE)`},
	{"selectors and forwards", linkColumns},
	{"triggers", triggerTables},
	{"projects", projectTables},
}

// add makes the additions that the database lacks, all or none.
func (s *Store) add() error {
	if _, err := s.db.Exec(`CREATE TABLE IF NOT EXISTS additions (name TEXT PRIMARY KEY) WITHOUT ROWID`); err != nil {
		return err
	}
	made, err := query(s, func(name *string) []any { return []any{name} }, `SELECT name FROM additions`)
	// One text, because a statement cannot be prepared before those that it depends on have run.
	var script string
	for _, next := range additions {
		if !slices.Contains(made, next.name) {
			script += next.sql + ";\nINSERT INTO additions VALUES ('" + next.name + "');"
		}
	}
	if err != nil || script == "" {
		return err
	}
	return s.change(do(script))
}

// migrations[n] takes the schema from version n to n+1, after which earlier builds refuse it. That
// is only for a change that cannot be an addition. A released one is never edited.
var migrations = []string{`
-- eras counts the times that the server was started from nothing.
CREATE TABLE counter (last_pane INTEGER NOT NULL, eras INTEGER NOT NULL);
INSERT INTO counter VALUES (0, 0);

CREATE TABLE workspaces (
	position    INTEGER PRIMARY KEY,
	id          TEXT NOT NULL UNIQUE,
	name        TEXT NOT NULL,
	last_active INTEGER NOT NULL,
	active_tab  TEXT NOT NULL DEFAULT ''
);
CREATE INDEX workspaces_by_name ON workspaces (name);

-- Positions order a workspace's tabs and may have gaps. root is the split tree, in JSON.
CREATE TABLE tabs (
	id        TEXT PRIMARY KEY,
	workspace TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
	position  INTEGER NOT NULL,
	name      TEXT NOT NULL DEFAULT '',
	root      TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX tabs_in_order ON tabs (workspace, position);

-- resume is the argv that reopens the pane's agent conversation, in JSON.
CREATE TABLE panes (
	id         INTEGER PRIMARY KEY,
	tab        TEXT NOT NULL REFERENCES tabs (id) ON DELETE CASCADE,
	cwd        TEXT NOT NULL,
	shell      TEXT NOT NULL,
	cols       INTEGER NOT NULL,
	rows       INTEGER NOT NULL,
	created_by INTEGER NOT NULL,
	resume     TEXT NOT NULL DEFAULT 'null'
);
CREATE INDEX panes_by_tab ON panes (tab);

-- label is a link's name, or else its key. route is how to dial it, in JSON.
CREATE TABLE links (
	label TEXT PRIMARY KEY,
	key   TEXT NOT NULL,
	host  TEXT NOT NULL,
	route TEXT NOT NULL
) WITHOUT ROWID`,
}
