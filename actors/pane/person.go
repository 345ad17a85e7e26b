package pane

import (
	"bytes"
	"context"

	"tty7/messages"
)

// person is what a pane's record holds of the last typing from a window.
type person struct {
	Keyboard uint64
	// Typed counts that keyboard's bytes. They are counted before they are written, so that no
	// crash can have them typed twice.
	Typed int64
	Stamp uint64
	// Entered says that the last line to be ended was the person's.
	Entered bool
}

// keyed is answered by the part of the request's data that is new.
type keyed struct{ request messages.Type }

func init() {
	onRequest(func(a *actor, k keyed) ([]byte, error) {
		was, data := a.record.Person, k.request.Data
		if was.Keyboard == k.request.Keyboard {
			data = data[min(max(was.Typed-k.request.Offset, 0), int64(len(data))):]
		}
		if a.record.Exit != nil || len(data) == 0 {
			return nil, nil
		}
		entered := a.personEntered() || bytes.ContainsAny(data, "\r\n\x04")
		a.noteTyping(typing{data: data})
		a.record.Person = person{k.request.Keyboard, k.request.Offset + int64(len(k.request.Data)), a.lastInput.stamp, entered}
		return data, nil
	})
}

// Type writes a person's keys. It does not wait for its turn or for the shell to start, as a send
// does: the person sees the pane, and may be answering the very thing that holds a send up.
func (p *Pane) Type(ctx context.Context, request messages.Type) (messages.Done, error) {
	defer p.beginTyping()()
	data, err := ask[[]byte](p, keyed{request})
	switch {
	case len(data) == 0:
	case string(data) == "\x03":
		err = p.keyboard.Interrupt()
	default:
		_, err = p.keyboard.Write(ctx, data, 0)
	}
	return messages.Done{}, err
}

func (a *actor) personEntered() bool {
	return a.record.Person.Entered && a.record.Person.Stamp == a.lastInput.stamp
}

// closeIfLeft closes a pane whose shell a person has exited. Nobody is coming back to read it.
func (a *actor) closeIfLeft() {
	if a.isShell() && a.record.Exit.Signal == 0 && a.personEntered() {
		go a.panes.Left(a.ID)
	}
}
