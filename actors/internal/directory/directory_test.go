package directory

import (
	"errors"
	"log/slog"
	"path/filepath"
	"testing"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
)

// A busy pane never answers.
type busy struct{}

var busyPanes = supervise.NewKind[busy]("pane")

func init() { supervise.OnSubscription(busyPanes, func(*busy, Describe, *supervise.Caller) {}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDirectory(t *testing.T) (Directory, *store.Store, Entry) {
	t.Setenv(supervise.EncodeVariable, "1")
	db := must(store.Open(filepath.Join(t.TempDir(), "state.db")))
	pane := busyPanes.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *busy { return &busy{} })
	t.Cleanup(func() { pane.Stop(); _ = db.Close() })
	entry := Entry{Actor: pane, Row: store.Pane{ID: 1, Tab: "t", Workspace: "w", Cwd: "/first"}}
	if err := db.AddWorkspace(store.Workspace{ID: "w"}, &entry.Row); err != nil {
		t.Fatal(err)
	}
	d := must(Spawn(pane, db))
	d.Actor.Tell(new(entry))
	return d, db, entry
}

func TestABusyPaneIsListedAsItLastWas(t *testing.T) {
	d, _, _ := newDirectory(t)
	if err := d.Actor.Crash(); err != nil {
		t.Fatal(err)
	}
	if got := must(d.All(t.Context())); len(got) != 1 || got[0].Row.Cwd != "/first" {
		t.Errorf("got %+v", got)
	}
	d.Actor.Tell(Closed{1})
	if got := must(d.Get(t.Context(), 1)); len(got) != 0 {
		t.Errorf("a closed pane is listed: %+v", got)
	}
}

func TestRowsAreStoredUntilTheFreeze(t *testing.T) {
	d, db, entry := newDirectory(t)
	entry.Certain, entry.Row.Cwd = true, "/second"
	d.Actor.Tell(new(entry))
	frozen := d.Freeze()
	entry.Row.Cwd = "/third"
	d.Actor.Tell(new(entry))
	if err := errors.Join(frozen, d.SaveAll(t.Context())); err != nil || must(db.Pane(1)).Cwd != "/second" {
		t.Errorf("stored %+v, %v", must(db.Pane(1)), err)
	}
}
