package actors

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"tty7/actors/supervise"
	"tty7/internal/config"
	"tty7/internal/host"
	"tty7/internal/nonblock"
	"tty7/messages"
	"tty7/ptyio/proc"
)

const (
	// helloTime is how long a client may hold a connection without saying who it is.
	helloTime = 30 * time.Second
	// pipelineTime is how long a request may wait for the one before it on its connection.
	pipelineTime = 10 * time.Second
	// maxReceived is how far a two-way stream is read ahead. It is more than a paste's credit, so that
	// the client's hanging up is noticed even while the pane reads nothing.
	maxReceived = 64
)

// A peer is one client's connection, and all of it that its goroutines share.
type peer struct {
	*server
	actor  *supervise.Ref
	conn   *net.UnixConn
	stream nonblock.Stream
	frames *bufio.Reader
	hello  messages.Hello
	// origin is what each of its requests has in common.
	origin supervise.Origin
	// ctx ends when the client hangs up.
	ctx    context.Context
	hangUp context.CancelFunc
	// idle holds a token while no request is being served, so requests cannot pile up.
	idle chan struct{}
	// heard ends the time, from the accept on, in which a first request is expected.
	heard func()
}

// A connection is the actor of a peer, and its jobs read and serve the requests. If it panics it hangs
// up, and its client resumes or reports that.
type connection struct {
	*peer
	self *supervise.Self
}

var connectionKind = supervise.NewKind("connection",
	supervise.Note((*connection).started),
	supervise.Note((*connection).stopped),
).Inline()

var connections atomic.Int64

func (c *connection) started(supervise.Started) {
	if c.self.Restarts() > 0 {
		c.self.Stop()
	}
}

func (c *connection) stopped(supervise.Stopped) {
	c.hangUp()
	c.heard()
	_ = c.conn.Close()
	c.callers.Add(-1)
}

func (s *server) connect(conn *net.UnixConn) {
	p := &peer{server: s, conn: conn, stream: nonblock.NewStream(conn), idle: make(chan struct{}, 1), heard: s.work.begin()}
	p.frames = bufio.NewReader(p.stream)
	p.ctx, p.hangUp = context.WithCancel(context.Background())
	p.origin.FindPane = sync.OnceValue(p.findCaller)
	p.idle <- struct{}{}
	s.callers.Add(1)
	id := strconv.FormatInt(connections.Add(1), 10)
	p.actor = connectionKind.Spawn(s.Index.Root, id, func(self *supervise.Self) *connection { return &connection{p, self} })
	p.startReading(p.open)
}

// errReadElsewhere says that another job has taken over the reading of the connection.
var errReadElsewhere = errors.New("another job reads the connection")

// startReading runs a job that reads the connection, and hangs up when that ends.
func (p *peer) startReading(read func() error) {
	p.actor.Job(func(context.Context) {
		err := read()
		if errors.Is(err, errReadElsewhere) {
			return
		}
		if err != nil {
			refuse(p.conn, err)
		}
		p.actor.Stop()
	})
}

// open reads the Hello, and goes on as that asks.
func (p *peer) open() error {
	if err := p.greet(); err != nil {
		return err
	}
	if p.hello.Machine == "" {
		return p.converse()
	}
	if p.heard(); p.hungUp() {
		return nil
	}
	return p.relay()
}

// converse reads and serves requests until the client hangs up, or returns why it is not to go on.
func (p *peer) converse() error {
	for {
		header, request, err := p.readRequest()
		if request == nil {
			return err
		}
		// A client that gave up while this server was held up has reported that nothing was done.
		if traits, _ := messages.TraitsOf(request); (traits.Repeat == messages.Resumable || traits.Repeat == messages.Keyed || traits.Touches.Access != messages.Reads) && p.hungUp() {
			return nil
		}
		if err := p.awaitIdle(); err != nil {
			return err
		}
		c := &call{Context: p.ctx, peer: p, began: time.Now(), readOn: p.converse}
		if twoWay, may := request.(messages.TwoWay); may && twoWay.TwoWay() {
			received := make(chan messages.Message, maxReceived)
			p.origin.Received, c.readOn = received, func() error { return p.receive(received) }
			c.watch()
		}
		if c.serve(header, request); c.watched.Swap(true) {
			return errReadElsewhere
		}
	}
}

// awaitIdle takes the token for a request.
func (p *peer) awaitIdle() error {
	select {
	case <-p.idle:
		return nil
	default:
	}
	select {
	case <-p.idle:
		return nil
	case <-p.ctx.Done():
		return p.ctx.Err()
	case <-time.After(pipelineTime):
		// Nothing is read meanwhile, so this client's hanging up would never be noticed.
		return messages.Failf("a connection carries one request at a time")
	}
}

// receive gives a two-way request all else that the client sends.
func (p *peer) receive(more chan<- messages.Message) error {
	for {
		message, err := p.read()
		if message == nil {
			return err
		}
		select {
		case more <- message:
		case <-p.idle:
			return nil // The request has been answered.
		case <-p.ctx.Done():
			return nil
		}
	}
}

func (p *peer) greet() error {
	pid, uid, err := proc.Peer(p.conn)
	if p.origin.Pid = pid; err != nil || uid != os.Geteuid() {
		return messages.Failf("this server belongs to another user")
	}
	_ = p.conn.SetReadDeadline(time.Now().Add(helloTime))
	first, err := p.read()
	_ = p.conn.SetReadDeadline(time.Time{})
	var greeted bool
	if p.hello, greeted = first.(messages.Hello); !greeted {
		return cmp.Or(err, error(messages.Failf("a connection must open with Hello")))
	}
	if p.origin.Relayed = p.hello.Relayed; p.hello.Version != messages.Framing {
		return otherVersion(messages.Framing, p.hello.Version)
	}
	return nil
}

// hungUp reports that the client has closed the connection, and that all it sent has been read.
func (p *peer) hungUp() (closed bool) {
	if raw, err := p.conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			n, _, err := unix.Recvfrom(int(fd), make([]byte, 1), unix.MSG_PEEK|unix.MSG_DONTWAIT)
			closed = n == 0 && err == nil
		})
	}
	return closed
}

// findCaller gives the pane in which the client runs, or 0: by its ancestry, or else by its word.
func (p *peer) findCaller() uint64 {
	if id := p.ancestorPane(&p.origin); id != 0 {
		return id
	}
	return p.Dir.PaneOf(p.hello.Origin)
}

func (s *server) ancestorPane(origin *supervise.Origin) (id uint64) {
	if !origin.Relayed {
		id, _ = s.Keeper.PaneOf(origin.Pid)
	}
	return id
}

// relay lets the machine that the Hello names serve the connection.
func (p *peer) relay() error {
	hello := p.hello
	if p.Config.Guard == config.GuardOff {
		hello.Origin = "" // Its only use over a link is to keep the guard on one that leads back here.
	}
	return p.links.Relay(hello, struct {
		io.Reader
		io.WriteCloser
	}{p.frames, p.conn})
}

// readRequest also takes one with no Header: an unversioned one, or a call that an earlier build had in
// flight when this server took over.
func (p *peer) readRequest() (messages.Header, messages.Message, error) {
	first, err := p.read()
	header, headed := first.(messages.Header)
	if !headed {
		return header, first, err
	}
	if header.Version != messages.Version {
		return header, nil, otherVersion(messages.Version, header.Version)
	}
	request, err := p.read()
	return header, request, err
}

func otherVersion(ours, theirs int) error {
	return messages.CauseVersion.Failf("the server (build %s) speaks protocol %d and this tty7 speaks %d; run `tty7 server restart` with the server's build, or use that build",
		host.Version(), ours, theirs)
}

// read returns nothing at all if the client has hung up.
func (p *peer) read() (messages.Message, error) {
	message, err := messages.Read(p.frames)
	if unknown, ok := errors.AsType[messages.UnknownKindError](err); ok && unknown.Kind == "KnowsSteps" {
		// A wait or an exec of version 1 asks this before it carries on.
		_ = messages.Write(p.conn, messages.Done{})
		return p.read()
	} else if ok {
		return nil, tooOld(unknown.Kind)
	}
	if errors.Is(err, messages.ErrMalformed) {
		return nil, err
	}
	return message, nil
}

func tooOld(kind string) error {
	return messages.CauseVersion.Failf("the server (build %s) does not know the request %q; `tty7 server restart` moves its panes to the build on disk", host.Version(), kind)
}

func refuse(conn *net.UnixConn, reason error) {
	_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
	_ = messages.Write(conn, messages.FailureOf(reason))
}
