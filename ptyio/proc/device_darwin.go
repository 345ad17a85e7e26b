package proc

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func slaveName(master int) (string, error) {
	var name [slaveNameSize]byte
	//nolint:staticcheck // x/sys has no ioctl that fills a buffer.
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(master), unix.TIOCPTYGNAME, uintptr(unsafe.Pointer(&name)))
	if errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(name[:]), nil
}
