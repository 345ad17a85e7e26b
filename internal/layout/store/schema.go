package store

// migrations[n] takes the schema from version n to n+1. A released one is never edited.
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
