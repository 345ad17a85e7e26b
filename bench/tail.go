package main

import (
	"bytes"
	"os/exec"
	"slices"
	"strconv"
)

const (
	tailLines = 20
	// logSize is the default of history_per_pane.
	logSize = 8 << 20
)

func init() {
	register(measure{80, "tail", "`capture --plain --tail 20` on a full log, against a new pane", measureTail})
}

func measureTail(s *session) ([]row, error) {
	srv, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	size := s.scaled(logSize, 64<<10)
	var trials []func() (float64, error)
	// A quarter more than the log holds, so that it is full and has evicted.
	for _, text := range [][]byte{logText(size + size/4), logLines(tailLines)} {
		file, err := s.newFile(text)
		if err != nil {
			return nil, err
		}
		p, err := s.openPrinted(srv, file)
		if err != nil {
			return nil, err
		}
		lines := slices.Collect(bytes.Lines(text))
		trials = append(trials, s.timedCall(func() *exec.Cmd {
			return srv.command("capture", p.String(), "--plain", "--tail", strconv.Itoa(tailLines))
		}, string(bytes.Join(lines[len(lines)-tailLines:], nil))))
	}
	samples, err := interleave(s, s.calls(), trials...)
	if err != nil {
		return nil, err
	}
	label := "`capture --plain --tail 20` on " + mebibytes(size)
	return []row{versusSelf(label, seconds, samples[0], "a new pane", samples[1], target{ratioToOther, atMost, 2})}, nil
}

func mebibytes(size int) string { return digits(float64(size)/(1<<20)) + " MiB" }
