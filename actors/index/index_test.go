package index

import (
	"log/slog"
	"strings"
	"testing"

	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/internal/split"
)

func TestWorkspaceAddresses(t *testing.T) {
	ix := New([]*layout.Workspace{{ID: "aa11", Name: "first"}, {ID: "aa22", Name: "aa1"}}, nil)
	for address, want := range map[string]string{
		"AA11": "aa11", "first": "aa11", "aa2": "aa22", "aa1": "aa22",
		"aa": "ambiguous", "": "no workspace", "%": "no workspace",
	} {
		if found, err := ix.Workspace(address); err == nil && found.ID != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %+v, %v; want %q", address, found, err, want)
		}
	}
}

func onePane() *Index {
	return New([]*layout.Workspace{{ID: "w", Tabs: []*layout.Tab{{ID: "t", Workspace: "w", Root: split.NewLeaf(1)}}}}, []layout.Pane{{ID: 1, Cwd: "/first"}})
}

func TestRowsAreSavedUntilTheFreeze(t *testing.T) {
	ix := onePane()
	for _, step := range []struct {
		cwd     string
		unsaved int
	}{{"/first", 0}, {"/second", 1}, {"/second", 0}, {"/frozen", 0}} {
		if step.cwd == "/frozen" {
			ix.Freeze()
		}
		ix.Put(&Entry{Actor: &supervise.Ref{}, Row: layout.Pane{ID: 1, Cwd: step.cwd}})
		if rows := ix.TakeUnsaved(); len(rows) != step.unsaved {
			t.Errorf("in %s these are unsaved: %+v", step.cwd, rows)
		}
	}
	if ix.Close(Closed{1}); ix.Pane(1).Actor != nil || ix.Pane(1).Row.Cwd != "/frozen" || ix.CountOpen() != 0 {
		t.Errorf("the stopped pane is %+v", ix.Pane(1).Entry)
	}
}

func TestABusyPaneIsListedAsItLastWas(t *testing.T) {
	silent := supervise.NewKind("pane", supervise.Subscription(func(*struct{}, Describe, *supervise.Caller) {}))
	busy := silent.SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *struct{} { return &struct{}{} })
	defer busy.Stop()
	ix := onePane()
	ix.Put(&Entry{Actor: busy, Row: layout.Pane{ID: 1, Cwd: "/last"}})
	if got := Look(t.Context(), ix.Open()); len(got) != 1 || got[0].Row.Cwd != "/last" {
		t.Errorf("got %+v", got)
	}
}
