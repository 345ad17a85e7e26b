package proc

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// maxWatched bounds how much of a select or poll set is read; a terminal comes early in it.
	maxWatched = 1024
	pollFdSize = 8
)

// hasReader reports whether a process is blocked reading the terminal, or
// waiting for it to become readable.
func hasReader(master *os.File, slave int) bool {
	// A blocked reader holds the terminal's read lock, so that even a read of nothing is refused.
	if _, err := unix.Read(slave, nil); errors.Is(err, unix.EAGAIN) {
		return true
	}
	var terminal unix.Stat_t
	if unix.Fstat(slave, &terminal) != nil {
		return false
	}
	job := foregroundJob(master)
	for _, p := range job {
		watched, err := watchedByProcess(p.Pid)
		if errors.Is(err, fs.ErrPermission) {
			return rawAndAsleep(master, job)
		}
		if slices.ContainsFunc(watched, func(fd int) bool { return isTerminal(p.Pid, fd, terminal.Rdev) }) {
			return true
		}
	}
	return false
}

func isTerminal(pid, fd int, device uint64) bool {
	var file unix.Stat_t
	if unix.Stat(procPath(pid, "fd/"+strconv.Itoa(fd)), &file) != nil || file.Mode&unix.S_IFMT != unix.S_IFCHR {
		return false
	}
	devTTY := unix.Mkdev(5, 0)
	return file.Rdev == device || file.Rdev == devTTY
}

// watchedByProcess lists the descriptors for whose input a thread of pid is waiting.
func watchedByProcess(pid int) ([]int, error) {
	var watched []int
	threads, _ := numberedEntries(procPath(pid, "task"))
	for _, thread := range threads {
		call, err := os.ReadFile(procPath(pid, "task/"+strconv.Itoa(thread)+"/syscall"))
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		watched = append(watched, watchedByCall(pid, strings.Fields(string(call)))...)
	}
	return watched, nil
}

// watchedByCall takes a system call's number and arguments. A thread that is running has none.
func watchedByCall(pid int, call []string) []int {
	if len(call) < 3 {
		return nil
	}
	number, _ := strconv.Atoi(call[0])
	first, _ := strconv.ParseUint(call[1], 0, 64)
	second, _ := strconv.ParseUint(call[2], 0, 64)
	switch number {
	case unix.SYS_PSELECT6, sysSelect:
		return selected(pid, second, int(min(uint32(first), maxWatched)))
	case unix.SYS_PPOLL, sysPoll:
		return polled(pid, first, int(min(uint32(second), maxWatched)))
	case unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, sysEpollWait:
		return epolled(pid, int(uint32(first)))
	}
	return nil
}

func selected(pid int, readSet uint64, count int) []int {
	var fds []int
	bits := readMemory(pid, readSet, (count+7)/8)
	for fd := range min(count, 8*len(bits)) {
		if bits[fd/8]&(1<<(fd%8)) != 0 {
			fds = append(fds, fd)
		}
	}
	return fds
}

func polled(pid int, list uint64, count int) []int {
	var fds []int
	for entry := range slices.Chunk(readMemory(pid, list, count*pollFdSize), pollFdSize) {
		if binary.NativeEndian.Uint16(entry[4:])&unix.POLLIN != 0 {
			fds = append(fds, int(int32(binary.NativeEndian.Uint32(entry))))
		}
	}
	return fds
}

// epolled reads lines of the form "tfd: 0 events: 19 data: ...".
func epolled(pid, epoll int) []int {
	var fds []int
	info, _ := os.ReadFile(procPath(pid, "fdinfo/"+strconv.Itoa(epoll)))
	for line := range strings.Lines(string(info)) {
		words := strings.Fields(line)
		if len(words) < 4 || words[0] != "tfd:" {
			continue
		}
		fd, _ := strconv.Atoi(words[1])
		if events, _ := strconv.ParseUint(words[3], 16, 32); events&unix.EPOLLIN != 0 {
			fds = append(fds, fd)
		}
	}
	return fds
}

func readMemory(pid int, address uint64, size int) []byte {
	memory, err := os.Open(procPath(pid, "mem"))
	if err != nil {
		return nil
	}
	defer memory.Close()
	data := make([]byte, size)
	if _, err := memory.ReadAt(data, int64(address)); err != nil {
		return nil
	}
	return data
}
