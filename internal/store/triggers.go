package store

import (
	"database/sql"
	"errors"
)

const triggerTables = `
-- runs holds the [[on]] commands that wait their turn. command is a hash of the table, and secret is sealed.
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, command TEXT NOT NULL, notice BLOB NOT NULL, secret BLOB NOT NULL);
CREATE INDEX runs_in_order ON runs (command, id);
-- heard holds, for each machine, the number of the last event that has been turned into runs.
CREATE TABLE heard (machine TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID`

// A Run is an [[on]] command that has yet to be given its notice.
type Run struct {
	Command        string
	Notice, Secret []byte
}

// Heard gives the number of each machine's last event that AddRuns was told of.
func (s *Store) Heard() (map[string]uint64, error) {
	type row struct {
		machine string
		seq     uint64
	}
	rows, err := query(s, func(r *row) []any { return []any{&r.machine, &r.seq} }, `SELECT machine, seq FROM heard`)
	heard := map[string]uint64{}
	for _, r := range rows {
		heard[r.machine] = r.seq
	}
	return heard, err
}

// KeepTriggers forgets the runs of all but these commands, and with anew what has been heard.
func (s *Store) KeepTriggers(commands []string, anew bool) error {
	return s.change(do(`DELETE FROM runs WHERE command NOT IN (SELECT value FROM json_each(?) WHERE value NOT NULL)`, inJSON(&commands)),
		do(`DELETE FROM heard WHERE ?`, anew))
}

// AddRuns stores an event's runs together with its number, so that it causes them once.
func (s *Store) AddRuns(machine string, seq uint64, runs ...Run) error {
	steps := []step{do(`REPLACE INTO heard (machine, seq) VALUES (?, ?)`, machine, int64(seq))}
	for _, run := range runs {
		steps = append(steps, do(`INSERT INTO runs (command, notice, secret) VALUES (?, ?, ?)`, run.Command, run.Notice, run.Secret))
	}
	return s.change(steps...)
}

// TrimRuns removes a command's oldest run if it has more than most, and reports that it did.
func (s *Store) TrimRuns(command string, most int) (bool, error) {
	const oldest = `SELECT id FROM runs WHERE command = ? ORDER BY id DESC LIMIT 1 OFFSET ?`
	over, err := query(s, func(id *int64) []any { return []any{id} }, oldest, command, most)
	if len(over) == 0 {
		return false, err
	}
	return true, s.change(do(`DELETE FROM runs WHERE id = ?`, over[0]))
}

// TakeRun removes a command's oldest run and returns it, or nil if none waits. No two callers get the same.
func (s *Store) TakeRun(command string) (*Run, error) {
	run := Run{Command: command}
	err := s.db.QueryRow(`DELETE FROM runs WHERE id = (SELECT min(id) FROM runs WHERE command = ?) RETURNING notice, secret`, command).Scan(&run.Notice, &run.Secret)
	if err == nil {
		return &run, nil
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return nil, err
}
