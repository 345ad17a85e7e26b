// Package proc asks the kernel about a pane's terminal and processes.
//
// Every answer is one sample of something that may change at once, and a
// process that has gone is simply left out. On Linux the cost of a question
// about a pane depends on that pane alone. A master is a non-blocking file
// that others are reading, so nothing here calls its Fd method.
package proc

import (
	"cmp"
	"errors"
	"net"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxTree bounds the walk of a pane in which a fork bomb runs.
const maxTree = 4096

var errNoForeground = errors.New("the terminal has no foreground process")

// status is the kernel's summary of one process.
type status struct {
	name          string
	ended         bool
	parent, group int
}

// Process is one line of a pane's process tree.
type Process struct {
	Pid        int
	Name       string
	Depth      int
	Foreground bool
}

// Foreground is the program that has the terminal.
type Foreground struct {
	// Group is its process group.
	Group int
	Pid   int
	Name  string
	// Argv is empty in the middle of an exec, which gives the process its new name first.
	Argv []string
}

// Port is a TCP port on which a process listens.
type Port struct {
	Port int
	Pid  int
	Name string
	Addr string
}

// Peer returns who is at the other end of a connection.
func Peer(conn *net.UnixConn) (pid, uid int, err error) {
	err = control(conn, func(fd int) (err error) {
		pid, uid, err = peer(fd)
		return err
	})
	return pid, uid, err
}

// ForegroundOf returns the leader of the terminal's foreground job or, when
// that has ended as the head of a pipeline does, the first member left.
func ForegroundOf(master *os.File) (Foreground, error) {
	group, err := foregroundGroup(master)
	if err != nil {
		return Foreground{}, err
	}
	if leader, ok := living(group); ok {
		return Foreground{Group: group, Pid: group, Name: leader.name, Argv: argv(group)}, nil
	}
	job := foregroundJob(master)
	if len(job) == 0 {
		return Foreground{}, errNoForeground
	}
	return Foreground{Group: group, Pid: job[0].Pid, Name: job[0].Name, Argv: argv(job[0].Pid)}, nil
}

// ForegroundGroup is the process group that has the terminal, or 0. It never blocks.
func ForegroundGroup(master *os.File) int {
	group, _ := foregroundGroup(master)
	return max(group, 0)
}

func foregroundGroup(master *os.File) (group int, err error) {
	err = control(master, func(fd int) (err error) {
		group, err = ioctlInt(fd, unix.TIOCGPGRP)
		return err
	})
	if err == nil && group <= 0 {
		err = errNoForeground
	}
	return group, err
}

func foregroundJob(master *os.File) []Process {
	leader, err := sessionLeader(master)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(Tree(leader, master), func(p Process) bool { return !p.Foreground })
}

// Tree lists pid and its living descendants, each parent before its children.
func Tree(pid int, master *os.File) []Process {
	group, _ := foregroundGroup(master)
	children := childLister()
	var tree []Process
	var visit func(pid, depth int)
	visit = func(pid, depth int) {
		if len(tree) == maxTree {
			return
		}
		s, ok := living(pid)
		if !ok {
			return
		}
		tree = append(tree, Process{Pid: pid, Name: s.name, Depth: depth, Foreground: s.group == group})
		for _, child := range children(pid) {
			visit(child, depth+1)
		}
	}
	visit(pid, 0)
	return tree
}

// Alone reports whether pid has no living child.
func Alone(pid int) bool {
	return !slices.ContainsFunc(childLister()(pid), Alive)
}

// Alive reports whether pid exists and has not ended.
func Alive(pid int) bool {
	_, ok := living(pid)
	return ok
}

// Asleep reports whether pid is waiting for something rather than running.
func Asleep(pid int) bool { return asleep(pid) }

// Parent returns the parent of pid.
func Parent(pid int) (int, bool) {
	s, err := statusOf(pid)
	return s.parent, err == nil
}

// Argv is a process's arguments, or nil if it has gone.
func Argv(pid int) []string { return argv(pid) }

func living(pid int) (status, bool) {
	s, err := statusOf(pid)
	return s, err == nil && !s.ended
}

// Sessions returns the living members of those sessions that wanted accepts.
// The kernel has no index by session, so this alone looks at every process:
// ask about many sessions at once.
func Sessions(wanted func(session int) bool) (map[int][]int, error) {
	pids, err := allPids()
	if err != nil {
		return nil, err
	}
	members := map[int][]int{}
	for _, pid := range pids {
		if session, err := unix.Getsid(pid); err == nil && wanted(session) && Alive(pid) {
			members[session] = append(members[session], pid)
		}
	}
	return members, nil
}

// Ports lists where the processes listen, by port. A socket that several of
// them share is given once, for the first.
func Ports(processes []Process) []Port {
	ports := listening(processes)
	slices.SortStableFunc(ports, func(a, b Port) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Addr, b.Addr))
	})
	return slices.CompactFunc(ports, func(a, b Port) bool { return a.Port == b.Port && a.Addr == b.Addr })
}

// control lends the descriptor of a file or connection, leaving it non-blocking.
func control(c syscall.Conn, use func(fd int) error) error {
	raw, err := c.SyscallConn()
	if err != nil {
		return err
	}
	var failure error
	if err := raw.Control(func(fd uintptr) { failure = use(int(fd)) }); err != nil {
		return err
	}
	return failure
}
