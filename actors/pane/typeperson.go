package pane

import (
	"context"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// This file types a person's keys, which come up the stream of a Watch.
//
// The record counts each keyboard's bytes, and the pane itself makes each write and saves the count
// with it. So a client that has been cut off learns exactly where to carry on.

const (
	// maxKey is longer than any one key's sequence.
	maxKey = 32
	// keysPiece is so little that a terminal with any room takes it whole. So the count that is saved
	// before a write is almost never too high, even if the server is killed just then.
	keysPiece = 1 << 10
)

type (
	// typeKeys is answered by Done once the terminal has all the keys. Noted says that the session
	// has already been told of them.
	typeKeys struct {
		session.Keys
		Noted bool
	}
	// noteKeys begins an operation. It is answered by the bytes that have not been typed before.
	noteKeys struct {
		Operation uint64
		Keys      typeKeys
	}
	// writeKeys is answered by the number of bytes that the terminal has now taken.
	writeKeys struct{ session.Keys }
	// countKeys is answered by messages.Typed.
	countKeys struct{ Keyboard uint64 }
)

// typeStream types what the client sends, until it leaves or some of it cannot be typed.
func (p handle) typeStream(ctx context.Context, keyboard uint64, send func(...messages.Message) error) error {
	for received := supervise.OriginOf(ctx).Received; ; {
		var message messages.Message
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case message = <-received:
		}
		keys, _ := message.(messages.Keys)
		err := p.takeKeys(ctx, keyboard, keys)
		if err == nil && keys.Confirm {
			err = p.confirmKeys(ctx, keyboard, send)
		}
		if err != nil && messages.CauseOf(err) != messages.CauseNoPane {
			return send(messages.Typed{Refused: err.Error()})
		} else if err != nil {
			return err
		}
	}
}

func (p handle) takeKeys(ctx context.Context, keyboard uint64, keys messages.Keys) (err error) {
	foreign := supervise.OriginOf(ctx).Foreign
	if keys.Size != nil && !foreign {
		_, _ = await[messages.PaneSize](ctx, p, *keys.Size) // A size that is refused leaves the keys good.
	}
	switch {
	case len(keys.Data) == 0:
	case foreign:
		err = messages.Failf("guard is on, and pane %%%d was not made from the pane that this runs in", p.ID)
	default:
		_, err = await[messages.Done](ctx, p, typeKeys{Keys: session.Keys{Keyboard: keyboard, Offset: keys.Offset, Data: keys.Data}})
	}
	return err
}

func (p handle) confirmKeys(ctx context.Context, keyboard uint64, send func(...messages.Message) error) error {
	typed, err := await[messages.Typed](ctx, p, countKeys{keyboard})
	if err != nil {
		return err
	}
	return send(typed)
}

func (a *actor) countKeys(count countKeys) (messages.Typed, error) {
	typed := messages.Typed{Offset: a.Person.Typed(count.Keyboard), Pid: a.Pid}
	if a.Person.TypedLast(count.Keyboard) {
		typed.Unsure = a.slot.UnsureKeys()
	}
	return typed, nil
}

// typeKeys writes a single key at once if nothing else is being typed. That brings its echo several
// messages sooner than the input actor would.
func (a *actor) typeKeys(keys typeKeys, caller *supervise.Caller) {
	if !a.Typing() && !a.Life.Respawning && len(keys.Data) <= maxKey && !isInterrupt(keys.Data) {
		a.parseSlice()
		a.Epoch++ // A look at the kernel that is under way no longer holds.
		a.NoteKeys(keys.Keys)
		if taken, _ := a.writeKeys(writeKeys{keys.Keys}); taken == len(keys.Data) {
			caller.Reply(messages.Done{})
			return
		}
		keys.Noted = true
	}
	a.toInput(keys, caller)
}

// typeKeys overtakes, since a person sees the pane and may be answering the very thing that holds a send up.
func (a *inputActor) typeKeys(keys typeKeys, caller *supervise.Caller) {
	a.self.Overtake(operation(a, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
		return messages.Done{}, w.typeKeys(ctx, keys)
	}))
}

func (w *writer) typeKeys(ctx context.Context, keys typeKeys) error {
	// A C-c that the pane has counted must be written, even if the client has gone meanwhile.
	data, err := askPane[[]byte](context.WithoutCancel(ctx), w, noteKeys{w.turn.ID, keys})
	switch {
	case len(data) == 0:
		return err
	case isInterrupt(data):
		return w.keyboard.InterruptWith(w.signalling(data))
	}
	return w.keyboard.WriteThrough(ctx, data, 0, func(rest []byte) (int, error) {
		return askPane[int](ctx, w, writeKeys{keys.Last(len(rest))})
	})
}

func (a *actor) noteKeys(note noteKeys) ([]byte, error) {
	a.parseSlice()
	a.BeginWriting(note.Operation)
	if !note.Keys.Noted {
		a.NoteKeys(note.Keys.Keys)
	}
	rest := a.Untyped(note.Keys.Keys)
	if isInterrupt(rest.Data) {
		a.CountKeys(rest, len(rest.Data))
	}
	return rest.Data, nil
}

func (a *actor) writeKeys(write writeKeys) (taken int, err error) {
	rest := a.Untyped(write.Keys)
	for len(rest.Data) > 0 && (len(rest.Data) <= maxKey || ptyio.HasRoom(a.terminal.Master)) {
		piece, n := rest.Data[:min(len(rest.Data), keysPiece)], 0
		a.slot.WriteKeys(len(piece), func() {
			a.CountKeys(rest, len(piece))
			a.save()
			if n, err = ptyio.WriteNow(a.terminal.Master, piece); n < len(piece) {
				a.CountKeys(rest, n)
				a.save()
			}
		})
		if rest = rest.Last(len(rest.Data) - n); n < len(piece) {
			break
		}
	}
	return len(write.Data) - len(rest.Data), err
}
