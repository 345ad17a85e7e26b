package ptyio

import (
	"context"
	"errors"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"tty7/internal/nonblock"
	"tty7/ptyio/proc"
)

const (
	// maxReplies bounds the answers owed to a program that asks and does not read.
	maxReplies = 16 << 10
)

// The ways in which a write stops short.
var (
	ErrStalled   = errors.New("the terminal stayed full")
	ErrOvertaken = errors.New("a C-c overtook it")
	ErrClosed    = errors.New("the pane has ended")
)

// A Keyboard is the one way into a terminal. It is safe for concurrent use.
type Keyboard struct {
	master *os.File
	// pen is held for one write.
	pen chan struct{}

	lock    sync.Mutex
	replies []byte
	// abort stops the write in progress.
	abort      context.CancelCauseFunc
	overtaking int
}

// NewKeyboard writes to a non-blocking master.
func NewKeyboard(master *os.File) *Keyboard {
	return &Keyboard{master: master, pen: make(chan struct{}, 1)}
}

// Write gives the terminal all of data, with no reply in the middle of it. It gives up when the
// terminal takes nothing for patience, unless that is zero. If it stops part of the way, what has
// not been read is discarded, so that a shell never runs it later.
func (k *Keyboard) Write(ctx context.Context, data []byte, patience time.Duration) (written int, err error) {
	return k.write(ctx, data, patience, true, k.writeNow)
}

// WriteThrough is Write for a caller that keeps count and will carry on later: write makes each
// write, and nothing is discarded.
func (k *Keyboard) WriteThrough(ctx context.Context, data []byte, patience time.Duration, write func([]byte) (int, error)) error {
	_, err := k.write(ctx, data, patience, false, write)
	return err
}

// WriteCounted is Write with each system call made through counted.
func (k *Keyboard) WriteCounted(ctx context.Context, data []byte, patience time.Duration, counted Counter) error {
	_, err := k.write(ctx, data, patience, true, func(rest []byte) (int, error) {
		return counted(func() (int, error) { return k.writeNow(rest) })
	})
	return err
}

func (k *Keyboard) write(ctx context.Context, data []byte, patience time.Duration, discards bool, write func([]byte) (int, error)) (written int, err error) {
	if err := k.takePen(ctx, patience); err != nil {
		return 0, err
	}
	defer k.putPenDown()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	k.lock.Lock()
	if k.abort = abort; k.overtaking > 0 {
		abort(ErrOvertaken)
	}
	k.lock.Unlock()

	written, err = write(data)
	if err == nil && written < len(data) {
		var rest int
		rest, err = k.writeWaiting(ctx, data[written:], patience, write)
		written += rest
	}
	if err != nil && discards && written > 0 {
		_ = proc.Discard(k.master)
	}
	return written, err
}

// takePen waits for another write, which lasts only while the terminal is full.
func (k *Keyboard) takePen(ctx context.Context, patience time.Duration) error {
	var stalled <-chan time.Time
	if patience > 0 {
		stalled = time.After(patience)
	}
	select {
	case k.pen <- struct{}{}:
		return nil
	case <-stalled:
		return ErrStalled
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// InterruptWith types C-c, as the bytes that the program expects, ahead of every write that is waiting,
// and ends one that is stalled.
func (k *Keyboard) InterruptWith(key []byte) error {
	return k.InterruptCounted(key, func(write func() (int, error)) (int, error) { return write() })
}

// InterruptCounted is InterruptWith with the system call made through counted.
func (k *Keyboard) InterruptCounted(key []byte, counted Counter) error {
	k.overtake(+1)
	k.pen <- struct{}{}
	defer k.putPenDown()
	defer k.overtake(-1)
	// The kernel sees a C-c only once it has room for what came before. In line mode it would
	// discard that itself.
	if unread, _ := proc.Unread(k.master); unread >= MaxLine || unread > 0 && proc.LineMode(k.master) {
		_ = proc.Discard(k.master)
	}
	n, err := counted(func() (int, error) { return k.writeNow(key) })
	if err == nil && n < len(key) {
		return ErrStalled
	}
	return err
}

// Reply answers a program's query, after the write in progress if there is one. It never blocks.
func (k *Keyboard) Reply(reply []byte) {
	k.lock.Lock()
	if len(k.replies)+len(reply) <= maxReplies {
		k.replies = append(k.replies, reply...)
	}
	k.lock.Unlock()
	select {
	case k.pen <- struct{}{}:
		k.putPenDown()
	default:
	}
}

// DropReplies forgets the answers that a full terminal has not taken, once their program has ended.
func (k *Keyboard) DropReplies() {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.replies = nil
}

// putPenDown writes the replies first. It holds the lock until the pen is free, so that no reply
// arrives unseen in between.
func (k *Keyboard) putPenDown() {
	k.lock.Lock()
	defer k.lock.Unlock()
	if len(k.replies) > 0 {
		n, _ := k.writeNow(k.replies)
		k.replies = k.replies[n:]
	}
	k.abort = nil
	<-k.pen
}

func (k *Keyboard) overtake(change int) {
	k.lock.Lock()
	defer k.lock.Unlock()
	if k.overtaking += change; k.overtaking > 0 && k.abort != nil {
		k.abort(ErrOvertaken)
	}
}

func (k *Keyboard) writeNow(data []byte) (int, error) { return WriteNow(k.master, data) }

// HasRoom reports that a write to the terminal would take something, or fail.
func HasRoom(master *os.File) bool {
	room := true
	if terminal, err := master.SyscallConn(); err == nil {
		_ = terminal.Control(func(fd uintptr) {
			ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, 0)
			room = ready > 0 || err != nil
		})
	}
	return room
}

// WriteNow writes what the terminal has room for, and never blocks.
func WriteNow(master *os.File, data []byte) (n int, err error) {
	terminal, closed := master.SyscallConn()
	if closed == nil {
		closed = terminal.Control(func(fd uintptr) { n, err = nonblock.Write(fd, data) })
	}
	if closed != nil || err != nil && !errors.Is(err, syscall.EAGAIN) {
		return 0, ErrClosed
	}
	return n, nil
}

func (k *Keyboard) writeWaiting(ctx context.Context, data []byte, patience time.Duration, write func([]byte) (int, error)) (written int, err error) {
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = k.master.SetWriteDeadline(time.Unix(1, 0))
		close(woken)
	})
	defer func() {
		if !stop() {
			<-woken // or it would cut the next write short
		}
	}()
	terminal, _ := k.master.SyscallConn()
	for written < len(data) && err == nil {
		var deadline time.Time
		if patience > 0 {
			deadline = time.Now().Add(patience)
		}
		_ = k.master.SetWriteDeadline(deadline)
		if ctx.Err() != nil {
			return written, context.Cause(ctx)
		}
		var n int
		waited := terminal.Write(func(uintptr) bool {
			n, err = write(data[written:])
			return n > 0 || err != nil
		})
		written += n
		switch {
		case waited == nil, ctx.Err() != nil:
		case errors.Is(waited, os.ErrDeadlineExceeded):
			err = ErrStalled
		default:
			err = ErrClosed
		}
	}
	return written, err
}
