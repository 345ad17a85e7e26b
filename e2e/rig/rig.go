// Package rig runs the real programs against a private server, for tests and benchmarks.
//
// A Rig owns one directory, which holds its HOME and its config directory.
// Nothing of the caller's environment reaches the programs but PATH.
package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"tty7/actors/supervise"
	"tty7/client"
	"tty7/internal/host"
)

// CommandTimeout turns a hang into a failure. It is far above any honest call on a loaded machine.
const CommandTimeout = 90 * time.Second

// Rig is one private installation.
type Rig struct {
	Bin       string // holds the programs
	Dir       string // the working directory of commands
	Home      string
	ConfigDir string
	Env       []string // a later entry overrides an earlier one

	lifeline io.Closer
	watchdog *exec.Cmd
}

// Result is how a command ended. Code is -1 if a signal ended it or it did not start.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// New lays a rig out in dir, keeping any files that are already there. It starts no server.
func New(bin, dir string) (*Rig, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	bash, err := exec.LookPath("bash")
	if err != nil {
		return nil, err
	}
	r := &Rig{Bin: bin, Dir: dir, Home: filepath.Join(dir, "home"), ConfigDir: filepath.Join(dir, "config")}
	r.Env = []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + r.Home,
		"SHELL=" + bash,
		"LANG=C.UTF-8",
		"TTY7_CONFIG_DIR=" + r.ConfigDir,
		"TTY7_DEBUG=1",
		supervise.EncodeVariable + "=" + os.Getenv(supervise.EncodeVariable),
		"GORACE=atexit_sleep_ms=0 log_path='" + filepath.Join(dir, raceReport) + "'",
	}
	err = errors.Join(os.MkdirAll(r.Home, 0o700), os.MkdirAll(r.ConfigDir, 0o700), os.Chmod(r.ConfigDir, 0o700))
	if err != nil {
		return nil, err
	}
	// A short prompt keeps screens predictable, and zsh asks questions if it has no rc file.
	for _, name := range []string{".bashrc", ".zshrc"} {
		path := filepath.Join(r.Home, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := os.WriteFile(path, []byte("PS1='$ '\n"), 0o600); err != nil {
				return nil, err
			}
		}
	}
	return r, r.startWatchdog()
}

// Command is tty7 with args, ready to be started.
func (r *Rig) Command(args ...string) *exec.Cmd {
	return r.CommandContext(context.Background(), args...)
}

// CommandContext is Command, killed when ctx ends.
func (r *Rig) CommandContext(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(r.Bin, "tty7"), args...)
	cmd.Dir, cmd.Env = r.Dir, append([]string(nil), r.Env...)
	return cmd
}

// Run runs tty7 to its end.
func (r *Rig) Run(args ...string) Result {
	return r.RunWithInput(nil, args...)
}

// RunWithInput is Run with a standard input.
func (r *Rig) RunWithInput(stdin io.Reader, args ...string) Result {
	ctx, cancel := context.WithTimeout(context.Background(), CommandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := r.CommandContext(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() < 0 {
		fmt.Fprintf(&stderr, "(%v)\n", errors.Join(err, ctx.Err()))
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output runs tty7 and returns what it printed, or an error if it did not exit 0.
func (r *Rig) Output(args ...string) (string, error) {
	result := r.Run(args...)
	if result.Code != 0 {
		return result.Stdout, fmt.Errorf("tty7 %s: exit %d: %s", strings.Join(args, " "), result.Code, result.Stderr)
	}
	return result.Stdout, nil
}

// Start starts the server and returns once it answers.
func (r *Rig) Start() error {
	_, err := r.Output("server", "start")
	return err
}

// Client talks to the rig's server with no process in between.
func (r *Rig) Client() *client.Client {
	c := &client.Client{}
	c.Dir = host.Dir(r.ConfigDir)
	return c
}
