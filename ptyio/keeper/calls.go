package keeper

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// settledAfter is how long a keeper must live for its death to count as news rather than a failure to start.
const settledAfter = 100 * time.Millisecond

var errKeeperDied = errors.New("the keeper died while it was starting the command, which may have begun; try again")

// call is a request that awaits its reply.
type call struct {
	request message
	forking bool
	done    chan struct{}
	process Process
	err     error
}

func (c *Client) call(request message) (Process, error) {
	c.mu.Lock()
	c.lastCall++
	request.ID = c.lastCall
	pending := &call{request: request, done: make(chan struct{})}
	c.calls[request.ID] = pending
	l := c.link
	c.mu.Unlock()
	_ = l.send(request) // If this keeper is dead, heal repeats the request to the next.
	<-pending.done
	return pending.process, pending.err
}

// notify sends what a dead keeper's successor has no need to hear.
func (c *Client) notify(m message) {
	c.mu.Lock()
	l := c.link
	c.mu.Unlock()
	_ = l.send(m)
}

// listen never waits for a caller or for the keeper's attention, so that neither can stall the other.
func (c *Client) listen(l *link) {
	var replacement *exec.Cmd
	for failures := 0; ; failures++ {
		began := time.Now()
		for l != nil {
			m, err := l.receive()
			if err != nil {
				l.conn.Close()
				break
			}
			c.dispatch(m)
		}
		if replacement != nil {
			_ = replacement.Process.Kill() // Two keepers must never run at once.
			_ = replacement.Wait()
		}
		if time.Since(began) > settledAfter {
			failures = 0
		}
		time.Sleep(backoff(failures))
		c.log.Warn("the keeper has gone; starting another")
		var err error
		if l, replacement, err = c.heal(); err != nil {
			c.log.Error("cannot start a keeper", "error", err)
		}
	}
}

func (c *Client) dispatch(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pending := c.calls[m.ID]
	switch {
	case m.Kind == kindExit:
		c.ended(m)
	case m.Kind == kindClosed:
		delete(c.closing, m.Pid)
	case pending == nil:
		closeAll(m.fds...)
	case m.Kind == kindForking:
		pending.forking = true
	case m.Errno != 0:
		c.finish(pending, syscall.Errno(m.Errno))
	case m.Error != "":
		c.finish(pending, errors.New(m.Error))
	case pending.request.Kind != kindSpawn:
		c.finish(pending, nil)
	case m.attached() == noFd:
		c.finish(pending, errTerminalDropped)
	default:
		pending.process = c.hold(m)
		c.finish(pending, nil)
	}
}

func (c *Client) finish(pending *call, err error) {
	delete(c.calls, pending.request.ID)
	pending.err = err
	close(pending.done)
}

// heal starts a keeper of this server's own build and hands it everything. A
// failure in the handover shows as the end of the link that it returns.
func (c *Client) heal() (*link, *exec.Cmd, error) {
	l, theirs, err := newLink()
	if err != nil {
		return nil, nil, explainShortage(err)
	}
	replacement := &exec.Cmd{
		Path: c.self.runnable(), Args: []string{c.self.path, "keeper"},
		Env: append(os.Environ(), replacementVariable+"=1"), Stderr: os.Stderr, ExtraFiles: []*os.File{theirs},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = replacement.Start()
	theirs.Close()
	if err != nil {
		l.conn.Close()
		return nil, nil, explainShortage(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link, c.keeperPid = l, replacement.Process.Pid
	if err := c.handOver(l); err != nil {
		_ = replacement.Process.Kill() // It must not carry on with some of the panes.
	}
	var repeats []message
	for _, id := range slices.Sorted(maps.Keys(c.calls)) {
		if pending := c.calls[id]; pending.forking {
			c.finish(pending, errKeeperDied)
		} else {
			repeats = append(repeats, pending.request)
		}
	}
	go func() {
		for _, request := range repeats {
			_ = l.send(request)
		}
	}()
	return l, replacement, nil
}

func (c *Client) handOver(l *link) error {
	if err := l.send(c.sharedFDs.hello(Origin{}, c.closing)); err != nil {
		return err
	}
	for _, p := range c.panes {
		if p.closing {
			continue
		}
		raw, err := p.Master.SyscallConn()
		if err != nil {
			return err
		}
		offer := func(master uintptr) { err = l.send(heldMessage(p.Pane, p.Pid, p.Exit, int(master))) }
		if closed := raw.Control(offer); closed != nil {
			err = l.send(heldMessage(p.Pane, p.Pid, p.Exit, noFd))
		}
		if err != nil {
			return err
		}
	}
	return l.send(message{Kind: kindComplete})
}
