// Package plan works out a move of panes or tabs, within one workspace or between two: what is to be
// stored, and the deltas that tell of it. It does no I/O.
package plan

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"

	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// ErrElsewhere says that a pane or tab is not in the plan's workspaces.
var ErrElsewhere = errors.New("it is no longer in this workspace")

// A Workspace is the part of one that a move can change.
type Workspace struct {
	ID, Active string
	Tabs       []store.Tab
}

// A Plan is some workspaces before and after. One whose method has failed is not to be used again.
type Plan struct {
	before, after []Workspace
	names         map[uint64]string
	filed         *store.Pane
}

// New has no changes yet.
func New(workspaces ...Workspace) *Plan {
	p := &Plan{before: workspaces, names: map[uint64]string{}}
	for _, w := range workspaces {
		for _, tab := range w.Tabs {
			maps.Copy(p.names, tab.Names)
		}
		w.Tabs = slices.Clone(w.Tabs)
		p.after = append(p.after, w)
	}
	return p
}

func (p *Plan) workspace(id string) *Workspace {
	return &p.after[slices.IndexFunc(p.after, func(w Workspace) bool { return w.ID == id })]
}

func (p *Plan) find(matches func(store.Tab) bool) (*store.Tab, error) {
	for _, w := range p.after {
		if at := slices.IndexFunc(w.Tabs, matches); at >= 0 {
			return &w.Tabs[at], nil
		}
	}
	return nil, ErrElsewhere
}

func (p *Plan) tabOf(pane uint64) (*store.Tab, error) {
	return p.find(func(tab store.Tab) bool {
		_, held := tab.Root.Path(pane)
		return held
	})
}

// Place says where a pane will be.
func (p *Plan) Place(pane uint64) messages.Place {
	tab, err := p.tabOf(pane)
	if err != nil {
		return messages.Place{Pane: pane}
	}
	return messages.Place{Pane: pane, Tab: tab.ID, Workspace: tab.Workspace}
}

// Adopt lets the next move be that of a pane that is in no tab.
func (p *Plan) Adopt(pane store.Pane) { p.filed, p.names[pane.ID] = &pane, pane.Name }

// lift takes a pane out of its tab, and closes a tab that it leaves empty.
func (p *Plan) lift(pane uint64) error {
	if p.filed != nil && p.filed.ID == pane {
		return nil
	}
	tab, err := p.tabOf(pane)
	if err != nil {
		return err
	}
	root, anyLeft := tab.Root.Remove(pane)
	tab.Root, tab.Zoomed = root, false
	if !anyLeft {
		p.workspace(tab.Workspace).remove(tab.ID)
	}
	return nil
}

// remove makes the tab's neighbour the active one, if it was that.
func (w *Workspace) remove(tab string) {
	at := indexOf(w.Tabs, tab)
	w.Tabs = slices.Delete(w.Tabs, at, at+1)
	if len(w.Tabs) == 0 {
		w.Active = ""
	} else if w.Active == tab {
		w.Active = w.Tabs[min(at, len(w.Tabs)-1)].ID
	}
}

func indexOf(tabs []store.Tab, id string) int {
	return slices.IndexFunc(tabs, func(tab store.Tab) bool { return tab.ID == id })
}

// Beside moves a pane next to another.
func (p *Plan) Beside(move messages.MovePane) error {
	if move.Pane == move.Beside {
		return messages.CauseUsage.Failf("pane %%%d cannot be put beside itself", move.Pane)
	}
	if err := p.lift(move.Pane); err != nil {
		return err
	}
	tab, err := p.tabOf(move.Beside)
	if err != nil {
		return err
	}
	ratio := cmp.Or(move.Ratio, 0.5)
	if move.Before {
		ratio = 1 - ratio
	}
	tab.Root, err = tab.Root.Divide(move.Beside, move.Pane, move.Axis, ratio)
	tab.Zoomed = false
	if move.Before {
		tab.Root = tab.Root.Swapped(move.Pane, move.Beside)
	}
	return err
}

// NewTab moves a pane to a new last tab with this id, which becomes the active one. A pane that has
// a tab of that workspace to itself stays there.
func (p *Plan) NewTab(pane uint64, workspace, id string) error {
	if tab, err := p.tabOf(pane); err == nil && tab.Workspace == workspace && tab.Root.Leaf != nil {
		return nil
	}
	if err := p.lift(pane); err != nil {
		return err
	}
	w := p.workspace(workspace)
	w.Tabs, w.Active = append(w.Tabs, store.Tab{ID: id, Workspace: workspace, Root: split.NewLeaf(pane)}), id
	return nil
}

// Swap gives each of two panes the other's place. Within a tab the focus goes with its pane, and
// between tabs it stays in its place.
func (p *Plan) Swap(a, b uint64) error {
	first, err := p.tabOf(a)
	if err != nil {
		return err
	}
	second, err := p.tabOf(b)
	if err != nil || a == b {
		return err
	}
	first.Root, first.Zoomed = first.Root.Swapped(a, b), false
	if second == first {
		return nil
	}
	second.Root, second.Zoomed = second.Root.Swapped(a, b), false
	if first.Focus == a {
		first.Focus = b
	}
	if second.Focus == b {
		second.Focus = a
	}
	return nil
}

// Transfer moves a tab to a place in another workspace, or with none to its end, and returns that place.
func (p *Plan) Transfer(id, workspace string, to *int) (int, error) {
	found, err := p.find(func(tab store.Tab) bool { return tab.ID == id })
	if err != nil {
		return 0, err
	}
	tab, w := *found, p.workspace(workspace)
	active := cmp.Or(w.Active, id)
	p.workspace(tab.Workspace).remove(id)
	at := len(w.Tabs)
	if to != nil {
		at = min(max(*to, 0), at)
	}
	tab.Workspace = workspace
	w.Tabs, w.Active = slices.Insert(w.Tabs, at, tab), active
	return at, nil
}

// An Outcome is what a plan comes to.
type Outcome struct {
	Change store.Rearrangement
	// Events tell of what leaves a tab before what enters one.
	Events []messages.Event
	// Arrivals are the panes that have entered a workspace.
	Arrivals []messages.Place
}

// Finish compares the workspaces with what they were. It refuses two panes of one name in one of them.
func (p *Plan) Finish() (Outcome, error) {
	out := Outcome{Change: store.Rearrangement{Filed: p.filed, Order: map[string][]string{}, Active: map[string]string{}}}
	var leaving, entering, selecting []messages.Event
	for i, w := range p.after {
		was := p.before[i]
		event := func(delta messages.Delta) messages.Event {
			return messages.Event{Layout: &messages.LayoutEvent{Workspace: new(w.ID), Delta: delta}}
		}
		arrivals, err := p.arrivals(was, w)
		if err != nil {
			return out, err
		}
		out.Arrivals = append(out.Arrivals, arrivals...)
		old, order := byID(was.Tabs), idsOf(w.Tabs)
		for at, tab := range w.Tabs {
			before, existed := old[tab.ID]
			delete(old, tab.ID)
			if existed && reflect.DeepEqual(before, tab) {
				continue
			}
			tab.Names = p.names
			out.Change.Tabs = append(out.Change.Tabs, tab)
			switch restructured := event(messages.Delta{TabRestructured: &messages.TabRestructured{Tab: tab.Tree()}}); {
			case !existed:
				entering = append(entering, event(messages.Delta{TabCreated: &messages.TabCreated{At: at, Tab: tab.Tree()}}))
			case len(tab.Root.Panes()) < len(before.Root.Panes()):
				leaving = append(leaving, restructured)
			default:
				entering = append(entering, restructured)
			}
		}
		for id := range old {
			leaving = append(leaving, event(messages.Delta{TabClosed: &messages.TabRef{Tab: id}}))
			if _, err := p.find(func(tab store.Tab) bool { return tab.ID == id }); err != nil {
				out.Change.Emptied = append(out.Change.Emptied, id)
			}
		}
		if !slices.Equal(order, idsOf(was.Tabs)) {
			out.Change.Order[w.ID] = order
		}
		if w.Active != was.Active {
			out.Change.Active[w.ID] = w.Active
		}
		if w.Active != was.Active && w.Active != "" {
			selecting = append(selecting, event(messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: w.Active}}))
		}
	}
	if p.filed != nil {
		p.filed.Tab = p.Place(p.filed.ID).Tab
	}
	out.Events = slices.Concat(leaving, entering, selecting)
	return out, nil
}

func (p *Plan) arrivals(was, now Workspace) (arrived []messages.Place, err error) {
	stayed := map[uint64]bool{}
	for _, tab := range was.Tabs {
		for _, pane := range tab.Root.Panes() {
			stayed[pane] = true
		}
	}
	taken := map[string]uint64{}
	for _, tab := range now.Tabs {
		for _, pane := range tab.Root.Panes() {
			if !stayed[pane] {
				arrived = append(arrived, messages.Place{Pane: pane, Tab: tab.ID, Workspace: now.ID})
			} else if name := p.names[pane]; name != "" {
				taken[name] = pane
			}
		}
	}
	for _, place := range arrived {
		if other := taken[p.names[place.Pane]]; other != 0 {
			return nil, store.NameTaken(p.names[other], other)
		}
	}
	return arrived, nil
}

func byID(tabs []store.Tab) map[string]store.Tab {
	found := make(map[string]store.Tab, len(tabs))
	for _, tab := range tabs {
		found[tab.ID] = tab
	}
	return found
}

func idsOf(tabs []store.Tab) []string {
	ids := make([]string, len(tabs))
	for i, tab := range tabs {
		ids[i] = tab.ID
	}
	return ids
}
