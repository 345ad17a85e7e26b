package keeper

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"golang.org/x/sys/unix"
)

// ProtocolVersion is what a keeper and its server must agree on. A keeper
// outlives upgrades, so raising it costs every user their panes: add fields
// instead, which the other side ignores.
const ProtocolVersion = 1

const (
	// inheritedFd is where a new server, or a new keeper, finds its link.
	inheritedFd = 3
	// maxMessage is far above the largest argv and environment that exec takes.
	maxMessage = 64 << 20
	// maxAttached is the number of descriptors in a hello.
	maxAttached = 3
)

type kind string

const (
	// A handover, in either direction: hello, one held for each pane, complete.
	kindHello    kind = "hello"
	kindHeld     kind = "held"
	kindComplete kind = "complete"

	// From the server, with no reply.
	kindReady   kind = "ready"
	kindFail    kind = "fail"
	kindRelease kind = "release"

	// From the server, each answered by a reply with its ID.
	kindSpawn   kind = "spawn"
	kindClose   kind = "close"
	kindRestart kind = "restart"
	kindStop    kind = "stop"

	// From the keeper.
	kindForking kind = "forking" // past this point a spawn must not be repeated
	kindReply   kind = "reply"
	kindExit    kind = "exit"
	kindClosed  kind = "closed" // the session of Pid, which was being closed, is empty
)

// message is the one shape on the link: a 4-byte length, which carries any
// descriptors, and then this as a msgpack map.
type message struct {
	Kind     kind           `msgpack:"kind"`
	ID       uint64         `msgpack:"id,omitempty"`
	Version  int            `msgpack:"version,omitempty"`
	Pane     uint64         `msgpack:"pane,omitempty"`
	Pid      int            `msgpack:"pid,omitempty"`
	Exit     *Exit          `msgpack:"exit,omitempty"`
	Origin   *Origin        `msgpack:"origin,omitempty"`
	Closing  map[int]uint64 `msgpack:"closing,omitempty"` // in a hello: the panes that are being closed, by pid
	Program  string         `msgpack:"program,omitempty"`
	Argv     []string       `msgpack:"argv,omitempty"`
	Env      []string       `msgpack:"env,omitempty"`
	Dir      string         `msgpack:"dir,omitempty"`
	Cols     int            `msgpack:"cols,omitempty"`
	Rows     int            `msgpack:"rows,omitempty"`
	Deadline int64          `msgpack:"deadline,omitempty"` // of a spawn, in Unix nanoseconds
	Error    string         `msgpack:"error,omitempty"`
	Errno    int            `msgpack:"errno,omitempty"` // from exec itself

	fds []int
}

// Exit is how a pane's process ended.
type Exit struct {
	Code   int `msgpack:"code"`   // 128 plus Signal, if there was one
	Signal int `msgpack:"signal"` // 0 if it exited by itself
	// Known is false for a process that outlived its keeper where the kernel keeps no status.
	Known bool `msgpack:"known"`
}

// Origin tells a server what came before it.
type Origin struct {
	// First is set while no server has been ready, when failing to start costs nothing.
	First bool `msgpack:"first"`
	// Failures counts the servers just before this one that did not get ready.
	Failures int `msgpack:"failures"`
	// FailedRestart is why the build that a restart asked for did not start, if this is the old one.
	FailedRestart string `msgpack:"failed_restart"`
}

func exitOf(status unix.WaitStatus) Exit {
	if status.Signaled() {
		return Exit{Code: 128 + int(status.Signal()), Signal: int(status.Signal()), Known: true}
	}
	return Exit{Code: status.ExitStatus(), Known: true}
}

// link is one end of the socket pair between a keeper and a server. Any
// goroutine may send; one receives.
type link struct {
	conn    *net.UnixConn
	sending sync.Mutex
}

// newLink returns our end, and the other as a file for a child to inherit.
func newLink() (*link, *os.File, error) {
	syscall.ForkLock.RLock()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(pair[0])
		unix.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	ours, err := linkFrom(pair[0])
	if err != nil {
		unix.Close(pair[1])
		return nil, nil, err
	}
	return ours, os.NewFile(uintptr(pair[1]), "link"), nil
}

// linkFrom takes fd over.
func linkFrom(fd int) (*link, error) {
	file := os.NewFile(uintptr(fd), "link")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return &link{conn: conn.(*net.UnixConn)}, nil
}

func (l *link) send(m message) error {
	body, err := msgpack.Marshal(&m)
	if err != nil {
		return err
	}
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
	var rights []byte
	if len(m.fds) > 0 {
		rights = unix.UnixRights(m.fds...)
	}
	l.sending.Lock()
	defer l.sending.Unlock()
	n, _, err := l.conn.WriteMsgUnix(frame, rights, nil)
	// macOS does not wait for room for descriptors. A peer that has died gives another error.
	for errors.Is(err, unix.EMSGSIZE) {
		time.Sleep(time.Millisecond)
		n, _, err = l.conn.WriteMsgUnix(frame, rights, nil)
	}
	if err == nil && n < len(frame) {
		_, err = l.conn.Write(frame[n:])
	}
	return err
}

// receive leaves out the descriptors for which this process has no room.
func (l *link) receive() (message, error) {
	var header [4]byte
	rights := make([]byte, unix.CmsgSpace(4*maxAttached))
	n, rightsSize, _, _, err := l.conn.ReadMsgUnix(header[:], rights)
	if err != nil {
		return message{}, err
	}
	var m message
	if controls, _ := unix.ParseSocketControlMessage(rights[:rightsSize]); len(controls) > 0 {
		m.fds, _ = unix.ParseUnixRights(&controls[0])
	}
	if err := l.readRest(header[:], n, &m); err != nil {
		closeAll(m.fds...)
		return message{}, err
	}
	return m, nil
}

func (l *link) readRest(header []byte, have int, m *message) error {
	if _, err := io.ReadFull(l.conn, header[have:]); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(header)
	if size > maxMessage {
		return fmt.Errorf("a message of %d bytes between the keeper and the server", size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(l.conn, body); err != nil {
		return err
	}
	return msgpack.Unmarshal(body, m)
}

// noFd stands where there is no descriptor.
const noFd = -1

// attached returns the message's only descriptor, or noFd.
func (m message) attached() int {
	if len(m.fds) == 0 {
		return noFd
	}
	return m.fds[0]
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		if fd != noFd {
			unix.Close(fd)
		}
	}
}

func duplicate(fd uintptr) (int, error) {
	return unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0)
}
