// Package recorder is the actor that puts panes' output on disk, and keeps it within its limits.
//
// A pane sends it ranges of its log, one at a time, and never waits for it. Each pane's writing and
// its syncing are jobs of their own, so a slow disk holds up nothing but the recording, which gets a
// gap if the log moves on meanwhile.
//
// A restart loses no output, since a pane's log keeps what is not on disk. New writers carry on from
// the files, and the panes send again. A new server does the same.
package recorder

import (
	"context"
	"strconv"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/recording"
	"tty7/messages"
	"tty7/ptyio"
)

const (
	// CloseTime is how long a pane that is closed, or a server that ends, waits for the disk.
	CloseTime = 3 * time.Second
	// pruneTime is how often recordings are looked at for their age alone.
	pruneTime = time.Hour
)

type (
	// A Batch is a pane's log so far. The pane is told Written, and sends no other until then, but for
	// the one with which it closes.
	Batch struct {
		Pane     *supervise.Ref
		Serial   uint64
		Log      ptyio.Extent
		Progress recording.Progress
		// Closed says that the pane has closed, and leaves its slot for the recorder to release.
		Closed bool
	}
	// Written ends the Batch of that Serial. The log should keep its output from Needed on.
	Written struct {
		Serial  uint64
		Needed  int64
		Failure *messages.Failure
	}
	// Restarted tells a pane that its batch may never be answered, and that its commands may not be on disk.
	Restarted struct{}

	wrote struct {
		Pane     uint64
		Stopped  bool
		Unsynced recording.Unsynced
	}
	synced        struct{ Pane uint64 }
	awaitReleased struct{ Pane uint64 }
	prune         struct{}
	pruned        struct{}
)

// Recorder is how others reach the actor, and the recordings.
type Recorder struct {
	Actor *supervise.Ref
	Store *recording.Store
}

// services never change, so jobs may use them.
type services struct {
	store  *recording.Store
	memory *ptyio.Memory
	index  index.Client
	ready  <-chan struct{}
}

type actor struct {
	services
	self   *supervise.Self
	tracks map[uint64]*track
	// unsynced waits, by pane, for the sync that is syncing.
	unsynced map[uint64]recording.Unsynced
	syncing  map[uint64]bool
	pruning  bool
	pruner   *time.Timer
}

// A track belongs to one pane's writes, which never overlap.
type track struct {
	writer *recording.Writer
	// name is the last that the layout had for the pane, which outlasts its row there.
	name    *string
	failing bool
}

var kind = supervise.NewKind("recorder",
	supervise.Note((*actor).accept),
	supervise.Subscription((*actor).awaitReleased),
	supervise.Note((*actor).wrote),
	supervise.Note((*actor).synced),
	supervise.Note(func(a *actor, _ prune) { a.prune() }),
	supervise.Note((*actor).pruned),
	supervise.Note((*actor).started),
)

// Spawn starts the actor, and makes every view of the memory reach back through the recordings.
// It writes nothing until ready is closed, since the build before could not read that.
func Spawn(root index.Client, dir string, limits recording.Limits, memory *ptyio.Memory, ready <-chan struct{}) Recorder {
	recordings, err := recording.Open(dir, limits)
	if err != nil {
		root.Root.Log().Warn("cannot list the earlier recordings", "error", err)
	}
	memory.ArchiveOf = recordings.Archive
	return Recorder{Store: recordings, Actor: kind.Spawn(root.Root, "", func(self *supervise.Self) *actor {
		return &actor{
			services: services{recordings, memory, root, ready}, self: self,
			tracks: map[uint64]*track{}, unsynced: map[uint64]recording.Unsynced{}, syncing: map[uint64]bool{},
		}
	})}
}

func (a *actor) started(supervise.Started) {
	if len(a.store.Panes()) > 0 {
		a.prune()
	}
	if a.self.Restarts() > 0 {
		a.self.Job(func(ctx context.Context) {
			panes, _ := a.index.Open(ctx)
			for _, pane := range panes {
				if running := pane.Running(); running != nil {
					running.Tell(Restarted{})
				}
			}
		})
	}
}

// AwaitReleased returns once the slot of a pane whose actor has stopped is free.
func (r Recorder) AwaitReleased(pane uint64) {
	_, _ = supervise.Ask[messages.Done](r.Actor, awaitReleased{pane})
}

func (a *actor) awaitReleased(await awaitReleased, caller *supervise.Caller) {
	a.enqueue(caller, "release", await.Pane, func(context.Context) {})
}

// enqueue runs work after the pane's earlier work of that sort.
func (a *actor) enqueue(caller *supervise.Caller, sort string, pane uint64, work func(context.Context)) {
	group := sort + strconv.FormatUint(pane, 10)
	a.self.Enqueue(supervise.Operation{Caller: caller, Groups: []string{group}, Parallel: true, Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
		work(ctx)
		return messages.Done{}, nil
	}})
}

func (a *actor) accept(batch Batch) {
	id, self, written := batch.Log.Pane, a.self.Ref, make(chan struct{})
	if a.tracks[id] == nil {
		a.tracks[id] = &track{}
	}
	t := a.tracks[id]
	if batch.Closed {
		delete(a.tracks, id)
		a.enqueue(nil, "release", id, func(context.Context) { a.release(batch.Log.Slot, written) })
	}
	a.enqueue(nil, "write", id, func(ctx context.Context) {
		defer close(written)
		select {
		case <-a.ready:
			a.write(ctx, self, t, batch)
		case <-ctx.Done():
		}
	})
}

func (s services) release(address uint64, written <-chan struct{}) {
	select {
	case <-written:
	case <-time.After(CloseTime):
	}
	if slot, inUse := s.memory.Slot(address); inUse {
		slot.Release()
	}
}

func (s services) write(ctx context.Context, self *supervise.Ref, t *track, batch Batch) {
	id, progress := batch.Log.Pane, batch.Progress
	if progress.Step != recording.Fill {
		if row, _ := s.index.Pane(ctx, id); row.Tab != "" {
			t.name = &row.Name
		}
	}
	if t.name != nil {
		progress.Facts.Name = *t.name
	}
	writer := t.writer
	if writer == nil {
		writer = s.store.Writer(id)
	}
	t.writer = nil // One that panics is not used again.
	answer, result := Written{Serial: batch.Serial}, wrote{Pane: id}
	err := self.Try(func() (err error) {
		answer.Needed, err = writer.Append(s.memory.Unarchived(batch.Log), progress)
		if !progress.Step.Ends(err) {
			t.writer = writer
		}
		return err
	})
	if err != nil {
		if answer.Failure = new(messages.Failf("cannot record pane %%%d: %v", id, err)); !t.failing {
			self.Log().Warn(answer.Failure.Message)
		}
	}
	if t.failing = err != nil; progress.Step != recording.Fill {
		result.Unsynced = writer.Unsynced()
	}
	result.Stopped = progress.Step.Ends(err) && !batch.Closed
	self.Tell(result)
	batch.Pane.Tell(answer)
}

func (a *actor) wrote(result wrote) {
	if result.Stopped {
		delete(a.tracks, result.Pane)
	}
	if len(result.Unsynced.Files) > 0 {
		result.Unsynced.Join(a.unsynced[result.Pane])
		a.unsynced[result.Pane] = result.Unsynced
		a.sync(result.Pane)
	}
	if a.pruner == nil || a.store.Grown() {
		a.prune()
	}
}

func (a *actor) synced(s synced) {
	delete(a.syncing, s.Pane)
	a.sync(s.Pane)
}

func (a *actor) sync(id uint64) {
	unsynced, due := a.unsynced[id]
	if !due || a.syncing[id] {
		return
	}
	delete(a.unsynced, id)
	a.syncing[id] = true
	self := a.self.Ref
	self.Job(func(context.Context) {
		defer self.Tell(synced{id})
		if err := unsynced.Sync(); err != nil {
			self.Log().Warn("a recording may not outlast a power cut", "pane", id, "error", err)
		}
	})
}

func (a *actor) prune() {
	if a.pruner != nil {
		a.pruner.Stop()
	}
	if a.pruner = a.self.TellAfter(pruneTime, prune{}); a.pruning {
		return
	}
	a.pruning = true
	self := a.self.Ref
	self.Job(func(context.Context) {
		defer self.Tell(pruned{})
		if err := a.store.Prune(time.Now()); err != nil {
			self.Log().Warn("cannot remove old recordings", "error", err)
		}
	})
}

func (a *actor) pruned(pruned) {
	if a.pruning = false; a.store.Grown() {
		a.prune()
	}
}
