//go:build !race

package nonblock

import (
	"syscall"
	"unsafe"
)

// Read makes one attempt. It gives EAGAIN if there is nothing to read.
func Read(fd uintptr, into []byte) (int, error) { return call(syscall.SYS_READ, fd, into) }

// Write makes one attempt. It gives EAGAIN if there is no room.
func Write(fd uintptr, data []byte) (int, error) { return call(syscall.SYS_WRITE, fd, data) }

func call(number, fd uintptr, bytes []byte) (int, error) {
	for {
		n, _, errno := syscall.RawSyscall(number, fd, uintptr(unsafe.Pointer(unsafe.SliceData(bytes))), uintptr(len(bytes)))
		if errno == 0 {
			return int(n), nil
		} else if errno != syscall.EINTR {
			return 0, errno
		}
	}
}
