// Package pane is the actor that owns one terminal's output and state.
//
// It parses output into a session.Session, saves that session's record, and answers requests and
// subscriptions from it. It never waits: typing is its input actor's, the agent's status is its
// tracker's, and whatever takes time is a job.
//
// A restart loses nothing. The record and the log are in shared memory, the callers and children
// stay, and the rest is rebuilt just as it is after the server's own crash.
package pane

import (
	"strconv"
	"sync/atomic"
	"time"

	"tty7/actors/events"
	"tty7/actors/internal/directory"
	"tty7/actors/supervise"
	"tty7/internal/host/config"
	"tty7/internal/pane/probe"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// Options are what a pane is started with.
type Options struct {
	Config config.Config
	Keeper Keeper
	// Process finds the process that a respawn has started.
	Process   func(pane uint64) (keeper.Process, bool)
	Memory    *ptyio.Memory
	Events    *events.Bus
	Directory directory.Directory
	Recorder  *supervise.Ref
	// Parent is told OverBudget and RestartDue, and Root is told messages.ClosePane when the pane has had its day.
	Parent, Root *supervise.Ref
}

// Keeper is the part of keeper.Client that a pane needs.
type Keeper interface{ Release(pane uint64) }

// durable is the part of the actor's state that lasts across its restarts, but not the server's.
type durable struct {
	*Options
	id       uint64
	slot     *ptyio.Slot
	terminal probe.Terminal
	reader   *ptyio.Reader
	// notified says that an outputRead is in the mailbox. It is all that the reader shares with the actor.
	notified *atomic.Bool
	exit     *keeper.Exit
	// freeing says that a job may be freeing the terminal.
	freeing  bool
	activity *session.Activity

	input, tracker *supervise.Ref
	requests       []waiter
	subscriptions  []waiter
	follower       follower
	// holds is how far each wait that searches the output has got.
	holds    map[uint64]int64
	crash    crashState
	recorded recorderState
	// These timers are long, and one that is left running keeps a closed pane in memory.
	alarm, comeback, expiry, restartTimer *time.Timer
}

// An actor is a pane between two restarts.
type actor struct {
	*durable
	*session.Session
	self *supervise.Self

	// listed is the entry that the directory has, and unlisted says that it may be out of date.
	listed   *directory.Entry
	unlisted bool
	kernel   kernelState
	// trackerStarts counts the times that the tracker has started since it last answered.
	trackerStarts int
	lastExec      session.Exec
	// started is what loadLaunch keeps.
	started directory.Launch
}

// The children hold operations in progress and the agent's state, which a pane's panic must not cost.
var kind = supervise.NewKind[actor]("pane").KeepingChildren()

func init() {
	supervise.OnNote(kind, (*actor).restore)
	supervise.OnNote(kind, (*actor).review)
	supervise.OnNote(kind, (*actor).stopped)
}

// Start spawns the actor of a process whose slot holds a record. The actor releases the slot when it stops.
func Start(parent *supervise.Self, options *Options, slot *ptyio.Slot, process keeper.Process) *supervise.Ref {
	kept := &durable{
		Options: options, id: process.Pane, slot: slot, terminal: probe.Terminal{Master: process.Master, Pid: process.Pid},
		notified: &atomic.Bool{}, exit: process.Exit, activity: session.NewActivity(time.Now()),
	}
	return kind.Spawn(parent, kept.name(), func(self *supervise.Self) *actor {
		return &actor{durable: kept, self: self, Session: &session.Session{
			Activity: kept.activity, ID: kept.id, AgentCommands: options.Config.AgentCommands,
		}}
	})
}

func (d *durable) name() string { return strconv.FormatUint(d.id, 10) }

// onNote adds a handler that is run at once, whatever output is still to be parsed.
func onNote[M any](handle func(*actor, M)) {
	supervise.OnNote(kind, func(a *actor, note M) {
		a.Now = time.Now()
		handle(a, note)
	})
}

func (a *actor) stopped(supervise.Stopped) {
	for _, timer := range []*time.Timer{a.alarm, a.comeback, a.expiry, a.restartTimer} {
		stopTimer(timer)
	}
	if a.reader != nil {
		a.reader.Stop()
	}
	a.releaseSlot()
	a.Directory.Actor.Tell(directory.Closed{Pane: a.id})
	if a.Exit == nil {
		a.Events.Publish(session.FactsEvent(a.Workspace, messages.PaneFacts{ID: a.id, Cwd: a.Cwd}))
	}
}

func stopTimer(timer *time.Timer) {
	if timer != nil {
		timer.Stop()
	}
}
