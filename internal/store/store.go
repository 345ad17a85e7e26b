// Package store keeps what must outlive a reboot in SQLite: the layout, the pane counter and what
// is needed to start a pane again. Every change is one transaction, committed before it returns.
// A Store is safe for concurrent use. It never holds an environment or anything typed or printed.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A Store is an open database.
type Store struct {
	// db is the one connection that writes. Reads have others, so that none waits for a write.
	db, readers *sql.DB
	// statements holds a *sql.Stmt for each text. A text is either a read or a write.
	statements sync.Map
	// changing is shared by changes to the layout, so that Load can keep them out.
	changing           sync.RWMutex
	lastPane, receipts atomic.Uint64
	// SetAside is where a damaged database was moved when this one was opened.
	SetAside string
}

// maxReaders lets a long list of labels and the lookup of one run side by side.
const maxReaders = 2

var errDamaged = errors.New("the database is damaged")

// Open opens or makes the database. It sets a damaged one aside and refuses a newer one.
func Open(path string) (*Store, error) {
	s, err := open(path)
	if !isDamage(err) {
		return s, err
	}
	aside := path + ".damaged-" + time.Now().UTC().Format("20060102T150405.000000000")
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("cannot set the damaged database aside: %w", err)
		}
	}
	if s, err = open(path); err == nil {
		s.SetAside = aside
	}
	return s, err
}

// Check reports whether this build can open the database, and changes nothing.
func Check(path string) error {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	db, err := sql.Open("sqlite", address(path, "mode=ro"))
	if err != nil {
		return err
	}
	if _, err = versionOf(db, path); isDamage(err) {
		err = nil // Open would set it aside.
	}
	return errors.Join(err, db.Close())
}

// NextEra counts a start from nothing, and returns how many came before.
func (s *Store) NextEra() (era uint64, err error) {
	if err := s.change(do(`UPDATE counter SET eras = eras + 1`)); err != nil {
		return 0, err
	}
	err = s.db.QueryRow(`SELECT eras - 1 FROM counter`).Scan(&era)
	return era, err
}

// Flush moves the write-ahead log into the database's own file, and that onto the disk.
func (s *Store) Flush() error {
	_, err := s.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

func address(path, options string) string {
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options + "&_pragma=busy_timeout(5000)"}).String()
}

func open(path string) (*Store, error) {
	// With WAL, NORMAL survives a killed process, and a power cut costs only the last commits.
	db, err := sql.Open("sqlite", address(path, "_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(ON)"))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	readers, err := sql.Open("sqlite", address(path, "_pragma=query_only(ON)"))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	s := &Store{db: db, readers: readers}
	if err := s.prepare(path); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), s.Close())
	}
	return s, nil
}

// Close closes every connection.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.db.Close()) }

func (s *Store) prepare(path string) error {
	db := s.db
	version, err := versionOf(db, path)
	if err != nil {
		return err
	}
	var verdict string
	if err := db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" || version < 0 {
		return errDamaged
	}
	for ; version < len(migrations) && err == nil; version++ {
		err = s.change(step{sql: fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1)})
	}
	if err == nil {
		err = s.add()
	}
	if err == nil {
		err = s.readEverything()
	}
	// A sound file can still lack a table or hold a row that is nonsense. Other codes blame the disk.
	if failure, ok := errors.AsType[*sqlite.Error](err); err != nil && (!ok || failure.Code() == sqlite3.SQLITE_ERROR) {
		return errors.Join(errDamaged, err)
	}
	return err
}

func (s *Store) readEverything() error {
	var last uint64
	counterErr := s.readers.QueryRow(`SELECT last_pane FROM counter`).Scan(&last)
	s.issued(last)
	_, layoutErr := s.Load()
	_, linksErr := s.Links()
	_, receiptsErr := s.Receipts()
	return errors.Join(receiptsErr, counterErr, layoutErr, linksErr)
}

func versionOf(db *sql.DB, path string) (version int, err error) {
	if err = db.QueryRow(`PRAGMA user_version`).Scan(&version); err == nil && version > len(migrations) {
		err = fmt.Errorf("a newer tty7 wrote it (schema version %d, and this build reads up to %d); install that tty7, or move %s away", version, len(migrations), path)
	}
	return version, err
}

func isDamage(err error) bool {
	var code int
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code = failure.Code() & 0xff
	}
	return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || errors.Is(err, errDamaged)
}

// Rewrite puts all that the open database holds in a new file at path, for one whose files have been
// removed. Later changes do not reach that file.
func (s *Store) Rewrite(path string) error {
	staged := path + ".new"
	_ = os.Remove(staged)
	if _, err := s.db.Exec(`VACUUM INTO ?`, staged); err != nil {
		return err
	}
	_ = os.Remove(path + "-wal")
	_ = os.Remove(path + "-shm")
	return os.Rename(staged, path)
}
