package rig

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tty7/cli/mirror"
	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/vtgrid"
)

// screenTimeout turns a screen that never shows what is awaited into a failure.
const screenTimeout = 30 * time.Second

// A Terminal is a pane that stands in for a person's terminal, to run the window in.
type Terminal struct {
	Pane uint64

	client *client.Client
}

// OpenTerminal runs argv in a pane of this rig's server, with the directory and the environment of
// the rig that it is to use.
func (r *Rig) OpenTerminal(user *Rig, cols, rows int, argv ...string) (*Terminal, error) {
	t := &Terminal{client: r.Client()}
	defer t.client.Close()
	if user != r {
		argv = append([]string{"env", "-u", "TTY7_PANE", "-u", "TTY7_WS", "TTY7_CONFIG_DIR=" + user.ConfigDir}, argv...)
	}
	launch := messages.Launch{Dir: user.Dir, Argv: argv, Cols: cols, Rows: rows, Env: user.Env}
	made, err := wire.Call(context.Background(), t.client, messages.NewWorkspace{Launch: &launch})
	t.Pane = made.Pane
	return t, err
}

// Type sends the bytes as a keyboard would.
func (t *Terminal) Type(text string) error {
	defer t.client.Close()
	ctx, cancel := context.WithTimeout(context.Background(), screenTimeout)
	defer cancel()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	streams := mirror.NewStreams(ctx, t.client, fail, func(work func()) { go work() })
	streams.Type(mirror.Address{Pane: t.Pane}, []byte(text))
	streams.Drain(ctx)
	return context.Cause(ctx)
}

// Await returns the first whole frame that shows is true of. With an error it returns the last one.
func (t *Terminal) Await(shows func(*vtgrid.Terminal) bool) (*vtgrid.Terminal, error) {
	ctx, cancel := context.WithTimeout(context.Background(), screenTimeout)
	defer cancel()
	defer t.client.Close()
	screen, found := vtgrid.New(0, 0), false
	_, err := wire.Stream(ctx, t.client, messages.Watch{Pane: t.Pane}, func(message messages.Message) (err error) {
		if found {
			return nil
		}
		switch message := message.(type) {
		case messages.Snapshot:
			screen, err = vtgrid.Restore(message.State)
		case messages.Output:
			screen.Write(message.Data)
		}
		if found = err == nil && !screen.Modes().Synchronized && shows(screen); found {
			cancel()
		}
		return err
	})
	if found {
		return screen, nil
	}
	if err == nil {
		err = fmt.Errorf("pane %%%d ended", t.Pane)
	}
	return screen, fmt.Errorf("%w; the screen shows:\n%s", err, Text(screen))
}

// Text is what a screen shows, a line a row.
func Text(screen *vtgrid.Terminal) string { return strings.Join(screen.ScreenLines(), "\n") }
