//go:build !linux || race

package nonblock

import "syscall"

// macOS has no stable system calls below its C library, and the race detector must see each transfer.

// Read makes one attempt. It gives EAGAIN if there is nothing to read.
func Read(fd uintptr, into []byte) (int, error) { return call(syscall.Read, fd, into) }

// Write makes one attempt. It gives EAGAIN if there is no room.
func Write(fd uintptr, data []byte) (int, error) { return call(syscall.Write, fd, data) }

func call(transfer func(int, []byte) (int, error), fd uintptr, bytes []byte) (int, error) {
	for {
		if n, err := transfer(int(fd), bytes); err != syscall.EINTR { //nolint:errorlint // It is a bare Errno.
			return max(n, 0), err
		}
	}
}
