// Package workspace is the workspace and tab actors.
//
// A workspace owns its tabs and the life of their panes. Whatever opens, closes, stops, starts or
// arranges one is an operation in its queue, so no two overlap, and a move between workspaces has the
// turn of both. Every operation edits a layout.Plan, which is stored, indexed and announced before it is
// acknowledged. So a restart of the actors loses nothing. A workspace also owns the projects that are up in it.
package workspace

import (
	"tty7/actors/events"
	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/internal/store"
)

// Services are what the actors work with.
type Services struct {
	Store  *store.Store
	Events *events.Bus
	Panes  pane.Parent
	Index  index.Client
}

type workspace struct {
	*Services
	self *supervise.Self
	id   string
	// eras holds the present one of each project that has been brought up, by its path.
	eras    map[string]era
	lastEra int
}

// What the server itself asks. Each is answered by Done.
type (
	// RemoveIfEmpty removes the workspace unless it has a tab.
	RemoveIfEmpty struct{}
	// Use makes it the workspace that was active last.
	Use struct{}
)

var kind = supervise.NewKind("workspace",
	queued(operation.create),
	queued(operation.stop),
	queued(operation.start),
	queued(operation.newTab),
	queued(operation.split),
	queued(operation.keepRun),
	queued(operation.respawn),

	edit(operation.rename),
	edit(operation.remove),
	edit(operation.removeIfEmpty),
	edit(operation.use),
	edit(operation.closeTab),
	edit(operation.renameTab),
	edit(operation.selectTab),
	edit(operation.moveTab),
	edit(operation.setRatio),
	edit(operation.arrangeTab),
	edit(operation.setTree),
	edit(operation.closePane),
	edit(operation.renamePane),
	edit(operation.focusPane),
	edit(operation.zoomPane),

	moving(operation.movePane),
	moving(operation.swapPanes),
	moving(operation.transferTab),

	supervise.Subscription((*workspace).raise),
	supervise.Subscription((*workspace).ensure),
	supervise.Subscription((*workspace).lower),
)

// Spawn starts the actors of a stored workspace, or of one that a NewWorkspace is about to make.
func Spawn(services *Services, w *layout.Workspace) *supervise.Ref {
	id := w.ID
	ref := kind.Spawn(services.Index.Root, id, func(self *supervise.Self) *workspace {
		return &workspace{Services: services, self: self, id: id, eras: map[string]era{}}
	})
	for _, tab := range w.Tabs {
		spawnTab(ref, tab.ID)
	}
	return ref
}

// Find is nil for a workspace that has no actor.
func Find(root *supervise.Ref, id string) *supervise.Ref { return kind.Child(root, id) }
