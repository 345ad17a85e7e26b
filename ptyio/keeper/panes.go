package keeper

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// pane is what the keeper knows of one, from its spawn until it is released or closed.
type pane struct {
	id     uint64
	pid    int
	master int
	exit   *Exit
}

func (k *keeper) hold(p *pane) {
	k.panes[p.id] = p
	if p.exit == nil {
		k.running[p.pid] = p
	}
}

// spawn returns the reply. A pane that is already held is not started again.
func (k *keeper) spawn(request message) message {
	p, held := k.panes[request.Pane]
	if !held {
		var err error
		if p, err = k.start(request); err != nil {
			return failedSpawn(err)
		}
		k.hold(p)
	}
	return heldMessage(p.id, p.pid, p.exit, p.master)
}

func (k *keeper) start(request message) (*pane, error) {
	if k.phase == stopping {
		return nil, errors.New("the server is stopping")
	}
	if request.Deadline != 0 && time.Now().UnixNano() > request.Deadline {
		return nil, errors.New("its deadline passed before the keeper could start it")
	}
	if len(k.panes) >= paneCapacity() {
		return nil, fileLimitError()
	}
	master, slave, err := openTerminal(request.Cols, request.Rows)
	if err != nil {
		return nil, fmt.Errorf("cannot open a terminal: %w", explainShortage(err))
	}
	defer slave.Close()
	k.tell(message{Kind: kindForking, ID: request.ID})
	pid, err := k.forker.fork(func() (int, error) { return forkOnTerminal(request, slave.Name()) })
	if err != nil {
		closeAll(master)
		return nil, err
	}
	return &pane{id: request.Pane, pid: pid, master: master}, nil
}

// openTerminal returns the master bare and non-blocking, as the server needs it.
func openTerminal(cols, rows int) (master int, slave *os.File, err error) {
	file, slave, err := pty.Open()
	if err != nil {
		return noFd, nil, err
	}
	defer file.Close()
	if master, err = bareCopy(file); err == nil {
		err = errors.Join(
			pty.Setsize(slave, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}),
			eraseWholeCharacters(master),
			unix.SetNonblock(master, true),
		)
	}
	if err != nil {
		closeAll(master)
		slave.Close()
		return noFd, nil, err
	}
	return master, slave, nil
}

// eraseWholeCharacters makes a backspace in line mode remove all the bytes of a UTF-8 character.
func eraseWholeCharacters(terminal int) error {
	modes, err := unix.IoctlGetTermios(terminal, getTermios)
	if err != nil {
		return err
	}
	modes.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(terminal, setTermios, modes)
}

// forkOnTerminal runs in the forker, which cannot see the keeper's descriptors
// and so opens the terminal by name. Go gives the child back the file limit
// that the keeper was started with.
func forkOnTerminal(request message, terminal string) (int, error) {
	slave, err := unix.Open(terminal, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, fmt.Errorf("cannot open %s: %w", terminal, explainShortage(err))
	}
	defer unix.Close(slave)
	return syscall.ForkExec(request.Program, request.Argv, &syscall.ProcAttr{
		Dir: request.Dir, Env: request.Env,
		Files: []uintptr{uintptr(slave), uintptr(slave), uintptr(slave)},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
}

// failedSpawn passes on a bare errno, which only fork and exec return, for the client to interpret.
func failedSpawn(err error) message {
	errno, _ := err.(syscall.Errno) //nolint:errorlint // A wrapped one has already been explained.
	return message{Error: err.Error(), Errno: int(errno)}
}

// reap collects every child that has ended. It runs on the loop, as spawn
// does, so no child can be collected before it is known.
func (k *keeper) reap() {
	for {
		var status unix.WaitStatus
		pid, err := wait(-1, &status, unix.WNOHANG)
		if err != nil || pid <= 0 {
			return
		}
		if k.server != nil && pid == k.server.pid {
			k.server.exit = new(exitOf(status))
		}
		k.ended(pid, exitOf(status))
	}
}

func wait(pid int, status *unix.WaitStatus, options int) (int, error) {
	for {
		if ended, err := unix.Wait4(pid, status, options, nil); !errors.Is(err, unix.EINTR) {
			return ended, err
		}
	}
}

func (k *keeper) ended(pid int, exit Exit) {
	p, ok := k.running[pid]
	if !ok {
		return
	}
	delete(k.running, pid)
	p.exit = &exit
	if k.panes[p.id] == p {
		k.tell(message{Kind: kindExit, Pane: p.id, Pid: pid, Exit: p.exit})
	} else {
		k.sweep()
	}
}

// release forgets the pane, and returns it if it was held.
func (k *keeper) release(id uint64) *pane {
	p := k.panes[id]
	if p != nil {
		delete(k.panes, id)
		closeAll(p.master)
	}
	return p
}
