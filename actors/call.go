package actors

import (
	"context"
	"net"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/messages"
)

// outputSize is the most output in one frame: enough to make framing cheap, and quick to send.
const outputSize = 64 << 10

// A call is one request being served, and the supervise.Stream of whoever answers it.
type call struct {
	conn net.Conn
	// output goes out with the next message, so that a short answer is one write.
	output []byte
}

// serve gives a request to the root, and its answer to the client.
func (p *peer) serve(actor *supervise.Ref, header messages.Header, request messages.Message) {
	c, origin, ctx := &call{conn: p.conn}, p.origin, p.ctx
	origin.Stream, origin.Key, origin.Age, origin.Deadline = c, header.Key, header.Age, deadline.After(header.Timeout)
	if header.Timeout != nil && !origin.Relayed {
		origin.Deadline = time.Unix(0, header.Sent).Add(*header.Timeout)
	}
	p.identify(&origin, header, request)
	if _, isHook := request.(messages.ReportHook); isHook {
		ctx = context.WithoutCancel(ctx) // A report counts even if the hook has not waited for the answer.
	}
	var reply messages.Message
	err := actor.Try(func() (err error) {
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
	return messages.Write(c.conn, batch...)
}
