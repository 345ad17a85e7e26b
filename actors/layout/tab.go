package layout

import (
	"strings"

	"tty7/actors/supervise"
	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// A tab owns its name, its split tree, and its panes' names, focus and zoom.
type tab struct {
	*Services
	// row has only its ID until it is first needed, since most tabs never change.
	row store.Tab
}

type (
	// Divide puts a new pane beside an old one. It is answered by Done.
	Divide struct {
		Old   uint64
		New   store.Pane
		Axis  split.Axis
		Ratio float64
	}
	// removePane is answered by true, and does nothing, if the pane is the tab's last.
	removePane struct{ Pane uint64 }
)

var tabKind = supervise.NewKind[tab]("tab")

func init() {
	supervise.OnNote(tabKind, func(t *tab, _ reload) { t.row = store.Tab{ID: t.row.ID} })
	supervise.OnRequest(tabKind, (*tab).rename)
	supervise.OnRequest(tabKind, (*tab).divide)
	supervise.OnRequest(tabKind, (*tab).removePane)
	supervise.OnRequest(tabKind, (*tab).setRatio)
}

// change gives a copy of the row to edit, which stores its change and returns the delta, or nil.
func (t *tab) change(edit func(row *store.Tab) (*messages.Delta, error)) (err error) {
	row := t.row
	if row.Workspace == "" {
		if row, err = t.Store.Tab(row.ID); err != nil {
			return err
		}
	}
	return announce(t.Events, row.Workspace, func() ([]messages.Delta, error) {
		delta, err := edit(&row)
		if delta == nil || err != nil {
			return nil, err
		}
		t.row = row
		return []messages.Delta{*delta}, nil
	})
}

func (t *tab) rename(request messages.RenameTab) (messages.TabNamed, error) {
	named := messages.TabNamed{Tab: t.row.ID, Name: messages.OrNull(request.Name)}
	if err := CheckName(request.Name); err != nil {
		return named, err
	}
	return named, t.change(func(row *store.Tab) (*messages.Delta, error) {
		row.Name = request.Name
		return &messages.Delta{TabRenamed: new(named)}, t.Store.RenameTab(row.ID, row.Name)
	})
}

func (t *tab) divide(d Divide) (messages.Done, error) {
	return messages.Done{}, t.change(func(row *store.Tab) (_ *messages.Delta, err error) {
		if row.Root, err = row.Root.Divide(d.Old, d.New.ID, d.Axis, d.Ratio); err != nil {
			return nil, err
		}
		row.Zoomed = false
		name(row, d.New.ID, d.New.Name)
		facts := &messages.PaneFacts{ID: d.New.ID, Cwd: d.New.Cwd, Live: true}
		return &messages.Delta{TabRestructured: &messages.TabRestructured{Tab: row.Tree(), Pane: facts}}, t.Store.AddPane(d.New, row.Root)
	})
}

func (t *tab) removePane(r removePane) (wasLast bool, err error) {
	err = t.change(func(row *store.Tab) (*messages.Delta, error) {
		if _, held := row.Root.Path(r.Pane); !held {
			return nil, messages.NoPane(r.Pane)
		}
		var anyLeft bool
		if row.Root, anyLeft = row.Root.Remove(r.Pane); !anyLeft {
			wasLast = true
			return nil, nil
		}
		row.Zoomed = false
		return restructured(*row), t.Store.RemovePane(r.Pane, row.ID, row.Root)
	})
	return wasLast, err
}

func (t *tab) setRatio(request messages.SetRatio) (messages.Done, error) {
	return messages.Done{}, t.change(func(row *store.Tab) (_ *messages.Delta, err error) {
		if row.Root, err = row.Root.WithRatio(request.Path, request.Ratio); err != nil {
			return nil, err
		}
		ratio := min(max(request.Ratio, split.MinRatio), split.MaxRatio)
		changed := &messages.RatioChanged{Tab: row.ID, Path: strings.Split(request.Path, ""), Ratio: ratio}
		return &messages.Delta{RatioChanged: changed}, t.Store.SetTab(*row)
	})
}
