package layout

import (
	"maps"
	"slices"

	"tty7/actors/internal/queue"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// lasting is the part of a workspace's state that outlives its restarts.
type lasting struct {
	*Services
	id         string
	operations queue.Queue
	tabs       map[string]*supervise.Ref
}

// A workspace owns its name, the order of its tabs, which is active, and the life of their panes.
type workspace struct {
	*lasting
	self *supervise.Self

	order  []string
	active string
}

// The steps of operations that change the workspace's own state.
type (
	// AddTab files a pane as a new last tab, whose id it holds. It is answered by Done.
	AddTab struct{ Pane store.Pane }
	// removeTab is answered by the panes that the tab held.
	removeTab struct{ Tab string }
	moveTab   struct {
		Tab string
		To  int
	}
	selectTab struct{ Tab string }
	// reload follows the storing of a new workspace, or of a move that changed these tabs.
	reload struct{ Tabs []string }
)

// FindTab is answered by the tab's actor.
type FindTab struct{ Tab string }

var workspaceKind = supervise.NewKind[workspace]("workspace").KeepingChildren()

func init() {
	queue.Attach(workspaceKind, func(w *workspace) *queue.Queue { return &w.operations })
	supervise.OnNote(workspaceKind, func(w *workspace, _ supervise.Started) { w.load() })
	supervise.OnNote(workspaceKind, (*workspace).reload)
	supervise.OnNote(workspaceKind, func(w *workspace, _ supervise.Stopped) { w.Root.Tell(Gone{w.id, w.self.Ref}) })
	supervise.OnRequest(workspaceKind, (*workspace).findTab)
	supervise.OnRequest(workspaceKind, (*workspace).rename)
	supervise.OnRequest(workspaceKind, (*workspace).addTab)
	supervise.OnRequest(workspaceKind, (*workspace).removeTab)
	supervise.OnRequest(workspaceKind, (*workspace).moveTab)
	supervise.OnRequest(workspaceKind, (*workspace).selectTab)
	onOperation(func(op operation, r Routed[messages.MoveTab]) (messages.TabMoved, error) {
		return supervise.Ask[messages.TabMoved](op.actor, moveTab{r.Tab, r.Request.To})
	})
	onOperation(func(op operation, r Routed[messages.SelectTab]) (messages.Done, error) {
		return supervise.Ask[messages.Done](op.actor, selectTab{r.Tab})
	})
	toTab[messages.RenameTab, messages.TabNamed]()
	toTab[messages.SetRatio, messages.Done]()
}

// Spawn starts the actor of a stored workspace, or of one that a NewWorkspace is about to make.
func Spawn(root *supervise.Self, services *Services, id string) *supervise.Ref {
	kept := &lasting{Services: services, id: id, tabs: map[string]*supervise.Ref{}}
	kept.operations.Late = "timed out behind other changes to the workspace; nothing was done"
	return workspaceKind.Spawn(root, id, func(self *supervise.Self) *workspace {
		kept.operations.Owner = self.Ref
		return &workspace{lasting: kept, self: self}
	})
}

func (w *workspace) load() {
	row, err := w.Store.Workspace(w.id)
	if messages.CauseOf(err) == messages.CauseNoWorkspace {
		return
	}
	var tabs []store.Tab
	if err == nil {
		tabs, err = w.Store.Tabs(w.id)
	}
	if err != nil {
		w.self.Stop() // The next request has the root spawn an actor that tries again.
		return
	}
	w.order, w.active = nil, row.ActiveTab
	left := maps.Clone(w.tabs)
	for _, tab := range tabs {
		w.spawnTab(tab.ID)
		delete(left, tab.ID)
	}
	for id, ref := range left {
		ref.Stop()
		delete(w.tabs, id)
	}
}

func (w *workspace) reload(changed reload) {
	w.load()
	for _, id := range changed.Tabs {
		if ref := w.tabs[id]; ref != nil {
			ref.Tell(reload{})
		}
	}
}

func (w *workspace) spawnTab(id string) {
	w.order = append(w.order, id)
	if services := w.Services; w.tabs[id] == nil {
		w.tabs[id] = tabKind.Spawn(w.self, id, func(*supervise.Self) *tab { return &tab{services, store.Tab{ID: id}} })
	}
}

func (w *workspace) findTab(find FindTab) (*supervise.Ref, error) {
	if ref := w.tabs[find.Tab]; ref != nil {
		return ref, nil
	}
	return nil, ErrMoved
}

// toTab has a tab answer a request in the workspace's turn, so that no move changes it meanwhile.
func toTab[Request, Reply any]() {
	onOperation(func(op operation, r Routed[Request]) (Reply, error) { return askTab[Reply](op, r.Tab, r.Request) })
}

func (w *workspace) change(save func() error, deltas ...messages.Delta) error {
	return announce(w.Events, w.id, func() ([]messages.Delta, error) { return deltas, save() })
}

func (w *workspace) rename(r Routed[messages.RenameWorkspace]) (messages.WorkspaceNamed, error) {
	named := messages.WorkspaceNamed{ID: w.id, Name: messages.OrNull(r.Request.Name)}
	if err := CheckName(r.Request.Name); err != nil {
		return named, err
	}
	return named, w.change(
		func() error { return w.Store.RenameWorkspace(w.id, r.Request.Name) },
		messages.Delta{WorkspaceRenamed: &messages.WorkspaceRenamed{Name: named.Name}})
}

func (w *workspace) addTab(add AddTab) (messages.Done, error) {
	err := w.change(func() error { return w.Store.AddTab(add.Pane) }, tabCreated(len(w.order), add.Pane)...)
	if err == nil {
		w.active = add.Pane.Tab
		w.spawnTab(add.Pane.Tab)
	}
	return messages.Done{}, err
}

func (w *workspace) removeTab(request removeTab) (held []uint64, err error) {
	at := slices.Index(w.order, request.Tab)
	if at < 0 {
		return nil, ErrMoved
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
		held, err = w.Store.RemoveTab(w.id, request.Tab, active)
		return err
	}, deltas...)
	if err == nil {
		w.order, w.active = left, active
		w.tabs[request.Tab].Stop()
		delete(w.tabs, request.Tab)
	}
	return held, err
}

func (w *workspace) moveTab(request moveTab) (messages.TabMoved, error) {
	from := slices.Index(w.order, request.Tab)
	if from < 0 {
		return messages.TabMoved{}, ErrMoved
	}
	moved := messages.TabMoved{Tab: request.Tab, To: min(max(request.To, 0), len(w.order)-1)}
	order := slices.Insert(slices.Delete(slices.Clone(w.order), from, from+1), moved.To, request.Tab)
	err := w.change(func() error { return w.Store.OrderTabs(order) }, messages.Delta{TabMoved: new(moved)})
	if err == nil {
		w.order = order
	}
	return moved, err
}

func (w *workspace) selectTab(request selectTab) (messages.Done, error) {
	_, err := w.findTab(FindTab(request))
	if err == nil && w.active != request.Tab {
		err = w.change(func() error { return w.Store.SelectTab(w.id, request.Tab) }, messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: request.Tab}})
	}
	if err == nil {
		w.active = request.Tab
	}
	return messages.Done{}, err
}
