package ptyio

import (
	"errors"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"tty7/internal/nonblock"
)

const (
	// MaxUnread is more than a terminal can hold. A background child may write for ever, so reading
	// after the process has ended stops there.
	MaxUnread = 128 << 10
	// A terminal floods from when it gives floodSize within floodTime until a turn finds it less than full.
	floodSize = 64 << 10
	floodTime = 100 * time.Millisecond
	fullSize  = 2 << 10
	// floodBatch is how much of a flood is read before its consumer is woken. A larger batch is
	// parsed for so long that the terminal fills meanwhile.
	floodBatch = 12 << 10
)

// A Reader copies a terminal's output into its log. It parks in the network poller, so it costs no
// thread, and it reads only as far as it is allowed, so that a slow consumer slows the program.
type Reader struct {
	master  *os.File
	log     *Log
	arrived func(free bool)

	allowed   atomic.Int64
	finishing atomic.Bool
	wake      chan struct{}
	stopping  atomic.Bool
	stopped   chan struct{}
	deserted  bool
	inFlood   atomic.Bool
	// inRead is set while bytes may have left the terminal and not yet be in the log.
	inRead atomic.Bool
	// awaited says that the owner has found the reader behind, and is to hear when it has caught up.
	awaited atomic.Bool

	// The log ended at counted at the time countedAt, from which a flood is measured.
	counted   int64
	countedAt time.Time
}

// StartReader begins to read, in a goroutine that start makes, so that the owner hears of its panic.
// It calls arrived when the log has grown, when it has drained, and as CaughtUp says. free says that the
// output is a trickle, so that arrived may take the time to parse it. It must not call Stop.
func StartReader(master *os.File, log *Log, arrived func(free bool), start func(read func())) *Reader {
	r := &Reader{master: master, log: log, arrived: arrived, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	start(r.run)
	return r
}

// Allow lets the log grow to offset. An allowance is never taken back. Only the log's owner calls it.
func (r *Reader) Allow(offset int64) {
	if r.allowed.Load() < offset {
		r.allowed.Store(offset)
		r.nudge()
	}
}

// Finish says that the process has ended: the reader takes what is left, and is then Drained.
func (r *Reader) Finish() {
	r.finishing.Store(true)
	_ = r.master.SetReadDeadline(time.Unix(1, 0))
	r.nudge()
}

// Drained reports whether the log will grow no more.
func (r *Reader) Drained() bool {
	select {
	case <-r.stopped:
		return true
	default:
		return false
	}
}

// InFlood reports that output may be waiting its turn, so that a pause in the log is no sign of quiet.
func (r *Reader) InFlood() bool { return r.inFlood.Load() }

// CaughtUp reports that all that was written to the terminal before the call is in the log.
// After it has said no, the reader calls arrived as soon as the answer may have changed.
func (r *Reader) CaughtUp() bool {
	r.awaited.Store(true)
	terminal, err := r.master.SyscallConn()
	if err != nil {
		return false
	}
	empty := false
	_ = terminal.Control(func(fd uintptr) {
		// Output reaches the master through a work queue, which poll waits for.
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err := unix.Poll(polled, 0)
		empty = err == nil && polled[0].Revents&unix.POLLIN == 0
	})
	return empty && !r.inRead.Load()
}

// Deserted reports, once Drained, that no process has the terminal open any more.
func (r *Reader) Deserted() bool { return r.deserted }

// Stop abandons what is unread, and returns once nothing more will be written to the log.
func (r *Reader) Stop() {
	r.stopping.Store(true)
	r.Finish()
	<-r.stopped
}

func (r *Reader) nudge() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Reader) run() {
	defer r.arrived(false)
	defer close(r.stopped)
	terminal, err := r.master.SyscallConn()
	if err != nil {
		return
	}
	for next := r.readNext; r.awaitRoom() && !r.finishing.Load(); {
		before := r.log.End()
		if terminal.Read(next) != nil {
			break
		}
		if r.arrived(r.log.End()-before < fullSize && !r.finishing.Load()); r.flooding() {
			r.readFlood(terminal)
		}
	}
	for limit, more := r.log.End()+MaxUnread, true; more && r.log.End() < limit && r.awaitRoom(); r.arrived(false) {
		more = false
		_ = terminal.Control(func(fd uintptr) { more = r.readOnce(fd, readBulk) })
	}
}

// readNext reports false if the terminal is empty, and is then called again once it is not.
func (r *Reader) readNext(fd uintptr) bool {
	return r.finishing.Load() || r.readOnce(fd, nonblock.Read)
}

func (r *Reader) flooding() bool {
	if time.Since(r.countedAt) > floodTime {
		r.counted, r.countedAt = r.log.End(), time.Now()
	}
	return r.log.End()-r.counted > floodSize
}

func (r *Reader) readFlood(terminal syscall.RawConn) {
	for full := true; full && r.awaitRoom() && !r.finishing.Load(); {
		r.inFlood.Store(true)
		full = r.takeTurn(terminal) >= fullSize
		// With no room it is the consumer that holds the output back.
		r.inFlood.Store(full && r.room() > 0)
		r.arrived(false)
	}
	r.inFlood.Store(false)
	r.countedAt = time.Time{}
}

// takeTurn reads a flood for one turn, and returns how much it got.
func (r *Reader) takeTurn(terminal syscall.RawConn) int64 {
	beginTurn()
	defer endTurn()
	start, over := r.log.End(), time.Now().Add(turnTime)
	told := start
	_ = r.master.SetReadDeadline(over)
	_ = terminal.Read(func(fd uintptr) bool {
		for r.room() > 0 && time.Now().Before(over) {
			if !r.readOnce(fd, readBulk) {
				return false
			}
			if r.log.End()-told >= floodBatch {
				told = r.log.End()
				r.arrived(false)
			}
		}
		return true
	})
	// If this undoes Finish's deadline, the caller sees finishing before it reads again.
	_ = r.master.SetReadDeadline(time.Time{})
	return r.log.End() - start
}

// readOnce takes EIO as it takes EAGAIN: it says only that nobody has the terminal open just now.
func (r *Reader) readOnce(fd uintptr, read func(uintptr, []byte) (int, error)) bool {
	r.inRead.Store(true)
	into := r.log.area.from(r.log.End())
	n, err := read(fd, into[:min(int64(len(into)), maxRead, r.room())])
	r.log.header.end.Add(int64(n))
	r.inRead.Store(false)
	if n > 0 {
		return true
	}
	r.deserted = !errors.Is(err, syscall.EAGAIN)
	if r.awaited.Swap(false) {
		r.arrived(false)
	}
	return false
}

func readBulk(fd uintptr, into []byte) (int, error) {
	n, err := syscall.Read(int(fd), into)
	return max(n, 0), err
}

func (r *Reader) room() int64 { return max(0, r.allowed.Load()-r.log.End()) }

func (r *Reader) awaitRoom() bool {
	for r.room() == 0 && !r.stopping.Load() {
		<-r.wake
	}
	return !r.stopping.Load()
}
