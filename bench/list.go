package main

import (
	"fmt"
	"strings"
)

const listedPanes = 2000

func init() {
	register(measure{91, "list", "`pane ls` among 2,000 panes, beside `list-panes -a`", measureList})
}

func measureList(s *session) ([]row, error) {
	ours, theirs, err := s.startBoth()
	if err != nil {
		return nil, err
	}
	count := s.scaled(listedPanes, groupSize)
	// Each pane takes a pty, and a kernel has 4,096 unless it is told otherwise.
	if err := s.awaitTerminals(2 * count); err != nil {
		return nil, err
	}
	for _, srv := range []server{ours, theirs} {
		if _, err := s.openIdle(srv, count); err != nil {
			return nil, err
		}
	}
	if err := s.awaitRest(ours.processes()); err != nil {
		return nil, err
	}
	samples, err := interleave(s, 2*growthRounds, listing(s, ours, count, "pane", "ls"), func() (float64, error) {
		elapsed, text, err := s.timed(theirs.command("list-panes", "-a"))
		if got := strings.Count(text, "\n"); err == nil && got < count {
			err = fmt.Errorf("tmux lists %d panes, not %d", got, count)
		}
		return elapsed, err
	})
	if err != nil {
		return nil, err
	}
	return []row{versusTmux(fmt.Sprintf("`pane ls` among %s panes", grouped(count)), seconds, samples[0], samples[1], target{ratioToOther, atMost, 0.5})}, nil
}
