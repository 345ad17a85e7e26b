package main

import (
	"errors"
	"fmt"
	"time"
)

const (
	// crowdSize leaves room under the usual kernel.pty.max of 4,096, for one crowd at a time.
	crowdSize = 3000
	// slowRounds is for trials of many seconds: the fewest of which a median drops an outlier.
	slowRounds = 3
	// crowdCalls is fewer than callRounds because each takes tmux tens of milliseconds.
	crowdCalls = 60
	idleWindow = 2 * time.Second
	// noCPU, in percent of a core, allows for one housekeeping timer firing in idleWindow.
	noCPU = 0.1
)

func init() {
	register(measure{40, "crowd", "3,000 panes: making them, one CLI call, memory, threads and idle CPU", measureCrowd})
}

// A crowd is what one round found.
type crowd struct{ making, callAlone, call, paneMemory, threads, idleCPU float64 }

func (s *session) crowdSize() int { return s.scaled(crowdSize, 2*groupSize) }

func measureCrowd(s *session) ([]row, error) {
	lone, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	only, err := s.openIdle(lone, 1)
	if err != nil {
		return nil, err
	}
	callAlone := s.screenCall(lone, only[0])
	ours, theirs, err := duel(s, slowRounds, func(srv server) (crowd, error) { return crowdRound(s, srv, callAlone) })
	if err != nil {
		return nil, err
	}
	compare := func(label string, u unit, field func(crowd) float64, t target) row {
		return versusTmux(fmt.Sprintf(label, grouped(s.crowdSize())), u, column(ours, field), column(theirs, field), t)
	}
	call := compare("One CLI call with %s panes", seconds, func(c crowd) float64 { return c.call }, target{ratioToOther, atMost, 0.1})
	return []row{
		compare("Making %s panes", seconds, func(c crowd) float64 { return c.making }, target{ratioToOther, atMost, 0.3}),
		call,
		call.against("one pane", column(ours, func(c crowd) float64 { return c.callAlone }), target{ratioToOther, atMost, sameCost}),
		compare("Memory of an idle pane, of %s", byteCount, func(c crowd) float64 { return c.paneMemory }, target{ownFigure, atMost, 20e3}),
		compare("Threads with %s panes", plainCount, func(c crowd) float64 { return c.threads }, target{ownFigure, under, 40}),
		compare("Idle CPU with %s panes", percent, func(c crowd) float64 { return c.idleCPU }, target{ownFigure, under, noCPU}),
	}, nil
}

// crowdRound alternates its calls with callAlone's, which go to a server that has one pane.
func crowdRound(s *session, srv server, callAlone func() (float64, error)) (c crowd, err error) {
	size := s.crowdSize()
	first, err := s.openIdle(srv, 1)
	if err != nil {
		return c, err
	}
	before, err := s.restingMemory(srv)
	if err = errors.Join(err, s.awaitTerminals(size)); err != nil {
		return c, err
	}
	began := time.Now()
	if _, err := s.openIdle(srv, size); err != nil {
		return c, err
	}
	c.making = since(began)
	after, err := s.restingMemory(srv)
	if err != nil {
		return c, err
	}
	c.paneMemory = (after - before) / float64(size)
	share, err := s.cpuShare(srv.processes(), idleWindow)
	if err != nil {
		return c, err
	}
	c.idleCPU = 100 * share
	calls, err := interleave(s, s.scaled(crowdCalls, 10), s.screenCall(srv, first[0]), callAlone)
	if err != nil {
		return c, err
	}
	c.call, c.callAlone = seconds.median(calls[0]).Value, seconds.median(calls[1]).Value
	if _, err := livePanes(srv, 1+size); err != nil {
		return c, err
	}
	c.threads, err = procSum(srv.processes(), "status", "Threads")
	return c, err
}

// medianOf repeats a trial on its own, for when the other side cannot be running.
func medianOf(count int, trial func() (float64, error)) (float64, error) {
	samples := make([]float64, count)
	for i := range samples {
		var err error
		if samples[i], err = trial(); err != nil {
			return 0, err
		}
	}
	return seconds.median(samples).Value, nil
}
