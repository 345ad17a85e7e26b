package proc

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Indexes into the fields of /proc/PID/stat that follow the name; see proc_pid_stat(5).
const (
	stateField    = 0
	parentField   = 1
	groupField    = 2
	threadsField  = 17
	exitCodeField = 49
)

func procPath(pid int, rest string) string {
	return "/proc/" + strconv.Itoa(pid) + "/" + rest
}

// Cwd returns the working directory of pid.
func Cwd(pid int) (string, error) {
	path, err := os.Readlink(procPath(pid, "cwd"))
	// The kernel adds this to the path of a directory that has no links left. A name may end so too.
	if before, marked := strings.CutSuffix(path, " (deleted)"); marked {
		var dir unix.Stat_t
		if unix.Stat(procPath(pid, "cwd"), &dir) == nil && dir.Nlink == 0 {
			return before, nil
		}
	}
	return path, err
}

// ZombieStatus returns how pid ended, if it has and its parent has not collected it.
func ZombieStatus(pid int) (unix.WaitStatus, bool) {
	_, fields, err := readStat(pid)
	if err != nil || !strings.ContainsAny(fields[stateField], "ZX") {
		return 0, false
	}
	// The kernel shows 0 in place of the status of a process that is not ours.
	var owner unix.Stat_t
	if unix.Stat(procPath(pid, ""), &owner) != nil || int(owner.Uid) != os.Geteuid() {
		return 0, false
	}
	code, err := strconv.Atoi(fields[exitCodeField])
	return unix.WaitStatus(code), err == nil
}

// maxStat holds a name of 64 bytes and 52 numbers of 20 digits.
const maxStat = 1280

func readStat(pid int) (name string, fields []string, err error) {
	// os.ReadFile would take four more system calls, and this is on the way of every request that types.
	file, err := unix.Open(procPath(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", nil, err
	}
	defer unix.Close(file)
	var buffer [maxStat]byte
	size, err := unix.Read(file, buffer[:])
	if err != nil {
		return "", nil, err
	}
	line := buffer[:size]
	// The name may itself hold spaces and parentheses.
	open, end := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	fields = strings.Fields(string(line[end+1:]))
	if open < 0 || end < open || len(fields) <= exitCodeField {
		return "", nil, fmt.Errorf("cannot read the status of process %d", pid)
	}
	return string(line[open+1 : end]), fields, nil
}

func statusOf(pid int) (status, error) {
	name, fields, err := readStat(pid)
	if err != nil {
		return status{}, err
	}
	s := status{name: name}
	s.parent, _ = strconv.Atoi(fields[parentField])
	s.group, _ = strconv.Atoi(fields[groupField])
	// A process whose first thread has ended shows as a zombie while the others run.
	threads, _ := strconv.Atoi(fields[threadsField])
	s.ended = strings.ContainsAny(fields[stateField], "ZX") && threads <= 1
	return s, nil
}

func asleep(pid int) bool {
	_, fields, err := readStat(pid)
	return err == nil && fields[stateField] == "S"
}

func argv(pid int) []string {
	line, _ := os.ReadFile(procPath(pid, "cmdline"))
	// A program that sets its title pads the rest with zeros.
	if line = bytes.TrimRight(line, "\x00"); len(line) == 0 {
		return nil
	}
	return strings.Split(string(line), "\x00")
}

func childLister() func(pid int) []int { return childrenOf }

// childrenOf asks each thread, since a child belongs to the one that forked it.
func childrenOf(pid int) []int {
	var children []int
	threads, _ := numberedEntries(procPath(pid, "task"))
	for _, thread := range threads {
		list, _ := os.ReadFile(procPath(pid, "task/"+strconv.Itoa(thread)+"/children"))
		children = append(children, numbers(strings.Fields(string(list)))...)
	}
	slices.Sort(children)
	return children
}

func allPids() ([]int, error) { return numberedEntries("/proc") }

func numberedEntries(path string) ([]int, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	return numbers(names), err
}

func numbers(words []string) []int {
	found := make([]int, 0, len(words))
	for _, word := range words {
		if n, err := strconv.Atoi(word); err == nil {
			found = append(found, n)
		}
	}
	return found
}
