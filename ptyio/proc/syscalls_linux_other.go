//go:build linux && !amd64

package proc

// Newer architectures have only the calls that take a signal mask. These
// numbers match no call, nor the -1 that the kernel shows outside of one.
const (
	sysSelect = -2 - iota
	sysPoll
	sysEpollWait
)
