package pane

import (
	"context"

	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const endOfFile = 'D' & 0x1f

// An inflow is how far a run's standard input has got. It is stored, as a record is.
type inflow struct {
	// Fed counts the bytes of the requests that were typed whole, and FedAll says that its end was.
	Fed    int64
	FedAll bool
	// Typed counts what was written for the next request, which AsLines says how to spell.
	Typed   int
	AsLines bool
	// Writing is set only around a write, so a server that finds it set cannot know Typed.
	Writing bool
}

type (
	// getInflow is answered by an inflow.
	getInflow struct{}
	// pour has the actor make one write, which cannot block, so that it is recorded as it is made.
	// It is answered by the count. The inflow becomes after once size bytes have been written.
	pour struct {
		write   func() (int, error)
		asLines bool
		size    int
		after   inflow
	}
)

func init() {
	onRequest(func(a *actor, _ getInflow) (inflow, error) {
		if a.record.Run == nil {
			return inflow{}, messages.Failf("pane %%%d is not a run", a.ID)
		}
		return a.record.Run.Inflow, nil
	})
	onRequest((*actor).pour)
}

func (a *actor) pour(p pour) (int, error) {
	if a.record.Exit != nil {
		return 0, ptyio.ErrClosed
	}
	in := &a.record.Run.Inflow
	in.Writing, in.AsLines, a.changed = true, p.asLines, true
	a.commit()
	n, err := p.write()
	in.Writing, a.changed = false, true
	if in.Typed += n; in.Typed == p.size {
		*in = p.after
	}
	return n, err
}

// Feed types a run's standard input, at the pace at which the command reads it. A request that a
// crash cut short is sent again whole, and goes on from the byte where it was.
func (p *Pane) Feed(ctx context.Context, request messages.Feed) (messages.Done, error) {
	release, err := p.takeKeyboard(ctx)
	if err != nil {
		return messages.Done{}, err
	}
	defer release()
	in, err := ask[inflow](p, getInflow{})
	switch {
	case err != nil || in.FedAll || in.Fed != request.Offset:
		return messages.Done{}, err
	case in.Writing:
		return messages.Done{}, messages.CauseInputLost.Failf("the server died while it wrote to pane %%%d, so how much of standard input arrived is unknown", p.ID)
	case in.Typed == 0:
		in.AsLines = proc.LineMode(p.master)
	}
	if request.Offset == 0 {
		_ = proc.Mute(p.master)
	}
	data := request.Data
	if in.AsLines {
		data = asLines(data)
	}
	if request.End {
		data = append(data, endOfFile)
	}
	step := pour{asLines: in.AsLines, size: len(data), after: inflow{Fed: in.Fed + int64(len(request.Data)), FedAll: request.End}}
	// A command that ends without reading all of its input is no failure.
	_ = p.keyboard.Pour(context.WithoutCancel(ctx), data[min(in.Typed, len(data)):], func(write func() (int, error)) (int, error) {
		step.write = write
		return ask[int](p, step)
	})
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
