package pane

import (
	"context"
	"errors"
	"math"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// This file lets typing carry on across a crash, a restart or a lost link.
//
// An operation types a series of pieces, and its position is in the pane's shared memory under its
// request's key. When the request comes again, the operation runs again from its start, and must:
//
//   - skip the checks that it has passed, if w.progress.Resumed;
//   - pass each choice that shapes its pieces or its answer through w.keep;
//   - type through w.write or w.send, which leave out what has been typed.

// cutOffTime is how long other input waits for a request that a crash cut off, so as not to land inside it.
const cutOffTime = 5 * time.Second

// cutOffWriter stands for such a request among the operations that are typing.
const cutOffWriter = math.MaxUint64

// awaitCutOff has the input actor hold its queue for the requests that the last server left unfinished.
type awaitCutOff struct{}

// holdInput is for a pane that a new server has taken up.
func (a *actor) holdInput() {
	if a.slot.Typings.CutOff() {
		a.BeginWriting(cutOffWriter)
		a.inputActor().Tell(awaitCutOff{})
	}
}

func (a *inputActor) awaitCutOff(awaitCutOff) {
	own := a.device
	a.self.Enqueue(supervise.Operation{Run: func(ctx context.Context, _ supervise.Turn) (any, error) {
		defer own.pane.Tell(typingEnded{cutOffWriter})
		for own.typings.CutOff() {
			if _, err := deadline.Poll(ctx, cutOffTime, func() bool { return !own.typings.CutOff() }); err != nil {
				return nil, err
			}
			own.typings.Abandon()
		}
		return messages.Done{}, nil
	}})
}

// An attempt names the request that an operation types for.
type attempt struct {
	Key string
	// Again says that it may have begun before, and Sent when it was first sent.
	Again bool
	Sent  time.Time
}

func attemptOf(ctx context.Context) attempt {
	origin := supervise.OriginOf(ctx)
	return attempt{Key: origin.Key, Again: origin.Again, Sent: time.Now().Add(-origin.Age)}
}

// enqueue is Enqueue for an operation that types. One that has begun is finished however late it is,
// and one that a crash cut off goes first, since the others are waiting for it.
func (a *inputActor) enqueue(try attempt, operation supervise.Operation) {
	cutOff := false
	if try.Again {
		operation.Begun, cutOff = a.typings.Begun(try.Key)
	}
	if cutOff {
		a.self.Overtake(operation)
	} else {
		a.self.Enqueue(operation)
	}
}

func (d device) progressOf(try attempt) (*ptyio.Progress, error) {
	if !try.Again {
		return d.typings.Start(try.Key, d.terminal.Pid), nil
	}
	progress, err := d.typings.Resume(try.Key, d.terminal.Pid, try.Sent)
	if err != nil {
		return nil, messages.CauseInputLost.Failf("how much was delivered to pane %%%d is unknown, because %v", d.id, err)
	}
	return progress, nil
}

// keep returns a choice, or the one that was made at this step before the request was cut off.
// An operation may keep ptyio.MaxKept of them, of which each send takes two.
func (w *writer) keep(choice uint64) uint64 { return w.progress.Keep(choice) }

// keepFlags is keep for several flags at once.
func (w *writer) keepFlags(flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	bits = w.keep(bits)
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

// write tells the pane of the next piece, and gives the terminal data, which has the effect of typing it.
func (w *writer) write(ctx context.Context, piece session.Typing, data []byte) error {
	if !w.progress.Partial() {
		if _, err := askPane[messages.Done](ctx, w, noteWriting{Operation: w.turn.ID, Typing: piece}); err != nil {
			return err
		}
	}
	return w.writePiece(ctx, data)
}

// writePiece is write for a piece that the pane already knows of.
func (w *writer) writePiece(ctx context.Context, data []byte) error {
	before := w.progress.Delivered
	return w.explain(before, w.progress.Write(data, func(rest []byte, counted ptyio.Counter) error {
		return w.keyboard.WriteCounted(ctx, rest, stallTime, counted)
	}))
}

// explain words the failure of a piece that began after so many bytes.
func (w *writer) explain(before int, err error) error {
	switch delivered := w.progress.Delivered; {
	case err == nil:
		return nil
	case errors.Is(err, ptyio.ErrInsideWrite):
		return messages.CauseInputLost.Failf("how much was delivered to pane %%%d is unknown, because %v", w.id, err)
	case delivered == before || errors.Is(err, ptyio.ErrAbandoned):
		return messages.Failf("only %d bytes were delivered to pane %%%d, because %v", delivered, w.id, err)
	default:
		return messages.Failf("only %d bytes were delivered to pane %%%d, because %v; what its program had not read was discarded", delivered, w.id, err)
	}
}
