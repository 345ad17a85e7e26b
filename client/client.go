// Package client talks to a server, for the CLI, the window and the MCP server alike.
//
// Call and Stream make one request. Run, Exec, Wait and Events also carry on across a server's
// crash or a link's loss, by asking again from where they were.
package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"tty7/internal/host/build"
	"tty7/internal/host/paths"
	"tty7/messages"
)

// backlogPause is the wait before dialling again a socket whose queue is full. The kernel offers
// a non-blocking caller no event for that.
const backlogPause = 5 * time.Millisecond

// maxResends bounds the tries at a request that no server has read, as when one goes just then.
const maxResends = 3

var errUnread = messages.Failure{Cause: messages.CauseInterrupted, Message: "the server keeps hanging up before it reads the request; see `tty7 server logs`"}

// A Client makes one request at a time, over a connection that it opens when it is first needed.
type Client struct {
	Dir paths.Dir
	// Machine is a linked machine's name, or empty for this one.
	Machine string

	patience time.Duration
	// underway makes a link that is already down count as one that broke under the request.
	underway bool
	conn     net.Conn
	replies  *bufio.Reader
}

// New finds the server by the environment.
func New(machine string) (*Client, error) {
	dir, err := paths.Find()
	return &Client{Dir: dir, Machine: machine}, err
}

// Another is a client of the same server, for a request made at the same time.
func (c *Client) Another() *Client { return &Client{Dir: c.Dir, Machine: c.Machine} }

// Close drops the connection. The client stays usable.
func (c *Client) Close() {
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
}

// AwaitHangup returns when a server that has agreed to stop has closed the connection.
func (c *Client) AwaitHangup() {
	_, _ = c.replies.ReadByte()
	c.Close()
}

// Env is the environment that a new pane inherits: the caller's, or none on another machine.
func (c *Client) Env() []string {
	if c.Machine != "" {
		return nil
	}
	return os.Environ()
}

// Path makes a path absolute from the caller's directory. On another machine it stays as it is.
func (c *Client) Path(path string) (string, error) {
	if c.Machine != "" {
		return path, nil
	}
	return filepath.Abs(path)
}

// Call sends a request that streams nothing and returns its reply.
func Call[Reply any](ctx context.Context, c *Client, request messages.Request[Reply]) (Reply, error) {
	return stream[Reply](ctx, c, request, unexpected(request))
}

// Do is Call for a request whose type is not known until it is made.
func (c *Client) Do(ctx context.Context, request messages.Message) (messages.Message, error) {
	return stream[messages.Message](ctx, c, request, unexpected(request))
}

func unexpected(request messages.Message) func(messages.Message) error {
	return func(message messages.Message) error {
		return fmt.Errorf("the server answered %s with %s", messages.Kind(request), messages.Kind(message))
	}
}

// Stream sends a request, gives each streamed message to each, and returns the final reply.
func Stream[Reply any](ctx context.Context, c *Client, request messages.Request[Reply], each func(messages.Message) error) (Reply, error) {
	return stream[Reply](ctx, c, request, each)
}

func stream[Reply any](ctx context.Context, c *Client, request messages.Message, each func(messages.Message) error) (reply Reply, err error) {
	for range maxResends {
		if reply, err = exchange[Reply](ctx, c, request, each); !errors.Is(err, errUnread) {
			break
		}
	}
	return reply, err
}

func exchange[Reply any](ctx context.Context, c *Client, request messages.Message, each func(messages.Message) error) (reply Reply, err error) {
	batch := []messages.Message{request}
	if c.conn == nil {
		conn, err := Dial(ctx, c.Dir)
		if err != nil {
			return reply, err
		}
		c.conn, c.replies = conn, bufio.NewReader(conn)
		hello := messages.Hello{Version: messages.Version, Build: build.Version(), Machine: c.Machine, Patience: c.patience, Origin: os.Getenv(messages.OriginVariable)}
		batch = []messages.Message{hello, request}
	}
	conn := c.conn
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer func() {
		if !stop() || err != nil {
			c.Close()
		}
	}()
	// A server that refuses the Hello hangs up, and its reason is still there to read.
	unsent := messages.Write(conn, batch...)
	if unsent != nil && !errors.Is(unsent, syscall.EPIPE) && !errors.Is(unsent, syscall.ECONNRESET) {
		return reply, c.broken(ctx, unsent)
	}
	for first := true; ; first = false {
		message, err := messages.Read(c.replies)
		// A Unix socket is reset only if its peer closed it with bytes unread.
		if err != nil && first && ctx.Err() == nil && (unsent != nil || errors.Is(err, syscall.ECONNRESET)) {
			return reply, errUnread
		}
		if err != nil {
			return reply, c.broken(ctx, err)
		}
		switch message := message.(type) {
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

// Dial opens a bare connection to the server.
func Dial(ctx context.Context, dir paths.Dir) (net.Conn, error) {
	for ctx.Err() == nil {
		var conn net.Conn
		err := dir.CheckSocket()
		if err == nil {
			conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: dir.Socket(), Net: "unix"})
		}
		switch {
		case err == nil:
			return conn, nil
		case errors.Is(err, syscall.ENOENT), errors.Is(err, syscall.ECONNREFUSED):
			return nil, messages.CauseNoServer.Failf("no server is running for %s; start one with `tty7 server start`", dir)
		case !errors.Is(err, syscall.EAGAIN):
			return nil, fmt.Errorf("cannot reach the server: %w", err)
		}
		pause(ctx, backlogPause)
	}
	return nil, context.Cause(ctx)
}

// broken explains an error of the connection.
func (c *Client) broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, ok := errors.AsType[messages.Failure](err); ok {
		return failure
	}
	if _, unknown := errors.AsType[messages.UnknownKindError](err); unknown || errors.Is(err, messages.ErrMalformed) {
		return messages.CauseVersion.Failf("cannot read the server's reply (%v); use the same build of tty7 on both sides", err)
	}
	return messages.CauseInterrupted.Failf("the connection broke before the server answered; whether the request was delivered is unknown")
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
