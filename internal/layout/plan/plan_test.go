package plan

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// A view is a workspace as a reader of events has it.
type view struct {
	Active string
	Tabs   []messages.TreeTab
}

func (v *view) apply(d messages.Delta) {
	at := func(id string) int {
		return slices.IndexFunc(v.Tabs, func(tab messages.TreeTab) bool { return tab.ID == id })
	}
	switch {
	case d.TabCreated != nil:
		v.Tabs = slices.Insert(v.Tabs, d.TabCreated.At, d.TabCreated.Tab)
	case d.TabRestructured != nil:
		v.Tabs[at(d.TabRestructured.Tab.ID)] = d.TabRestructured.Tab
	case d.ActiveTabChanged != nil:
		v.Active = d.ActiveTabChanged.Tab
	case d.TabClosed != nil:
		if v.Tabs = slices.Delete(v.Tabs, at(d.TabClosed.Tab), at(d.TabClosed.Tab)+1); v.Active == d.TabClosed.Tab {
			v.Active = ""
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, db *store.Store) (workspaces []Workspace, views map[string]*view) {
	views = map[string]*view{}
	for _, id := range []string{"a", "b"} {
		row, err := db.Workspace(id)
		must(t, err)
		tabs, err := db.Tabs(id)
		must(t, err)
		workspaces, views[id] = append(workspaces, Workspace{id, row.ActiveTab, tabs}), &view{Active: row.ActiveTab}
		for _, tab := range tabs {
			views[id].Tabs = append(views[id].Tabs, tab.Tree())
		}
	}
	return workspaces, views
}

// After each of many random moves, the store, the plan and a reader of the events all agree.
func TestRandomMoves(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"))
	must(t, err)
	defer db.Close()
	must(t, db.AddWorkspace(store.Workspace{ID: "a"}, &store.Pane{ID: 1, Tab: "first", Workspace: "a", Name: "twin"}))
	must(t, db.AddWorkspace(store.Workspace{ID: "b"}, &store.Pane{ID: 2, Tab: "second", Workspace: "b", Name: "twin"}))
	_, seen := read(t, db)
	random, count, refused := rand.New(rand.NewPCG(1, 1)), uint64(2), 0
	for step := range 400 {
		workspaces, _ := read(t, db)
		p := New(workspaces...)
		pane, other, workspace := 1+random.Uint64N(count), 1+random.Uint64N(count), workspaces[random.IntN(2)].ID
		kind := random.IntN(4)
		if kind < 2 && count < 7 {
			count++
			pane = count
			p.Adopt(store.Pane{ID: pane, Name: fmt.Sprint("p", pane)})
		}
		switch from := p.Place(pane); {
		case kind == 0 && pane != other:
			must(t, p.Beside(messages.MovePane{Pane: pane, Beside: other, Axis: split.Vertical, Before: step%2 == 0}))
		case kind == 1:
			must(t, p.NewTab(pane, workspace, fmt.Sprint("tab", step)))
		case kind == 2:
			must(t, p.Swap(pane, other))
		case from.Workspace != workspace:
			_, err := p.Transfer(from.Tab, workspace, new(random.IntN(5)-1))
			must(t, err)
		}
		outcome, err := p.Finish()
		if together := p.Place(1).Workspace == p.Place(2).Workspace; together != (err != nil) {
			t.Fatalf("step %d: the twins are together: %v; refusal: %v", step, together, err)
		} else if together {
			refused++
			continue
		}
		must(t, db.Rearrange(outcome.Change))
		for _, event := range outcome.Events {
			seen[*event.Layout.Workspace].apply(event.Layout.Delta)
		}
		_, stored := read(t, db)
		if diff := cmp.Diff(stored, seen, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("step %d: the store (-) and the events (+) differ:\n%s", step, diff)
		}
		for id := range count {
			if row, err := db.Pane(id + 1); err != nil || p.Place(id+1) != (messages.Place{Pane: row.ID, Tab: row.Tab, Workspace: row.Workspace}) {
				t.Fatalf("step %d: pane %d is stored as %+v, %v, and was planned for %+v", step, id+1, row, err, p.Place(id+1))
			}
		}
		if held := len(slices.Concat(panesOf(stored["a"]), panesOf(stored["b"]))); held != int(count) {
			t.Fatalf("step %d: the trees hold %d of %d panes", step, held, count)
		}
	}
	if refused == 0 || refused > 300 {
		t.Errorf("%d moves were refused", refused)
	}
}

func panesOf(v *view) (panes []uint64) {
	for _, tab := range v.Tabs {
		panes = append(panes, tab.Root.Panes()...)
	}
	return panes
}
