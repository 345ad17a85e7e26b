package keeper

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// defaultPath is searched when the environment has no PATH, as execvp does.
const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// The two ways in which a command cannot be run, which shells report as 127 and 126.
var (
	ErrNotFound      = errors.New("command not found")
	ErrNotExecutable = errors.New("cannot be executed")
)

// errTerminalDropped says that the kernel had no descriptor for a new terminal in this process.
var errTerminalDropped = errors.New("terminal dropped")

// Spec says what to run in a pane.
type Spec struct {
	Pane       uint64
	Argv, Env  []string
	Dir        string // absolute; empty for the root
	Cols, Rows int
	// Deadline, unless it is zero, is when the process may no longer be started.
	Deadline time.Time
}

// Spawn starts a process on a new terminal, looking Argv[0] up on the PATH of
// Env. For a pane that is already held it returns that process instead.
func (c *Client) Spawn(spec Spec) (Process, error) {
	c.mu.Lock()
	if p := c.panes[spec.Pane]; p != nil && !p.closing {
		defer c.mu.Unlock()
		return p.Process, nil
	}
	c.mu.Unlock()
	program, err := spec.Program()
	if err != nil {
		return Process{}, err
	}
	request := message{
		Kind: kindSpawn, Pane: spec.Pane, Program: program,
		Argv: spec.Argv, Env: spec.Env, Dir: spec.Dir, Cols: spec.Cols, Rows: spec.Rows,
	}
	if !spec.Deadline.IsZero() {
		request.Deadline = spec.Deadline.UnixNano()
	}
	process, err := c.call(request)
	if errors.Is(err, unix.ENOEXEC) && isText(program) {
		// A script with no #! line is for the shell, as it is to execvp.
		request.Program, request.Argv = "/bin/sh", append([]string{"sh", program}, spec.Argv[1:]...)
		process, err = c.call(request)
	}
	if errors.Is(err, errTerminalDropped) {
		return Process{}, errors.Join(fileLimitError(), c.Close(spec.Pane))
	}
	return process, explainExec(spec.Argv[0], err)
}

func explainExec(name string, err error) error {
	var errno unix.Errno
	if !errors.As(err, &errno) {
		return err
	}
	switch errno {
	case unix.EAGAIN, unix.EMFILE, unix.ENFILE, unix.ENOMEM:
		return fmt.Errorf("cannot start %q: %w", name, explainShortage(errno))
	case unix.ENOENT: // The program itself was there a moment ago.
		return fmt.Errorf("%q: %w: its interpreter is missing; check its #! line, also for a carriage return", name, ErrNotFound)
	case unix.EINVAL:
		return fmt.Errorf("cannot start %q: an argument or a variable holds a NUL byte", name)
	}
	return fmt.Errorf("%q %w: %w", name, ErrNotExecutable, errno)
}

// Check gives the error that Spawn would for a directory or a program that is missing, and starts nothing.
func (s Spec) Check() error {
	_, err := s.Program()
	return err
}

// Program checks the directory and finds the file to run, here rather than in
// the keeper, which a slow disk must not hold up.
func (s Spec) Program() (string, error) {
	if len(s.Argv) == 0 {
		return "", errors.New("no command to run")
	}
	dir := s.Dir
	if dir == "" {
		dir = "/"
	}
	if err := unix.Access(dir+"/.", unix.X_OK); err != nil {
		return "", fmt.Errorf("cannot enter the directory %q: %w", dir, err)
	}
	name := s.Argv[0]
	failure := fmt.Errorf("%q: %w", name, ErrNotFound)
	for _, candidate := range s.candidates() {
		if !filepath.IsAbs(candidate) {
			candidate = dir + "/" + candidate // Join would resolve ".." without regard to links.
		}
		info, err := os.Stat(candidate)
		switch {
		case err != nil:
		case !info.IsDir() && unix.Access(candidate, unix.X_OK) == nil:
			return candidate, nil
		case !info.IsDir():
			failure = fmt.Errorf("%q %w: %w", name, ErrNotExecutable, fs.ErrPermission)
		case strings.Contains(name, "/"):
			failure = fmt.Errorf("%q %w: it is a directory", name, ErrNotExecutable)
		}
	}
	return "", failure
}

func (s Spec) candidates() []string {
	name := s.Argv[0]
	if strings.Contains(name, "/") {
		return []string{name}
	}
	path := defaultPath
	for _, variable := range s.Env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			path = value
		}
	}
	var candidates []string
	for dir := range strings.SplitSeq(path, ":") {
		candidates = append(candidates, filepath.Join(dir, name))
	}
	return candidates
}

// isText tells a script from a program for another machine, as shells do: by a NUL near its start.
func isText(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [128]byte
	n, _ := file.Read(start[:])
	return !slices.Contains(start[:n], 0)
}
