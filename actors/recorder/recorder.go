// Package recorder is the actor that puts panes' output on disk, and keeps it within its limits.
//
// A pane sends it ranges of its log, one at a time, and never waits for it. Each pane's writing and
// its syncing are jobs of their own, so a slow disk holds up nothing but the recording, which gets a
// gap if the log moves on meanwhile. The log is in shared memory, so what a killed server had not yet
// written, the next one writes.
package recorder

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/recording"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// closeTime is how long a pane that is closed, or a server that ends, waits for the disk.
	closeTime = 3 * time.Second
	// pruneTime is how often recordings are looked at for their age alone.
	pruneTime = time.Hour
)

type (
	// A Batch is a pane's log so far. The pane is told Written, and sends no other until then, but for its Last.
	Batch struct {
		Pane     *supervise.Ref
		Log      ptyio.Extent
		Progress recording.Progress
		// Last says that the pane has closed, and leaves its slot for the recorder to release.
		Last bool
	}
	// Written ends a Batch. The log should keep its output from Needed on.
	Written struct {
		Needed  int64
		Failure *messages.Failure
	}
	// Seal asks a pane to have all its output so far put in its recording, if it is being recorded.
	// It is answered by Done.
	Seal struct{}

	wrote struct {
		Pane     uint64
		Written  Written
		Name     *string
		Unsynced recording.Unsynced
	}
	synced        struct{ Pane uint64 }
	overdue       struct{ Pane, Slot uint64 }
	awaitReleased struct{ Pane uint64 }
	listPanes     struct{}
	prune         struct{}
	pruned        struct{}
)

// Recorder is how others reach the actor, and the recordings.
type Recorder struct {
	Actor *supervise.Ref
	Store *recording.Store
}

// A track is one pane's work.
type track struct {
	writer *recording.Writer
	pane   *supervise.Ref
	// The first of batches is being written.
	batches []Batch
	// name is the last that the layout had for the pane, which outlasts its row there.
	name     *string
	failing  bool
	unsynced recording.Unsynced
	// syncDue says that a sync is wanted, once the one that is syncing has ended.
	syncDue, syncing bool
	// slot is that of a closed pane, until it is released, and closers wait for that.
	slot    uint64
	closers []*supervise.Caller
}

type actor struct {
	self    *supervise.Self
	store   *recording.Store
	memory  *ptyio.Memory
	index   index.Client
	tracks  map[uint64]*track
	pruning bool
	pruner  *time.Timer
}

var kind = supervise.NewKind("recorder",
	supervise.Note((*actor).accept),
	supervise.Subscription((*actor).awaitReleased),
	supervise.Request((*actor).listPanes),
	supervise.Note((*actor).wrote),
	supervise.Note((*actor).synced),
	supervise.Note((*actor).overdue),
	supervise.Note(func(a *actor, _ prune) { a.prune() }),
	supervise.Note((*actor).pruned),
)

func (a *actor) synced(s synced) {
	a.tracks[s.Pane].syncing = false
	a.sync(s.Pane)
}

func (a *actor) overdue(o overdue) {
	if t := a.tracks[o.Pane]; t != nil && t.slot == o.Slot {
		a.release(t)
	}
}

func (a *actor) awaitReleased(await awaitReleased, caller *supervise.Caller) {
	if t := a.tracks[await.Pane]; t != nil && t.slot != 0 {
		t.closers = append(t.closers, caller)
	} else {
		caller.Reply(messages.Done{})
	}
}

func (a *actor) listPanes(listPanes) (panes []*supervise.Ref, _ error) {
	for _, t := range a.tracks {
		panes = append(panes, t.pane)
	}
	return panes, nil
}

func (a *actor) pruned(pruned) {
	if a.pruning = false; a.store.Grown() {
		a.prune()
	}
}

// Spawn starts the actor, and makes every view of the memory reach back through the recordings.
func Spawn(root index.Client, dir string, limits recording.Limits, memory *ptyio.Memory) Recorder {
	recordings, err := recording.Open(dir, limits)
	if err != nil {
		root.Root.Log().Warn("cannot list the earlier recordings", "error", err)
	}
	memory.ArchiveOf = recordings.Archive
	tracks := map[uint64]*track{}
	ref := kind.Spawn(root.Root, "", func(self *supervise.Self) *actor {
		return &actor{self: self, store: recordings, memory: memory, index: root, tracks: tracks}
	})
	if len(recordings.Panes()) > 0 {
		ref.Tell(prune{})
	}
	return Recorder{ref, recordings}
}

// AwaitReleased returns once the slot of a pane whose actor has stopped is free.
func (r Recorder) AwaitReleased(pane uint64) {
	_, _ = supervise.Ask[messages.Done](r.Actor, awaitReleased{pane})
}

// SealAll writes what every pane has printed, as far as there is time.
func (r Recorder) SealAll() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	panes, _ := supervise.Await[[]*supervise.Ref](ctx, r.Actor, listPanes{})
	var sealing errgroup.Group
	for _, pane := range panes {
		sealing.Go(func() error {
			_, err := supervise.Await[messages.Done](ctx, pane, Seal{})
			return err
		})
	}
	_ = sealing.Wait() // Each failure has been logged.
}

func (a *actor) accept(batch Batch) {
	id := batch.Log.Pane
	t := a.tracks[id]
	if t == nil {
		t = &track{}
		a.tracks[id] = t
	}
	if t.pane = batch.Pane; batch.Last {
		t.slot = batch.Log.Slot
		a.self.TellAfter(closeTime, overdue{id, t.slot})
	}
	if t.batches = append(t.batches, batch); len(t.batches) == 1 {
		a.write(id)
	}
}

func (a *actor) write(id uint64) {
	t := a.tracks[id]
	if t.writer == nil {
		t.writer = a.store.Writer(id)
	}
	self, writer, progress, view := a.self.Ref, t.writer, t.batches[0].Progress, a.memory.Unarchived(t.batches[0].Log)
	root, result := a.index, wrote{Pane: id, Name: t.name}
	self.Job(func(ctx context.Context) {
		err := self.Try(func() (err error) {
			if progress.Step != recording.Fill {
				if row, _ := root.Pane(ctx, id); row.Tab != "" {
					result.Name = &row.Name
				}
			}
			if result.Name != nil {
				progress.Facts.Name = *result.Name
			}
			result.Written.Needed, err = writer.Append(view, progress)
			return err
		})
		if err != nil {
			result.Written.Failure = new(messages.Failf("cannot record pane %%%d: %v", id, err))
		}
		result.Unsynced = writer.Unsynced()
		self.Tell(result)
	})
}

func (a *actor) wrote(result wrote) {
	t := a.tracks[result.Pane]
	batch, failure := t.batches[0], result.Written.Failure
	if failure != nil && !t.failing {
		a.self.Log().Warn(failure.Message)
	}
	t.batches, t.failing, t.name = t.batches[1:], failure != nil, result.Name
	t.unsynced.Join(result.Unsynced)
	t.syncDue = t.syncDue || batch.Progress.Step != recording.Fill
	batch.Pane.Tell(result.Written)
	if batch.Progress.Step == recording.Close {
		t.writer = nil
	}
	if batch.Last && t.slot == batch.Log.Slot {
		a.release(t)
	}
	if len(t.batches) > 0 {
		a.write(result.Pane)
	}
	a.sync(result.Pane)
	if a.pruner == nil || a.store.Grown() {
		a.prune()
	}
}

func (a *actor) release(t *track) {
	if slot, inUse := a.memory.Slot(t.slot); inUse {
		slot.Release()
	}
	for _, caller := range t.closers {
		caller.Reply(messages.Done{})
	}
	t.slot, t.closers = 0, nil
}

// sync starts one if it is due, and forgets a pane for which nothing is left to do.
func (a *actor) sync(id uint64) {
	switch t := a.tracks[id]; {
	case t.syncing:
	case t.syncDue:
		self, log, unsynced := a.self.Ref, a.self.Log(), t.unsynced
		t.syncDue, t.syncing, t.unsynced = false, true, recording.Unsynced{}
		self.Job(func(context.Context) {
			defer self.Tell(synced{id})
			if err := unsynced.Sync(); err != nil {
				log.Warn("a recording may not outlast a power cut", "pane", id, "error", err)
			}
		})
	case t.writer == nil:
		delete(a.tracks, id)
	}
}

func (a *actor) prune() {
	if a.pruner != nil {
		a.pruner.Stop()
	}
	if a.pruner = a.self.TellAfter(pruneTime, prune{}); a.pruning {
		return
	}
	a.pruning = true
	self, log, recordings := a.self.Ref, a.self.Log(), a.store
	self.Job(func(context.Context) {
		defer self.Tell(pruned{})
		if err := recordings.Prune(time.Now()); err != nil {
			log.Warn("cannot remove old recordings", "error", err)
		}
	})
}
