// Package layout is the workspace and tab actors.
//
// Every change to a workspace's tabs goes through its actor, and every change to a tab's tree
// through the tab's. Each is stored and announced before it is acknowledged, so a restart loses
// nothing, and whoever only reads asks the store. Tabs hold pane ids and never pane actors.
package layout

import (
	"errors"
	"sync"
	"time"

	"tty7/actors/events"
	"tty7/actors/supervise"
	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// maxName is the limit on a workspace's or a tab's name, in bytes.
const maxName = 256

// Layout is how jobs reach the workspace actors.
type Layout struct {
	store  *store.Store
	events *events.Bus
	root   *supervise.Ref
	// actors holds, by workspace id, a function that spawns the actor once and returns it.
	actors sync.Map
}

// Open starts an actor for each stored workspace.
func Open(root *supervise.Ref, db *store.Store, bus *events.Bus) (*Layout, error) {
	l := &Layout{store: db, events: bus, root: root}
	stored, err := db.Workspaces()
	for _, workspace := range stored {
		if err == nil {
			_, err = l.actor(workspace.ID)
		}
	}
	return l, err
}

// CheckName refuses a name that is too long.
func CheckName(name string) error {
	if len(name) > maxName {
		return messages.Failf("a name of %d bytes is over the limit of %d", len(name), maxName)
	}
	return nil
}

// AddWorkspace makes a workspace, with a first tab if a pane is given.
func (l *Layout) AddWorkspace(id, name string, first *store.Pane) (err error) {
	row := store.Workspace{ID: id, Name: name, LastActive: time.Now().Unix()}
	err = announce(l.events, id, func() ([]messages.Delta, error) {
		deltas := []messages.Delta{{WorkspaceCreated: &messages.WorkspaceCreated{Workspace: TreeOf(row, nil)}}}
		if first != nil {
			deltas = append(deltas, tabCreated(0, *first)...)
		}
		return deltas, l.store.AddWorkspace(row, first)
	})
	if err == nil {
		_, err = l.actor(id)
	}
	return err
}

// AskWorkspace sends a request to the actor of the workspace with this id.
func AskWorkspace[Reply any](l *Layout, id string, request any) (reply Reply, err error) {
	ref, err := l.actor(id)
	if err == nil {
		reply, err = supervise.Ask[Reply](ref, request)
	}
	if errors.Is(err, supervise.ErrGone) {
		err = store.NoWorkspace(id)
	}
	return reply, err
}

// TabActor is the tab's actor, until its workspace next restarts.
func (l *Layout) TabActor(workspace, tab string) (*supervise.Ref, error) {
	return AskWorkspace[*supervise.Ref](l, workspace, findTab{tab})
}

// AskTab sends a request to a tab's actor, or to its successor if its workspace restarts meanwhile.
func AskTab[Reply any](l *Layout, workspace, tab string, request any) (reply Reply, err error) {
	for {
		ref, err := l.TabActor(workspace, tab)
		if err != nil {
			return reply, err
		}
		if reply, err = supervise.Ask[Reply](ref, request); !errors.Is(err, supervise.ErrGone) {
			return reply, err
		}
	}
}

// RemovePane takes a pane out of its tab, and the tab away with its last pane. It returns the panes
// that no tab holds any more.
func (l *Layout) RemovePane(pane store.Pane) ([]uint64, error) {
	wasLast, err := AskTab[bool](l, pane.Workspace, pane.Tab, removePane{pane.ID})
	if err != nil || !wasLast {
		return []uint64{pane.ID}, err
	}
	released, err := AskWorkspace[[]uint64](l, pane.Workspace, messages.CloseTab{Tab: pane.Tab})
	if err != nil {
		_, _ = AskTab[messages.Done](l, pane.Workspace, pane.Tab, stay{}) // fails if it has gone anyway
	}
	return released, err
}

func (l *Layout) actor(id string) (*supervise.Ref, error) {
	spawn, found := l.actors.Load(id)
	if !found {
		spawn, _ = l.actors.LoadOrStore(id, sync.OnceValues(func() (*supervise.Ref, error) {
			return workspaceKind.SpawnUnder(l.root, id, func(self *supervise.Self) *workspace {
				return &workspace{Layout: l, self: self, id: id}
			})
		}))
	}
	return spawn.(func() (*supervise.Ref, error))()
}

// announce makes a change, and publishes its deltas if it succeeds.
func announce(bus *events.Bus, workspace string, change func() ([]messages.Delta, error)) (err error) {
	bus.Announce(func() (published []messages.Event) {
		var deltas []messages.Delta
		if deltas, err = change(); err != nil {
			return nil
		}
		for _, delta := range deltas {
			published = append(published, events.Layout(workspace, delta))
		}
		return published
	})
	return err
}

// TreeOf is a workspace as the contract shows it.
func TreeOf(workspace store.Workspace, tabs []store.Tab) messages.Tree {
	tree := messages.Tree{
		ID: workspace.ID, Name: messages.OrNull(workspace.Name),
		LastActive: workspace.LastActive, ActiveTab: messages.OrNull(workspace.ActiveTab),
	}
	for _, tab := range tabs {
		tree.Tabs = append(tree.Tabs, treeTabOf(tab))
	}
	return tree
}

func treeTabOf(tab store.Tab) messages.TreeTab {
	return messages.TreeTab{ID: tab.ID, Name: messages.OrNull(tab.Name), Root: tab.Root}
}

func tabCreated(at int, pane store.Pane) []messages.Delta {
	return []messages.Delta{
		{TabCreated: &messages.TabCreated{At: at, Tab: messages.TreeTab{ID: pane.Tab, Root: split.NewLeaf(pane.ID)}}},
		{ActiveTabChanged: &messages.TabRef{Tab: pane.Tab}},
	}
}
