package actors

import (
	"testing"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/layout"
	"tty7/internal/split"
	"tty7/messages"
)

func TestEachRequestHasAnOwner(t *testing.T) {
	s := two(t)
	found := must(s.Index.Pane(t.Context(), 1))
	r := &root{server: s.server, self: &supervise.Self{Ref: s.Index.Root}}
	for _, request := range messages.Requests() {
		if r.ownerOf(request, found) == nil {
			t.Errorf("no actor takes %T", request)
		}
	}
	if _, err := s.Index.Route(t.Context(), messages.Done{}); messages.CauseOf(err) != messages.CauseVersion {
		t.Errorf("a message that is no request got %v", err)
	}
}

func TestGuard(t *testing.T) {
	// The caller is pane 1. It made 2, which made 3 and is stopped like it. 4 is another's. 5 runs, and its maker has gone.
	tab := func(id, workspace string, pane uint64) *layout.Tab {
		return &layout.Tab{ID: id, Workspace: workspace, Root: split.NewLeaf(pane)}
	}
	r := &root{server: &server{}, known: index.New(
		[]*layout.Workspace{{ID: "own", Tabs: []*layout.Tab{tab("a", "own", 2)}}, {ID: "mixed", Tabs: []*layout.Tab{tab("b", "mixed", 3), tab("c", "mixed", 4)}}},
		[]layout.Pane{{ID: 2, CreatedBy: 1}, {ID: 3, CreatedBy: 2}, {ID: 4}})}
	r.Config.Guard = config.GuardAll
	r.known.Put(&index.Entry{Actor: &supervise.Ref{}, Row: layout.Pane{ID: 1}})
	r.known.Put(&index.Entry{Actor: &supervise.Ref{}, Row: layout.Pane{ID: 5}, Lineage: []uint64{9, 1}})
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
		if _, err := r.resolve(traits.Touches, &supervise.Origin{Guarded: true, FindPane: func() uint64 { return 1 }}); (err == nil) != c.allowed {
			t.Errorf("%s %+v: %v", traits.Name, traits.Touches, err)
		}
	}
}
