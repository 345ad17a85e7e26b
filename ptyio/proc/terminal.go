package proc

import (
	"errors"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// Resize sets the terminal's size; the kernel tells the foreground job.
func Resize(master *os.File, cols, rows int) error {
	return control(master, func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

// LineMode reports whether the kernel, rather than the program, edits input lines.
func LineMode(master *os.File) bool { return modesOf(master).Lflag&unix.ICANON != 0 }

// Silent reports that nothing typed is shown, as at a password prompt. A program in raw mode may
// echo by itself.
func Silent(master *os.File) bool {
	return modesOf(master).Lflag&(unix.ICANON|unix.ECHO) == unix.ICANON
}

func modesOf(master *os.File) (modes unix.Termios) {
	_ = control(master, func(fd int) error {
		found, err := unix.IoctlGetTermios(fd, getTermios)
		if err == nil {
			modes = *found
		}
		return err
	})
	return modes
}

// Mute stops the terminal from echoing its input. macOS drops queued output when that is set through the master.
func Mute(master *os.File) error {
	return withSlave(master, func(fd int) error {
		modes, err := unix.IoctlGetTermios(fd, getTermios)
		if err != nil {
			return err
		}
		modes.Lflag &^= unix.ECHO
		return unix.IoctlSetTermios(fd, setTermios, modes)
	})
}

// Unread counts the input that no program has read. In line mode an
// unfinished line does not count.
func Unread(master *os.File) (count int, err error) {
	err = withSlave(master, func(slave int) (err error) {
		count, err = unread(slave)
		return err
	})
	return count, err
}

func unread(slave int) (int, error) {
	// Input reaches the line discipline through a work queue, which poll waits for.
	for {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(slave), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return ioctlInt(slave, inputQueueSize)
		}
	}
}

// Discard throws away the input that no program has read.
func Discard(master *os.File) error {
	return withSlave(master, flushInput)
}

// AwaitsInput reports whether the foreground job has read all its input and
// is waiting for more. A busy program passes through that state, so callers
// should want two samples that agree.
func AwaitsInput(master *os.File) bool {
	awaits := false
	_ = withSlave(master, func(slave int) error {
		count, err := unread(slave)
		awaits = err == nil && count == 0 && hasReader(master, slave)
		return err
	})
	return awaits
}

// rawAndAsleep is the guess for where the kernel does not say what a process waits for.
func rawAndAsleep(master *os.File, job []Process) bool { return allAsleep(job) && !LineMode(master) }

func allAsleep(job []Process) bool {
	return len(job) > 0 && !slices.ContainsFunc(job, func(p Process) bool { return !Asleep(p.Pid) })
}

// withSlave opens the program's side of the terminal for a moment. Held open,
// it would hide the end of the output from the master's reader.
func withSlave(master *os.File, use func(slave int) error) error {
	return control(master, func(fd int) error {
		slave, err := openSlave(fd, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC)
		if err != nil {
			return err
		}
		defer unix.Close(slave)
		return use(slave)
	})
}
