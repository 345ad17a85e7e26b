package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

func init() {
	register(measure{30, "exec", "`exec -- true`, against send-keys and wait-for", measureExec})
}

func measureExec(s *session) ([]row, error) {
	ours, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	shells := map[server]pane{}
	var trials []func() (float64, error)
	for _, srv := range []server{ours, theirs} {
		p, err := srv.openShell()
		if err != nil {
			return nil, err
		}
		shells[srv] = p
		trials = append(trials, s.timedCall(func() *exec.Cmd { return srv.execCommand(p, "true") }, ""))
	}
	samples, err := interleave(s, s.calls(), trials...)
	if err != nil {
		return nil, err
	}
	for srv, p := range shells {
		if err := checkRuns(s, srv, p); err != nil {
			return nil, err
		}
	}
	return []row{versusTmux("`exec -- true`", seconds, samples[0], samples[1], target{ratioToOther, atMost, 0.5})}, nil
}

// checkRuns asks the shell's own history, which holds 500 lines, how often it ran the command.
func checkRuns(s *session, srv server, p pane) error {
	path := filepath.Join(s.dir, "runs")
	if _, err := s.output(srv.execCommand(p, "history | grep -c '^[ 0-9]*true' >"+quoted(path))); err != nil {
		return err
	}
	count, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := sameText(fmt.Sprintf("the count of commands run in %T", srv), string(count), strconv.Itoa(s.calls())); err != nil {
		return err
	}
	return os.Remove(path)
}
