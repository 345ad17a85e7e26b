package keeper

import (
	"math"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// forker is a thread with a descriptor table of its own. A fork copies the
// table and an exec closes it again, entry by entry, so from any other thread
// each new pane would pay for all the panes before it.
type forker struct{ jobs chan func() }

// newForker must be called before the keeper opens anything: the thread keeps
// a copy of whatever is open now.
func newForker() (*forker, error) {
	// The runtime uses its poller from any thread, so that has to be in the copy. A pipe starts it.
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r.Close()
	w.Close()
	f := &forker{jobs: make(chan func())}
	isolated := make(chan struct{})
	go f.run(isolated)
	<-isolated
	return f, nil
}

func (f *forker) run(isolated chan struct{}) {
	runtime.LockOSThread()
	if unix.Gettid() == os.Getpid() {
		// /proc/PID/fd shows the first thread's table, so occupy that one until another is taken.
		defer runtime.UnlockOSThread()
		go f.run(isolated)
		<-isolated
		return
	}
	// Unlike unshare, containers allow this. If it fails, forks are only slower.
	if unix.CloseRange(math.MaxUint32, math.MaxUint32, unix.CLOSE_RANGE_UNSHARE) == nil && isChannel(inheritedFd) {
		unix.Close(inheritedFd) // Whoever is at its other end waits for it to close.
	}
	// A child inherits the mask of the thread that forks it.
	_ = unix.PthreadSigmask(unix.SIG_SETMASK, &unix.Sigset_t{}, nil)
	close(isolated)
	for job := range f.jobs {
		job()
	}
}

// isChannel tells the starter's pipe or a server's link from the runtime's own descriptors.
func isChannel(fd int) bool {
	var file unix.Stat_t
	return unix.Fstat(fd, &file) == nil && (file.Mode&unix.S_IFMT == unix.S_IFIFO || file.Mode&unix.S_IFMT == unix.S_IFSOCK)
}

func (f *forker) fork(start func() (int, error)) (pid int, err error) {
	done := make(chan struct{})
	f.jobs <- func() {
		pid, err = start()
		close(done)
	}
	<-done
	return pid, err
}
