package pane

import (
	"sync"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/store"
	"tty7/messages"
)

// The archivist is the actor that stores what a pane would need to start again, so that no pane
// waits for the disk. It writes only a pane's latest row, however quickly rows come.
type archivist struct {
	self  *supervise.Self
	store *store.Store
}

type (
	// rowChanged names a pane whose row may have to be stored.
	rowChanged struct{ pane *Pane }
	flush      struct{}
)

var archivistKind = supervise.NewKind[archivist]("archivist")

func init() {
	supervise.OnNote(archivistKind, func(*archivist, flush) {})
	supervise.OnNote(archivistKind, func(a *archivist, changed rowChanged) {
		if row := changed.pane.unarchived.Swap(nil); row != nil {
			if err := a.store.UpdatePane(*row); err != nil {
				a.self.Log().Error("cannot store a pane's directory", "pane", row.ID, "error", err)
			}
		}
	})
}

func spawnArchivist(root *supervise.Self, db *store.Store) *supervise.Ref {
	return archivistKind.Spawn(root, "", func(self *supervise.Self) *archivist { return &archivist{self, db} })
}

func (a *actor) archive() {
	r := &a.record
	row := store.Pane{ID: a.ID, Cwd: r.Cwd, Cols: r.Cols, Rows: r.Rows}
	row.Resume, _ = agent.ResumeCommand(r.Agent.Agent, r.Agent.SessionID, r.Agent.LaunchArgv)
	if a.unarchived.Swap(&row) == nil {
		a.panes.archivist.Tell(rowChanged{a.Pane})
	}
}

// Archive returns once what is known of these panes is in the store.
func (ps *Panes) Archive(panes []*Pane) {
	var all sync.WaitGroup
	for _, pane := range panes {
		// A shell with no marks tells its directory only when it is looked at.
		all.Go(func() { _, _ = pane.Describe() })
	}
	all.Wait()
	_, _ = supervise.Ask[messages.Done](ps.archivist, flush{})
}
