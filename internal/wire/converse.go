package wire

import (
	"context"

	"tty7/internal/nonblock"
	"tty7/messages"
)

// Converse is Stream for a request that is two-way. each also gets the means to send the server more.
// It makes one attempt, on a connection that carries nothing afterwards.
func Converse[Reply any](ctx context.Context, peer Peer, request messages.Request[Reply], each func(*Sender, messages.Message) error) (reply Reply, err error) {
	c := peer.endpoint()
	conn := c.pool().take(c.Machine)
	if conn == nil {
		if conn, err = c.connect(ctx, 0); err != nil {
			return reply, err
		}
	}
	defer conn.Close()
	sender := &Sender{nonblock.NewOutbox(conn.UnixConn, func() {})}
	frames := []messages.Message{messages.Header{Version: messages.Version, NotMine: IsNotMine(ctx)}, request}
	reply, err = exchange[Reply](ctx, conn, frames, func(message messages.Message) error { return each(sender, message) })
	return reply, c.withFacts(err, request.Spec().Touches)
}

// A Sender is the client's side of a two-way stream. It is safe for concurrent use.
type Sender struct{ out *nonblock.Outbox }

// Send never waits: what the socket has no room for is kept, so the caller must bound what it sends.
// If the connection has broken, Converse returns that.
func (s *Sender) Send(message messages.Message) { _ = messages.Write(s.out, message) }
