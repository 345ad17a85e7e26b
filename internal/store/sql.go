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
	// into, if set, receives the one value that the statement gives.
	into any
}

func do(sql string, args ...any) step { return step{sql: sql, args: args} }

func (s step) giving(into any) step {
	s.into = into
	return s
}

// change commits all of the steps or none.
func (s *Store) change(steps ...step) error {
	if err := s.transact(steps); err != nil {
		return fmt.Errorf("cannot store the change: %w", err)
	}
	return nil
}

func (s *Store) transact(steps []step) (err error) {
	// Before the transaction, which takes the only connection.
	statements := make([]*sql.Stmt, len(steps))
	for i, step := range steps {
		if statements[i], err = s.prepared(s.db, step.sql); err != nil {
			return err
		}
	}
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for i, step := range steps {
		if statement := tx.Stmt(statements[i]); step.into != nil {
			err = statement.QueryRow(step.args...).Scan(step.into)
		} else {
			_, err = statement.Exec(step.args...)
		}
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}

// prepared keeps each statement, since parsing one takes longer than running it.
func (s *Store) prepared(db *sql.DB, text string) (*sql.Stmt, error) {
	if known, found := s.statements.Load(text); found {
		return known.(*sql.Stmt), nil
	}
	statement, err := db.Prepare(text)
	if err == nil {
		s.statements.Store(text, statement)
	}
	return statement, err
}

// query reads each row into the fields that columns points at.
func query[Row any](s *Store, columns func(*Row) []any, text string, args ...any) (found []Row, err error) {
	statement, err := s.prepared(s.readers, text)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(args...)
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
	text, isText := column.(string)
	if !isText {
		text = "null"
	}
	return json.Unmarshal([]byte(text), j.value)
}
