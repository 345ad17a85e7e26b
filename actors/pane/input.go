package pane

import (
	"context"
	"fmt"
	"time"

	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
)

// This file is the actor that owns the way into a pane's terminal.
//
// It takes whole operations (a send, an exec's line, a message to an agent, a piece of standard
// input) and runs them one at a time, so that none is typed into the middle of another. Only C-c
// and a person's keys overtake. An operation tells the pane of each write before it makes it.
//
// A panic of the pane's actor or of this one loses nothing: the queue and its jobs go on.

// queueTime is the deadline of an operation whose caller gave none.
const queueTime = 5 * time.Minute

// A device is what an operation works with. All of it is safe for concurrent use.
type device struct {
	id       uint64
	pane     *supervise.Ref
	terminal terminal
	keyboard *ptyio.Keyboard
	typings  *ptyio.Typings
}

type inputActor struct {
	device
	self *supervise.Self
}

// A writer is one operation in progress.
type writer struct {
	device
	turn     supervise.Turn
	progress *ptyio.Progress
}

// queryReply is the pane's answer to its program's queries. It goes in after the write in progress.
type queryReply struct{ Data []byte }

// awaitIdle is answered by Done once every earlier operation has been answered.
type awaitIdle struct{}

// interrupts is the group of the operations that overtake the queue.
const interrupts = "interrupts"

var inputKind = supervise.NewKind("input",
	supervise.Subscription((*inputActor).send),
	supervise.Subscription((*inputActor).feed),
	supervise.Subscription((*inputActor).typeKeys),
	supervise.Subscription((*inputActor).typeExec),
	supervise.Subscription((*inputActor).cancelLine),
	supervise.Subscription((*inputActor).typeMessage),
	supervise.Subscription((*inputActor).answer),
	supervise.Subscription((*inputActor).initShell),
	supervise.Subscription((*inputActor).awaitIdle),
	supervise.Subscription((*inputActor).retire),
	supervise.Note((*inputActor).awaitCutOff),
	supervise.Note(func(a *inputActor, reply queryReply) { a.keyboard.Reply(reply.Data) }),
)

// spawnInput starts the actor under its pane.
func spawnInput(pane *supervise.Ref, id uint64, terminal terminal, typings *ptyio.Typings) *supervise.Ref {
	own := device{id: id, pane: pane, terminal: terminal, keyboard: ptyio.NewKeyboard(terminal.Master), typings: typings}
	return inputKind.Spawn(pane, actorID(id), func(self *supervise.Self) *inputActor { return &inputActor{own, self} })
}

// operation has run answer a caller. The pane hears of its end before the caller does.
func operation[Reply any](a *inputActor, caller *supervise.Caller, run func(*writer, context.Context) (Reply, error)) supervise.Operation {
	return operationFor(a, attemptOf(caller.Context()), caller, run)
}

// operationFor is operation for a request that has a key of its own, apart from its caller's.
func operationFor[Reply any](a *inputActor, try attempt, caller *supervise.Caller, run func(*writer, context.Context) (Reply, error)) supervise.Operation {
	own, late := a.device, fmt.Sprintf("timed out behind earlier input to pane %%%d; nothing was typed", a.id)
	return supervise.Operation{Caller: caller, Late: late, Deadline: time.Now().Add(queueTime), Run: func(ctx context.Context, turn supervise.Turn) (any, error) {
		defer own.pane.Hand(typingEnded{turn.ID})
		progress, err := own.progressOf(try)
		if err != nil {
			return nil, err
		}
		defer func() { progress.End(ctx.Err() == nil) }()
		return run(&writer{own, turn, progress}, ctx)
	}}
}

// by gives an operation its caller's deadline, if there is one.
func by(at time.Time, operation supervise.Operation) supervise.Operation {
	if !at.IsZero() {
		operation.Deadline = at
	}
	return operation
}

func askPane[Reply any](ctx context.Context, w *writer, request any) (Reply, error) {
	return supervise.AskWithin[Reply](ctx, w.pane, request)
}

func (a *inputActor) awaitIdle(_ awaitIdle, caller *supervise.Caller) {
	last := operationFor(a, attempt{}, caller, func(*writer, context.Context) (messages.Done, error) { return messages.Done{}, nil })
	last.Groups = []string{interrupts}
	a.self.Enqueue(last)
}

func (a *inputActor) retire(_ lastOperation, caller *supervise.Caller) {
	a.self.Enqueue(supervise.Operation{Caller: caller, Deadline: time.Now().Add(queueTime), Run: func(_ context.Context, turn supervise.Turn) (any, error) {
		turn.Last()
		return messages.Done{}, nil
	}})
}

type lastOperation struct{}

// retireInput is for the actor of a process that has ended. It returns once each operation has been told so,
// and the actor has stopped, so that nothing that was meant for that process can reach the pane's next.
func retireInput(ctx context.Context, actor *supervise.Ref) {
	_, _ = supervise.Await[messages.Done](ctx, actor, lastOperation{})
	select {
	case <-actor.Gone():
	case <-ctx.Done():
		actor.Stop()
	}
}
