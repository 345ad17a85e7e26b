package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/creack/pty"

	"tty7/internal/wire"
	"tty7/messages"
)

// painted is what the pane on show has printed.
const painted = "painted"

func init() {
	register(measure{125, "first-paint", "from `tty7 attach` to the pane's text, among 150 panes and among 1,500", measureFirstPaint})
}

func measureFirstPaint(s *session) ([]row, error) {
	few := max(1, s.crowdSize()/2/growth)
	trial := func(count int) func() (float64, error) {
		return onNew(func() (*tty7Server, error) { return s.startTty7() },
			func(srv *tty7Server) (float64, error) { return firstPaintAmong(s, srv, count) })
	}
	rounds, err := interleave(s, slowRounds, trial(few*growth), trial(few))
	if err != nil {
		return nil, err
	}
	return []row{versusSelf(fmt.Sprintf("The window's first paint among %s panes", grouped(few*growth)), seconds, rounds[0],
		grouped(few)+" panes", rounds[1], target{ratioToOther, atMost, 1.5})}, nil
}

// firstPaintAmong shows a new tab in the last of the crowd's workspaces.
func firstPaintAmong(s *session, srv *tty7Server, count int) (float64, error) {
	panes, err := s.openIdle(srv, count)
	if err != nil {
		return 0, err
	}
	last, err := wire.Call(s.ctx, srv.client, messages.GetPane{Pane: uint64(panes[len(panes)-1])})
	if err != nil {
		return 0, err
	}
	launch := messages.Launch{Dir: srv.rig.Dir, Env: srv.rig.Env, Argv: []string{"sh", "-c", "echo " + painted + "; exec cat"}}
	if _, err := wire.Call(s.ctx, srv.client, messages.NewTab{Workspace: last.Owner, Launch: launch}); err != nil {
		return 0, err
	}
	return medianOf(growthRounds, func() (float64, error) {
		if err := s.awaitRest(srv.processes()); err != nil {
			return 0, err
		}
		return timeFirstPaint(s, srv, last.Owner)
	})
}

func timeFirstPaint(s *session, srv *tty7Server, workspace string) (_ float64, err error) {
	attach := srv.command("attach", workspace)
	attach.Env = append(slices.Clone(attach.Env), "TERM=xterm-256color")
	began := time.Now()
	terminal, err := pty.StartWithSize(attach, &pty.Winsize{Cols: paneCols, Rows: paneRows})
	if err != nil {
		return 0, err
	}
	defer func() {
		_ = attach.Process.Kill()
		_ = attach.Wait()
		err = errors.Join(err, terminal.Close())
	}()
	when, err := watchFor(s, terminal, painted).sees()
	return when.Sub(began).Seconds(), err
}
