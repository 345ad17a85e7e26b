// Package index is what the root knows of every workspace, tab and pane, and the way to ask it.
//
// The root routes each request and answers each list from its Index, so neither waits for the disk or
// for a pane. The index is never the original. A workspace tells it of a change once that is stored, and
// a pane sends its Entry whenever that differs. Both do so before they answer the request that made the
// change, so a caller always sees its own.
package index

import (
	"cmp"
	"reflect"
	"slices"

	"tty7/internal/layout"
	"tty7/messages"
)

// An Index is not safe for concurrent use. What its methods return is, since that never changes.
type Index struct {
	// order holds the ids of the workspaces, oldest first.
	order      []string
	workspaces map[string]*layout.Workspace
	tabs       map[string]*layout.Tab
	panes      map[uint64]Pane
	// keys holds the open panes by Entry.Key.
	keys map[string]uint64
	// unsaved holds the panes whose Row differs from the store's.
	unsaved map[uint64]bool
	frozen  bool
	open    int
	// theme is the last that a window has reported, if any.
	theme *messages.Theme
}

// New holds a stored layout, in which every pane is stopped.
func New(workspaces []*layout.Workspace, panes []layout.Pane) *Index {
	ix := &Index{
		workspaces: map[string]*layout.Workspace{}, tabs: map[string]*layout.Tab{}, panes: map[uint64]Pane{},
		keys: map[string]uint64{}, unsaved: map[uint64]bool{},
	}
	for _, row := range panes {
		ix.panes[row.ID] = Pane{Entry: stoppedEntry(row)}
	}
	for _, w := range workspaces {
		ix.Apply(layout.Change{Workspaces: []*layout.Workspace{w}, Tabs: w.Tabs})
	}
	return ix
}

// Apply takes in a change that has been stored. Doing so twice does no harm.
func (ix *Index) Apply(change layout.Change) {
	for _, w := range change.Workspaces {
		if ix.workspaces[w.ID] == nil {
			ix.order = append(ix.order, w.ID)
		}
		ix.workspaces[w.ID] = w
	}
	if change.Removed != "" {
		delete(ix.workspaces, change.Removed)
		ix.order = slices.DeleteFunc(ix.order, func(id string) bool { return id == change.Removed })
	}
	for _, id := range change.ClosedTabs {
		delete(ix.tabs, id)
	}
	for _, id := range change.ClosedPanes {
		if p := ix.panes[id]; p.Running() == nil {
			delete(ix.panes, id)
		} else {
			ix.panes[id] = Pane{Entry: p.Entry}
		}
	}
	if row := change.Filed; row != nil && ix.panes[row.ID].Entry == nil {
		ix.panes[row.ID] = Pane{Entry: stoppedEntry(*row)}
	} else if row != nil {
		ix.compare(*row, ix.panes[row.ID].Row)
	}
	for _, tab := range change.Tabs {
		ix.tabs[tab.ID] = tab
		for _, id := range tab.Root.Panes() {
			entry := ix.panes[id].Entry
			if entry == nil {
				entry = stoppedEntry(layout.Pane{ID: id})
			}
			ix.panes[id] = Pane{entry, tab.ID, tab.Workspace, tab.Names[id]}
		}
	}
}

// Put takes in what a pane says of itself.
func (ix *Index) Put(entry *Entry) {
	p := ix.panes[entry.Row.ID]
	if p.Tab == "" {
		p.Name = entry.Row.Name
	} else {
		ix.compare(p.Row, entry.Row)
	}
	if ix.theme == nil || p.Running() != nil && !reflect.DeepEqual(p.Theme, entry.Theme) {
		ix.theme = cmp.Or(entry.Theme, ix.theme)
	}
	if entry.Key != "" {
		ix.keys[entry.Key] = entry.Row.ID
	}
	if p.Running() == nil {
		ix.open++
	} else if p.Key != entry.Key {
		delete(ix.keys, p.Key)
	}
	p.Entry = entry
	ix.panes[entry.Row.ID] = p
}

// Close takes in a pane's last word. One that a tab still holds is from then on stopped.
func (ix *Index) Close(closed Closed) {
	p := ix.panes[closed.Pane]
	if p.Running() == nil {
		return
	}
	delete(ix.keys, p.Key)
	if ix.open--; p.Tab == "" {
		delete(ix.panes, closed.Pane)
		return
	}
	p.Entry = stoppedEntry(p.Row)
	ix.panes[closed.Pane] = p
}

func (ix *Index) compare(was, now layout.Pane) {
	was.Tab, was.Workspace, was.Name, was.CreatedBy = now.Tab, now.Workspace, now.Name, now.CreatedBy
	if !ix.frozen && !reflect.DeepEqual(was, now) {
		ix.unsaved[now.ID] = true
	}
}

// Freeze keeps later changes of the panes' rows from being saved.
func (ix *Index) Freeze() { ix.frozen = true }

// HasUnsaved reports that the store lacks some pane's latest row.
func (ix *Index) HasUnsaved() bool { return len(ix.unsaved) > 0 }

// TakeUnsaved gives those rows, and counts them as saved unless they are given to NotSaved.
func (ix *Index) TakeUnsaved() (rows []layout.Pane) {
	for id := range ix.unsaved {
		if p := ix.panes[id]; p.Tab != "" {
			rows = append(rows, p.Row)
		}
	}
	clear(ix.unsaved)
	return rows
}

// NotSaved has the latest rows of these panes given out again.
func (ix *Index) NotSaved(rows []layout.Pane) {
	for _, row := range rows {
		ix.unsaved[row.ID] = true
	}
}
