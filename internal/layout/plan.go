package layout

import (
	"errors"
	"maps"
	"slices"
	"time"

	"tty7/messages"
)

// ErrElsewhere says that a pane or tab is not in the plan's workspaces.
var ErrElsewhere = errors.New("it is no longer in this workspace")

// A Plan is one or two workspaces before and after some edits. One whose edit has failed is not to
// be used again.
type Plan struct {
	before, after []*Workspace
	// copied holds the tabs that the plan has made, and so may change.
	copied map[*Tab]bool
	now    int64
	// filed is a pane that was in no tab.
	filed            *Pane
	isSplit          bool
	created, removed bool
	// told, if set, tells of the whole change in place of a comparison of the tabs.
	told []messages.Event
}

// NewPlan has no edits yet. Edits of a whole workspace are of the first.
func NewPlan(now time.Time, workspaces ...*Workspace) *Plan {
	p := &Plan{before: workspaces, copied: map[*Tab]bool{}, now: now.Unix()}
	for _, w := range workspaces {
		next := *w
		next.Tabs = slices.Clone(w.Tabs)
		p.after = append(p.after, &next)
	}
	return p
}

// Workspace is the first one, as it will be.
func (p *Plan) Workspace() *Workspace { return p.after[0] }

func (p *Plan) workspace(id string) *Workspace {
	return p.after[slices.IndexFunc(p.after, func(w *Workspace) bool { return w.ID == id })]
}

// edit gives the plan's own copy of the tab that matches.
func (p *Plan) edit(matches func(*Tab) bool) (*Tab, error) {
	for _, w := range p.after {
		at := slices.IndexFunc(w.Tabs, matches)
		if at < 0 {
			continue
		}
		if !p.copied[w.Tabs[at]] {
			tab := *w.Tabs[at]
			tab.Names = maps.Clone(tab.Names)
			w.Tabs[at], p.copied[&tab] = &tab, true
		}
		return w.Tabs[at], nil
	}
	return nil, ErrElsewhere
}

func (p *Plan) tab(id string) (*Tab, error) {
	return p.edit(func(tab *Tab) bool { return tab.ID == id })
}

func (p *Plan) tabOf(pane uint64) (*Tab, error) {
	return p.edit(func(tab *Tab) bool {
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

// Create makes the workspace a new one.
func (p *Plan) Create(name string) error {
	p.created, p.Workspace().Name, p.Workspace().LastActive = true, name, p.now
	return CheckName(name)
}

// Rename renames the workspace.
func (p *Plan) Rename(name string) error {
	p.Workspace().Name = name
	p.tell(p.Workspace().ID, messages.Delta{WorkspaceRenamed: &messages.WorkspaceRenamed{Name: messages.OrNull(name)}})
	return CheckName(name)
}

// Use makes the workspace the one that was active last.
func (p *Plan) Use() { p.Workspace().LastActive = p.now }

// Remove deletes the workspace and closes its panes.
func (p *Plan) Remove() {
	p.removed, p.Workspace().Tabs = true, nil
	p.tell(p.Workspace().ID, messages.Delta{WorkspaceDeleted: true})
}

func (p *Plan) tell(workspace string, delta messages.Delta) {
	p.told = append(p.told, event(workspace, delta))
}
