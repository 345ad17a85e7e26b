package keeper

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// readyTimeout ends a server that hangs while it starts. Recovering thousands of panes takes seconds at worst.
	readyTimeout = 60 * time.Second
	// exitGrace is for a server that is stopping or restarting to send its last replies.
	exitGrace = 3 * time.Second

	firstBackoff = 20 * time.Millisecond
	maxBackoff   = 5 * time.Second
)

// backoff is the pause after so many failures in a row. One failure earns none.
func backoff(failures int) time.Duration {
	if failures <= 1 {
		return 0
	}
	return min(firstBackoff<<min(failures-2, 16), maxBackoff)
}

// server is one run of the server process.
type server struct {
	pid     int
	link    *link
	build   *build
	adopted bool // it started this keeper, so it is our parent and not our child
	ready   bool
	failure string // its own account of why it cannot start
	exit    *Exit
}

func (k *keeper) startServer() {
	if k.phase == stopping {
		return
	}
	if err := k.renew(k.dir); err != nil {
		k.log.Error("cannot make the lock and the socket again", "error", err)
	}
	for id, p := range k.panes {
		if p.master == noFd { // The last server could not hand its terminal over.
			k.close(id, nil)
		}
	}
	s, err := k.forkServer()
	if err != nil {
		k.serverFailed(err)
		return
	}
	k.log.Info("server started", "pid", s.pid, "program", s.build.path, "panes", len(k.panes))
	// The deadline is on the link itself, so that it also ends a handover that nobody reads.
	_ = s.link.conn.SetDeadline(time.Now().Add(readyTimeout))
	k.serve(s)
	origin := Origin{First: k.phase == starting, Failures: k.failures}
	if s.build == k.builds.proven {
		origin.FailedRestart = k.builds.refusal
	}
	closing := map[int]uint64{}
	for _, c := range k.closing.panes {
		closing[c.pid] = c.id
	}
	k.tell(k.hello(origin, closing))
	for id, p := range k.panes {
		k.tell(heldMessage(id, p.pid, p.exit, p.master))
	}
	k.tell(message{Kind: kindComplete})
}

func (k *keeper) forkServer() (*server, error) {
	b, err := k.builds.choose(k.failures)
	if err != nil {
		return nil, err
	}
	ours, theirs, err := newLink()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	// Its own session keeps it from the Ctrl-C that stops a keeper in the foreground.
	pid, err := syscall.ForkExec(b.runnable(), []string{b.path, "serve"}, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2, theirs.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		ours.conn.Close()
		return nil, fmt.Errorf("cannot run %s: %w", b.path, err)
	}
	return &server{pid: pid, link: ours, build: b}, nil
}

// serve listens to s until its link ends, which is how the keeper learns of its death.
func (k *keeper) serve(s *server) {
	k.server = s
	go func() {
		for {
			m, err := s.link.receive()
			if err != nil {
				k.tasks <- k.serverGone
				return
			}
			k.tasks <- func() { k.handle(m) }
		}
	}()
}

func (k *keeper) handle(m message) {
	s := k.server
	reply := func(r message) {
		if k.server == s {
			r.Kind, r.ID = kindReply, m.ID
			k.tell(r)
		}
	}
	switch m.Kind {
	case kindReady:
		k.serverReady()
	case kindFail:
		s.failure = m.Error
	case kindSpawn:
		reply(k.spawn(m))
	case kindRelease:
		k.release(m.Pane)
	case kindClose:
		k.close(m.Pane, func() { reply(message{}) })
	case kindRestart:
		k.builds.requested = m.Program
		k.after(exitGrace, func() {
			if k.server == s {
				k.killServer()
			}
		})
		reply(message{})
	case kindStop:
		k.stop()
		reply(message{})
	default:
		reply(message{Error: fmt.Sprintf("the keeper is too old for %q; use `tty7 server restart --hard`, which ends every pane", m.Kind)})
	}
}

// tell sends to the server, if there is one. A server that misses a message is
// replaced, since its successor starts from the whole truth.
func (k *keeper) tell(m message) {
	if k.server != nil && k.server.link.send(m) != nil {
		k.signalServer(unix.SIGKILL)
	}
}

func (k *keeper) serverReady() {
	s := k.server
	s.ready, k.failures = true, 0
	_ = s.link.conn.SetDeadline(time.Time{})
	if s.build != nil {
		k.builds.prove(s.build)
	}
	if k.phase == starting {
		k.phase = serving
		k.starter.Report(nil)
	}
}

func (k *keeper) killServer() {
	k.signalServer(unix.SIGKILL)
}

// signalServer does nothing once the server's pid may be someone else's.
func (k *keeper) signalServer(signal unix.Signal) {
	if s := k.server; s != nil && s.exit == nil && (!s.adopted || s.pid == os.Getppid()) {
		_ = unix.Kill(s.pid, signal)
	}
}

func (k *keeper) serverGone() {
	s := k.server
	k.killServer() // Two servers must never run at once.
	var status unix.WaitStatus
	if s.exit == nil && !s.adopted {
		if _, err := wait(s.pid, &status, 0); err == nil {
			s.exit = new(exitOf(status))
		}
	}
	s.link.conn.Close()
	k.server = nil
	switch {
	case k.phase == stopping:
		k.closeEverything()
	case s.ready:
		k.log.Warn("server ended", "pid", s.pid, "how", s.exit.describe())
		k.startServer()
	case s.failure != "":
		k.serverFailed(errors.New(s.failure))
	default:
		k.serverFailed(fmt.Errorf("the server ended before it was ready (%s); see %s", s.exit.describe(), k.dir.Log()))
	}
}

// serverFailed gives up only while there is nothing to lose.
func (k *keeper) serverFailed(reason error) {
	k.log.Error("server did not start", "error", reason)
	if k.phase == starting {
		k.failure = reason
		k.stop()
		return
	}
	k.builds.failed(reason)
	k.failures++
	k.after(backoff(k.failures), k.startServer)
}

func (e *Exit) describe() string {
	switch {
	case e == nil:
		return "cause unknown"
	case e.Signal != 0:
		return unix.SignalName(unix.Signal(e.Signal))
	}
	return fmt.Sprintf("exit status %d", e.Code)
}
