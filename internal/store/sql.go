package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
)

// A step is one statement of a change.
type step struct {
	sql  string
	args []any
}

func do(sql string, args ...any) step { return step{sql, args} }

// change commits all of the steps or none.
func (s *Store) change(steps ...step) error {
	return s.transact(func(tx *sql.Tx) error { return take(tx, steps) })
}

func take(tx *sql.Tx, steps []step) error {
	for _, step := range steps {
		if _, err := tx.Exec(step.sql, step.args...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) transact(work func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err == nil {
		defer func() { _ = tx.Rollback() }()
		if err = work(tx); err == nil {
			err = tx.Commit()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot store the change: %w", err)
	}
	return nil
}

// query reads each row into the fields that columns points at.
func query[Row any](s *Store, columns func(*Row) []any, statement string, args ...any) (found []Row, err error) {
	rows, err := s.db.Query(statement, args...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var row Row
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// first is the first of the rows, or missing.
func first[Row any](rows []Row, err, missing error) (row Row, _ error) {
	if err != nil {
		return row, err
	}
	if len(rows) == 0 {
		return row, missing
	}
	return rows[0], nil
}

// asJSON is a column that holds a value in JSON.
type asJSON[T any] struct{ value *T }

var _ sql.Scanner = asJSON[int]{}

func inJSON[T any](value *T) asJSON[T] { return asJSON[T]{value} }

// Value implements driver.Valuer.
func (j asJSON[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

// Scan implements sql.Scanner.
func (j asJSON[T]) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.value)
}
