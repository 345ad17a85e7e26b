// Package directory is the actor that holds what each pane last said of itself.
//
// Every list reads it, so no list waits for a pane. A pane pushes its entry before it answers the
// request that changed it, so a caller always sees its own changes. The directory also stores what
// a pane would need to start again, so that no pane waits for the disk. A panic loses nothing.
package directory

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/layout/store"
	"tty7/internal/pane/session"
	"tty7/messages"
)

// An Entry is what the lists show of a pane. A pane tells the directory a new one whenever it changes.
// It is large, so it is passed by pointer, and nobody changes it once it has been sent.
type Entry struct {
	Actor *supervise.Ref
	// Row is the pane as the store would hold it, less its tab.
	Row      store.Pane
	Facts    messages.PaneFacts
	Agent    agent.State
	Pid      int
	ExitCode *int
	// Followed says that a `run` of the pane is in progress.
	Followed bool
	// MayBeUnfiled is set for a pane that can live in no tab. Any other is being opened or closed.
	MayBeUnfiled bool
	// Unfiled says that it is known to be in none.
	Unfiled bool
	Life    session.Life
	Launch  Launch
	// Certain says that a look at the kernel could add nothing, and Stale that one is due.
	Certain, Stale bool
}

// A Launch is what the lists show of how a pane was started.
type Launch struct {
	Argv     []string
	Restart  messages.RestartPolicy
	Revision string
}

type (
	// Describe is for a pane, and is answered by its Entry: after a look at the kernel and any
	// news of its agent, unless it is wanted AsKnown.
	Describe struct{ AsKnown bool }
	// Closed is a pane's last word.
	Closed struct{ Pane uint64 }

	// get is answered by the entries of these panes, or of all, by id.
	get struct {
		Panes []uint64
		All   bool
	}
	// flush is answered by Done once every row so far is stored. After a Final one no more are.
	flush   struct{ Final bool }
	written struct{}
)

type actor struct {
	self    *supervise.Self
	store   *store.Store
	entries map[uint64]*Entry

	// unwritten holds the latest row of each pane that is not yet being stored.
	unwritten       map[uint64]store.Pane
	writing, frozen bool
	// flushed wait for the write in progress, and flushing for the one after it.
	flushed, flushing []*supervise.Caller
}

var kind = supervise.NewKind[actor]("directory").Resuming()

func init() {
	supervise.OnNote(kind, (*actor).put)
	supervise.OnNote(kind, func(a *actor, closed Closed) { delete(a.entries, closed.Pane) })
	supervise.OnRequest(kind, (*actor).get)
	supervise.OnSubscription(kind, func(a *actor, f flush, caller *supervise.Caller) {
		a.frozen, a.flushing = a.frozen || f.Final, append(a.flushing, caller)
		a.write()
	})
	supervise.OnNote(kind, func(a *actor, _ written) {
		for _, caller := range a.flushed {
			caller.Reply(messages.Done{})
		}
		a.writing, a.flushed = false, nil
		a.write()
	})
}

// Spawn starts the actor.
func Spawn(parent *supervise.Ref, db *store.Store) (Directory, error) {
	ref, err := kind.SpawnUnder(parent, "", func(self *supervise.Self) *actor {
		return &actor{self: self, store: db, entries: map[uint64]*Entry{}, unwritten: map[uint64]store.Pane{}}
	})
	return Directory{ref}, err
}

func (a *actor) put(entry *Entry) {
	before, known := a.entries[entry.Row.ID]
	a.entries[entry.Row.ID] = entry
	if known && !a.frozen && !reflect.DeepEqual(before.Row, entry.Row) {
		a.unwritten[entry.Row.ID] = entry.Row
		a.write()
	}
}

func (a *actor) get(g get) ([]*Entry, error) {
	if g.All {
		g.Panes = slices.Sorted(maps.Keys(a.entries))
	}
	found := make([]*Entry, 0, len(g.Panes))
	for _, id := range g.Panes {
		if entry, known := a.entries[id]; known {
			found = append(found, entry)
		}
	}
	return found, nil
}

func (a *actor) write() {
	if a.writing || len(a.unwritten)+len(a.flushing) == 0 {
		return
	}
	rows, self, db, log := slices.Collect(maps.Values(a.unwritten)), a.self.Ref, a.store, a.self.Log()
	clear(a.unwritten)
	a.writing, a.flushed, a.flushing = true, a.flushing, nil
	self.Job(func(context.Context) {
		defer self.Tell(written{})
		for _, row := range rows {
			if err := db.UpdatePane(row); err != nil {
				log.Error("cannot store a pane's directory", "pane", row.ID, "error", err)
			}
		}
	})
}

// RowOf is a pane as the store would hold it, less its tab.
func RowOf(id uint64, r *session.Record) store.Pane {
	return store.Pane{
		ID: id, Workspace: r.Workspace, Cwd: r.Cwd, Shell: r.Shell, Cols: r.Cols, Rows: r.Rows, CreatedBy: r.Maker(), Name: r.Life.Name,
		Resume: r.ResumeCommand(), Conversation: r.LastConversation(),
	}
}
