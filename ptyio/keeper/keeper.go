// Package keeper is the process that holds the terminals, and the server's
// line to it.
//
// The keeper starts every pane's process, so it learns the exit codes. It
// holds the lock, the listening socket, the shared memory and each terminal,
// never reads any of them, and hands them to each server that it starts. The
// server's Client holds copies, and hands them to a new keeper if this one
// dies. So panes end only if both die together, or are told to stop.
//
// The keeper is one loop that owns all its state. Other goroutines only wait
// for something and post a function to that loop; there is none for a pane.
package keeper

import (
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"tty7/internal/daemon"
	"tty7/internal/host"
	"tty7/internal/logfile"
	"tty7/ptyio/proc"
)

// replacementVariable tells a keeper that a living server started it, with a link at inheritedFd.
const replacementVariable = "TTY7_KEEPER_HEIR"

type phase int

const (
	starting phase = iota // no server has been ready yet, so there is nothing to keep
	serving
	stopping
)

type keeper struct {
	sharedFDs
	dir     host.Dir
	log     *slog.Logger
	starter *daemon.Starter
	forker  *forker
	tasks   chan func()

	phase   phase
	failure error // why the first server did not start

	server   *server // nil between two
	builds   builds
	failures int // servers in a row that did not get ready

	panes   map[uint64]*pane
	running map[int]*pane // by pid, closing ones included
	closing closings
}

// Main is the keeper process. It returns once the server has been stopped and
// every pane is gone, or with the reason why no server could be started.
func Main(dir host.Dir) (err error) {
	starter := daemon.FindStarter()
	defer func() {
		if err != nil {
			starter.Report(err)
		}
	}()
	replacement := os.Getenv(replacementVariable) != ""
	if replacement {
		os.Unsetenv(replacementVariable)
		unix.CloseOnExec(inheritedFd)
	}
	k := &keeper{
		dir: dir, starter: starter, tasks: make(chan func()),
		panes: map[uint64]*pane{}, running: map[int]*pane{},
	}
	if err := detach(dir); err != nil {
		return err
	}
	if starter.Waiting() {
		proc.OutliveLogin()
	}
	runtime.GOMAXPROCS(keeperProcs)
	debug.SetGCPercent(keeperGCPercent)
	stop, childEnded := catchSignals()
	if k.forker, err = newForker(); err != nil {
		return err
	}
	reserveThreads()
	if k.builds.proven, err = ownBuild(); err != nil {
		return err
	}
	if replacement {
		err = k.inherit()
	} else {
		k.sharedFDs, err = claim(dir)
	}
	if err != nil {
		return err
	}
	k.writePid()
	k.log = logfile.Open(dir.Log()).With("keeper", os.Getpid())
	k.log.Info("keeper started", "adopted", len(k.panes))
	if !replacement {
		k.startServer()
	}
	for k.phase != stopping || k.server != nil || len(k.closing.panes) > 0 {
		select {
		case task := <-k.tasks:
			task()
		case <-childEnded:
			k.reap()
		case <-stop:
			k.stop()
			k.signalServer(unix.SIGTERM)
		}
	}
	k.log.Info("keeper stopped")
	return k.failure
}

// after runs task on the loop.
func (k *keeper) after(delay time.Duration, task func()) *time.Timer {
	return time.AfterFunc(delay, func() { k.tasks <- task })
}

// detach lets go of the caller's directory and descriptors: a script that
// waits for its pipe to close, or unmounts a disk, must not wait for us.
func detach(dir host.Dir) error {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		// Whatever this process opened itself is close-on-exec.
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > unix.Stderr && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
	if err := os.Setenv(host.DirVariable, string(dir)); err != nil {
		return err
	}
	return os.Chdir("/")
}

// catchSignals also catches those that Go would leave ignored if they came so
// from nohup or a script's &. An ignored signal stays ignored in a child,
// while a caught one goes back to its default.
func catchSignals() (stop, childEnded chan os.Signal) {
	stop, childEnded = make(chan os.Signal, 1), make(chan os.Signal, 1)
	if !signal.Ignored(unix.SIGINT) {
		signal.Notify(stop, unix.SIGINT)
	}
	signal.Notify(stop, unix.SIGTERM)
	signal.Notify(childEnded, unix.SIGCHLD)
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGPIPE, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU, unix.SIGCONT)
	return stop, childEnded
}

// inherit takes over from a keeper that died, out of the hands of its server.
func (k *keeper) inherit() error {
	l, err := linkFrom(inheritedFd)
	if err != nil {
		return err
	}
	h, err := receiveHandover(l)
	if err != nil {
		return err
	}
	orphans, err := watchOrphans(func(pid int, exit Exit) { k.tasks <- func() { k.ended(pid, exit) } })
	if err != nil {
		return err
	}
	k.sharedFDs, k.phase = h.sharedFDs, serving
	for _, m := range h.held {
		k.hold(&pane{id: m.Pane, pid: m.Pid, master: m.attached(), exit: m.Exit})
		if m.Exit != nil {
			continue
		}
		if err := orphans.add(m.Pid); err != nil {
			return err
		}
	}
	for pid, id := range h.closing {
		k.running[pid] = &pane{id: id, pid: pid, master: noFd}
		k.endSession(k.running[pid])
		if err := orphans.add(pid); err != nil {
			return err
		}
	}
	k.serve(&server{pid: h.from, link: l, ready: true, adopted: true})
	return nil
}

// stop refuses new callers. The panes are closed once the server has gone,
// so that it records none of them as having ended.
func (k *keeper) stop() {
	if k.phase == stopping {
		return
	}
	k.phase = stopping
	if k.owns(k.dir) {
		k.dir.RemoveSocket()
	}
	if k.server == nil {
		k.closeEverything()
		return
	}
	k.after(exitGrace, k.killServer)
}

func (k *keeper) closeEverything() {
	closeAll(k.listener)
	for id := range k.panes {
		k.close(id, nil)
	}
}
