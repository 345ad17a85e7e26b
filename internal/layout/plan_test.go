package layout_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"tty7/internal/layout"
	"tty7/internal/split"
	"tty7/internal/store"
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
	case d.TabMoved != nil:
		tab := v.Tabs[at(d.TabMoved.Tab)]
		v.Tabs = slices.Insert(slices.Delete(v.Tabs, at(tab.ID), at(tab.ID)+1), d.TabMoved.To, tab)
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

func read(t *testing.T, db *store.Store) (store.Layout, map[string]*view) {
	whole, err := db.Load()
	must(t, err)
	views := map[string]*view{}
	for _, w := range whole.Workspaces {
		views[w.ID] = &view{Active: w.ActiveTab, Tabs: w.Tree().Tabs}
	}
	return whole, views
}

// After each of many random moves, the store, the plan and a reader of the events all agree.
func TestRandomMoves(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"))
	must(t, err)
	defer db.Close()
	for i, id := range []string{"a", "b"} {
		p := layout.NewPlan(time.Now(), &layout.Workspace{ID: id})
		p.File(layout.Pane{ID: uint64(i + 1), Name: "twin"})
		must(t, p.NewTab(uint64(i+1), id, "tab of "+id))
		change, err := p.Finish()
		must(t, errors.Join(err, db.Apply(change)))
	}
	_, seen := read(t, db)
	random, count, refused := rand.New(rand.NewPCG(1, 1)), uint64(2), 0
	for step := range 400 {
		whole, _ := read(t, db)
		workspaces := whole.Workspaces
		p := layout.NewPlan(time.Now(), workspaces...)
		pane, other, workspace := 1+random.Uint64N(count), 1+random.Uint64N(count), workspaces[random.IntN(2)].ID
		kind := random.IntN(4)
		if kind < 2 && count < 7 {
			count++
			pane = count
			p.File(layout.Pane{ID: pane, Name: fmt.Sprint("p", pane)})
		}
		switch from := p.Place(pane); {
		case kind == 0 && pane != other:
			must(t, p.Beside(messages.MovePane{Pane: pane, Beside: other, Axis: split.Vertical, Before: step%2 == 0}))
		case kind == 1:
			must(t, p.NewTab(pane, workspace, fmt.Sprint("tab", step)))
		case kind == 2:
			must(t, p.Swap(pane, other))
		default:
			_, err := p.MoveTab(from.Tab, workspace, new(random.IntN(5)-1))
			must(t, err)
		}
		outcome, err := p.Finish()
		if together := p.Place(1).Workspace == p.Place(2).Workspace; together != (err != nil) {
			t.Fatalf("step %d: the twins are together: %v; refusal: %v", step, together, err)
		} else if together {
			refused++
			continue
		}
		must(t, db.Apply(outcome))
		for _, event := range outcome.Events {
			seen[*event.Layout.Workspace].apply(event.Layout.Delta)
		}
		whole, stored := read(t, db)
		if diff := cmp.Diff(stored, seen, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("step %d: the store (-) and the events (+) differ:\n%s", step, diff)
		}
		for id, row := range whole.Panes {
			if p.Place(row.ID) != (messages.Place{Pane: row.ID, Tab: row.Tab, Workspace: row.Workspace}) {
				t.Fatalf("step %d: pane %d is stored as %+v, and was planned for %+v", step, id+1, row, p.Place(row.ID))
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

func TestWhatAChangeCloses(t *testing.T) {
	root, err := split.NewLeaf(1).Divide(1, 3, split.Vertical, 0.5)
	must(t, err)
	w := &layout.Workspace{ID: "w", Tabs: []*layout.Tab{{ID: "t1", Workspace: "w", Root: root}, {ID: "t2", Workspace: "w", Root: split.NewLeaf(2)}}}
	for want, edit := range map[string]func(*layout.Plan) error{
		"[3] []":     func(p *layout.Plan) error { return p.ClosePane(3) },
		"[2] [t2]":   func(p *layout.Plan) error { return p.ClosePane(2) },
		"[1 3] [t1]": func(p *layout.Plan) error { return p.CloseTab("t1") },
		"[] [t2]": func(p *layout.Plan) error {
			return p.Beside(messages.MovePane{Pane: 2, Beside: 1, Axis: split.Vertical})
		},
		"[1 2 3] [t1 t2]": func(p *layout.Plan) error { p.Remove(); return nil },
	} {
		p := layout.NewPlan(time.Now(), w)
		must(t, edit(p))
		if change, err := p.Finish(); err != nil || fmt.Sprint(change.ClosedPanes, change.ClosedTabs) != want {
			t.Errorf("closed %v and %v, want %s: %v", change.ClosedPanes, change.ClosedTabs, want, err)
		}
	}
}
