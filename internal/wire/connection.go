package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"tty7/internal/daemon"
	"tty7/internal/deadline"
	"tty7/internal/host"
	"tty7/internal/nonblock"
	"tty7/messages"
)

const (
	// backlogPause is the wait before dialling again a socket whose queue is full. The kernel offers
	// a non-blocking caller no event for that.
	backlogPause = 5 * time.Millisecond
	// maxIdle is how many unused connections are kept to one machine. Each holds an actor there.
	maxIdle = 16
)

var errUnread = messages.CauseInterrupted.Failf("the server keeps hanging up before it reads the request; see `tty7 server logs`")

// A connection carries one request at a time.
type connection struct {
	*net.UnixConn
	stream  nonblock.Stream
	replies *bufio.Reader
	// hello goes out with the first request, so that the two are one write.
	hello []messages.Message
	// spent is set once it can carry no other request.
	spent bool
}

// A pool holds the connections that are not in use, by machine.
type pool struct {
	mu   sync.Mutex
	idle map[string][]*connection
}

func (p *pool) take(machine string) *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle[machine]
	if len(idle) == 0 {
		return nil
	}
	p.idle[machine] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (p *pool) keep(machine string, conn *connection) {
	if conn.spent {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle[machine]) == maxIdle {
		_ = conn.Close()
		return
	}
	if p.idle == nil {
		p.idle = map[string][]*connection{}
	}
	p.idle[machine] = append(p.idle[machine], conn)
}

func (p *pool) drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, idle := range p.idle {
		for _, conn := range idle {
			_ = conn.Close()
		}
	}
	clear(p.idle)
}

// connect opens a new connection. patience is how long it waits for a link that is down.
func (c *Endpoint) connect(ctx context.Context, patience time.Duration) (*connection, error) {
	dir, err := Dir(c)
	if err != nil {
		return nil, err
	}
	conn, err := Dial(ctx, dir)
	if err != nil {
		return nil, err
	}
	hello := messages.Hello{Version: messages.Framing, Build: host.Version(), Machine: c.Machine, Patience: patience, Origin: os.Getenv(messages.OriginVariable)}
	if c.Machine != "" {
		hello.SSHAgent = os.Getenv(host.SSHAgentVariable)
	}
	stream := nonblock.NewStream(conn)
	return &connection{UnixConn: conn, stream: stream, replies: bufio.NewReader(stream), hello: []messages.Message{hello}}, nil
}

// exchange makes one request. After an error the connection is closed.
func exchange[Reply any](ctx context.Context, conn *connection, frames []messages.Message, each func(messages.Message) error) (reply Reply, err error) {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer func() {
		if !stop() || err != nil {
			conn.spent = true
			_ = conn.Close()
		}
	}()
	batch := append(conn.hello, frames...)
	conn.hello = nil
	_ = conn.SetWriteDeadline(silenceLimit(ctx))
	// A server that refuses the Hello hangs up, and its reason is still there to read.
	unsent := messages.Write(conn.stream, batch...)
	if unsent != nil && !errors.Is(unsent, syscall.EPIPE) && !errors.Is(unsent, syscall.ECONNRESET) && !errors.Is(unsent, syscall.ENOTCONN) {
		return reply, broken(ctx, unsent)
	}
	var parts messages.Parts
	for first := true; ; first = false {
		_ = conn.SetReadDeadline(silenceLimit(ctx))
		message, err := messages.Read(conn.replies)
		// A Unix socket is reset only if its peer closed it with bytes unread. macOS gives an end of file
		// for that too, and the request is then sent again as after any crash.
		if err != nil && first && ctx.Err() == nil && (unsent != nil || errors.Is(err, syscall.ECONNRESET)) {
			return reply, errUnread
		}
		if err != nil {
			return reply, broken(ctx, err)
		}
		if parts.Take(message) {
			continue
		}
		switch message := parts.Join(message).(type) {
		case messages.Failure:
			return reply, message
		case Reply:
			return message, nil
		}
		if err := each(message); err != nil {
			return reply, err
		}
	}
}

// renewTime is how long a server whose socket has been removed may take to make it again.
const renewTime = 4 * time.Second

// Dial opens a bare connection to the server.
func Dial(ctx context.Context, dir host.Dir) (*net.UnixConn, error) {
	for giveUp, began := silenceLimit(ctx), time.Now(); ctx.Err() == nil; {
		var conn *net.UnixConn
		err := dir.CheckSocket()
		if err == nil {
			conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: dir.Socket(), Net: "unix"})
		}
		switch {
		case err == nil:
			return conn, nil
		case errors.Is(err, syscall.EAGAIN), errors.Is(err, syscall.ECONNREFUSED) && daemon.Alive(dir):
			// The socket's queue is full, for which macOS refuses the connection.
			if deadline.Passed(giveUp) {
				return nil, ErrSilent
			}
		case errors.Is(err, syscall.ENOENT), errors.Is(err, syscall.ECONNREFUSED):
			if time.Since(began) < renewTime && daemon.Alive(dir) {
				break
			}
			return nil, messages.CauseNoServer.Failf("no server is running for %s; start one with `tty7 server start`", dir)
		default:
			return nil, fmt.Errorf("cannot reach the server: %w", err)
		}
		Pause(ctx, backlogPause)
	}
	return nil, context.Cause(ctx)
}

// broken explains an error of the connection.
func broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return ErrSilent
	}
	if failure, ok := errors.AsType[messages.Failure](err); ok {
		return failure
	}
	if _, unknown := errors.AsType[messages.UnknownKindError](err); unknown || errors.Is(err, messages.ErrMalformed) {
		return messages.CauseVersion.Failf("cannot read the server's reply (%v); use the same build of tty7 on both sides", err)
	}
	return messages.CauseInterrupted.Failf("the connection broke before the server answered; whether the request was delivered is unknown")
}

// Pause sleeps, unless ctx ends first.
func Pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
