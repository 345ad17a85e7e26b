// Package pane is the actor that owns one terminal, and the jobs that work on one.
//
// The actor feeds output to the live screen, keeps the pane's record and answers subscriptions. It
// never waits: whatever takes time, such as typing, replaying the log or reading /proc, is a job, a
// method of Pane that runs in its caller's goroutine and asks the actor for what it needs.
//
// A restart loses nothing. The record and the log are in shared memory and the subscribers are in
// the Pane, and the actor rebuilds the rest just as it does after the server's own crash.
package pane

import (
	"errors"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/vtgrid"
)

// A Pane is the handle by which jobs reach a pane, and all of it that outlives its actor's restarts.
type Pane struct {
	ID uint64
	// Lineage is the pane whose process made this one, then that pane's maker, and so on.
	Lineage []uint64

	panes    *Panes
	ref      *supervise.Ref
	slot     *ptyio.Slot
	pid      int
	runKey   string
	master   *os.File
	reader   *ptyio.Reader
	keyboard *ptyio.Keyboard

	exit       atomic.Pointer[keeper.Exit]
	notified   atomic.Bool
	unarchived atomic.Pointer[store.Pane]
	// typists is 1 while a job is typing, and typings counts the times that one began or ended.
	typists, typings atomic.Int64

	// tracked says that the pane has held an agent, and prompting is taken while one is given a message.
	tracked   atomic.Bool
	prompting chan struct{}

	lasting lasting
}

// lasting is the actor's own, and is kept across its restarts but not the server's.
type lasting struct {
	subscribers map[*supervise.Caller]subscription
	lastOutput  time.Time
	lastInput   input
	typedText   string
	follower    follower
	mishap      mishap
	// These timers are long, and one that is left running keeps a closed pane in memory.
	comeback, expiry *time.Timer
}

// An actor is a pane between two restarts.
type actor struct {
	*Pane
	*lasting
	self   *supervise.Self
	record record
	// changed says that the record differs from the saved one.
	changed bool
	screen  *vtgrid.Terminal
	// replies and events wait until what caused them is saved, so that no crash repeats them.
	replies []byte
	events  []messages.Event

	sampler  sampler
	facts    factFinder
	agent    agentLink
	alarm    *time.Timer
	measured *int
	lastExec execution
}

var kind = supervise.NewKind[actor]("pane")

func init() {
	supervise.OnNote(kind, (*actor).restore)
	supervise.OnNote(kind, (*actor).review)
	supervise.OnNote(kind, func(a *actor, _ supervise.Stopped) {
		stopTimer(a.alarm)
		stopTimer(a.comeback)
		stopTimer(a.expiry)
	})
}

func (p *Pane) spawn(parent *supervise.Self) {
	p.lasting = lasting{subscribers: map[*supervise.Caller]subscription{}, lastOutput: time.Now(), lastInput: input{launched: time.Now()}}
	p.keyboard, p.prompting = ptyio.NewKeyboard(p.master), make(chan struct{}, 1)
	// The first arrival is not told, since the actor's address is not yet known. Its start looks.
	p.notified.Store(true)
	p.reader = ptyio.StartReader(p.master, p.slot.Log, p.notify)
	kind.SpawnAt(&p.ref, parent, p.name(), func(self *supervise.Self) *actor {
		return &actor{Pane: p, lasting: &p.lasting, self: self}
	})
}

func (p *Pane) name() string { return strconv.FormatUint(p.ID, 10) }

// onRequest adds a handler that sees all output read so far, and whose changes are saved before
// its answer is given.
func onRequest[M, Reply any](handle func(*actor, M) (Reply, error)) {
	supervise.OnRequest(kind, func(a *actor, request M) (Reply, error) {
		a.catchUp()
		reply, err := handle(a, request)
		a.commit()
		return reply, err
	})
}

// ask is how a job makes a request of the actor.
func ask[Reply any](p *Pane, request any) (Reply, error) {
	reply, err := supervise.Ask[Reply](p.ref, request)
	return reply, p.explain(err)
}

func (p *Pane) explain(err error) error {
	if errors.Is(err, supervise.ErrGone) {
		return messages.NoPane(p.ID)
	}
	return err
}

func stopTimer(timer *time.Timer) {
	if timer != nil {
		timer.Stop()
	}
}
