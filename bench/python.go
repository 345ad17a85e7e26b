package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tty7/e2e/rig"
)

func init() {
	register(measure{35, "python", "the Python package, against pexpect and libtmux, which $PYTHON or python3 must have", measurePython})
}

func measurePython(s *session) ([]row, error) {
	// A reader that is slower than a flood would otherwise be told that output was dropped.
	ours, err := s.startTty7(func(r *rig.Rig) error {
		return os.WriteFile(filepath.Join(r.ConfigDir, "config.toml"), []byte(`history_per_pane = "128MiB"`), 0o600)
	})
	if err != nil {
		return nil, err
	}
	const line = "src/server/handler.go:120: the quick brown fox jumps over the lazy dog\r\n"
	flood, err := s.newFile([]byte(strings.Repeat(line, s.scaled(1_000_000, 10_000))))
	if err != nil {
		return nil, err
	}
	env := append(slices.Clone(ours.rig.Env), "TMUX_TMPDIR="+ours.rig.Dir, fmt.Sprintf("PATH=%s:%s:%s", s.bin, filepath.Dir(s.tmux), os.Getenv("PATH")))
	var got struct{ Tty7, Pexpect, Eager, Libtmux, Streamed, Unread []float64 }
	if err := s.python(&got, env, "python.py", strconv.Itoa(s.scaled(100, 10)), strconv.Itoa(s.scaled(5, 1)), flood); err != nil {
		return nil, err
	}
	command := versusSelf("A command from Python", seconds, got.Tty7, "pexpect's replwrap", got.Pexpect, target{ratioToOther, atMost, 0.1})
	return []row{
		command,
		command.against("replwrap with no delay", got.Eager, target{}),
		command.against("libtmux's send and poll", got.Libtmux, target{ratioToOther, atMost, 0.2}),
		versusSelf("A flood through Python's `stream()`", bytesPerSecond, got.Streamed, "the pane, unread", got.Unread, target{ratioToOther, atLeast, 0.5}),
	}, nil
}

// python runs one of this folder's scripts, and decodes the samples that it prints.
func (s *session) python(samples any, env []string, script string, args ...string) error {
	root, err := rig.ModuleRoot()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(s.ctx, cmp.Or(os.Getenv("PYTHON"), "python3"), append([]string{filepath.Join(root, "bench", script)}, args...)...)
	cmd.Env = append(slices.Clone(env), "PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+filepath.Join(root, "client", "python", "src"))
	output, err := s.output(cmd)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(output), samples); err != nil {
		return fmt.Errorf("%w in %.500s", err, output)
	}
	return nil
}
