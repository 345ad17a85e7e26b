package layout

import (
	"strings"

	"tty7/actors/supervise"
	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// A tab owns its name and its split tree, which it reads from the store for each change.
type tab struct {
	*Layout
	id string
	// closing refuses splits while the tab goes with its last pane, since they would go too.
	closing bool
}

type (
	// Divide puts a new pane beside an old one. It is answered by Done.
	Divide struct {
		Old   uint64
		New   store.Pane
		Axis  split.Axis
		Ratio float64
	}
	// removePane is answered by true if the pane is the tab's last. The asker then closes the tab.
	removePane struct{ id uint64 }
	// stay says that the tab could not be closed after all.
	stay struct{}
)

var tabKind = supervise.NewKind[tab]("tab")

func init() {
	supervise.OnRequest(tabKind, (*tab).rename)
	supervise.OnRequest(tabKind, (*tab).divide)
	supervise.OnRequest(tabKind, (*tab).removePane)
	supervise.OnRequest(tabKind, (*tab).setRatio)
	supervise.OnNote(tabKind, func(t *tab, _ stay) { t.closing = false })
}

// change gives the tab's row to edit, which stores its change and returns the delta, or nil.
func (t *tab) change(edit func(row store.Tab) (*messages.Delta, error)) error {
	row, err := t.store.Tab(t.id)
	if err != nil {
		return err
	}
	return announce(t.events, row.Workspace, func() ([]messages.Delta, error) {
		delta, err := edit(row)
		if delta == nil {
			return nil, err
		}
		return []messages.Delta{*delta}, err
	})
}

func (t *tab) rename(request messages.RenameTab) (messages.TabNamed, error) {
	named := messages.TabNamed{Tab: t.id, Name: messages.OrNull(request.Name)}
	return named, t.change(func(store.Tab) (*messages.Delta, error) {
		return &messages.Delta{TabRenamed: new(named)}, t.store.RenameTab(t.id, request.Name)
	})
}

func (t *tab) divide(d Divide) (messages.Done, error) {
	if t.closing {
		return messages.Done{}, messages.NoPane(d.Old)
	}
	return messages.Done{}, t.change(func(row store.Tab) (_ *messages.Delta, err error) {
		if row.Root, err = row.Root.Divide(d.Old, d.New.ID, d.Axis, d.Ratio); err != nil {
			return nil, err
		}
		facts := &messages.PaneFacts{ID: d.New.ID, Cwd: d.New.Cwd, Live: true}
		return &messages.Delta{TabRestructured: &messages.TabRestructured{Tab: treeTabOf(row), Pane: facts}}, t.store.AddPane(d.New, row.Root)
	})
}

func (t *tab) removePane(r removePane) (wasLast bool, err error) {
	err = t.change(func(row store.Tab) (*messages.Delta, error) {
		if _, held := row.Root.Path(r.id); !held {
			return nil, messages.NoPane(r.id)
		}
		var anyLeft bool
		if row.Root, anyLeft = row.Root.Remove(r.id); !anyLeft {
			wasLast, t.closing = true, true
			return nil, nil
		}
		return &messages.Delta{TabRestructured: &messages.TabRestructured{Tab: treeTabOf(row)}}, t.store.RemovePane(r.id, t.id, row.Root)
	})
	return wasLast, err
}

func (t *tab) setRatio(request messages.SetRatio) (messages.Done, error) {
	return messages.Done{}, t.change(func(row store.Tab) (*messages.Delta, error) {
		root, err := row.Root.WithRatio(request.Path, request.Ratio)
		if err != nil {
			return nil, err
		}
		ratio := min(max(request.Ratio, split.MinRatio), split.MaxRatio)
		changed := &messages.RatioChanged{Tab: t.id, Path: strings.Split(request.Path, ""), Ratio: ratio}
		return &messages.Delta{RatioChanged: changed}, t.store.SetRoot(t.id, root)
	})
}
