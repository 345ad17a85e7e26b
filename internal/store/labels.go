package store

import "tty7/messages"

// labelTable's triggers also fire for the rows that a deletion cascades to.
const labelTable = `
CREATE TABLE labels (
	key    TEXT NOT NULL,
	owner  TEXT NOT NULL,
	value  BLOB NOT NULL,
	secret INTEGER NOT NULL,
	PRIMARY KEY (owner, key)
);
CREATE INDEX labels_by_key ON labels (key);
CREATE TRIGGER workspace_labels AFTER DELETE ON workspaces BEGIN DELETE FROM labels WHERE owner = old.id; END;
CREATE TRIGGER tab_labels AFTER DELETE ON tabs BEGIN DELETE FROM labels WHERE owner = old.id; END;
CREATE TRIGGER pane_labels AFTER DELETE ON panes BEGIN DELETE FROM labels WHERE owner = CAST(old.id AS TEXT); END`

const (
	selectLabels = `SELECT owner, key, value, secret FROM labels WHERE `
	// keyStarts holds for the keys that start with ?1, since no UTF-8 has the byte FF.
	keyStarts = `key >= ?1 AND key < ?1 || CAST(x'ff' AS TEXT)`
)

func labelColumns(l *messages.Label) []any { return []any{&l.Owner, &l.Key, &l.Value, &l.Secret} }

// Labels lists those whose keys start with prefix. The value of a secret one is as it was given: sealed.
func (s *Store) Labels(prefix string) ([]messages.Label, error) {
	return query(s, labelColumns, selectLabels+keyStarts, prefix)
}

// LabelsOf is Labels for some owners.
func (s *Store) LabelsOf(prefix string, owners []string) ([]messages.Label, error) {
	return query(s, labelColumns, selectLabels+`owner IN (SELECT value FROM json_each(?2)) AND `+keyStarts, prefix, inJSON(&owners))
}

// SetLabels makes the changes, whose secret values must be sealed.
func (s *Store) SetLabels(change messages.SetLabels) error {
	var steps []step
	for _, prefix := range change.Clear {
		steps = append(steps, do(`DELETE FROM labels WHERE `+keyStarts, prefix))
	}
	for _, l := range change.Set {
		if len(l.Value) == 0 {
			steps = append(steps, do(`DELETE FROM labels WHERE owner = ? AND key = ?`, l.Owner, l.Key))
			continue
		}
		steps = append(steps, do(`REPLACE INTO labels (owner, key, value, secret) SELECT ?1, ?2, ?3, ?4 WHERE ?1 = ''
			OR ?1 IN (SELECT id FROM workspaces) OR ?1 IN (SELECT id FROM tabs) OR ?1 IN (SELECT id FROM panes)`, l.Owner, l.Key, l.Value, l.Secret))
	}
	return s.change(steps...)
}

// RemoveSecretLabels is for when the key that sealed them has gone.
func (s *Store) RemoveSecretLabels() error { return s.change(do(`DELETE FROM labels WHERE secret`)) }
