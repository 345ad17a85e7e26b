package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"

	"tty7/bench/workload"
)

const (
	historyLines = 10_000
	// historyPanes is enough that a runtime's fixed few megabytes vanish in the figure for one pane.
	historyPanes = 50
)

func init() {
	register(measure{60, "history", "memory for 10,000 lines of history in a pane", measureHistory})
}

func measureHistory(s *session) ([]row, error) {
	text := logLines(historyLines)
	file, err := s.newFile(text)
	if err != nil {
		return nil, err
	}
	ours, theirs, err := duel(s, slowRounds, func(srv server) (float64, error) { return historyRound(s, srv, file, string(text)) })
	if err != nil {
		return nil, err
	}
	label := fmt.Sprintf("Memory of a pane with %s lines", grouped(historyLines))
	return []row{versusTmux(label, byteCount, ours, theirs, target{ratioToOther, atMost, 0.25})}, nil
}

func historyRound(s *session, srv server, file, text string) (float64, error) {
	if _, err := s.openIdle(srv, 1); err != nil {
		return 0, err
	}
	before, err := s.restingMemory(srv)
	if err != nil {
		return 0, err
	}
	panes := make([]pane, s.scaled(historyPanes, 5))
	for i := range panes {
		if panes[i], err = s.openPrinted(srv, file); err != nil {
			return 0, err
		}
	}
	after, err := s.restingMemory(srv)
	if err != nil {
		return 0, err
	}
	// The oldest pane is the first that a shared limit would cut.
	for _, p := range []pane{panes[0], panes[len(panes)-1]} {
		if _, err := s.timedCall(func() *exec.Cmd { return srv.historyCommand(p) }, text)(); err != nil {
			return 0, err
		}
	}
	return (after - before) / float64(len(panes)), nil
}

// logText is whole lines of an ASCII log: as many as a terminal can receive within size bytes.
func logText(size int) []byte {
	text := workload.All()[0].Generate(size)
	kept := 0
	for line := range bytes.Lines(text) {
		if size -= terminalSize(line); size < 0 {
			break
		}
		kept += len(line)
	}
	return text[:kept]
}

func logLines(count int) []byte {
	const longestLine = 512
	return bytes.Join(slices.Collect(bytes.Lines(logText(count * longestLine)))[:count], nil)
}
