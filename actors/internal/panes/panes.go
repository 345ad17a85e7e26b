// Package panes is the actor that is every pane's parent. It starts and ends their processes.
//
// Whoever owns a pane decides when: its workspace, or for a run its connection. Panes are not
// children of those, so that no trouble in the layout can stop one.
package panes

import (
	"os"
	"time"

	"tty7/actors/events"
	"tty7/actors/internal/directory"
	"tty7/actors/internal/recorder"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/host/config"
	"tty7/internal/host/paths"
	"tty7/internal/layout/store"
	"tty7/internal/pane/recording"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// Keeper is the part of keeper.Client that starts and ends processes.
type Keeper interface {
	pane.Keeper
	Spawn(keeper.Spec) (keeper.Process, error)
	Close(pane uint64) error
	Process(pane uint64) (keeper.Process, bool)
	Processes() []keeper.Process
	OnExit(report func(pane uint64, exit keeper.Exit))
}

// Services are what the actor works with.
type Services struct {
	Dir       paths.Dir
	Config    config.Config
	Keeper    Keeper
	Memory    *ptyio.Memory
	Store     *store.Store
	Events    *events.Bus
	Directory directory.Directory
	// Root is told Live and Gone.
	Root *supervise.Ref

	recorder recorder.Recorder
}

type (
	// Live says that a pane has an actor. The root hears it before the pane's opener does.
	Live struct {
		Pane    uint64
		Actor   *supervise.Ref
		Lineage []uint64
		// MayBeUnfiled is set for a pane that can live in no tab. Any other that is in none is being opened or closed.
		MayBeUnfiled bool
	}
	// Gone says that a pane is being closed or stopped.
	Gone struct{ Pane uint64 }

	exited struct {
		Pane uint64
		Exit keeper.Exit
	}
)

// Parent is how jobs reach the actor.
type Parent struct {
	Actor    *supervise.Ref
	Recorder recorder.Recorder
}

type child struct {
	Live
	slot   *ptyio.Slot
	master *os.File
	runKey string
}

type actor struct {
	Services
	self    *supervise.Self
	options *pane.Options

	children map[uint64]child
	// runs holds the pane of each run by its key.
	runs map[string]uint64
	// openings holds the requests whose process is being started, by a number of their own.
	openings    map[uint64]opening
	lastOpening uint64
	// busy has an entry for each pane or run that is being started or ended, with the requests that
	// must wait for that.
	busy map[subject][]parked
	// replacing holds the respawns in progress, by pane.
	replacing map[uint64]*replacement
	trimming  bool
	// theme is the last that a window has reported, if any.
	theme *messages.Theme
}

// A subject is a pane by its id, or a run that may not have one yet by its key.
type subject struct {
	pane uint64
	run  string
}

type parked struct {
	caller  *supervise.Caller
	request any
}

var kind = supervise.NewKind[actor]("panes").Resuming()

func init() {
	supervise.OnNote(kind, func(a *actor, e exited) {
		// The end of a process that is not yet adopted is read from the keeper's line when it is.
		// One that was replaced while this was on its way is not the pane's any more.
		process, held := a.Keeper.Process(e.Pane)
		if found, ok := a.children[e.Pane]; ok && (!held || process.Exit != nil) {
			found.Actor.Tell(e.Exit)
		}
	})
}

// Spawn starts the actor and the recorder, with no panes yet.
func Spawn(s Services) (_ Parent, err error) {
	limits := recording.Limits{Total: s.Config.RecordTotal, Age: time.Duration(s.Config.RecordDays) * 24 * time.Hour}
	if s.recorder, err = recorder.Spawn(s.Root, s.Dir.Recordings(), limits, s.Memory, s.Store); err != nil {
		return Parent{}, err
	}
	ref, err := kind.SpawnUnder(s.Root, "", func(self *supervise.Self) *actor {
		return &actor{
			Services: s, self: self,
			options:  &pane.Options{Config: s.Config, Keeper: s.Keeper, Process: s.Keeper.Process, Memory: s.Memory, Events: s.Events, Directory: s.Directory, Recorder: s.recorder.Actor, Parent: self.Ref, Root: s.Root},
			children: map[uint64]child{}, runs: map[string]uint64{}, openings: map[uint64]opening{}, busy: map[subject][]parked{},
			replacing: map[uint64]*replacement{},
		}
	})
	return Parent{ref, s.recorder}, err
}

// park holds a request back if its subject is busy, and reports whether it did.
func (a *actor) park(s subject, caller *supervise.Caller, request any) bool {
	waiting, busy := a.busy[s]
	if busy {
		a.busy[s] = append(waiting, parked{caller, request})
	}
	return busy
}

func (a *actor) unpark(s subject) {
	for _, p := range a.busy[s] {
		p.caller.Forward(a.self.Ref, p.request)
	}
	delete(a.busy, s)
}
