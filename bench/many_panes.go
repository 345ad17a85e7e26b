package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

const (
	// growth is how many times more work the larger case of a growth check is.
	growth = 10
	// growthRounds is for trials of tens of milliseconds.
	growthRounds = 15
)

func init() {
	register(measure{90, "many-panes", "how `ls`, `pane ls`, making a pane and recovery grow from 300 panes to 3,000", measureManyPanes})
}

// paneCosts is what one round found.
type paneCosts struct{ ls, paneLs, making, recovery float64 }

func measureManyPanes(s *session) ([]row, error) {
	few := s.crowdSize() / growth
	many := few * growth
	trial := func(count int) func() (paneCosts, error) {
		return onNew(func() (*tty7Server, error) { return s.startTty7() },
			func(srv *tty7Server) (paneCosts, error) { return costsAmong(s, srv, count) })
	}
	rounds, err := interleave(s, slowRounds, trial(many), trial(few))
	if err != nil {
		return nil, err
	}
	compare := func(label string, field func(paneCosts) float64, work float64) row {
		return versusSelf(fmt.Sprintf("%s with %s panes", label, grouped(many)), seconds, column(rounds[0], field),
			grouped(few)+" panes", column(rounds[1], field), noFasterThan(work))
	}
	return []row{
		compare("`ls`", func(c paneCosts) float64 { return c.ls }, growth),
		compare("`pane ls`", func(c paneCosts) float64 { return c.paneLs }, growth),
		compare("Making one pane", func(c paneCosts) float64 { return c.making }, 1),
		compare("Recovery from a crash", func(c paneCosts) float64 { return c.recovery }, growth),
	}, nil
}

// noFasterThan is the target for the cost of so many times the work.
func noFasterThan(work float64) target { return target{ratioToOther, atMost, work * sameCost} }

func costsAmong(s *session, srv *tty7Server, count int) (c paneCosts, err error) {
	panes, err := s.openIdle(srv, count)
	if err != nil {
		return c, err
	}
	if err := s.awaitRest(srv.processes()); err != nil {
		return c, err
	}
	if c.ls, err = medianOf(growthRounds, listing(s, srv, (count+groupSize-1)/groupSize, "ls")); err != nil {
		return c, err
	}
	if c.paneLs, err = medianOf(growthRounds, listing(s, srv, count, "pane", "ls")); err != nil {
		return c, err
	}
	if c.making, err = medianOf(growthRounds, func() (float64, error) { return makeOnePane(s, srv) }); err != nil {
		return c, err
	}
	c.recovery, err = recovery(s, srv, panes)
	return c, err
}

// listing is a trial that times a verb, whose table must have so many rows.
func listing(s *session, srv *tty7Server, rows int, verb ...string) func() (float64, error) {
	return func() (float64, error) {
		elapsed, table, err := s.timed(srv.command(verb...))
		if got := strings.Count(table, "\n") - 1; err == nil && got != rows {
			err = fmt.Errorf("%s lists %d rows, not %d", strings.Join(verb, " "), got, rows)
		}
		return elapsed, err
	}
}

// makeOnePane leaves as many panes as it found.
func makeOnePane(s *session, srv *tty7Server) (float64, error) {
	elapsed, id, err := s.timed(srv.command(append([]string{"new", "--"}, lightShell()...)...))
	if err != nil {
		return 0, err
	}
	_, err = wire.Call(s.ctx, srv.client, messages.RemoveWorkspace{Workspace: strings.TrimSpace(id)})
	return elapsed, err
}

// recovery is the time from killing the server until a new one has listed every pane and shown the
// screen of the last.
func recovery(s *session, srv *tty7Server, panes []pane) (float64, error) {
	before, err := livePanes(srv, len(panes))
	if err != nil {
		return 0, err
	}
	began := time.Now()
	if err := syscall.Kill(srv.status.Pid, syscall.SIGKILL); err != nil {
		return 0, err
	}
	after, err := livePanes(srv, len(panes))
	if err != nil {
		return 0, err
	}
	if _, err := s.screenCall(srv, panes[len(panes)-1])(); err != nil {
		return 0, err
	}
	elapsed := since(began)
	if !slices.Equal(before, after) {
		return 0, errors.New("the panes or their processes changed in the recovery")
	}
	return elapsed, nil
}
