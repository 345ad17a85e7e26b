package workspace

import (
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// A tab is the address of the requests that name it, for as long as it is in one workspace. It passes
// each to that workspace's queue, since a tab must not change while a move is being planned.
type tab struct{ workspace *supervise.Ref }

var tabKind = supervise.NewKind("tab",
	toWorkspace[messages.CloseTab](),
	toWorkspace[messages.RenameTab](),
	toWorkspace[messages.SelectTab](),
	toWorkspace[messages.MoveTab](),
	toWorkspace[messages.SetRatio](),
	toWorkspace[messages.ArrangeTab](),
	toWorkspace[messages.SetTree](),
)

func toWorkspace[R any]() supervise.Handler[tab] {
	return supervise.Subscription(func(t *tab, request R, caller *supervise.Caller) { caller.Forward(t.workspace, request) })
}

func spawnTab(workspace *supervise.Ref, id string) {
	tabKind.Spawn(workspace, id, func(*supervise.Self) *tab { return &tab{workspace} })
}

// FindTab is nil for a tab that has no actor under this workspace's.
func FindTab(workspace *supervise.Ref, id string) *supervise.Ref { return tabKind.Child(workspace, id) }

// settleTabs starts and stops a workspace's tab actors as a change requires.
func settleTabs(owner Owner, change layout.Change) {
	gone := slices.Clone(change.ClosedTabs)
	for _, tab := range change.Tabs {
		if tab.Workspace != owner.Workspace {
			gone = append(gone, tab.ID)
		} else if FindTab(owner.Actor, tab.ID) == nil {
			spawnTab(owner.Actor, tab.ID)
		}
	}
	for _, id := range gone {
		if ref := FindTab(owner.Actor, id); ref != nil {
			ref.Stop()
		}
	}
}
