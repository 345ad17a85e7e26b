package proc

import (
	"maps"
	"slices"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// SSTOP and SZOMB of sys/proc.h.
const stoppedState, zombieState = 4, 5

// Lacking names each thing that tty7 needs of the kernel and does not find. Every macOS has all.
func Lacking() []string { return nil }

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

// asleep counts threads, since the process table calls every living process runnable.
func asleep(pid int) bool {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat != stoppedState && info.Proc.P_stat != zombieState && runningThreads(pid) == 0
}

func argv(pid int) []string {
	words, _ := (&process.Process{Pid: int32(pid)}).CmdlineSlice()
	return words
}

func parents() (map[int]int, error) {
	table, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	parents := make(map[int]int, len(table))
	for i := range table {
		parents[int(table[i].Proc.P_pid)] = int(table[i].Eproc.Ppid)
	}
	return parents, err
}

func childLister() func(pid int) []int {
	table, _ := parents()
	return childrenAmong(table)
}

func allPids() ([]int, error) {
	table, err := parents()
	return slices.Sorted(maps.Keys(table)), err
}

func listening(processes []Process) []Port { return listeningByLsof("/usr/sbin/lsof", processes) }
