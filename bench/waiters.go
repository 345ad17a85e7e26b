package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

const (
	waiterCount = 1000
	// Waiters are released and replaced a batch at a time, so that nine in ten are always waiting.
	waiterBatches = 10
)

func init() {
	register(measure{70, "waiters", "from a command's end to `wait` returning, with 1,000 waiters on 1,000 panes", measureWaiters})
}

// A waiter is a `tty7 wait` on a shell whose command ends when the relay is released.
type waiter struct {
	pane    pane
	relay   relay
	process *exec.Cmd
}

type waitingRoom struct {
	s       *session
	srv     *tty7Server
	waiters []*waiter
	// Every waiter prints to sink, and answers reads it. A waiter that returned early is out of turn there.
	sink, answers *os.File
}

func measureWaiters(s *session) ([]row, error) {
	srv, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	first, err := srv.openShell()
	if err != nil {
		return nil, err
	}
	idle, err := interleave(s, s.calls(), s.screenCall(srv, first))
	if err != nil {
		return nil, err
	}
	count := s.scaled(waiterCount, waiterBatches)
	room, err := newWaitingRoom(s, srv, count)
	if err != nil {
		return nil, err
	}
	var delays []float64
	batch := 0
	if _, err := interleave(s, waiterBatches, func() (struct{}, error) {
		taken, err := room.releaseBatch(room.waiters[batch*count/waiterBatches : (batch+1)*count/waiterBatches])
		delays, batch = append(delays, taken...), batch+1
		return struct{}{}, err
	}); err != nil {
		return nil, err
	}
	slowest := row{Label: fmt.Sprintf("`wait` returning, p99 of %s waiters", grouped(count)), Ours: seconds.percentile(delays, 99)}
	return []row{slowest.against("an idle call", idle[0], target{ratioToOther, under, 2})}, nil
}

func newWaitingRoom(s *session, srv *tty7Server, count int) (*waitingRoom, error) {
	if err := s.awaitTerminals(count); err != nil {
		return nil, err
	}
	panes, err := srv.open(count)
	if err != nil {
		return nil, err
	}
	room, path := &waitingRoom{s: s, srv: srv}, filepath.Join(srv.rig.Dir, "answers")
	s.atEnd(room.close)
	if room.sink, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	if room.answers, err = os.Open(path); err != nil {
		return nil, err
	}
	for _, p := range panes {
		r, err := s.newRelay()
		if err != nil {
			return nil, err
		}
		room.waiters = append(room.waiters, &waiter{pane: p, relay: r})
	}
	return room, nil
}

// fill gives a command and a waiter to each pane that has none, and returns when all are at rest.
func (room *waitingRoom) fill() error {
	pids := room.srv.processes()
	for _, w := range room.waiters {
		if w.process != nil {
			continue
		}
		send := messages.Send{Pane: uint64(w.pane), Text: []byte(w.relay.reportCommand() + "; " + w.relay.holdCommand()), Enter: true}
		if _, err := wire.Call(room.s.ctx, room.srv.client, send); err != nil {
			return err
		}
		if err := w.relay.await(); err != nil {
			return err
		}
		process := room.srv.command("wait", w.pane.String(), "--until", "free", "--changed", "--json")
		process.Stdout, process.Stderr = room.sink, room.sink
		if err := process.Start(); err != nil {
			return err
		}
		w.process = process
	}
	return room.s.awaitRest(pids)
}

func (room *waitingRoom) releaseBatch(batch []*waiter) ([]float64, error) {
	if err := room.fill(); err != nil {
		return nil, err
	}
	var delays []float64
	for _, w := range batch {
		began := time.Now()
		if err := w.relay.release(); err != nil {
			return nil, err
		}
		ended := w.process.Wait()
		delays, w.process = append(delays, since(began)), nil
		answer, err := io.ReadAll(room.answers)
		var report messages.WaitReport
		if err = errors.Join(ended, err, json.Unmarshal(answer, &report)); err != nil {
			return nil, fmt.Errorf("releasing %v: the waiters printed %.500q: %w", w.pane, answer, err)
		}
		if pane(report.Pane) != w.pane || !report.Matched {
			return nil, fmt.Errorf("releasing %v: a waiter answered %s", w.pane, answer)
		}
	}
	return delays, nil
}

func (room *waitingRoom) close() error {
	for _, w := range room.waiters {
		if w.process != nil {
			_ = w.process.Process.Kill() // An interrupt may have ended it.
			_ = w.process.Wait()
		}
	}
	return errors.Join(room.sink.Close(), room.answers.Close())
}
