package proc

import (
	"encoding/binary"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// soon stands for a wait whose end is not known, and may be near.
const soon = time.Nanosecond

// NextWake is how soon a job may go on with no input: the shortest timeout with which one of its
// threads waits, or almost none if one is running. It is zero if nothing will wake it.
//
// An event loop such as Node's watches the terminal all the time, so only this tells its pause from its question.
func NextWake(job []Process) (next time.Duration) {
	for _, p := range job {
		threads, _ := numberedEntries(procPath(p.Pid, "task"))
		for _, thread := range threads {
			call, _ := os.ReadFile(procPath(p.Pid, "task/"+strconv.Itoa(thread)+"/syscall"))
			if timeout := timeoutOf(p.Pid, strings.Fields(string(call))); timeout > 0 && (next == 0 || timeout < next) {
				next = timeout
			}
		}
	}
	return next
}

// timeoutOf takes a system call's number and its six arguments. Waits on a futex do not count, since
// the idle threads of Go, Java and V8 have timed ones for ever.
func timeoutOf(pid int, call []string) time.Duration {
	if len(call) == 1 && call[0] == "running" {
		return soon
	} else if len(call) < 7 {
		return 0
	}
	argument := func(n int) uint64 {
		value, _ := strconv.ParseUint(call[1+n], 0, 64)
		return value
	}
	switch number, _ := strconv.Atoi(call[0]); number {
	case unix.SYS_EPOLL_PWAIT, sysEpollWait:
		return time.Duration(int32(argument(3))) * time.Millisecond
	case sysPoll:
		return time.Duration(int32(argument(2))) * time.Millisecond
	case unix.SYS_EPOLL_PWAIT2:
		return timeAt(pid, argument(3), time.Nanosecond)
	case unix.SYS_PPOLL:
		return timeAt(pid, argument(2), time.Nanosecond)
	case unix.SYS_PSELECT6:
		return timeAt(pid, argument(4), time.Nanosecond)
	case sysSelect:
		return timeAt(pid, argument(4), time.Microsecond)
	case unix.SYS_CLOCK_NANOSLEEP:
		var now unix.Timespec
		if argument(1)&unix.TIMER_ABSTIME != 0 && unix.ClockGettime(int32(argument(0)), &now) != nil {
			return soon
		}
		return max(timeAt(pid, argument(2), time.Nanosecond)-time.Duration(now.Nano()), soon)
	}
	return 0
}

// timeAt reads a timespec or a timeval, whose second word counts in this unit. A null pointer gives zero.
func timeAt(pid int, address uint64, unit time.Duration) time.Duration {
	const word, mostSeconds = 8, 1 << 32
	if address == 0 {
		return 0
	}
	data := readMemory(pid, address, 2*word)
	if data == nil {
		return 0
	}
	seconds := min(binary.NativeEndian.Uint64(data), mostSeconds)
	return time.Duration(seconds)*time.Second + time.Duration(binary.NativeEndian.Uint64(data[word:]))*unit
}
