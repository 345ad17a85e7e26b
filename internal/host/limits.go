package host

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// This file gives a pane its caller's umask and limit on open files.
//
// They travel with the caller's environment. Where they differ from what the keeper hands down, the
// pane's process starts as a helper that sets them and then becomes the program. That needs nothing
// of the keeper, which may be older than the server.

const (
	// variable carries Limits from a client to the server. No pane sees it.
	variable = "TTY7_CALLER_LIMITS"
	// LimitsRole is the first argument of the helper.
	LimitsRole = "with-limits"
	format     = "%o:%d:%d"
)

// Limits are what a process inherits besides its environment.
type Limits struct {
	umask int
	files syscall.Rlimit
}

func (l Limits) String() string { return fmt.Sprintf(format, l.umask, l.files.Cur, l.files.Max) }

func parse(text string) (l Limits, err error) {
	_, err = fmt.Sscanf(text, format, &l.umask, &l.files.Cur, &l.files.Max)
	return l, err
}

var ownProgram atomic.Bool

// OwnProgram says that this process is one of tty7's, and only stands for whoever ran it.
func OwnProgram() { ownProgram.Store(true) }

// startingFiles is the limit before Go's runtime raised it, as it does at every start. The runtime
// shows that only by putting it back for an exec, which it does even for one that fails.
var startingFiles = sync.OnceValue(func() syscall.Rlimit {
	raised := files()
	_ = syscall.Exec("", nil, nil)
	starting := files()
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &raised)
	return starting
})

func files() (limit syscall.Rlimit) {
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // It fails only on bad arguments.
	return limit
}

// CarryLimits is env with this process's limits. An empty env, which asks for that of a login, stays empty.
func CarryLimits(env []string) []string {
	if len(env) == 0 {
		return env
	}
	own := Limits{umask(), files()}
	if ownProgram.Load() {
		own.files = startingFiles()
	}
	return append(slices.DeleteFunc(slices.Clone(env), isCarrier), variable+"="+own.String())
}

func isCarrier(entry string) bool { return strings.HasPrefix(entry, variable+"=") }

// handedDown is what a child of this process starts with, and so a child of its keeper.
var handedDown = sync.OnceValue(func() Limits {
	own := Limits{umask(), files()}
	if soft, err := exec.Command("/bin/sh", "-c", "ulimit -Sn").Output(); err == nil {
		_, _ = fmt.Sscan(string(soft), &own.files.Cur) // "unlimited" was not raised
	}
	return own
})

// DifferingLimits is the limits that env carries, as the helper's argument, if a pane would not have them anyway.
func DifferingLimits(env []string) (string, bool) {
	at := slices.IndexFunc(env, isCarrier)
	if at < 0 {
		return "", false
	}
	wanted, err := parse(env[at][len(variable)+1:])
	return wanted.String(), err == nil && wanted != handedDown()
}

// ExecWithLimits is the helper. args are the limits, a program and its argv. It returns only an exit code, as
// a shell would give it, and the reason.
func ExecWithLimits(args []string) (int, error) {
	if len(args) < 3 {
		return 2, errors.New("this role is the server's own")
	}
	wanted, err := parse(args[0])
	if err != nil {
		return 2, err
	}
	syscall.Umask(wanted.umask)
	if syscall.Setrlimit(syscall.RLIMIT_NOFILE, &wanted.files) != nil {
		// Only root can go above the hard limit that the server was started with.
		most := files().Max
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: min(wanted.files.Cur, most), Max: most})
		if wanted.files.Cur > most {
			fmt.Fprintf(os.Stderr, "tty7: this pane may open %d files, not its caller's %d; start the server from a shell with the higher limit\n", files().Cur, wanted.files.Cur)
		}
	}
	program, argv := args[1], args[2:]
	if err = syscall.Exec(program, argv, os.Environ()); errors.Is(err, syscall.ENOEXEC) {
		// A script with no #! line is for the shell, as it is to execvp.
		err = syscall.Exec("/bin/sh", append([]string{"sh", program}, argv[1:]...), os.Environ())
	}
	if errors.Is(err, syscall.ENOENT) {
		return 127, fmt.Errorf("%q: its interpreter is missing; check its #! line, also for a carriage return", argv[0])
	}
	return 126, fmt.Errorf("%q cannot be executed: %w", argv[0], err)
}
