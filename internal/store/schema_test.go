package store

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"tty7/internal/layout"
)

// firstVersion opens the database as a build with no additions does.
func firstVersion(t *testing.T, path, statements string) (version int) {
	t.Helper()
	db, err := sql.Open("sqlite", address(path, "_pragma=foreign_keys(ON)"))
	must(t, err)
	_, err = db.Exec(statements)
	must(t, err, db.QueryRow(`PRAGMA user_version`).Scan(&version), db.Close())
	return version
}

const firstRows = `; PRAGMA user_version = 1;
	INSERT INTO workspaces (id, name, last_active) VALUES ('w', 'shop', 1);
	INSERT INTO tabs (id, workspace, position, root) VALUES
		('t', 'w', 1, '{"Split":{"axis":"vertical","ratio":0.5,"a":{"Leaf":{"pane":1}},"b":{"Leaf":{"pane":2}}}}');
	INSERT INTO panes (id, tab, cwd, shell, cols, rows, created_by) VALUES (1, 't', '/a', 'sh', 80, 24, 0), (2, 't', '/b', 'sh', 80, 24, 1)`

func TestADatabaseGoesForwardAndBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	firstVersion(t, path, migrations[0]+firstRows)
	s := opened(t, path)
	must(t, edit(t, s, func(p *layout.Plan) error {
		_, err := p.Focus(2, func(bool) bool { return true })
		return errors.Join(err, p.RenamePane(1, "web"))
	}))

	// The earlier build closes the focused pane, and knows nothing of focus or names.
	if version := firstVersion(t, path, `DELETE FROM panes WHERE id = 2; UPDATE tabs SET root = '{"Leaf":{"pane":1}}'`); version != 1 {
		t.Fatalf("the version is %d, which the build before would refuse", version)
	}
	again := opened(t, path)
	whole, err := again.Load()
	must(t, err)
	tab, pane := whole.Workspaces[0].Tabs[0], whole.Panes[0]
	if tree := tab.Tree(); tree.Focus != 0 || tree.Zoomed || tree.Root.Leaf.Name != "web" || pane.Cwd != "/a" || s.SetAside+again.SetAside != "" {
		t.Errorf("got %+v with %+v", tree, pane)
	}
}

func TestAdditionsAreMadeWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	s, released := opened(t, path), additions
	t.Cleanup(func() { additions = released })
	additions = append(released[:len(released):len(released)], addition{"a table", `CREATE TABLE later (n)`}, addition{"its index", `CREATE INDEX by_n ON later (missing)`})
	if s.add() == nil {
		t.Fatal("a step that cannot be made is passed over")
	}
	additions[len(additions)-1].sql = `CREATE INDEX by_n ON later (n)`
	must(t, s.add(), s.add())
}
