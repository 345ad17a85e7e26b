package index

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tty7/internal/layout"
	"tty7/messages"
)

// Workspaces lists them all, oldest first.
func (ix *Index) Workspaces() []*layout.Workspace {
	all := make([]*layout.Workspace, len(ix.order))
	for i, id := range ix.order {
		all[i] = ix.workspaces[id]
	}
	return all
}

// Workspace finds the one that an address names: by its id, else its name, else a prefix of its id.
func (ix *Index) Workspace(address string) (*layout.Workspace, error) {
	id := strings.ToLower(address)
	if w := ix.workspaces[id]; w != nil {
		return w, nil
	}
	found := slices.DeleteFunc(ix.Workspaces(), func(w *layout.Workspace) bool { return w.Name != address })
	if len(found) == 0 {
		found = slices.DeleteFunc(ix.Workspaces(), func(w *layout.Workspace) bool { return !strings.HasPrefix(w.ID, id) })
	}
	switch {
	case address == "" || len(found) == 0:
		return nil, layout.NoWorkspace(address)
	case len(found) == 1:
		return found[0], nil
	}
	candidates := make([]string, len(found))
	for i, w := range found {
		if candidates[i] = w.ID; w.Name != "" {
			candidates[i] += fmt.Sprintf(" (%q)", w.Name)
		}
	}
	return nil, messages.Failf("workspace %q is ambiguous; use one of %s", address, strings.Join(candidates, ", "))
}

// Tab finds the one that an id or an ordinal names. Ordinals count from 1, through all workspaces.
func (ix *Index) Tab(address string) (*layout.Tab, error) {
	if tab := ix.tabs[strings.ToLower(address)]; tab != nil {
		return tab, nil
	}
	ordinal, _ := strconv.Atoi(address)
	for _, id := range ix.order {
		tabs := ix.workspaces[id].Tabs
		if ordinal > 0 && ordinal <= len(tabs) {
			return tabs[ordinal-1], nil
		}
		ordinal -= len(tabs)
	}
	return nil, layout.NoTab(address)
}

// TabsBefore counts the tabs of earlier workspaces, which a workspace's ordinals follow.
func (ix *Index) TabsBefore(workspace string) (count int) {
	for _, id := range ix.order[:max(slices.Index(ix.order, workspace), 0)] {
		count += len(ix.workspaces[id].Tabs)
	}
	return count
}

// Pane is zero for one that does not exist.
func (ix *Index) Pane(id uint64) Pane { return ix.panes[id] }

// Panes gives the Pane of each id.
func (ix *Index) Panes(ids ...uint64) []Pane {
	found := make([]Pane, len(ids))
	for i, id := range ids {
		found[i] = ix.panes[id]
	}
	return found
}

// Where lists the panes that match, by id.
func (ix *Index) Where(matches func(Pane) bool) (found []Pane) {
	for _, p := range ix.panes {
		if matches(p) {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b Pane) int { return cmp.Compare(a.Row.ID, b.Row.ID) })
	return found
}

// Open lists the panes that have an actor, by id.
func (ix *Index) Open() []Pane { return ix.Where(func(p Pane) bool { return p.Actor != nil }) }

// CountOpen counts them.
func (ix *Index) CountOpen() int { return ix.open }

// Owns reports that a pane is the maker, or descends from it.
func (ix *Index) Owns(maker, id uint64) bool {
	for id != maker {
		p := ix.panes[id]
		if p.Running() != nil {
			return slices.Contains(p.Lineage, maker)
		}
		if p.Entry == nil || p.Row.CreatedBy >= id {
			return false
		}
		id = p.Row.CreatedBy
	}
	return true
}

// Opening gathers what bears on a pane that is about to be opened.
func (ix *Index) Opening(get GetOpening) Opening {
	found := Opening{Existing: ix.panes[cmp.Or(get.Pane, ix.keys[get.Key])], Theme: ix.theme}
	if maker := ix.panes[get.Maker]; maker.Entry != nil {
		found.MakerLineage = maker.Lineage
	}
	if get.Name != "" {
		for _, p := range ix.Where(func(p Pane) bool { return p.Name == get.Name && p.Unfiled() }) {
			found.Namesake = p.Row.ID
		}
	}
	return found
}
