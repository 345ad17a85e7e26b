package proc

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// These are the answers for a system with no /proc. macOS uses them, and the tests run them on Linux.

// guessReader is hasReader where the kernel does not say what a process waits for. In line mode only the
// prompt for a password can be told from a program that sleeps for another reason.
func guessReader(master *os.File) bool {
	job := foregroundJob(master)
	return allAsleep(job) && (!LineMode(master) || Silent(master))
}

// sessionIsEmpty is SessionEnded by a look at every process.
func sessionIsEmpty(leader int) bool {
	members, err := Sessions(func(session int) bool { return session == leader })
	return err == nil && len(members) == 0
}

// childrenAmong indexes a table of each process's parent, for all the questions of one walk.
func childrenAmong(parents map[int]int) func(pid int) []int {
	children := map[int][]int{}
	for pid, parent := range parents {
		children[parent] = append(children[parent], pid)
	}
	return func(pid int) []int { return slices.Sorted(slices.Values(children[pid])) }
}

// listeningByLsof asks once for all of the processes, since each run takes tens of milliseconds.
func listeningByLsof(lsof string, processes []Process) []Port {
	if len(processes) == 0 {
		return nil
	}
	pids := make([]string, len(processes))
	for i, p := range processes {
		pids[i] = strconv.Itoa(p.Pid)
	}
	// It fails if it finds nothing.
	listing, _ := exec.Command(lsof, "-nP", "-a", "-p", strings.Join(pids, ","), "-iTCP", "-sTCP:LISTEN", "-Fptn").Output()
	var ports []Port
	owner, anywhere := -1, ""
	for field := range strings.FieldsSeq(string(listing)) {
		switch value := field[1:]; field[0] {
		case 'p':
			owner = slices.Index(pids, value)
		case 't':
			anywhere = map[string]string{"IPv4": "0.0.0.0", "IPv6": "::"}[value]
		case 'n':
			if host, number, err := net.SplitHostPort(value); err == nil && owner >= 0 {
				port, _ := strconv.Atoi(number)
				ports = append(ports, Port{Port: port, Pid: processes[owner].Pid, Name: processes[owner].Name, Addr: strings.Replace(host, "*", anywhere, 1)})
			}
		}
	}
	return ports
}
