//go:build linux

package main

import (
	"context"
	"io"
	"time"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/internal/wire"
	"tty7/messages"
)

// subject is the server under test. Requests go through the CLI's own client
// library, which leaves the processors to the server.
type subject struct {
	*rig.Rig
	// record has the panes that it opens recorded.
	record bool
}

func (s subject) client() *client.Client {
	c := s.Client()
	c.Environ = func() []string { return s.launch().Env }
	return c
}

func (s subject) command(out io.Writer, argv ...string) client.RunOptions {
	return client.RunOptions{Launch: client.Launch{Dir: s.launch().Dir, Argv: argv, Record: s.record}, Output: out}
}

// launch is a shell if argv is empty.
func (s subject) launch(argv ...string) messages.Launch {
	return messages.Launch{Dir: s.Dir, Env: s.Env, Argv: argv, Record: s.record}
}

func ask[Reply any](ctx context.Context, s subject, request messages.Request[Reply]) (Reply, error) {
	c := s.client()
	defer c.Close()
	return wire.Ask(ctx, c, request)
}

// open makes a workspace with one pane.
func (s subject) open(ctx context.Context, argv ...string) (messages.WorkspaceMade, error) {
	c := s.client()
	defer c.Close()
	return wire.Call(ctx, c, messages.NewWorkspace{Launch: new(s.launch(argv...))})
}

// pause paces the load, and reports whether to go on.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
