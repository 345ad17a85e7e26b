package store

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tty7/internal/layout/split"
	"tty7/messages"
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

// filled has a workspace aa11, whose tabs t1 and t2 hold panes 1 and 2, and an empty workspace aa22.
func filled(t *testing.T) (s *Store, path string) {
	path = filepath.Join(t.TempDir(), "a b?#%41.db")
	s = opened(t, path)
	must(t,
		s.AddWorkspace(Workspace{ID: "aa11", Name: "first"}, &Pane{ID: 1, Tab: "t1", Workspace: "aa11"}),
		s.AddTab(Pane{ID: 2, Tab: "t2", Workspace: "aa11"}),
		s.AddWorkspace(Workspace{ID: "aa22", Name: "aa1"}, nil))
	return s, path
}

func TestWhatWasStoredIsThereWithoutAClose(t *testing.T) {
	s, path := filled(t)
	want := Pane{ID: 2, Tab: "t2", Workspace: "aa11", Cwd: "/not utf-8 \xff", Cols: 9, Rows: 8, Resume: []string{"claude", "it's"}}
	must(t, s.UpdatePane(want), s.OrderTabs([]string{"t2", "t1"}), s.SkipPanes(7), s.SkipPanes(3), Check(path))

	again := opened(t, path)
	got, err := again.Pane(2)
	first, tabErr := again.Tab("1")
	next, idErr := again.NextPane()
	must(t, err, tabErr, idErr)
	if diff := cmp.Diff(want, got); diff != "" || first.ID != "t2" || next != 8 || again.SetAside != "" {
		t.Errorf("first tab %q, next pane %d, set aside as %q\n%s", first.ID, next, again.SetAside, diff)
	}
}

func TestAChangeIsWholeOrNothing(t *testing.T) {
	s, _ := filled(t)
	if s.AddWorkspace(Workspace{ID: "bb"}, &Pane{ID: 1, Tab: "t3", Workspace: "bb"}) == nil {
		t.Fatal("a pane was stored twice")
	}
	if _, err := s.Workspace("bb"); messages.CauseOf(err) != messages.CauseNoWorkspace {
		t.Errorf("half of the change is there: %v", err)
	}
}

func TestRemovalReturnsThePanes(t *testing.T) {
	s, _ := filled(t)
	root, err := split.NewLeaf(1).Divide(1, 3, split.Vertical, 0.5)
	must(t, err, s.AddPane(Pane{ID: 3, Tab: "t1"}, root))
	ofTab, tabErr := s.RemoveTab("aa11", "t1", "t2")
	ofWorkspace, workspaceErr := s.RemoveWorkspace("aa11")
	left, err := s.Panes("")
	must(t, tabErr, workspaceErr, err)
	if !slices.Equal(ofTab, []uint64{1, 3}) || !slices.Equal(ofWorkspace, []uint64{2}) || len(left) > 0 {
		t.Errorf("the tab had %v, the workspace %v, and %v are left", ofTab, ofWorkspace, left)
	}
}

func TestWorkspaceAddresses(t *testing.T) {
	s, _ := filled(t)
	for address, want := range map[string]string{
		"AA11": "aa11", "first": "aa11", "aa2": "aa22", "aa1": "aa22",
		"aa": "ambiguous", "": "no workspace", "%": "no workspace",
	} {
		found, err := s.Workspace(address)
		if found.ID != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %q, %v; want %q", address, found.ID, err, want)
		}
	}
}
