package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// A server is at rest once it has used less than restShare of a core for restWindow.
	restWindow = 250 * time.Millisecond
	restShare  = 0.01
	// restPatience ends the wait for one that never rests. The figures then show it.
	restPatience = 10 * time.Second
)

// procField is the value on the line of a /proc file that starts with key and a colon.
func procField(path, key string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, key)
}

// procSum adds up one field of the processes, with sizes in bytes.
func procSum(pids []int, file, key string) (float64, error) {
	var sum float64
	for _, pid := range pids {
		text, err := procField(fmt.Sprintf("/proc/%d/%s", pid, file), key)
		if err != nil {
			return 0, err
		}
		var value float64
		if _, err := fmt.Sscan(text, &value); err != nil {
			return 0, fmt.Errorf("%s of process %d: %w", key, pid, err)
		}
		if strings.HasSuffix(text, "kB") {
			value *= 1024
		}
		sum += value
	}
	return sum, nil
}

// firstNumber is the number with which a file starts.
func firstNumber(path string) (number float64, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		_, err = fmt.Sscan(string(text), &number)
	}
	return number, err
}

// memory is the processes' PSS, with their shared-memory files counted whole: PSS alone would
// leave out pages that are kept but not mapped just now.
func memory(pids []int) (float64, error) {
	all, err1 := procSum(pids, "smaps_rollup", "Pss")
	mapped, err2 := procSum(pids, "smaps_rollup", "Pss_Shmem")
	return all - mapped + max(mapped, sharedFileBytes(pids)), errors.Join(err1, err2)
}

func sharedFileBytes(pids []int) (total float64) {
	const blockSize = 512
	seen := map[uint64]bool{}
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			name, _ := os.Readlink(descriptor) // It may have been closed since.
			var file syscall.Stat_t
			if strings.HasPrefix(name, "/memfd:") && syscall.Stat(descriptor, &file) == nil && !seen[file.Ino] {
				seen[file.Ino] = true
				total += float64(file.Blocks * blockSize)
			}
		}
	}
	return total
}

// cpuSeconds is the time that the processes' threads have run, to the nanosecond.
func cpuSeconds(pids []int) (float64, error) {
	var total float64
	for _, pid := range pids {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
		if len(threads) == 0 {
			return 0, fmt.Errorf("process %d has gone, or this kernel has no schedstat", pid)
		}
		for _, thread := range threads {
			nanoseconds, _ := firstNumber(thread) // It may have ended since.
			total += nanoseconds / 1e9
		}
	}
	return total, nil
}

// cpuShare watches the processes for a while and returns the share of a core that they used.
func (s *session) cpuShare(pids []int, window time.Duration) (float64, error) {
	before, err1 := cpuSeconds(pids)
	interrupted := s.pause(window)
	after, err2 := cpuSeconds(pids)
	return max(0, after-before) / window.Seconds(), errors.Join(err1, interrupted, err2)
}

// awaitRest waits for the processes to finish what earlier steps gave them to do.
func (s *session) awaitRest(pids []int) error {
	for began := time.Now(); time.Since(began) < restPatience; {
		if share, err := s.cpuShare(pids, restWindow); err != nil || share < restShare {
			return err
		}
	}
	return nil
}

// restingMemory is a server's memory once it is at rest.
func (s *session) restingMemory(srv server) (float64, error) {
	if err := s.awaitRest(srv.processes()); err != nil {
		return 0, err
	}
	return memory(srv.processes())
}

// awaitTerminals waits until the kernel has count more ptys to give. Those of a server that has
// just stopped come back as its panes' processes end.
func (s *session) awaitTerminals(count int) error {
	return s.eventually(func() error {
		limit, err1 := firstNumber("/proc/sys/kernel/pty/max")
		used, err2 := firstNumber("/proc/sys/kernel/pty/nr")
		if err := errors.Join(err1, err2); err != nil || int(limit-used) > count {
			return err
		}
		return fmt.Errorf("%d panes are needed and %.0f ptys are free; raise kernel.pty.max or lower -scale", count, limit-used)
	})
}
