package keeper

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const (
	getTermios        = unix.TIOCGETA
	setTermios        = unix.TIOCSETA
	outOfTerminals    = unix.ENXIO
	terminalLimitName = "kern.tty.ptmx_max, which is 511 by default"
)

func newMemory() (int, error) {
	file, err := os.CreateTemp("", "tty7-output")
	if err != nil {
		return noFd, err
	}
	defer file.Close()
	if err := os.Remove(file.Name()); err != nil {
		return noFd, err
	}
	return bareCopy(file)
}

// macOS cannot run a file that has lost its name, so there a build is whatever is at its path.
func runningImage(path string) string { return path }
func heldImage(b *build) string       { return b.path }

// forker forks in place: macOS has no descriptor table for one thread.
type forker struct{}

func newForker() (*forker, error) { return &forker{}, nil }

func (*forker) fork(start func() (int, error)) (int, error) { return start() }

// orphans watches the processes of a keeper that died, which are not our children.
type orphans struct {
	queue int
	ended func(pid int, exit Exit)
}

// watchOrphans calls ended from another goroutine.
func watchOrphans(ended func(pid int, exit Exit)) (*orphans, error) {
	queue, err := unix.Kqueue() // No child inherits a kqueue.
	if err != nil {
		return nil, err
	}
	o := &orphans{queue: queue, ended: ended}
	go o.watch()
	return o, nil
}

func (o *orphans) add(pid int) error {
	change := unix.Kevent_t{Fflags: unix.NOTE_EXIT | unix.NOTE_EXITSTATUS}
	unix.SetKevent(&change, pid, unix.EVFILT_PROC, unix.EV_ADD|unix.EV_ONESHOT)
	_, err := unix.Kevent(o.queue, []unix.Kevent_t{change}, nil, nil)
	if errors.Is(err, unix.EACCES) { // The status is given only to those who may signal the process.
		change.Fflags = unix.NOTE_EXIT
		_, err = unix.Kevent(o.queue, []unix.Kevent_t{change}, nil, nil)
	}
	if errors.Is(err, unix.ESRCH) {
		go o.ended(pid, Exit{})
		return nil
	}
	return err
}

func (o *orphans) watch() {
	var events [64]unix.Kevent_t
	for {
		n, _ := unix.Kevent(o.queue, nil, events[:], nil) // It fails only when interrupted.
		for _, event := range events[:max(n, 0)] {
			var exit Exit
			if event.Fflags&unix.NOTE_EXITSTATUS != 0 {
				exit = exitOf(unix.WaitStatus(event.Data))
			}
			o.ended(int(event.Ident), exit)
		}
	}
}
