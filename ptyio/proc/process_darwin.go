package proc

import (
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// zombieState is SZOMB of sys/proc.h.
const zombieState = 5

// Cwd returns the working directory of pid.
func Cwd(pid int) (string, error) {
	return (&process.Process{Pid: int32(pid)}).Cwd()
}

func statusOf(pid int) (status, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return status{}, err
	}
	s := status{name: unix.ByteSliceToString(info.Proc.P_comm[:]), parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid)}
	s.ended = info.Proc.P_stat == zombieState
	return s, nil
}

// asleep has to ask ps: the process table calls every living process runnable.
func asleep(pid int) bool {
	states, _ := (&process.Process{Pid: int32(pid)}).Status()
	return slices.Contains(states, process.Sleep) || slices.Contains(states, process.Idle)
}

func argv(pid int) []string {
	words, _ := (&process.Process{Pid: int32(pid)}).CmdlineSlice()
	return words
}

// childLister reads the process table once, for all the questions of one walk.
func childLister() func(pid int) []int {
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	children := map[int][]int{}
	for i := range table {
		parent := int(table[i].Eproc.Ppid)
		children[parent] = append(children[parent], int(table[i].Proc.P_pid))
	}
	return func(pid int) []int { return slices.Sorted(slices.Values(children[pid])) }
}

func allPids() ([]int, error) {
	table, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	pids := make([]int, len(table))
	for i := range table {
		pids[i] = int(table[i].Proc.P_pid)
	}
	return pids, err
}

// listening asks lsof once for all of the processes, since each run takes tens of milliseconds.
func listening(processes []Process) []Port {
	pids := make([]string, len(processes))
	for i, p := range processes {
		pids[i] = strconv.Itoa(p.Pid)
	}
	// It fails if it finds nothing.
	listing, _ := exec.Command("/usr/sbin/lsof", "-nP", "-a", "-p", strings.Join(pids, ","), "-iTCP", "-sTCP:LISTEN", "-Fpn").Output()
	var ports []Port
	owner := -1
	for field := range strings.FieldsSeq(string(listing)) {
		if field[0] == 'p' {
			owner = slices.Index(pids, field[1:])
		} else if host, number, err := net.SplitHostPort(field[1:]); field[0] == 'n' && err == nil && owner >= 0 {
			port, _ := strconv.Atoi(number)
			ports = append(ports, Port{Port: port, Pid: processes[owner].Pid, Name: processes[owner].Name, Addr: host})
		}
	}
	return ports
}
