package actors

import (
	"errors"
	"path/filepath"
	"testing"

	"tty7/actors/internal/panes"
	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

func TestEachRouteHasOneOwner(t *testing.T) {
	for name, route := range routes {
		if (route.forward == nil) == (route.job == nil) {
			t.Errorf("%s needs one of a forward and a job", name)
		}
	}
	if _, err := (&call{}).answer(t.Context(), messages.Done{}); messages.CauseOf(err) != messages.CauseVersion {
		t.Errorf("a message that is no request got %v", err)
	}
}

func TestGuard(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	// The caller is pane 1. It made 2, which made 3 and is stopped like it. 4 is another's. 5 runs, and its maker has gone.
	err = errors.Join(
		db.AddWorkspace(store.Workspace{ID: "own"}, &store.Pane{ID: 2, Tab: "a", Workspace: "own", CreatedBy: 1}),
		db.AddWorkspace(store.Workspace{ID: "mixed"}, &store.Pane{ID: 3, Tab: "b", Workspace: "mixed", CreatedBy: 2}),
		db.AddTab(store.Pane{ID: 4, Tab: "c", Workspace: "mixed"}))
	if err != nil {
		t.Fatal(err)
	}
	some := &supervise.Ref{}
	r := &root{
		Services: &layout.Services{Store: db}, workspaces: map[string]*supervise.Ref{"own": some, "mixed": some},
		panes: map[uint64]panes.Live{1: {Actor: some}, 5: {Actor: some, Lineage: []uint64{9, 1}}},
	}
	for _, c := range []struct {
		request messages.Message
		allowed bool
	}{
		{messages.Send{Pane: 1}, true}, {messages.Send{Pane: 3}, true}, {messages.Send{Pane: 5}, true},
		{messages.Send{Pane: 4}, false}, {messages.SplitPane{Pane: 4}, false}, {messages.Capture{Pane: 4}, true},
		{messages.RenameTab{Tab: "b"}, true}, {messages.RenameTab{Tab: "c"}, false},
		{messages.RemoveWorkspace{Workspace: "own"}, true}, {messages.DetachWorkspace{Workspace: "mixed"}, false},
		{messages.NewTab{Workspace: "mixed"}, true}, {messages.StopServer{}, false},
	} {
		traits, _ := messages.TraitsOf(c.request)
		found, err := r.resolve(traits.Touches, false)
		if err != nil {
			t.Fatal(err)
		}
		if err := r.guard(1, traits.Touches, &found); (err == nil) != c.allowed {
			t.Errorf("%s %+v: %v", traits.Name, traits.Touches, err)
		}
	}
}
