package proc

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Lacking names each thing that tty7 needs of the kernel and does not find, with what is lost by that.
func Lacking() (notices []string) {
	if fd, err := unix.PidfdOpen(os.Getpid(), 0); err != nil {
		notices = append(notices, "this kernel has no pidfd_open (Linux 5.3), so a keeper that dies cannot be replaced")
	} else {
		unix.Close(fd)
	}
	if _, err := os.Stat(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid())); err != nil {
		notices = append(notices, "this kernel has no /proc/PID/task/TID/children (CONFIG_PROC_CHILDREN), so `procs` and `wait --port` cannot see a pane's child processes")
	}
	return notices
}

// OutliveLogin has nothing to do on Linux, where a session of its own is enough.
func OutliveLogin() {}
