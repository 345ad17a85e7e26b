package ptyio

import (
	"os"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line, less its end, that a terminal in line mode takes whole. The queue holds
// 1,024 bytes, and a writer is held up two short of that.
const MaxLine = 1021

// punchHole works on APFS. fpunchhole_t is laid out as the start of fstore_t is.
func punchHole(file *os.File, at, size int64) error {
	return unix.FcntlFstore(file.Fd(), unix.F_PUNCHHOLE, &unix.Fstore_t{Offset: at, Length: size})
}
