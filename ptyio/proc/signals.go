package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// MakesSignals reports that the kernel turns a C-c into SIGINT.
func MakesSignals(master *os.File) bool { return modesOf(master).Lflag&unix.ISIG != 0 }

// SignalForeground signals the process group that has the terminal, and returns its id.
func SignalForeground(master *os.File, signal unix.Signal) (group int, err error) {
	if group, err = foregroundGroup(master); err != nil {
		return 0, err
	}
	return group, unix.Kill(-group, signal)
}
