package panes

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tty7/actors/internal/directory"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/layout/store"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio/keeper"
)

const (
	maxPanes = 16384
	// maxLineage bounds the chain of makers that a pane remembers.
	maxLineage = 64
	// openTime is how long a process may take to be started, if its opener gives no deadline.
	openTime = 20 * time.Second
)

// Open asks for a pane.
type Open struct {
	Launch messages.Launch
	// ID is set to start a stopped pane again.
	ID uint64
	// Workspace is the one that will hold the pane, or that a run was called from.
	Workspace string
	// Maker is the pane whose process asks.
	Maker uint64
	// Run is set for a run. Requests with the same key get the same pane.
	Run *session.Run
	// Deadline is when the process may no longer be started.
	Deadline time.Time
}

// Opened answers Open.
type Opened struct {
	Actor *supervise.Ref
	// Row has no tab yet.
	Row store.Pane
	// Existing says that the pane was running already.
	Existing bool
}

type opening struct {
	Open
	caller *supervise.Caller
}

type (
	// launched ends the job that starts a process.
	launched struct {
		Opening uint64
		Adopt   adopt
		Failure *messages.Failure
	}
	// adopt gives an actor to the slot at this address, and is answered by that actor.
	adopt struct {
		Pane uint64
		Slot uint64
	}
)

func init() {
	supervise.OnSubscription(kind, (*actor).open)
	supervise.OnNote(kind, (*actor).launched)
	supervise.OnRequest(kind, (*actor).adopt)
}

// Open starts a pane. It does not give up before the deadline, so the caller always learns of a pane
// that it must file or close. One that is started too late is closed.
func (p Parent) Open(request Open) (Opened, error) {
	limit := time.Now().Add(openTime)
	if request.Deadline.IsZero() || request.Deadline.After(limit) {
		request.Deadline = limit
	}
	ctx, cancel := context.WithDeadlineCause(context.Background(), request.Deadline,
		messages.CauseTimeout.Failf("timed out before the pane's process could be started, so it will not be"))
	defer cancel()
	return supervise.Await[Opened](ctx, p.Actor, request)
}

func (o Open) subject() subject {
	if o.Run != nil {
		return subject{run: o.Run.Key}
	}
	return subject{pane: o.ID}
}

func (a *actor) open(request Open, caller *supervise.Caller) {
	s := request.subject()
	if a.park(s, caller, request) {
		return
	}
	if found, running := a.children[cmp.Or(s.pane, a.runs[s.run])]; running {
		a.answer(caller, found.Live, true)
		return
	}
	if len(a.children)+len(a.openings) >= maxPanes {
		caller.Fail(messages.Failf("the limit of %d panes is reached; close some", maxPanes))
		return
	}
	if s != (subject{}) {
		a.busy[s] = nil
	}
	a.lastOpening++
	a.openings[a.lastOpening] = opening{request, caller}
	self, services, result, lineage := a.self.Ref, a.Services, launched{Opening: a.lastOpening}, a.lineage(request.Maker)
	self.Job(func(context.Context) {
		err := self.Try(func() (err error) {
			result.Adopt, err = services.launch(request, lineage)
			return err
		})
		if err != nil {
			result.Failure = new(messages.FailureOf(err))
		}
		self.Tell(result)
	})
}

func (a *actor) lineage(maker uint64) []uint64 {
	if maker == 0 {
		return nil
	}
	lineage := append([]uint64{maker}, a.children[maker].Lineage...)
	return lineage[:min(len(lineage), maxLineage)]
}

func (a *actor) launched(l launched) {
	request := a.openings[l.Opening]
	delete(a.openings, l.Opening)
	defer a.unpark(request.subject())
	if l.Failure != nil {
		request.caller.Fail(*l.Failure)
		return
	}
	if _, err := a.adopt(l.Adopt); err != nil {
		request.caller.Fail(err)
		return
	}
	a.answer(request.caller, a.children[l.Adopt.Pane].Live, false)
}

// answer waits for the pane's first word, by which it is in the directory.
func (a *actor) answer(caller *supervise.Caller, live Live, existing bool) {
	self := a.self.Ref
	self.Job(func(context.Context) {
		entry, err := supervise.Ask[directory.Entry](live.Actor, directory.Describe{AsKnown: true})
		if errors.Is(err, supervise.ErrGone) {
			err = messages.NoPane(live.Pane)
		}
		heard := caller.Answer(Opened{Actor: live.Actor, Row: entry.Row, Existing: existing}, err)
		if !existing && (!heard || err != nil) {
			self.Tell(closePanes{[]uint64{live.Pane}})
		}
	})
}

func (a *actor) adopt(request adopt) (*supervise.Ref, error) {
	slot, inUse := a.Memory.Slot(request.Slot)
	if !inUse {
		return nil, messages.NoPane(request.Pane)
	}
	var record session.Record
	if err := record.Load(slot.Record()); err != nil {
		return nil, err
	}
	process, held := a.Keeper.Process(request.Pane)
	if !held {
		process = keeper.Process{Pane: request.Pane, Pid: record.Pid, Exit: &keeper.Exit{}}
	}
	a.theme = cmp.Or(a.theme, record.Theme)
	if theme := cmp.Or(record.Theme, a.theme); record.Pid != process.Pid || record.Theme != theme {
		record.Pid, record.Theme = process.Pid, theme
		if err := slot.SaveRecord(session.Encode(&record)); err != nil {
			return nil, err
		}
	}
	adopted := child{Live: Live{request.Pane, pane.Start(a.self, a.options, slot, process), record.Lineage, record.Run != nil || record.LayoutLost}, slot: slot, master: process.Master}
	if record.Run != nil {
		adopted.runKey, a.runs[record.Run.Key] = record.Run.Key, request.Pane
	}
	a.children[request.Pane] = adopted
	a.Root.Tell(adopted.Live)
	return adopted.Actor, nil
}
