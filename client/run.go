package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"tty7/messages"
)

// feedSize is how much standard input travels in one request.
const feedSize = 32 << 10

// Run runs a command in a new pane, calls started once with the pane, and writes every byte to out.
// If it fails or is cancelled the pane is left as it is; the reply still names it.
func (c *Client) Run(ctx context.Context, request messages.Run, started func(pane uint64), out io.Writer) (messages.Exited, error) {
	request.Key = newKey()
	sink := &outputSink{out: out}
	var pane uint64
	var reply messages.Exited
	err := c.Resume(ctx, func() (err error) {
		request.From, request.Pane = sink.written, pane
		reply, err = Stream(ctx, c, request, func(message messages.Message) error {
			made, isMade := message.(messages.PaneMade)
			if !isMade {
				return sink.take(message)
			}
			if pane == 0 {
				pane = made.Pane
				started(pane)
			}
			return nil
		})
		return err
	})
	if err == nil && !reply.Kept {
		// A pane that cannot be closed now goes by itself, as any orphan that has ended.
		_ = c.CloseRun(ctx, pane)
	}
	reply.Pane = pane
	return reply, naming(pane, err)
}

// Feed forwards in to a run's pane, then the end of file.
func (c *Client) Feed(ctx context.Context, pane uint64, in io.Reader) error {
	buffer := make([]byte, feedSize)
	for request := (messages.Feed{Pane: pane}); !request.End; request.Offset += int64(len(request.Data)) {
		n, err := in.Read(buffer)
		request.Data, request.End = buffer[:n], errors.Is(err, io.EOF)
		if err != nil && !request.End {
			return fmt.Errorf("cannot read standard input: %w", err)
		}
		if err := c.insist(ctx, request); err != nil {
			return naming(pane, err)
		}
	}
	return nil
}

// CloseRun closes a run's pane if it is still there. That is safe to repeat, so it outlives a crash.
func (c *Client) CloseRun(ctx context.Context, pane uint64) error {
	return c.retry(ctx, func() time.Duration { return askPatience }, func() error {
		_, err := Call(ctx, c, messages.ClosePanes{Panes: []uint64{pane}})
		return err
	})
}
