package actors

import (
	"context"
	"sync/atomic"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/messages"
)

const (
	// outputSize is the most output in one frame: enough to make framing cheap, and quick to send.
	outputSize = 64 << 10
	// shortCall is how long a request may work before anyone looks whether its client has left.
	shortCall = time.Millisecond
)

// A call is one request being served. It is that request's context, which ends when the client hangs up,
// and the supervise.Stream of whoever answers it.
//
// The job that read the request serves it. Only a read can notice a hang-up, so another job takes over the
// reading once the request waits or has taken long. A short request needs none.
type call struct {
	context.Context
	peer  *peer
	began time.Time
	// readOn is that other job, and watched says that it has started or is no longer needed.
	readOn  func() error
	watched atomic.Bool
	// output goes out with the next message, so that a short answer is one write.
	output []byte
}

func (c *call) watch() {
	if !c.watched.Swap(true) {
		c.peer.startReading(func() error {
			// This ordinary system call also wakes Go's monitor, which a long request needs; see nonblock.
			if c.peer.frames.Buffered() == 0 && c.peer.hungUp() {
				return nil
			}
			return c.readOn()
		})
	}
}

// Done implements context.Context.
func (c *call) Done() <-chan struct{} {
	c.watch()
	return c.Context.Done()
}

// Err implements context.Context.
func (c *call) Err() error {
	if !c.watched.Load() && time.Since(c.began) > shortCall {
		c.watch()
	}
	return c.Context.Err()
}

// serve gives a request to the root, and its answer to the client.
func (c *call) serve(header messages.Header, request messages.Message) {
	p, origin, ctx := c.peer, c.peer.origin, context.Context(c)
	_, waitsForAgent := request.(messages.Prompt) // Its pane carries on with it.
	if traits, _ := messages.TraitsOf(request); traits.Repeat != messages.Resumable && !waitsForAgent {
		defer p.work.begin()()
	}
	p.heard()
	origin.Stream, origin.Key, origin.Age, origin.Deadline = c, header.Key, header.Age, deadline.After(header.Timeout)
	if header.Timeout != nil && !origin.Relayed {
		origin.Deadline = time.Unix(0, header.Sent).Add(*header.Timeout)
	}
	p.identify(&origin, header, request)
	if _, isHook := request.(messages.ReportHook); isHook {
		ctx = context.WithoutCancel(ctx) // A report counts even if the hook has not waited for the answer.
	}
	var reply messages.Message
	err := p.actor.Try(func() (err error) {
		reply, err = p.Index.Route(supervise.WithOrigin(ctx, &origin), request)
		return err
	})
	if err != nil {
		reply = messages.FailureOf(err)
	}
	if err := c.Send(reply); err != nil {
		// If the reply was only too large, the client is still there to be told.
		refuse(p.conn, err)
	}
	p.idle <- struct{}{}
	p.sweeper.Reset(sweepPause)
}

// Write implements io.Writer.
func (c *call) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		size := min(len(rest), outputSize-len(c.output))
		if c.output, rest = append(c.output, rest[:size]...), rest[size:]; len(c.output) == outputSize {
			if err := c.Send(); err != nil {
				return 0, err
			}
		}
	}
	return len(data), nil
}

// Send writes the output so far and then these messages. It blocks on a client that does not read.
func (c *call) Send(batch ...messages.Message) error {
	if len(c.output) > 0 {
		batch = append([]messages.Message{messages.Output{Data: c.output}}, batch...)
	}
	c.output = c.output[:0]
	return messages.Write(c.peer.stream, batch...)
}
