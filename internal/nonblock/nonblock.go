// Package nonblock reads and writes descriptors that never block.
//
// Go treats every read and write as a call that might block, and so wakes its monitor thread if the
// process was idle. For a key or a short request that wake is a quarter of all the work. A flood should use
// the ordinary calls, since the monitor is also what interrupts a goroutine that runs for long.
package nonblock

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// short is the most that a key or a short request amounts to.
const short = 4 << 10

// A Stream reads and writes a socket, pipe or terminal that Go polls. It obeys the file's deadlines.
type Stream struct {
	file File
	raw  syscall.RawConn
}

// A File is an *os.File or a *net.UnixConn.
type File interface {
	io.ReadWriter
	syscall.Conn
}

// NewStream fails only if the file is closed, and then so does the Stream.
func NewStream(file File) Stream {
	raw, _ := file.SyscallConn()
	return Stream{file, raw}
}

// Reopen gives a Stream for a pipe that the process has inherited. Others may share the pipe, so it is
// opened again and not made non-blocking. Only Linux can do that.
func Reopen(pipe *os.File, access int) (_ Stream, ok bool) {
	if info, err := pipe.Stat(); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return Stream{}, false
	}
	own, err := os.OpenFile(fmt.Sprint("/proc/self/fd/", pipe.Fd()), access|syscall.O_NONBLOCK, 0)
	return NewStream(own), err == nil
}

func (s Stream) Read(into []byte) (n int, err error) {
	if s.raw == nil || len(into) == 0 {
		return s.file.Read(into)
	}
	waiting := s.raw.Read(func(fd uintptr) bool {
		n, err = Read(fd, into)
		return !errors.Is(err, syscall.EAGAIN)
	})
	switch {
	case waiting != nil:
		return 0, waiting
	case n == 0 && err == nil:
		return 0, io.EOF
	}
	return n, err
}

func (s Stream) Write(data []byte) (int, error) {
	n := s.writeShort(data)
	if n == len(data) {
		return n, nil
	}
	rest, err := s.file.Write(data[n:]) // This waits for room, or finds the error again.
	return n + rest, err
}

// writeShort writes as much of short data as there is room for.
func (s Stream) writeShort(data []byte) (n int) {
	if s.raw != nil && len(data) <= short {
		_ = s.raw.Write(func(fd uintptr) bool { n, _ = Write(fd, data); return true })
	}
	return n
}
