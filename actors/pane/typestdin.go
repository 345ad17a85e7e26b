package pane

import (
	"context"
	"errors"
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const (
	endOfFile = 'D' & 0x1f
	// stdinTurn is how long standard input that nobody reads may keep other operations waiting.
	stdinTurn = time.Second
)

func (a *inputActor) feed(request messages.Feed, caller *supervise.Caller) {
	feed := operation(a, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
		return messages.Done{}, w.feed(ctx, request)
	})
	feed.Deadline = time.Time{} // A command may leave its input unread for as long as it runs.
	a.self.Enqueue(feed)
}

// feed types a run's standard input, at the pace at which the command reads it. A request that is
// cut short comes again whole, and goes on from the byte where it was.
func (w *writer) feed(ctx context.Context, request messages.Feed) error {
	in, err := askPane[session.Stdin](ctx, w, getStdin{w.turn.ID})
	switch {
	case err != nil || in.FedAll || in.Fed != request.Offset:
		return err
	case in.Writing:
		return messages.CauseInputLost.Failf("the server died while it wrote to pane %%%d, so how much of standard input arrived is unknown", w.id)
	case in.Typed == 0:
		in.AsLines = proc.LineMode(w.terminal.Master)
	}
	if request.Offset == 0 {
		_ = proc.Mute(w.terminal.Master)
	}
	data := request.Data
	if in.AsLines {
		data = asLines(data)
	}
	if request.End {
		data = append(slices.Clip(data), endOfFile)
	}
	after := session.Stdin{Fed: in.Fed + int64(len(request.Data)), FedAll: request.End}
	err = w.keyboard.WriteThrough(ctx, data[min(in.Typed, len(data)):], stdinTurn, func(rest []byte) (int, error) {
		return askPane[int](context.WithoutCancel(ctx), w, writeStdin{Data: rest, AsLines: in.AsLines, After: after})
	})
	if errors.Is(err, ptyio.ErrStalled) {
		return supervise.ErrAgain
	}
	return nil // A command that ends without reading all of its input is no failure.
}

// asLines makes data pass through a terminal in line mode unchanged. C-v takes a control
// character's meaning away, and C-d after some text hands it over without ending the file.
func asLines(data []byte) []byte {
	typed := make([]byte, 0, len(data)+len(data)/16)
	length := 0
	for _, b := range data {
		if b < ' ' && b != '\n' || b == 0x7f {
			typed = append(typed, 'V'&0x1f)
		}
		typed = append(typed, b)
		length++
		if b == '\n' {
			length = 0
		} else if length == ptyio.MaxLine/8 {
			typed, length = append(typed, endOfFile), 0
		}
	}
	if length > 0 {
		typed = append(typed, endOfFile)
	}
	return typed
}

func (a *actor) getStdin(get getStdin) (session.Stdin, error) {
	if a.Run == nil {
		return session.Stdin{}, a.notARun()
	}
	a.BeginWriting(get.Operation)
	return a.Run.Stdin, nil
}

func (a *actor) writeStdin(write writeStdin) (int, error) {
	if a.Exit != nil {
		return 0, ptyio.ErrClosed
	}
	in := &a.Run.Stdin
	in.Writing, in.AsLines, a.Unsaved = true, write.AsLines, true
	a.commit()
	n, err := ptyio.WriteNow(a.terminal.Master, write.Data)
	in.Writing, in.Typed, a.Unsaved = false, in.Typed+n, true
	if err == nil && n == len(write.Data) {
		*in = write.After
	}
	return n, err
}
