package input

import (
	"context"
	"errors"
	"slices"
	"time"

	"tty7/actors/internal/queue"
	"tty7/actors/supervise"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const (
	endOfFile = 'D' & 0x1f
	// stdinTurn is how long standard input that nobody reads may keep other operations waiting.
	stdinTurn = time.Second
)

func init() {
	supervise.OnSubscription(kind, func(a *actor, request messages.Feed, caller *supervise.Caller) {
		feed := operation(a, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
			return messages.Done{}, w.feed(ctx, request)
		})
		// A command may leave its input unread for as long as it runs.
		feed.Deadline = time.Now().AddDate(1, 0, 0)
		a.queue.Add(feed)
	})
}

// feed types a run's standard input, at the pace at which the command reads it. A request that is
// cut short comes again whole, and goes on from the byte where it was.
func (w *writer) feed(ctx context.Context, request messages.Feed) error {
	in, err := ask[session.Stdin](ctx, w, GetStdin{w.turn.ID})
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
		return ask[int](context.WithoutCancel(ctx), w, WriteStdin{Data: rest, AsLines: in.AsLines, After: after})
	})
	if errors.Is(err, ptyio.ErrStalled) {
		return queue.ErrAgain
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
