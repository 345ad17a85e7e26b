package pane

import (
	"context"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

const (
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
	// Key is that of the client's request. Those with the same one get the same pane.
	Key string
	// Run is set for a run.
	Run *session.Run
	// Deadline is when the process may no longer be started.
	Deadline time.Time
}

// Opened answers Open.
type Opened struct {
	Actor *supervise.Ref
	// Row has no tab yet.
	Row layout.Pane
	// Existing says that the pane was running already.
	Existing bool
}

// Open starts a pane. Once that has begun it waits for the outcome, so the caller always learns of a
// pane that it must file or close.
func (p Parent) Open(request Open) (Opened, error) {
	limit := time.Now().Add(openTime)
	if request.Deadline.IsZero() || request.Deadline.After(limit) {
		request.Deadline = limit
	}
	return supervise.Await[Opened](context.Background(), p.Actor(), request)
}

func (a *parentActor) open(request Open, caller *supervise.Caller) {
	operation := supervise.Operation{
		Caller: caller, Parallel: true, Deadline: request.Deadline, Late: "timed out before the pane's process could be started, so it will not be",
	}
	get := index.GetOpening{Pane: request.ID, Maker: request.Maker}
	if request.ID != 0 {
		operation.Groups = groups(request.ID)
	} else if request.Key != "" {
		get.Key, operation.Groups = request.Key, []string{"key " + request.Key}
	}
	if request.Run != nil && !request.Run.Kept && request.Launch.Name != "" {
		get.Name, operation.Groups = request.Launch.Name, append(operation.Groups, nameGroup(request.Launch.Name))
	}
	operation.Run = func(context.Context, supervise.Turn) (any, error) {
		found, err := supervise.Ask[index.Opening](a.Index.Root, get)
		if err != nil {
			return nil, err
		}
		if running := found.Existing.Running(); running != nil {
			return Opened{Actor: running, Row: found.Existing.Row, Existing: true}, nil
		}
		if err := checkName(0, get.Name, found); err != nil {
			return nil, err
		}
		return a.launch(request, found)
	}
	a.self.Enqueue(operation)
}

// launch starts a pane's process and its actor, and returns once the index has the pane.
func (s *Services) launch(request Open, found index.Opening) (Opened, error) {
	var lineage []uint64
	if request.Maker != 0 {
		lineage = append([]uint64{request.Maker}, found.MakerLineage...)
	}
	next, err := s.prepare(request, lineage[:min(len(lineage), maxLineage)])
	if err != nil {
		return Opened{}, err
	}
	next.first.Recording, next.first.Theme = request.Launch.Record || s.Config.Record, found.Theme
	if request.Run == nil {
		next.first.Life.Key = request.Key
	}
	if found.Existing.Entry != nil {
		next.first.Conversation = found.Existing.Row.LastConversation()
	}
	slot, err := s.start(next)
	if err != nil {
		return Opened{}, spawnFailure(err, request.Launch.Argv)
	}
	actor, err := s.adopt(slot, request.ID != 0 || request.Run != nil)
	var entry index.Entry
	if err == nil {
		entry, err = ask[index.Entry](context.Background(), handle{ID: next.process.Pane, Actor: actor}, index.Describe{AsKnown: true})
	}
	if err != nil {
		Parent{s}.Close(next.process.Pane)
	}
	return Opened{Actor: actor, Row: entry.Row}, err
}

// adopt gives an actor to a slot, whose process may have gone.
func (s *Services) adopt(slot *ptyio.Slot, announce bool) (*supervise.Ref, error) {
	var record session.Record
	if err := record.Load(slot.Record()); err != nil {
		return nil, err
	}
	process, held := s.Keeper.Process(slot.Pane())
	if !held {
		process = keeper.Process{Pane: slot.Pane(), Pid: record.Pid, Exit: &keeper.Exit{}}
	}
	if record.Pid != process.Pid {
		record.Pid = process.Pid
		if err := slot.SaveRecord(session.Encode(&record)); err != nil {
			return nil, err
		}
	}
	return s.spawnPane(slot, process, announce), nil
}
