package layout

import (
	"maps"
	"reflect"
	"slices"

	"tty7/messages"
)

// A Change is what a plan comes to: what the store and the index are to hold, and the events that tell of it.
type Change struct {
	// Workspaces are those of the plan as they now are, less one that is Removed.
	Workspaces []*Workspace
	Removed    string
	// Tabs are new or changed. Each takes the panes of its tree from wherever they were.
	Tabs       []*Tab
	ClosedTabs []string
	// Reordered names the workspaces in which a tab has another place, or has come anywhere but last.
	Reordered []string
	// Filed is a pane that was in no tab.
	Filed       *Pane
	ClosedPanes []uint64
	// Arrivals are the panes that have entered a workspace.
	Arrivals []messages.Place
	// Events tell of what leaves a tab before what enters one.
	Events []messages.Event
}

// A comparison finds a plan's change.
type comparison struct {
	*Plan
	Change
	leaving, entering, selecting []messages.Event
	// was and is hold the workspace of each pane of the tabs that the plan has touched.
	was, is map[uint64]string
}

// Finish compares the workspaces with what they were. It refuses two panes of one name in one of them.
func (p *Plan) Finish() (Change, error) {
	c := comparison{Plan: p, was: map[uint64]string{}, is: map[uint64]string{}}
	if p.filed != nil {
		place := p.Place(p.filed.ID)
		c.Filed, p.filed.Tab, p.filed.Workspace = p.filed, place.Tab, place.Workspace
	}
	if first := *p.Workspace(); p.created {
		first.Tabs, first.ActiveTab = nil, ""
		c.Events = []messages.Event{event(first.ID, messages.Delta{WorkspaceCreated: &messages.WorkspaceCreated{Workspace: first.Tree()}})}
	}
	for i, w := range p.after {
		c.compare(p.before[i], w)
	}
	for _, tab := range c.Tabs {
		for _, pane := range tab.Root.Panes() {
			if c.was[pane] == tab.Workspace {
				continue
			}
			if err := p.workspace(tab.Workspace).CheckPaneName(pane, tab.Names[pane]); err != nil {
				return Change{}, err
			}
			c.Arrivals = append(c.Arrivals, messages.Place{Pane: pane, Tab: tab.ID, Workspace: tab.Workspace})
		}
	}
	c.ClosedPanes = slices.DeleteFunc(slices.Sorted(maps.Keys(c.was)), func(pane uint64) bool { return c.is[pane] != "" })
	c.ClosedTabs = slices.DeleteFunc(c.ClosedTabs, func(id string) bool {
		return slices.ContainsFunc(c.Tabs, func(moved *Tab) bool { return moved.ID == id })
	})
	c.Workspaces, c.Events = p.after, slices.Concat(c.Events, c.leaving, c.entering, c.selecting)
	if p.told != nil {
		c.Events = p.told
	}
	if p.removed {
		c.Workspaces, c.Removed = nil, p.Workspace().ID
	}
	return c.Change, nil
}

func event(workspace string, delta messages.Delta) messages.Event {
	return messages.Event{Layout: &messages.LayoutEvent{Workspace: &workspace, Delta: delta}}
}

func (c *comparison) compare(was, w *Workspace) {
	// Only the stretch between the tabs that are untouched at both ends can differ.
	before, after, start := was.Tabs, w.Tabs, 0
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after, start = before[1:], after[1:], start+1
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	places := make(map[string]int, len(before))
	for at, tab := range before {
		places[tab.ID] = at
	}
	inOrder, last := true, -1
	for at, tab := range after {
		place, existed := places[tab.ID]
		delete(places, tab.ID)
		if !existed {
			inOrder = inOrder && start+at == len(w.Tabs)-1
			c.changed(nil, tab, start+at)
			continue
		}
		inOrder, last = inOrder && place > last, place
		if !reflect.DeepEqual(before[place], tab) {
			c.changed(before[place], tab, start+at)
		}
	}
	for _, tab := range before {
		if _, gone := places[tab.ID]; gone {
			note(c.was, tab)
			c.ClosedTabs = append(c.ClosedTabs, tab.ID)
			c.leaving = append(c.leaving, event(w.ID, messages.Delta{TabClosed: &messages.TabRef{Tab: tab.ID}}))
		}
	}
	if !inOrder {
		c.Reordered = append(c.Reordered, w.ID)
	}
	if w.ActiveTab != was.ActiveTab {
		w.LastActive = c.now
	}
	if w.ActiveTab != was.ActiveTab && w.ActiveTab != "" {
		c.selecting = append(c.selecting, event(w.ID, messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: w.ActiveTab}}))
	}
}

// changed takes note of a tab that differs from an old one, or with none is new in its workspace.
func (c *comparison) changed(old, tab *Tab, at int) {
	c.Tabs = append(c.Tabs, tab)
	note(c.is, tab)
	if old == nil {
		c.entering = append(c.entering, event(tab.Workspace, messages.Delta{TabCreated: &messages.TabCreated{At: at, Tab: tab.Tree()}}))
		return
	}
	note(c.was, old)
	restructured := &messages.TabRestructured{Tab: tab.Tree()}
	if c.isSplit {
		restructured.Pane = &messages.PaneFacts{ID: c.filed.ID, Cwd: c.filed.Cwd, Live: true}
	}
	if told := event(tab.Workspace, messages.Delta{TabRestructured: restructured}); len(Panes(tab)) < len(Panes(old)) {
		c.leaving = append(c.leaving, told)
	} else {
		c.entering = append(c.entering, told)
	}
}

func note(homes map[uint64]string, tab *Tab) {
	for _, pane := range tab.Root.Panes() {
		homes[pane] = tab.Workspace
	}
}
