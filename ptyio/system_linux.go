package ptyio

import (
	"os"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line, less its end, that a terminal in line mode takes whole.
const MaxLine = 4095

func punchHole(file *os.File, at, size int64) error {
	return unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, at, size)
}
