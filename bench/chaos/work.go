//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

// printerExit is the code with which a printer ends when it is sent a line.
const printerExit = 42

// streamLines is enough for a run to be cut off mostly in the middle of a flood.
const streamLines = 100_000

// work is the load. Each method runs until winding ends, and fails at the first thing lost or doubled.
type work struct {
	subject
	winding context.Context
	pace    time.Duration

	lines, execs, runs, events atomic.Int64
	// printed has the last numbered line of each pane whose work is done, by its id.
	printed sync.Map
}

// printer prints numbered lines without forking, and at the end their count. It pauses on a pipe of
// its own, because a read of the terminal that times out can swallow the line.
func printer(pace time.Duration) []string {
	return []string{"bash", "-c", fmt.Sprintf(`
		stty -echo; exec 9<> <(:); n=0
		until read -t 0; do read -t %.3f -u 9; for _ in 1 2 3 4 5; do echo $((++n)); done; done
		echo "total $n"; exit %d`, pace.Seconds(), printerExit)}
}

// watchPrinter holds one wait open through every fault, then reads all that the pane printed.
func (w *work) watchPrinter(ctx context.Context, pane uint64) error {
	c := w.client()
	defer c.Close()
	waited, err := c.Wait(ctx, client.Pane(pane), client.WaitOptions{Until: []messages.State{messages.StateExit}})
	if err != nil {
		return err
	}
	if code := waited.ExitCode; w.winding.Err() == nil || code != nil && *code != printerExit {
		return fmt.Errorf("its process was lost: %+v", waited)
	}
	var text strings.Builder
	if _, err := c.Capture(ctx, client.Pane(pane), client.CaptureOptions{Plain: true, Scrollback: true, Output: &text}); err != nil {
		return err
	}
	lines, total, _ := strings.Cut(text.String(), "total ")
	counted := numbered{ending: "\n"}
	if _, err := counted.Write([]byte(lines)); err != nil {
		return err
	}
	w.lines.Add(int64(counted.last))
	w.printed.Store(pane, counted.last)
	if want := fmt.Sprintln(counted.last); total != want {
		return fmt.Errorf("it printed %q lines, and %q are kept", total, want)
	}
	return nil
}

// driveShell counts in the shell, so a command that is typed twice or never shows in the next.
func (w *work) driveShell(ctx context.Context, pane uint64) error {
	c := w.client()
	defer c.Close()
	n := 0
	for more := true; more; more = pause(w.winding, w.pace) {
		n++
		var output strings.Builder
		reply, err := c.Exec(ctx, client.Pane(pane), "echo $((++n)); (exit $((n % 3)))", client.ExecOptions{Output: &output})
		if err != nil {
			return fmt.Errorf("command %d: %w", n, err)
		}
		if output.String() != fmt.Sprintln(n) || reply.Exit == nil || *reply.Exit != n%3 {
			return fmt.Errorf("command %d printed %q and ended so: %+v", n, output.String(), reply)
		}
		w.execs.Add(1)
	}
	w.printed.Store(pane, n)
	history, err := wire.Ask(ctx, c, messages.GetHistory{Pane: pane})
	if kept := history.Commands; err == nil && (len(kept) == 0 || kept[len(kept)-1].N != n) {
		return fmt.Errorf("it ran %d commands, and its history is %+v", n, kept)
	}
	return err
}

// streamRuns checks every byte of one run after another.
func (w *work) streamRuns(ctx context.Context) error {
	c := w.client()
	defer c.Close()
	for more := true; more; more = pause(w.winding, w.pace) {
		counted := numbered{ending: "\r\n"}
		reply, err := c.Run(ctx, w.command(&counted, "seq", strconv.Itoa(streamLines)))
		if err != nil && strings.Contains(err.Error(), "the keeper died") {
			continue // Refusing is right: the command may have begun, and must not begin twice.
		}
		if err != nil {
			return err
		}
		if counted.last != streamLines || reply.ExitCodeKnown && reply.Exit != 0 {
			return fmt.Errorf("%d lines of %d arrived, then %+v", counted.last, streamLines, reply)
		}
		w.lines.Add(streamLines)
		w.runs.Add(1)
		w.printed.Store(reply.Pane, streamLines)
	}
	return nil
}

// followEvents accepts a gap only where the stream owns up to it.
func (w *work) followEvents() error {
	c := w.client()
	defer c.Close()
	var last uint64
	for event, err := range c.Events(w.winding, client.EventsOptions{}) {
		if err != nil && !errors.Is(err, context.Canceled) {
			return err
		}
		if err != nil {
			break
		}
		seq := event.Sequence().Seq
		if last != 0 && (seq <= last || seq != last+1 && event.Resync == nil) {
			return fmt.Errorf("event %d follows %d", seq, last)
		}
		last = seq
		w.events.Add(1)
	}
	return nil
}

// numbered is a writer that takes only the lines 1, 2, 3 and so on.
type numbered struct {
	ending string
	last   int
	rest   []byte
}

func (n *numbered) Write(data []byte) (int, error) {
	n.rest = append(n.rest, data...)
	for {
		line, rest, whole := bytes.Cut(n.rest, []byte(n.ending))
		if !whole {
			return len(data), nil
		}
		if number, _ := strconv.Atoi(string(line)); number != n.last+1 {
			return 0, fmt.Errorf("line %d is followed by %.80q", n.last, n.rest)
		}
		n.last, n.rest = n.last+1, rest
	}
}
