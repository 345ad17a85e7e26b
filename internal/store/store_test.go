package store

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"tty7/internal/layout"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func opened(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// edit stores what a plan of the whole layout comes to.
func edit(t *testing.T, s *Store, apply func(*layout.Plan) error) error {
	whole, err := s.Load()
	plan := layout.NewPlan(time.Now(), whole.Workspaces...)
	must(t, err, apply(plan))
	change, err := plan.Finish()
	must(t, err)
	return s.Apply(change)
}

// filled has a workspace w, whose tabs t1 and t2 hold panes 1 and 2.
func filled(t *testing.T) (s *Store, path string) {
	path = filepath.Join(t.TempDir(), "a b?#%41.db")
	s = opened(t, path)
	must(t, s.Apply(layout.Change{Workspaces: []*layout.Workspace{{ID: "w"}}}), addTab(t, s, 1, "t1"), addTab(t, s, 2, "t2"))
	return s, path
}

func addTab(t *testing.T, s *Store, pane uint64, tab string) error {
	return edit(t, s, func(p *layout.Plan) error {
		p.File(layout.Pane{ID: pane})
		return p.NewTab(pane, "w", tab)
	})
}

func TestWhatWasStoredIsThereWithoutAClose(t *testing.T) {
	s, path := filled(t)
	want := layout.Pane{ID: 2, Tab: "t2", Workspace: "w", Cwd: "/not utf-8 \xff", Shell: "dash", Cols: 9, Rows: 8, Resume: []string{"claude", "it's"}}
	moved := edit(t, s, func(p *layout.Plan) error {
		_, err := p.MoveTab("t2", "w", new(0))
		return err
	})
	must(t, moved, s.UpdatePanes(want), s.SkipPanes(7), s.SkipPanes(3), Check(path))
	again := opened(t, path)
	got, err := again.Load()
	next, idErr := again.NextPane()
	must(t, err, idErr)
	if diff, first := cmp.Diff(want, got.Panes[1]), got.Workspaces[0].Tabs[0].ID; diff != "" || first != "t2" || next != 8 || again.SetAside != "" {
		t.Errorf("first tab %q, next pane %d, set aside as %q\n%s", first, next, again.SetAside, diff)
	}
}

func TestAChangeIsWholeOrNothing(t *testing.T) {
	s, _ := filled(t)
	if addTab(t, s, 1, "t3") == nil {
		t.Fatal("a pane was stored twice")
	}
	if got, err := s.Load(); err != nil || len(got.Workspaces[0].Tabs) != 2 || got.Workspaces[0].ActiveTab != "t2" {
		t.Errorf("half of the change is there: %+v, %v", got.Workspaces[0], err)
	}
}
