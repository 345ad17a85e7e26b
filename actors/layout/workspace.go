package layout

import (
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// A workspace owns its name, the order of its tabs and which is active. The requests that it takes
// name their workspace and tab by id. CloseTab and RemoveWorkspace are answered by the panes let go.
type workspace struct {
	*Layout
	self *supervise.Self
	id   string

	order  []string
	active string
	tabs   map[string]*supervise.Ref
}

type (
	// AddTab files a pane as a new last tab, whose id it holds. It is answered by Done.
	AddTab struct{ Pane store.Pane }
	// findTab is answered by the tab's actor.
	findTab struct{ id string }
)

var workspaceKind = supervise.NewKind[workspace]("workspace")

func init() {
	supervise.OnNote(workspaceKind, (*workspace).load)
	supervise.OnNote(workspaceKind, func(w *workspace, _ supervise.Stopped) { w.actors.Delete(w.id) })
	supervise.OnRequest(workspaceKind, (*workspace).findTab)
	supervise.OnRequest(workspaceKind, (*workspace).rename)
	supervise.OnRequest(workspaceKind, (*workspace).remove)
	supervise.OnRequest(workspaceKind, (*workspace).addTab)
	supervise.OnRequest(workspaceKind, (*workspace).closeTab)
	supervise.OnRequest(workspaceKind, (*workspace).moveTab)
	supervise.OnRequest(workspaceKind, (*workspace).selectTab)
}

func (w *workspace) load(supervise.Started) {
	w.tabs = map[string]*supervise.Ref{}
	row, err := w.store.Workspace(w.id)
	var tabs []store.Tab
	if err == nil {
		tabs, err = w.store.Tabs(w.id)
	}
	if err != nil {
		// It has been removed, or else the next request spawns an actor that tries again.
		w.self.Stop()
		return
	}
	w.active = row.ActiveTab
	for _, tab := range tabs {
		w.spawnTab(tab.ID)
	}
}

func (w *workspace) spawnTab(id string) {
	layout := w.Layout
	w.order = append(w.order, id)
	w.tabs[id] = tabKind.Spawn(w.self, id, func(*supervise.Self) *tab { return &tab{Layout: layout, id: id} })
}

func (w *workspace) findTab(find findTab) (*supervise.Ref, error) {
	if ref := w.tabs[find.id]; ref != nil {
		return ref, nil
	}
	return nil, store.NoTab(find.id)
}

func (w *workspace) change(err func() error, deltas ...messages.Delta) error {
	return announce(w.events, w.id, func() ([]messages.Delta, error) { return deltas, err() })
}

func (w *workspace) rename(request messages.RenameWorkspace) (messages.WorkspaceNamed, error) {
	name := messages.OrNull(request.Name)
	return messages.WorkspaceNamed{ID: w.id, Name: name}, w.change(
		func() error { return w.store.RenameWorkspace(w.id, request.Name) },
		messages.Delta{WorkspaceRenamed: &messages.WorkspaceRenamed{Name: name}})
}

func (w *workspace) remove(messages.RemoveWorkspace) (panes []uint64, err error) {
	err = w.change(func() (err error) {
		panes, err = w.store.RemoveWorkspace(w.id)
		return err
	}, messages.Delta{WorkspaceDeleted: true})
	if err == nil {
		w.self.Stop()
	}
	return panes, err
}

func (w *workspace) addTab(add AddTab) (messages.Done, error) {
	err := w.change(func() error { return w.store.AddTab(add.Pane) }, tabCreated(len(w.order), add.Pane)...)
	if err == nil {
		w.active = add.Pane.Tab
		w.spawnTab(add.Pane.Tab)
	}
	return messages.Done{}, err
}

func (w *workspace) closeTab(request messages.CloseTab) (panes []uint64, err error) {
	at := slices.Index(w.order, request.Tab)
	if at < 0 {
		return nil, store.NoTab(request.Tab)
	}
	left, active := slices.Delete(slices.Clone(w.order), at, at+1), w.active
	deltas := []messages.Delta{{TabClosed: &messages.TabRef{Tab: request.Tab}}}
	if len(left) == 0 {
		active = ""
	} else if active == request.Tab {
		active = left[min(at, len(left)-1)]
		deltas = append(deltas, messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: active}})
	}
	err = w.change(func() (err error) {
		panes, err = w.store.RemoveTab(w.id, request.Tab, active)
		return err
	}, deltas...)
	if err == nil {
		w.order, w.active = left, active
		w.tabs[request.Tab].Stop()
		delete(w.tabs, request.Tab)
	}
	return panes, err
}

func (w *workspace) moveTab(request messages.MoveTab) (messages.TabMoved, error) {
	from := slices.Index(w.order, request.Tab)
	if from < 0 {
		return messages.TabMoved{}, store.NoTab(request.Tab)
	}
	moved := messages.TabMoved{Tab: request.Tab, To: min(max(request.To, 0), len(w.order)-1)}
	order := slices.Insert(slices.Delete(slices.Clone(w.order), from, from+1), moved.To, request.Tab)
	err := w.change(func() error { return w.store.OrderTabs(order) }, messages.Delta{TabMoved: new(moved)})
	if err == nil {
		w.order = order
	}
	return moved, err
}

func (w *workspace) selectTab(request messages.SelectTab) (messages.Done, error) {
	_, err := w.findTab(findTab{request.Tab})
	if err == nil && w.active != request.Tab {
		err = w.change(func() error { return w.store.SelectTab(w.id, request.Tab) }, messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: request.Tab}})
	}
	if err == nil {
		w.active = request.Tab
	}
	return messages.Done{}, err
}
