package pane

import (
	"context"

	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const endOfFile = 'D' & 0x1f

// feeding records standard input as typed before it is, so that a crash cannot have it typed twice.
// It is answered by the part that is new.
type feeding struct{ request messages.Feed }

func init() {
	onRequest(func(a *actor, f feeding) (messages.Feed, error) {
		run, fresh := a.record.Run, f.request
		switch {
		case run == nil:
			return fresh, messages.Failf("pane %%%d is not a run", a.ID)
		case run.FedAll || a.record.Exit != nil:
			return messages.Feed{}, nil
		}
		fresh.Data = fresh.Data[min(max(run.Fed-fresh.Offset, 0), int64(len(fresh.Data))):]
		run.Fed, run.FedAll, a.changed = run.Fed+int64(len(fresh.Data)), fresh.End, true
		return fresh, nil
	})
}

// Feed types a run's standard input, at the pace at which the command reads it.
func (p *Pane) Feed(ctx context.Context, request messages.Feed) (messages.Done, error) {
	release, err := p.takeKeyboard(ctx)
	if err != nil {
		return messages.Done{}, err
	}
	defer release()
	fresh, err := ask[messages.Feed](p, feeding{request})
	if err != nil {
		return messages.Done{}, err
	}
	data := fresh.Data
	if request.Offset == 0 {
		_ = proc.Mute(p.master)
	}
	if proc.LineMode(p.master) {
		data = asLines(data)
	}
	if fresh.End {
		data = append(data, endOfFile)
	}
	// A command that ends without reading all of its input is no failure.
	_, _ = p.keyboard.Write(context.WithoutCancel(ctx), data, 0)
	return messages.Done{}, nil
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
		if length++; b == '\n' {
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
