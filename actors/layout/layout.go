// Package layout is the workspace and tab actors.
//
// A workspace owns the life of its panes. Whatever opens, closes, stops, starts or arranges one is an
// operation in its queue, so no two overlap, and a move between workspaces has the turn of both. A tab
// owns its name, its split tree and its focus. Each change is stored and announced
// before it is acknowledged, so a restart loses nothing, and whoever only reads asks the store.
package layout

import (
	"tty7/actors/events"
	"tty7/actors/internal/directory"
	"tty7/actors/internal/panes"
	"tty7/actors/supervise"
	"tty7/internal/layout/split"
	"tty7/internal/layout/store"
	"tty7/messages"
)

// maxName is the limit on a workspace's or a tab's name, in bytes.
const maxName = 256

// ErrMoved asks for a request's address to be resolved again.
var ErrMoved = messages.CauseMoved.Failf("the pane or tab kept moving while the request waited, so nothing was done")

// Services are what the actors work with.
type Services struct {
	Store     *store.Store
	Events    *events.Bus
	Panes     panes.Parent
	Directory directory.Directory
	// Root is told Gone.
	Root *supervise.Ref
}

// Routed is a client's request as the root passes it on, with its address resolved.
type Routed[Request any] struct {
	Request Request
	// Tab is the id of the tab that the request names, or that holds its pane.
	Tab string
	// Maker is the pane whose process asks.
	Maker uint64
}

// Gone says that a workspace's actor has stopped.
type Gone struct {
	Workspace string
	Actor     *supervise.Ref
}

// CheckName refuses a name that is too long.
func CheckName(name string) error {
	if len(name) > maxName {
		return messages.Failf("a name of %d bytes is over the limit of %d", len(name), maxName)
	}
	return nil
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
		tree.Tabs = append(tree.Tabs, tab.Tree())
	}
	return tree
}

func tabCreated(at int, pane store.Pane) []messages.Delta {
	return []messages.Delta{
		{TabCreated: &messages.TabCreated{At: at, Tab: messages.TreeTab{ID: pane.Tab, Root: split.Node{Leaf: &split.Leaf{Pane: pane.ID, Name: pane.Name}}}}},
		{ActiveTabChanged: &messages.TabRef{Tab: pane.Tab}},
	}
}
