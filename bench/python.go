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
	root, err := rig.ModuleRoot()
	if err != nil {
		return nil, err
	}
	ours, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	const line = "src/server/handler.go:120: the quick brown fox jumps over the lazy dog\r\n"
	flood, err := s.newFile([]byte(strings.Repeat(line, s.scaled(1_000_000, 10_000))))
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(s.ctx, cmp.Or(os.Getenv("PYTHON"), "python3"), filepath.Join(root, "bench", "python.py"),
		strconv.Itoa(s.scaled(100, 10)), strconv.Itoa(s.scaled(5, 1)), flood)
	cmd.Env = append(slices.Clone(ours.rig.Env), "PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH="+filepath.Join(root, "client", "python", "src"),
		"TMUX_TMPDIR="+ours.rig.Dir, fmt.Sprintf("PATH=%s:%s:%s", s.bin, filepath.Dir(s.tmux), os.Getenv("PATH")))
	output, err := s.output(cmd)
	if err != nil {
		return nil, err
	}
	var got struct{ Tty7, Pexpect, Eager, Libtmux, Streamed, Unread []float64 }
	if err := json.Unmarshal([]byte(output), &got); err != nil {
		return nil, fmt.Errorf("%w in %.500s", err, output)
	}
	command := versusSelf("A command from Python", seconds, got.Tty7, "pexpect's replwrap", got.Pexpect, target{ratioToOther, atMost, 0.1})
	return []row{
		command,
		command.against("replwrap with no delay", got.Eager, target{}),
		command.against("libtmux's send and poll", got.Libtmux, target{ratioToOther, atMost, 0.2}),
		versusSelf("A flood through Python's `stream()`", bytesPerSecond, got.Streamed, "the pane, unread", got.Unread, target{ratioToOther, atLeast, 0.5}),
	}, nil
}
