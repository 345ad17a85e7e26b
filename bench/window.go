package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/creack/pty"
)

const (
	// Each key is another letter from firstKey on, all narrow, so that a redraw is never taken for an echo.
	firstKey   = 'Ā'
	windowKeys = 50
	// keyPace is a held key's, and shares no factor with a frame's interval.
	keyPace = 23 * time.Millisecond
	// echoReady is what the pane that echoes prints first.
	echoReady = "echoing"
)

func init() {
	register(measure{120, "window", "key to echo in the window and in an attached tmux, also beside a flood", measureWindow})
}

// An echo is what one round found.
type echo struct{ quiet, flooded, idle float64 }

// An attacher is a server that can show a pane in a terminal.
type attacher interface {
	server
	attachCommand(pane) (*exec.Cmd, error)
	splitCommand(p pane, argv ...string) *exec.Cmd
}

func (t *tty7Server) attachCommand(pane) (*exec.Cmd, error) { return t.command("attach"), nil }

func (t *tty7Server) splitCommand(p pane, argv ...string) *exec.Cmd {
	return t.command(slices.Concat([]string{"split", p.String(), "--h", "--"}, argv)...)
}

func (t *tmuxServer) attachCommand(p pane) (*exec.Cmd, error) {
	_, err := t.s.output(t.command("set", "-g", "status", "on"))
	return t.command("attach", "-t", p.String()), err
}

func (t *tmuxServer) splitCommand(p pane, argv ...string) *exec.Cmd {
	return t.command(slices.Concat([]string{"split-window", "-d", "-h", "-t", p.String()}, argv)...)
}

func measureWindow(s *session) ([]row, error) {
	ours, theirs, err := duel(s, slowRounds, func(srv server) (echo, error) { return echoRound(s, srv.(attacher)) })
	if err != nil {
		return nil, err
	}
	compare := func(label string, u unit, field func(echo) float64, t target) row {
		return versusTmux(label, u, column(ours, field), column(theirs, field), t)
	}
	return []row{
		compare("Key to echo in the window", seconds, func(e echo) float64 { return e.quiet }, target{ratioToOther, atMost, 1.75}),
		compare("The same beside a pane that runs `yes`", seconds, func(e echo) float64 { return e.flooded }, target{ratioToOther, atMost, 1.75}),
		compare("CPU of an idle window and its server", percent, func(e echo) float64 { return 100 * e.idle }, target{ownFigure, under, noCPU}),
	}, nil
}

func echoRound(s *session, srv attacher) (e echo, err error) {
	panes, err := srv.open(1, "sh", "-c", "stty raw -echo; printf "+echoReady+"; exec cat")
	if err != nil {
		return e, err
	}
	attach, err := srv.attachCommand(panes[0])
	if err != nil {
		return e, err
	}
	attach.Env = append(slices.Clone(attach.Env), "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(attach, &pty.Winsize{Cols: paneCols, Rows: paneRows})
	if err != nil {
		return e, err
	}
	person := watchFor(s, terminal, echoReady)
	defer func() {
		_ = attach.Process.Kill()
		_ = attach.Wait()
		err = errors.Join(err, terminal.Close())
	}()
	if _, err := person.sees(); err != nil {
		return e, err
	}
	pids := append(srv.processes(), attach.Process.Pid)
	if err := s.awaitRest(pids); err != nil {
		return e, err
	}
	if e.idle, err = s.cpuShare(pids, idleWindow); err != nil {
		return e, err
	}
	if e.quiet, err = medianOf(s.scaled(windowKeys, 10), person.timeKey); err != nil {
		return e, err
	}
	person.awaited <- []byte("flood")
	if _, err := s.output(srv.splitCommand(panes[0], "yes", "flood")); err != nil {
		return e, err
	}
	if _, err := person.sees(); err != nil {
		return e, err
	}
	e.flooded, err = medianOf(s.scaled(windowKeys, 10), person.timeKey)
	return e, err
}

// A typist is the person's terminal, which reads all that is drawn as soon as it can.
type typist struct {
	s        *session
	terminal *os.File
	key      rune
	awaited  chan []byte
	seen     chan time.Time
}

// watchFor starts a typist who first awaits this text.
func watchFor(s *session, terminal *os.File, text string) *typist {
	t := &typist{s: s, terminal: terminal, key: firstKey, awaited: make(chan []byte, 1), seen: make(chan time.Time, 1)}
	t.awaited <- []byte(text)
	go t.watch()
	return t
}

func (t *typist) watch() {
	var awaited, tail []byte
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.terminal.Read(buffer)
		if err != nil {
			return
		}
		now := time.Now()
		select {
		case awaited = <-t.awaited:
		default:
		}
		if tail = append(tail, buffer[:n]...); awaited != nil && bytes.Contains(tail, awaited) {
			awaited = nil
			t.seen <- now
		}
		tail = append(tail[:0], tail[max(0, len(tail)-len(awaited)):]...)
	}
}

func (t *typist) sees() (time.Time, error) {
	select {
	case when := <-t.seen:
		return when, nil
	case <-time.After(patience):
		return time.Time{}, fmt.Errorf("what was awaited was not drawn within %v", patience)
	}
}

func (t *typist) timeKey() (float64, error) {
	if err := t.s.pause(keyPace); err != nil {
		return 0, err
	}
	key := []byte(string(t.key))
	t.key++
	t.awaited <- key
	began := time.Now()
	if _, err := t.terminal.Write(key); err != nil {
		return 0, err
	}
	when, err := t.sees()
	return when.Sub(began).Seconds(), err
}
