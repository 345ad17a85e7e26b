package daemon

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"tty7/internal/host"
)

// Alive reports that a keeper holds the directory's lock, whether or not its server answers.
func Alive(dir host.Dir) bool {
	// A keeper takes this before the lock, and so never mistakes this look for another server.
	gate, err := os.Open(dir.Private())
	if err != nil {
		return false
	}
	defer gate.Close()
	if syscall.Flock(int(gate.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil {
		return true
	}
	lock, err := os.Open(dir.Lock())
	if err != nil {
		return false
	}
	defer lock.Close()
	return errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// Terminate stops a server that cannot be asked to, through its keeper. It reports whether there was one.
func Terminate(dir host.Dir) (bool, error) {
	if err := dir.CheckHost(); err != nil || !Alive(dir) {
		return false, err
	}
	written, _ := os.ReadFile(dir.Lock())
	if pid, _ := strconv.Atoi(strings.TrimSpace(string(written))); pid > 1 && isKeeper(pid) {
		_ = syscall.Kill(pid, syscall.SIGTERM) // It may have just ended.
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	return true, AwaitExit(dir)
}

// isKeeper guards against an id that was written in another container, or by a keeper that has died since.
func isKeeper(pid int) bool {
	command, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return runtime.GOOS != "linux" || err == nil && strings.HasSuffix(string(command), "\x00keeper\x00")
}
