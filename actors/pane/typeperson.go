package pane

import (
	"context"

	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
)

// maxKey is longer than any one key's sequence.
const maxKey = 32

// ordinaryKey reports input that needs no more than one write, so that a pane may make that itself.
func ordinaryKey(data []byte) bool { return len(data) <= maxKey && !isInterrupt(data) }

// unwritten is what a full terminal left of a key that the pane has counted and tried to write itself.
type unwritten struct{ Data []byte }

// typeKeys overtakes, since a person sees the pane and may be answering the very thing that holds a send up.
func (a *inputActor) typeKeys(request messages.Type, caller *supervise.Caller) {
	a.self.Overtake(operation(a, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
		return messages.Done{}, w.typeKeys(ctx, request)
	}))
}

func (a *inputActor) typeRest(rest unwritten, caller *supervise.Caller) {
	a.self.Overtake(operation(a, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
		_, err := w.keyboard.Write(ctx, rest.Data, 0)
		return messages.Done{}, err
	}))
}

func (w *writer) typeKeys(ctx context.Context, request messages.Type) error {
	// Keys that the pane has counted must be written, even if the window has gone meanwhile.
	data, err := askPane[[]byte](context.WithoutCancel(ctx), w, noteKeys{w.turn.ID, request})
	switch {
	case len(data) == 0:
	case isInterrupt(data):
		err = w.keyboard.InterruptWith(w.signalling(data))
	default:
		_, err = w.keyboard.Write(ctx, data, 0)
	}
	return err
}

// typeKeys writes a person's key itself if nothing else is being typed. That brings its echo three
// messages sooner.
func (a *actor) typeKeys(keys messages.Type, caller *supervise.Caller) {
	if a.Typing() || a.Life.Respawning || !ordinaryKey(keys.Data) {
		a.toInput(keys, caller)
		return
	}
	a.parseSlice()
	a.Epoch++ // A look at the kernel that is under way no longer holds.
	data := a.NoteKeys(keys)
	a.commit()
	if n, err := ptyio.WriteNow(a.terminal.Master, data); err == nil && n < len(data) {
		a.toInput(unwritten{Data: data[n:]}, caller)
	} else if len(data) > 0 {
		caller.Answer(messages.Done{}, err)
	} else {
		caller.Reply(messages.Done{})
	}
}

func (a *actor) noteKeys(keys noteKeys) ([]byte, error) {
	a.parseSlice()
	a.BeginWriting(keys.Operation)
	return a.NoteKeys(keys.Request), nil
}
