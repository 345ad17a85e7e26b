// Package input is the actor that owns the way into a pane's terminal.
//
// It takes whole operations (a send, an exec's line, a message to an agent, a piece of standard
// input) and runs them one at a time, so that none is typed into the middle of another. Only C-c
// and a person's keys overtake. An operation tells the pane of each write before it makes it.
//
// A panic of the pane's actor or of this one loses nothing: the queue and its jobs go on.
package input

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"tty7/actors/internal/queue"
	"tty7/actors/supervise"
	"tty7/internal/pane/probe"
	"tty7/messages"
	"tty7/ptyio"
)

// queueTime is the deadline of an operation whose caller gave none.
const queueTime = 5 * time.Minute

// A device is what an operation works with. All of it is safe for concurrent use.
type device struct {
	id       uint64
	pane     *supervise.Ref
	terminal probe.Terminal
	keyboard *ptyio.Keyboard
}

type actor struct {
	device
	queue queue.Queue
}

// A writer is one operation in progress.
type writer struct {
	device
	turn queue.Turn
}

// Reply is the pane's answer to its program's queries. It goes in after the write in progress.
type Reply struct{ Data []byte }

// AwaitIdle is answered by Done once every earlier operation has been answered.
type AwaitIdle struct{}

// interrupts is the group of the operations that overtake the queue.
const interrupts = "interrupts"

var kind = supervise.NewKind[actor]("input").Resuming()

func init() {
	queue.Attach(kind, func(a *actor) *queue.Queue { return &a.queue })
	supervise.OnSubscription(kind, func(a *actor, _ AwaitIdle, caller *supervise.Caller) {
		last := operation(a, caller, func(*writer, context.Context) (messages.Done, error) { return messages.Done{}, nil })
		last.Group = interrupts
		a.queue.Add(last)
	})
	supervise.OnNote(kind, func(a *actor, reply Reply) { a.keyboard.Reply(reply.Data) })
}

// Spawn starts the actor under its pane.
func Spawn(pane *supervise.Self, id uint64, terminal probe.Terminal) *supervise.Ref {
	own := device{id: id, pane: pane.Ref, terminal: terminal, keyboard: ptyio.NewKeyboard(terminal.Master)}
	return kind.Spawn(pane, strconv.FormatUint(id, 10), func(self *supervise.Self) *actor {
		late := fmt.Sprintf("timed out behind earlier input to pane %%%d; nothing was typed", id)
		return &actor{device: own, queue: queue.Queue{Owner: self.Ref, Late: late}}
	})
}

// operation has run answer a caller. The pane hears of its end before the caller does.
func operation[Reply any](a *actor, caller *supervise.Caller, run func(*writer, context.Context) (Reply, error)) queue.Operation {
	own := a.device
	return queue.Operation{Caller: caller, Deadline: time.Now().Add(queueTime), Run: func(ctx context.Context, turn queue.Turn) (any, error) {
		defer own.pane.Tell(Finished{turn.ID})
		return run(&writer{own, turn}, ctx)
	}}
}

// by gives an operation its caller's deadline, if there is one.
func by(at time.Time, operation queue.Operation) queue.Operation {
	if !at.IsZero() {
		operation.Deadline = at
	}
	return operation
}

func ask[Reply any](ctx context.Context, w *writer, request any) (Reply, error) {
	return supervise.AskWithin[Reply](ctx, w.pane, request)
}
