package keeper

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"tty7/internal/host"
	"tty7/internal/logfile"
	"tty7/ptyio/proc"
)

// maxAncestry bounds the walk from a process up to its pane.
const maxAncestry = 1024

// Process is a pane's process and terminal.
type Process struct {
	Pane uint64
	Pid  int
	// Master is non-blocking and pollable. Leave it open until the pane is
	// released or closed: it is what a new keeper would be given.
	Master *os.File
	Exit   *Exit // nil while it runs
}

// Client is the server's line to the keeper. It is safe for concurrent use,
// and if the keeper dies it starts another, while calls wait.
type Client struct {
	sharedFDs sharedFDs
	self      *build
	log       *slog.Logger
	listener  *net.UnixListener
	memory    *os.File
	initial   []Process
	origin    Origin

	mu        sync.Mutex
	link      *link
	keeperPid int
	panes     map[uint64]*held
	running   map[int]uint64 // pid to pane
	closing   map[int]uint64 // pid to pane, for those that the next keeper would have to end
	calls     map[uint64]*call
	lastCall  uint64
	exits     []*held // not yet reported
	exited    *sync.Cond
}

// held mirrors one of the keeper's panes.
type held struct {
	Process
	closing bool
}

// Connect takes what the keeper that started this process holds.
func Connect(dir host.Dir) (*Client, error) {
	if _, err := unix.Getsockname(inheritedFd); err != nil {
		return nil, errors.New("only the keeper starts a server; use `tty7 server start`")
	}
	l, err := linkFrom(inheritedFd)
	if err != nil {
		return nil, err
	}
	c := &Client{
		log: logfile.Open(dir.Log()), link: l,
		panes: map[uint64]*held{}, running: map[int]uint64{}, closing: map[int]uint64{}, calls: map[uint64]*call{},
	}
	c.exited = sync.NewCond(&c.mu)
	if err := c.takeOver(); err != nil {
		c.Fail(err)
		return nil, err
	}
	reserveThreads()
	go c.listen(l)
	return c, nil
}

func (c *Client) takeOver() error {
	h, err := receiveHandover(c.link)
	if err != nil {
		return err
	}
	c.sharedFDs, c.keeperPid, c.origin = h.sharedFDs, h.from, h.origin
	maps.Copy(c.closing, h.closing)
	for _, m := range h.held {
		if m.attached() == noFd {
			return fileLimitError()
		}
		c.initial = append(c.initial, c.hold(m))
	}
	slices.SortFunc(c.initial, func(a, b Process) int { return cmp.Compare(a.Pane, b.Pane) })
	if c.self, err = ownBuild(); err != nil {
		return err
	}
	// The server gets copies, so that nothing it closes is missing from a later handover.
	if c.memory, err = fileCopy(h.memory, "shared memory"); err != nil {
		return err
	}
	socket, err := fileCopy(h.listener, "socket")
	if err != nil {
		return err
	}
	defer socket.Close()
	listener, err := net.FileListener(socket)
	if err != nil {
		return err
	}
	c.listener = listener.(*net.UnixListener)
	return nil
}

func fileCopy(fd int, name string) (*os.File, error) {
	copied, err := duplicate(uintptr(fd))
	if err != nil {
		return nil, explainShortage(err)
	}
	return os.NewFile(uintptr(copied), name), nil
}

// Listener is the server's socket. Callers queue on it while no server runs.
func (c *Client) Listener() *net.UnixListener { return c.listener }

// Memory is the file that outlives servers. It is empty for the first one.
func (c *Client) Memory() *os.File { return c.memory }

// Processes lists what the keeper held at Connect, by pane.
func (c *Client) Processes() []Process { return c.initial }

// Process is the one that is held for a pane now, with its end if that has come.
func (c *Client) Process(pane uint64) (Process, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.panes[pane]; p != nil {
		return p.Process, true
	}
	return Process{}, false
}

// Held counts the terminals that are held.
func (c *Client) Held() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.panes)
}

// Origin is what came before this server.
func (c *Client) Origin() Origin { return c.origin }

// KeeperPid is the id of the current keeper.
func (c *Client) KeeperPid() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.keeperPid
}

// OnExit has report called, from one goroutine, for each process that ends
// after Connect, unless its pane has been closed or released. A quick one may
// be reported before Spawn returns. Call it once.
func (c *Client) OnExit(report func(pane uint64, exit Exit)) {
	go func() {
		for {
			report(c.nextExit())
		}
	}()
}

func (c *Client) nextExit() (uint64, Exit) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		for len(c.exits) == 0 {
			c.exited.Wait()
		}
		p := c.exits[0]
		c.exits = c.exits[1:]
		if c.panes[p.Pane] == p && !p.closing {
			return p.Pane, *p.Exit
		}
	}
}

// Ready tells the keeper that this server works.
func (c *Client) Ready() { c.notify(message{Kind: kindReady}) }

// Fail gives the reason why this server cannot start, which `server start` shows. Exit after it.
func (c *Client) Fail(reason error) { c.notify(message{Kind: kindFail, Error: reason.Error()}) }

// Release says that the pane's exit is recorded, so that the keeper can forget
// it. Nothing is killed, and closing Master is left to the caller.
func (c *Client) Release(pane uint64) {
	c.mu.Lock()
	c.forget(pane)
	c.mu.Unlock()
	c.notify(message{Kind: kindRelease, Pane: pane})
}

// Close closes Master, which hangs the pane up, kills what is left of its
// session after a grace, and releases it. It returns when they are gone.
func (c *Client) Close(pane uint64) error {
	c.mu.Lock()
	p := c.panes[pane]
	if p != nil {
		p.closing, c.closing[p.Pid] = true, pane
	}
	c.mu.Unlock()
	if p != nil {
		p.Master.Close()
	}
	_, err := c.call(message{Kind: kindClose, Pane: pane})
	c.mu.Lock()
	defer c.mu.Unlock()
	if p != nil {
		delete(c.closing, p.Pid)
	}
	if c.panes[pane] == p {
		c.forget(pane)
	}
	return err
}

// Restart makes program the next server; this one must then exit. If program
// does not get ready, the keeper goes back to this server's build.
func (c *Client) Restart(program string) error {
	_, err := c.call(message{Kind: kindRestart, Program: program})
	return err
}

// Stop removes the socket. This server must then exit, and the keeper ends every pane and itself.
func (c *Client) Stop() error {
	_, err := c.call(message{Kind: kindStop})
	return err
}

// PaneOf finds the pane that pid runs in: the nearest whose session it or an ancestor is in.
func (c *Client) PaneOf(pid int) (uint64, bool) {
	for range maxAncestry {
		session, err := unix.Getsid(pid)
		if pid <= 1 || err != nil {
			break
		}
		c.mu.Lock()
		pane, found := c.running[session]
		c.mu.Unlock()
		if found {
			return pane, true
		}
		// The ancestors up to the session's leader are all in that session.
		if above, _ := proc.Parent(session); above != 0 {
			pid = above
		} else {
			pid, _ = proc.Parent(pid)
		}
	}
	return 0, false
}

// hold mirrors the pane that m carries, and returns the one copy of it.
func (c *Client) hold(m message) Process {
	if p := c.panes[m.Pane]; p != nil && p.Pid == m.Pid {
		closeAll(m.fds...)
		return p.Process
	}
	c.forget(m.Pane)
	master := os.NewFile(uintptr(m.attached()), fmt.Sprintf("terminal of %%%d", m.Pane))
	p := &held{Process: Process{Pane: m.Pane, Pid: m.Pid, Master: master, Exit: m.Exit}}
	c.panes[m.Pane] = p
	if m.Exit == nil {
		c.running[m.Pid] = m.Pane
	}
	return p.Process
}

func (c *Client) forget(pane uint64) {
	if p := c.panes[pane]; p != nil {
		delete(c.panes, pane)
		if c.running[p.Pid] == pane {
			delete(c.running, p.Pid)
		}
	}
}

func (c *Client) ended(m message) {
	if p := c.panes[m.Pane]; p != nil && p.Pid == m.Pid && p.Exit == nil {
		p.Exit = m.Exit
		delete(c.running, p.Pid)
		c.exits = append(c.exits, p)
		c.exited.Signal()
	}
}
