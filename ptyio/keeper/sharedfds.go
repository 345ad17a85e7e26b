package keeper

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"tty7/internal/daemon"
	"tty7/internal/host"
)

// sharedFDs is what, besides the panes, both the keeper and the server hold, so
// that either can hand it to the other's successor. The descriptors are bare:
// as files, the keeper would be woken by traffic that it never reads.
type sharedFDs struct {
	lock, listener, memory int
}

// claim becomes the server of dir, or returns daemon.ErrRunning.
func claim(dir host.Dir) (sharedFDs, error) {
	gate, err := enter(dir)
	if err != nil {
		return sharedFDs{}, err
	}
	defer gate.Close()

	var e sharedFDs
	if e.lock, err = takeLock(dir.Lock()); err != nil {
		return sharedFDs{}, err
	}
	if e.listener, err = listen(dir.Socket()); err != nil {
		return sharedFDs{}, fmt.Errorf("cannot make the server's socket: %w", err)
	}
	if e.memory, err = newMemory(); err != nil {
		return sharedFDs{}, fmt.Errorf("cannot make the memory for the panes' output: %w", err)
	}
	return e, nil
}

// enter makes locking and listening one step, so whoever loses the lock finds a socket to wait on.
func enter(dir host.Dir) (*flock.Flock, error) {
	if err := dir.Prepare(); err != nil {
		return nil, err
	}
	gate := flock.New(dir.Private(), flock.SetFlag(os.O_RDONLY))
	if err := gate.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock %q: %w", dir.Private(), err)
	}
	if err := dir.ClaimHost(); err != nil {
		return nil, errors.Join(err, gate.Close())
	}
	return gate, nil
}

// owns reports that the directory's lock is ours. Once it has been removed, another server may have made its own.
func (e sharedFDs) owns(dir host.Dir) bool {
	var ours, there unix.Stat_t
	return unix.Fstat(e.lock, &ours) == nil && unix.Stat(dir.Lock(), &there) == nil && ours.Dev == there.Dev && ours.Ino == there.Ino
}

// renew makes the lock and the socket again if they have been removed, and the config directory has not.
func (e *sharedFDs) renew(dir host.Dir) error {
	_, noSocket := os.Stat(dir.Socket())
	if _, err := os.Stat(string(dir)); err != nil || noSocket == nil && e.owns(dir) {
		return err
	}
	gate, err := enter(dir)
	if err != nil {
		return err
	}
	defer gate.Close()
	if !e.owns(dir) {
		lock, err := takeLock(dir.Lock())
		if err != nil {
			return err
		}
		closeAll(e.lock)
		e.lock = lock
		e.writePid()
	}
	if _, err := os.Stat(dir.Socket()); err == nil {
		return nil
	}
	listener, err := listen(dir.Socket())
	if err == nil {
		closeAll(e.listener)
		e.listener = listener
	}
	return err
}

// takeLock uses flock, which stays held for as long as any process has a copy of the descriptor.
func takeLock(path string) (int, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_CLOEXEC, 0o600)
	if err == nil {
		err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB)
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		closeAll(fd)
		return noFd, daemon.ErrRunning
	}
	if err != nil {
		return noFd, fmt.Errorf("cannot lock %q: %w", path, err)
	}
	return fd, nil
}

// writePid writes this process's id in the lock file, for messages about a server that is stuck.
func (e sharedFDs) writePid() {
	if unix.Ftruncate(e.lock, 0) == nil {
		_, _ = unix.Pwrite(e.lock, []byte(strconv.Itoa(os.Getpid())+"\n"), 0)
	}
}

func listen(path string) (int, error) {
	os.Remove(path) // left by a server that was killed
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return noFd, err
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	if err := os.Chmod(path, 0o600); err != nil {
		return noFd, err
	}
	return bareCopy(listener)
}

// bareCopy duplicates the descriptor of a file or socket and leaves its mode alone.
func bareCopy(c syscall.Conn) (int, error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return noFd, err
	}
	copied := noFd
	if closed := raw.Control(func(fd uintptr) { copied, err = duplicate(fd) }); closed != nil {
		return noFd, closed
	}
	return copied, err
}

func (e sharedFDs) hello(origin Origin, closing map[int]uint64) message {
	return message{Kind: kindHello, Origin: &origin, Closing: closing, Version: ProtocolVersion, Pid: os.Getpid(), fds: []int{e.lock, e.listener, e.memory}}
}

func heldMessage(pane uint64, pid int, exit *Exit, master int) message {
	m := message{Kind: kindHeld, Pane: pane, Pid: pid, Exit: exit}
	if master != noFd {
		m.fds = []int{master}
	}
	return m
}

// handover is what a successor is given.
type handover struct {
	sharedFDs
	origin Origin
	from   int // the giver's pid
	held   []message
	// closing has the panes whose terminals are closed and whose processes may live, by pid.
	closing map[int]uint64
}

// receiveHandover keeps what has arrived when the giver dies half way: nobody else has it any more.
func receiveHandover(l *link) (handover, error) {
	hello, err := l.receive()
	switch {
	case err != nil:
		return handover{}, err
	case hello.Version != ProtocolVersion:
		return handover{}, fmt.Errorf("the running keeper speaks protocol %d and this build %d; use `tty7 server restart --hard`, which ends every pane",
			hello.Version, ProtocolVersion)
	case len(hello.fds) != maxAttached:
		return handover{}, fileLimitError()
	}
	h := handover{sharedFDs: sharedFDs{lock: hello.fds[0], listener: hello.fds[1], memory: hello.fds[2]}, from: hello.Pid, closing: hello.Closing}
	if hello.Origin != nil {
		h.origin = *hello.Origin
	}
	for {
		m, err := l.receive()
		if err != nil || m.Kind == kindComplete {
			return h, nil
		}
		h.held = append(h.held, m)
	}
}
