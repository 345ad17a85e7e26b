package main

import (
	"fmt"
	"os/exec"
)

func init() {
	register(measure{21, "tmux", "one call of tmux's own command line, answered by each", measureTmuxCall})
}

func measureTmuxCall(s *session) ([]row, error) {
	ours, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	var trials []func() (float64, error)
	for _, side := range []struct {
		server
		command func(...string) *exec.Cmd
	}{
		{ours, func(args ...string) *exec.Cmd { return ours.command(append([]string{"tmux"}, args...)...) }},
		{theirs, theirs.command},
	} {
		p, err := side.openShell()
		if err != nil {
			return nil, err
		}
		trials = append(trials, s.timedCall(func() *exec.Cmd { return side.command("capture-pane", "-p", "-t", fmt.Sprint("%", uint64(p))) }, prompt))
	}
	samples, err := interleave(s, s.calls(), trials...)
	if err != nil {
		return nil, err
	}
	return []row{versusTmux("One call of `tmux capture-pane`", seconds, samples[0], samples[1], target{ratioToOther, atMost, 1.15})}, nil
}
