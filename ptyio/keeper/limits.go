package keeper

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	// serverFiles covers the database, the log, the socket and starting a new keeper.
	serverFiles = 32
	// reservedFiles adds a few callers.
	reservedFiles = serverFiles + 8
	// filesPerPane is its terminal and one more: a caller's connection in the
	// server, and in a keeper that adopts the pane, its pidfd. So a server that
	// is full of panes can still be asked to close one, and can still heal.
	filesPerPane = 2

	// keeperProcs bounds the keeper's need for threads. Its work is one loop, whatever the machine.
	keeperProcs = 2
	// keeperGCPercent keeps its heap near 1 MB, where the default would let garbage fill 4.
	keeperGCPercent = 25
	// Threads are reserved for this many processors at most, and for a few calls that block.
	maxReservedProcs = 8
	blockedThreads   = 6
)

func fileLimit() int {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // It fails only on bad arguments.
	return int(min(limit.Cur, 1<<30))
}

func paneCapacity() int { return (fileLimit() - reservedFiles) / filesPerPane }

// RoomFor is an error if the server cannot afford so many callers beside its panes.
func RoomFor(panes, callers int) error {
	if limit := fileLimit(); panes+callers > limit-serverFiles {
		return fmt.Errorf("out of file descriptors: %d panes and %d callers fill the server's file limit of %d; end some, or raise `ulimit -n` and start the server again",
			panes, callers-1, limit)
	}
	return nil
}

func fileLimitError() error {
	return fmt.Errorf("out of file descriptors: the server's file limit of %d allows at most %d panes; close some, or raise `ulimit -n` and start the server again",
		fileLimit(), max(paneCapacity(), 0))
}

// reserveThreads has the runtime make now the threads that it may want later, and which it then keeps.
// At the process limit, which panes can reach, a Go program that needs a new thread dies.
func reserveThreads() {
	var all sync.WaitGroup
	count := min(runtime.GOMAXPROCS(0), maxReservedProcs) + blockedThreads
	all.Add(count)
	for range count {
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			all.Done()
			all.Wait()
		}()
	}
	all.Wait()
}

// explainShortage names the limit behind a failure to open a terminal or to fork.
func explainShortage(err error) error {
	switch {
	case errors.Is(err, unix.EMFILE):
		return fileLimitError()
	case errors.Is(err, unix.ENFILE):
		return errors.New("the system's file limit is reached; close some panes or programs")
	case errors.Is(err, outOfTerminals):
		return errors.New("the system has no more pseudo-terminals; close some panes, or raise the sysctl " + terminalLimitName)
	case errors.Is(err, unix.EAGAIN):
		return errors.New("the process limit is reached; close some panes, or raise `ulimit -u` or the cgroup's pids.max")
	}
	return err
}
