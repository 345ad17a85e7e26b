package pane

import (
	"sync"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/layout/store"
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
	getRow     struct{}
)

var archivistKind = supervise.NewKind[archivist]("archivist")

func init() {
	onRequest(func(a *actor, _ getRow) (store.Pane, error) { return a.record.row(a.ID), nil })
	supervise.OnNote(archivistKind, func(*archivist, flush) {})
	supervise.OnNote(archivistKind, func(a *archivist, changed rowChanged) {
		if row := changed.pane.unarchived.Swap(nil); row != nil {
			if err := a.store.UpdatePane(*row); err != nil {
				a.self.Log().Error("cannot store a pane's directory", "pane", row.ID, "error", err)
			}
		}
	})
}

func spawnArchivist(root *supervise.Ref, db *store.Store) (*supervise.Ref, error) {
	return archivistKind.SpawnUnder(root, "", func(self *supervise.Self) *archivist { return &archivist{self, db} })
}

func (r *record) row(id uint64) store.Pane {
	row := store.Pane{ID: id, Workspace: r.Workspace, Cwd: r.Cwd, Shell: r.Shell, Cols: r.Cols, Rows: r.Rows, CreatedBy: makerIn(r.Lineage)}
	row.Resume, _ = agent.ResumeCommand(r.Agent.Agent, r.Agent.SessionID, r.Agent.LaunchArgv)
	return row
}

func (p *Pane) createdBy() uint64 { return makerIn(p.Lineage) }

func makerIn(lineage []uint64) uint64 {
	if len(lineage) == 0 {
		return 0
	}
	return lineage[0]
}

// Row is the pane as the store would hold it, less its tab.
func (p *Pane) Row() (store.Pane, error) { return ask[store.Pane](p, getRow{}) }

func (a *actor) archive() {
	if a.unarchived.Swap(new(a.record.row(a.ID))) == nil {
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

// StopArchiving stores what is known now, and nothing later. At a shutdown the panes' programs are
// signalled along with the server, and an agent that ends so must still be resumable.
func (ps *Panes) StopArchiving() {
	ps.Archive(nil)
	ps.archivist.Stop()
}

// Stop is Close for panes that may be started again.
func (ps *Panes) Stop(ids ...uint64) {
	var running []*Pane
	for _, id := range ids {
		if pane, found := ps.Find(id); found {
			running = append(running, pane)
		}
	}
	ps.Archive(running)
	ps.Close(ids...)
}
