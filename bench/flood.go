package main

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const (
	floodPanes = 8
	floodCalls = 25
	// Calls start at a fixed pace, slower than either side answers. Back to back, the quicker side
	// would make more of them and so take more time from its own flood.
	floodPace = 100 * time.Millisecond
)

func init() {
	register(measure{50, "flood", "one CLI call while eight panes run `yes`, and what the eight get through", measureFlood})
}

// A flood is what one round found.
type flood struct{ call, speed float64 }

func measureFlood(s *session) ([]row, error) {
	ours, theirs, err := duel(s, slowRounds, func(srv server) (flood, error) { return floodRound(s, srv) })
	if err != nil {
		return nil, err
	}
	call, speed := func(f flood) float64 { return f.call }, func(f flood) float64 { return f.speed }
	return []row{
		versusTmux("One CLI call while 8 panes run `yes`", seconds, column(ours, call), column(theirs, call), target{ratioToOther, atMost, 0.2}),
		versusTmux("Output of those 8 panes", bytesPerSecond, column(ours, speed), column(theirs, speed), target{ratioToOther, atLeast, 1}),
	}, nil
}

func floodRound(s *session, srv server) (f flood, err error) {
	quiet, err := s.openIdle(srv, 1)
	if err != nil {
		return f, err
	}
	writers, err := startFlood(s, srv, quiet[0])
	if err != nil {
		return f, err
	}
	before, err := procSum(writers, "io", "wchar")
	if err != nil {
		return f, err
	}
	began, call := time.Now(), s.screenCall(srv, quiet[0])
	f.call, err = medianOf(s.scaled(floodCalls, 5), func() (float64, error) {
		next := time.After(floodPace)
		defer func() { <-next }()
		return call()
	})
	if err != nil {
		return f, err
	}
	after, err := procSum(writers, "io", "wchar")
	f.speed = (after - before) / since(began)
	return f, err
}

// startFlood returns the pids of the writers once each has filled its screen.
func startFlood(s *session, srv server, quiet pane) ([]int, error) {
	if _, err := srv.open(floodPanes, "yes", "y"); err != nil {
		return nil, err
	}
	panes, err := livePanes(srv, 1+floodPanes)
	if err != nil {
		return nil, err
	}
	var writers []int
	for _, p := range panes {
		if p.pane == quiet {
			continue
		}
		writers = append(writers, p.pid)
		if err := s.eventually(func() error { return showsFlood(s, srv.screenCommand(p.pane)) }); err != nil {
			return nil, err
		}
	}
	return writers, nil
}

func showsFlood(s *session, capture *exec.Cmd) error {
	screen, err := s.output(capture)
	if err == nil && !strings.HasPrefix(screen, strings.Repeat("y\n", paneRows-1)) {
		return fmt.Errorf("a pane that runs yes shows %q", screen)
	}
	return err
}
