package e2e

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "modernc.org/sqlite"
)

func (s *server) editDatabase(statements string) {
	s.t.Helper()
	db, err := sql.Open("sqlite", "file:"+s.dir().Database()+"?_pragma=busy_timeout(10000)")
	s.must(err)
	defer db.Close()
	_, err = db.Exec(statements)
	s.must(err)
}

func (s *server) read(path string) []byte {
	s.t.Helper()
	content, err := os.ReadFile(path)
	s.must(err)
	return content
}

func TestADamagedDatabaseIsSetAside(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	path := s.dir().Database()
	rewrite := func(edit func([]byte) []byte) func() {
		return func() { s.must(os.WriteFile(path, edit(s.read(path)), 0o600)) }
	}
	for name, damage := range map[string]func(){
		"not a database":  rewrite(func([]byte) []byte { return bytes.Repeat([]byte("nonsense"), 999) }),
		"cut short":       rewrite(func(old []byte) []byte { return old[:len(old)/2] }),
		"pages of zeros":  rewrite(func(old []byte) []byte { clear(old[8192:]); return old }),
		"a table missing": func() { s.editDatabase(`DROP TABLE counter`) },
		"a broken tree":   func() { s.editDatabase(`UPDATE tabs SET root = '{"Leaf":'`) },
		"an empty tree":   func() { s.editDatabase(`UPDATE tabs SET root = '{}'`) },
	} {
		s.pane("--", "true")
		s.ok("server", "stop")
		damage()
		damaged := s.read(path)
		message := s.exits(0, "server", "start").Stderr
		_, aside, told := strings.Cut(strings.TrimSpace(message), " kept as ")
		if !told || !bytes.Equal(s.read(aside), damaged) || s.field("workspaces", "ls") != "[]" {
			t.Errorf("%s: %s", name, message)
		}
	}
	if kept, _ := filepath.Glob(path + ".damaged-*[0-9]"); len(kept) != 6 {
		t.Errorf("kept: %q", kept)
	}
}

func TestLivePanesOutliveTheirDatabase(t *testing.T) {
	c := bashConsole(t)
	c.exec(0, "KEPT=yes")
	c.editDatabase(`DROP TABLE counter`)
	c.crashServer()
	c.crashServer()
	c.has(c.json(0, "pane", "ls", "--all"), "orphans", "1")
	c.prints("echo $KEPT", "yes")
	if next := c.pane(); next != "%2" {
		t.Errorf("the next pane is %s", next)
	}
}

// strand kills a server whose successors will refuse the database, and returns once callers are told so.
func (s *server) strand() {
	s.t.Helper()
	s.signal(s.status().Pid, syscall.SIGKILL)
	for result := s.Run("ls"); !strings.Contains(result.Stderr, "newer tty7"); result = s.Run("ls") {
		if result.Code != 0 {
			s.t.Fatalf("got %+v", result)
		}
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	c := bashConsole(t)
	c.exec(0, "KEPT=yes")
	c.editDatabase(`PRAGMA user_version = 99`)
	c.mentions(c.exits(1, "server", "restart").Stderr, "running server is kept", "newer tty7")

	// After a crash no server can start, but the panes wait and callers learn why.
	c.strand()
	c.editDatabase(`PRAGMA user_version = 1`)
	for c.Run("ls").Code != 0 {
	}
	c.prints("echo $KEPT", "yes")

	c.editDatabase(`PRAGMA user_version = 99`)
	c.strand()
	c.ok("server", "stop")
	newer := c.read(c.dir().Database())
	c.mentions(c.exits(1, "server", "start").Stderr, "newer tty7", "version 99")
	if !bytes.Equal(c.read(c.dir().Database()), newer) {
		t.Error("the database was changed")
	}
}
