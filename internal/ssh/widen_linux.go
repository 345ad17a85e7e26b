package ssh

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets pipes hold a stream's whole window, so that bulk bytes wake each process less often. Only a link that
// carries a forward does this, since the kernel limits the sum over a user's pipes.
func widen(pipes ...*os.File) {
	for _, pipe := range pipes {
		if raw, err := pipe.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, streamWindow) })
		}
	}
}
