package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// measureTimeout turns a hang into a failure. The longest measure takes about two minutes.
	measureTimeout = 10 * time.Minute
	// patience is how long something that should be prompt may take, on a loaded machine.
	patience = 60 * time.Second
	// pollPause spaces the looks at what has no event. Nothing that is timed waits this way.
	pollPause = 10 * time.Millisecond
	// fileLimit holds a descriptor for each pane and each waiter. tmux does not raise its own.
	fileLimit    = 16384
	progressDots = 10
)

// A session is what a measure works with. All that it starts is stopped when the measure ends.
type session struct {
	ctx       context.Context
	bin, tmux string
	scale     float64
	dir       string
	cleanups  []func() error
	// depth counts nested calls of interleave. Only the outermost shows progress.
	depth int
}

func newSession(ctx context.Context, o options) (*session, error) {
	tmux, err := exec.LookPath(o.tmux)
	if err != nil {
		return nil, fmt.Errorf("%w; install tmux, or name it with -tmux", err)
	}
	s := &session{ctx: ctx, scale: o.scale}
	if s.tmux, err = filepath.Abs(tmux); err != nil {
		return nil, err
	}
	if s.bin, err = filepath.Abs(o.bin); err != nil {
		return nil, err
	}
	var files syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		return nil, err
	}
	files.Cur = min(files.Max, fileLimit)
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		return nil, err
	}
	s.dir, err = os.MkdirTemp("", "tty7-bench-")
	return s, err
}

func (s *session) take(m measure) (rows []row, err error) {
	ctx, cancel := context.WithTimeout(s.ctx, measureTimeout)
	defer cancel()
	own := *s
	own.ctx = ctx
	defer func() {
		for _, cleanup := range slices.Backward(own.cleanups) {
			err = errors.Join(err, cleanup())
		}
	}()
	return m.take(&own)
}

// atEnd runs cleanup when the measure ends, however it ends.
func (s *session) atEnd(cleanup func() error) { s.cleanups = append(s.cleanups, cleanup) }

// scaled is a full run's count or size at this run's scale, and no less than least.
func (s *session) scaled(full, least int) int {
	return max(least, int(math.Round(float64(full)*s.scale)))
}

func (s *session) newDir() (string, error) { return os.MkdirTemp(s.dir, "") }

// newFile returns the path of a file that holds data.
func (s *session) newFile(data []byte) (string, error) {
	dir, err := s.newDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "input")
	s.atEnd(func() error { return os.Remove(path) })
	return path, os.WriteFile(path, data, 0o600)
}

// interleave runs every trial once a round and returns each trial's results. Rounds start with
// each trial in turn, so that a drift in the machine's speed falls on all alike.
func interleave[T any](s *session, rounds int, trials ...func() (T, error)) ([][]T, error) {
	results := make([][]T, len(trials))
	steps := rounds * len(trials)
	s.depth++
	defer func() { s.depth-- }()
	for step := range steps {
		i := (step + step/len(trials)) % len(trials)
		result, err := trials[i]()
		if err = errors.Join(err, s.ctx.Err()); err != nil {
			return nil, err
		}
		results[i] = append(results[i], result)
		if s.depth == 1 && (step+1)*progressDots/steps > step*progressDots/steps {
			fmt.Fprint(os.Stderr, ".")
		}
	}
	return results, nil
}

// timed runs a command and returns the seconds from its start to its exit, and what it printed.
// The output goes to a file: tmux's client lends its stdout to the server, which would hold a pipe
// open past the exit.
func (s *session) timed(cmd *exec.Cmd) (elapsed float64, output string, err error) {
	file, err := os.CreateTemp(s.dir, "")
	if err != nil {
		return 0, "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	began := time.Now()
	failed := cmd.Run()
	elapsed = since(began)
	printed, err := os.ReadFile(file.Name())
	if failed != nil {
		err = fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), failed)
		if len(printed) > 0 {
			err = fmt.Errorf("%w: %.500s", err, strings.TrimSpace(string(printed)))
		}
	}
	return elapsed, string(printed), err
}

func (s *session) output(cmd *exec.Cmd) (string, error) {
	_, output, err := s.timed(cmd)
	return output, err
}

// timedCall is a trial that times a command and fails unless it prints want.
func (s *session) timedCall(command func() *exec.Cmd, want string) func() (float64, error) {
	return func() (float64, error) {
		cmd := command()
		elapsed, output, err := s.timed(cmd)
		if err != nil {
			return 0, err
		}
		return elapsed, sameText(strings.Join(cmd.Args, " "), output, want)
	}
}

// sameText ignores blanks at the ends of lines and of the text, which tmux keeps and tty7 drops.
func sameText(what, got, want string) error {
	gotLines, wantLines := trimmedLines(got), trimmedLines(want)
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Errorf("%s: line %d is %q, not %q", what, i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		return fmt.Errorf("%s: %d lines, not %d", what, len(gotLines), len(wantLines))
	}
	return nil
}

func trimmedLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(text, " \r\n")) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return lines
}

func (s *session) pause(length time.Duration) error {
	select {
	case <-s.ctx.Done():
		return s.ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// eventually repeats check until it passes, and returns its last error if it never does.
func (s *session) eventually(check func() error) error {
	for began := time.Now(); ; {
		err := check()
		if err == nil || time.Since(began) > patience || s.pause(pollPause) != nil {
			return err
		}
	}
}
