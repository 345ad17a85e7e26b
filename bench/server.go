package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"tty7/bench/workload"
)

const (
	paneCols, paneRows = workload.Cols, workload.Rows
	// groupSize is the number of panes in a workspace, or in a tmux session.
	groupSize = 10
	// prompt is what the shells of both sides show when they are ready.
	prompt = "$ "
)

// A server is tty7's or tmux's: private, and with the same environment.
type server interface {
	// open makes count panes that run argv.
	open(count int, argv ...string) ([]pane, error)
	// openShell makes a pane with bash in it.
	openShell() (pane, error)
	list() ([]paneFacts, error)
	// The commands are the calls that a script would make.
	screenCommand(pane) *exec.Cmd
	historyCommand(pane) *exec.Cmd
	// execCommand types a line into a shell and exits when the line has run.
	execCommand(p pane, line string) *exec.Cmd
	// processes are the pids of the server's own.
	processes() []int
	// stop ends the server and its panes. It may be called again.
	stop() error
}

type pane uint64

func (p pane) String() string { return fmt.Sprintf("%%%d", uint64(p)) }

type paneFacts struct {
	pane            pane
	pid, cols, rows int
	live            bool
}

// lightShell prints a prompt and waits, and is cheap enough that thousands of it measure the
// server and not the shell.
func lightShell() []string { return []string{"sh", "-i"} }

func (s *session) startBoth() (*tty7Server, *tmuxServer, error) {
	ours, err := s.startTty7()
	if err != nil {
		return nil, nil, err
	}
	theirs, err := s.startTmux()
	return ours, theirs, err
}

// duel runs a trial on each side in turn, each time on a new server that is stopped before the next.
func duel[T any](s *session, rounds int, trial func(server) (T, error)) (ours, theirs []T, err error) {
	results, err := interleave(s, rounds,
		onNew(func() (server, error) { return s.startTty7() }, trial),
		onNew(func() (server, error) { return s.startTmux() }, trial))
	if err != nil {
		return nil, nil, err
	}
	return results[0], results[1], nil
}

// onNew gives a trial a server of its own.
func onNew[S server, T any](start func() (S, error), trial func(S) (T, error)) func() (T, error) {
	return func() (result T, err error) {
		srv, err := start()
		if err != nil {
			return result, err
		}
		result, err = trial(srv)
		return result, errors.Join(err, srv.stop())
	}
}

// openIdle makes panes that show a prompt and do nothing.
func (s *session) openIdle(srv server, count int) ([]pane, error) {
	if err := s.awaitTerminals(count); err != nil {
		return nil, err
	}
	panes, err := srv.open(count, lightShell()...)
	if err != nil {
		return nil, err
	}
	return panes, s.awaitPrompt(srv, panes[count-1])
}

func (s *session) awaitPrompt(srv server, p pane) error {
	return s.eventually(func() error {
		_, err := s.screenCall(srv, p)()
		return err
	})
}

// screenCall is "one CLI call": a trial that reads the screen of a pane that is at its first prompt.
func (s *session) screenCall(srv server, p pane) func() (float64, error) {
	return s.timedCall(func() *exec.Cmd { return srv.screenCommand(p) }, prompt)
}

// livePanes lists the panes, and fails unless there are count of them, running and of the right size.
func livePanes(srv server, count int) ([]paneFacts, error) {
	panes, err := srv.list()
	if err != nil {
		return nil, err
	}
	if len(panes) != count {
		return nil, fmt.Errorf("%T has %d panes, not %d", srv, len(panes), count)
	}
	wrong := func(p paneFacts) bool { return !p.live || p.cols != paneCols || p.rows != paneRows }
	if i := slices.IndexFunc(panes, wrong); i >= 0 {
		return nil, fmt.Errorf("%T has a pane that is dead or of the wrong size: %+v", srv, panes[i])
	}
	return panes, nil
}
