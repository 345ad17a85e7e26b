package keeper

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

const (
	getTermios        = unix.TCGETS
	setTermios        = unix.TCSETS
	outOfTerminals    = unix.ENOSPC
	terminalLimitName = "kernel.pty.max"
)

func newMemory() (int, error) { return unix.MemfdCreate("tty7-output", unix.MFD_CLOEXEC) }

func runningImage(string) string { return "/proc/self/exe" }

// heldImage goes through the parent's table, since the child rearranges its own before exec.
func heldImage(b *build) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), b.file.Fd()) }
