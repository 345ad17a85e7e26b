package wire

import (
	"context"
	"net"
	"sync"
	"syscall"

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
	sender := &Sender{out: outbox{conn: conn.Conn}}
	frames := []messages.Message{messages.Header{Version: messages.Version, NotMine: IsNotMine(ctx)}, request}
	reply, err = exchange[Reply](ctx, conn, frames, func(message messages.Message) error { return each(sender, message) })
	return reply, c.withFacts(err, request.Spec().Touches)
}

// A Sender is the client's side of a two-way stream. It is safe for concurrent use.
type Sender struct{ out outbox }

// Send never waits: what the socket has no room for is kept, so the caller must bound what it sends.
// If the connection has broken, Converse returns that.
func (s *Sender) Send(message messages.Message) { _ = messages.Write(&s.out, message) }

// An outbox writes in its caller's goroutine while the socket has room, and then in one of its own.
type outbox struct {
	conn net.Conn

	lock     sync.Mutex
	waiting  []byte
	draining bool
}

func (o *outbox) Write(data []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	written := 0
	if socket, isSocket := o.conn.(syscall.Conn); isSocket && !o.draining {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { written, _ = syscall.Write(int(fd), data) })
		}
	}
	if o.waiting = append(o.waiting, data[max(written, 0):]...); len(o.waiting) > 0 && !o.draining {
		o.draining = true
		go o.drain()
	}
	return len(data), nil
}

func (o *outbox) drain() {
	for data := o.next(); len(data) > 0; data = o.next() {
		_, _ = o.conn.Write(data)
	}
}

func (o *outbox) next() (data []byte) {
	o.lock.Lock()
	defer o.lock.Unlock()
	data, o.waiting, o.draining = o.waiting, nil, len(o.waiting) > 0
	return data
}
