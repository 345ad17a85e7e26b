package tmux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"golang.org/x/sync/errgroup"

	"tty7/cli/tmux/format"
	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

// pipeWorker is the command of the process that pipe-pane leaves. It reads the pane's log by cursor,
// so it misses nothing across a crash of the server, and never slows the pane.
const pipeWorker = "run-pipe"

// pipeOpen is a pipe's label until it is stopped. Then that is the cursor at which it ends.
const pipeOpen = "open"

func (r *invocation) pipePane(a args) error {
	t, err := r.target(a, aPane)
	if err != nil {
		return err
	}
	p := t.pane
	if p.dead() {
		return errors.New("target pane has exited")
	}
	rows, err := ask(r, messages.GetRows{Pane: p.Pane})
	if err != nil {
		return err
	}
	cursor, wasOpen := strconv.FormatInt(rows.Cursor, 10), p.Pipe != 0
	if wasOpen {
		r.putData("", p.PipeKey, []byte(cursor))
		p.Pipe, p.PipeKey = 0, ""
	}
	if a.Operand(0) == "" || wasOpen && a.Has('o') {
		return nil
	}
	key, words := "pipe/"+newToken(), []string{pipeWorker}
	if a.Has('I') {
		words = append(words, "-I")
	}
	if a.Has('O') || !a.Has('I') {
		words = append(words, "-O")
	}
	line := format.ExpandTime(a.Operands[0], r.scope(t))
	if p.Pipe, err = r.leaveRunning(append(words, paneOwner(p.Pane), key, cursor, line)...); err == nil {
		p.PipeKey = key
		r.putData("", key, []byte(pipeOpen))
	}
	return err
}

func (r *invocation) runPipe(a args) error {
	id, _ := strconv.ParseUint(a.Operands[0], 10, 64)
	cursor, _ := strconv.ParseInt(a.Operands[2], 10, 64)
	key := a.Operands[1]
	cmd, err := r.job(target{}, "/bin/sh", "-c", a.Operands[3])
	if err = cmp.Or(err, r.release()); err != nil {
		return err
	}
	if a.Has('I') {
		cmd.Stdout = typist{r, id}
	}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		ctx, stop := context.WithCancel(r.ctx)
		var command errgroup.Group
		command.Go(func() error { defer stop(); return cmd.Wait() })
		var out io.Writer = input
		if !a.Has('O') {
			out = io.Discard
			_ = input.Close()
		}
		_ = r.follow(ctx, id, cursor, key, out)
		_ = input.Close()
		stop()
	}
	if err := r.open(false, 0); err != nil {
		return err
	}
	if p := r.pane(id); p != nil && p.PipeKey == key {
		p.Pipe, p.PipeKey, p.closeDue = 0, "", true
	}
	r.putData("", key, nil)
	return err
}

// A typist sends what is written to it to a pane.
type typist struct {
	r    *invocation
	pane uint64
}

func (t typist) Write(text []byte) (int, error) {
	return len(text), do(t.r, messages.Send{Pane: t.pane, Text: text})
}

// follow copies a pane's output from a cursor, until the pane ends or the pipe is stopped.
func (r *invocation) follow(ctx context.Context, id uint64, cursor int64, key string, out io.Writer) error {
	news, over := make(chan struct{}, 1), make(chan struct{}, 2)
	var watchers errgroup.Group
	watchers.Go(func() error {
		defer func() { over <- struct{}{} }()
		return r.awaitData(ctx, key, pipeOpen)
	})
	watchers.Go(func() error {
		defer func() { over <- struct{}{} }()
		return wire.Resume(ctx, r.Client, func() error { return r.watch(ctx, id, news) })
	})
	for last := false; !last; {
		select {
		case <-news:
		case <-over:
			last = true
		}
		var piece bytes.Buffer
		got, err := r.Client.Capture(ctx, client.Pane(id), client.CaptureOptions{Since: &cursor, Output: &piece})
		if err != nil {
			return err
		}
		if missed := orZero(got.Dropped); missed > 0 {
			cursor += missed
			r.noteMistake(fmt.Errorf("pipe-pane fell behind pane %%%d, and missed %d bytes", id, missed))
			_ = r.release()
		}
		label, err := r.data(key)
		if end, notStopped := strconv.ParseInt(string(label[""]), 10, 64); notStopped == nil {
			piece.Truncate(int(min(max(0, end-cursor), int64(piece.Len()))))
		}
		if _, unwritten := piece.WriteTo(out); cmp.Or(err, unwritten) != nil {
			return cmp.Or(err, unwritten)
		}
		cursor = got.Cursor
	}
	return nil
}

// watch tells of each change in a pane, until it has ended and is not being respawned.
func (r *invocation) watch(ctx context.Context, id uint64, news chan<- struct{}) error {
	for {
		_, err := wire.Stream(ctx, r.Client, messages.Watch{Pane: id}, func(messages.Message) error {
			select {
			case news <- struct{}{}:
			default:
			}
			return nil
		})
		if err != nil {
			return err
		}
		if now, err := ask(r, messages.GetPane{Pane: id}); err != nil || !now.Live {
			return err
		}
	}
}
