package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// MakesSignals reports that the kernel turns a C-c into SIGINT.
func MakesSignals(master *os.File) bool { return modesOf(master).Lflag&unix.ISIG != 0 }
