package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tty7/internal/config"
	"tty7/internal/daemon"
	"tty7/internal/host"
	"tty7/internal/wire"
	"tty7/messages"
)

// Status describes the server.
func (c *Client) Status(ctx context.Context) (messages.Status, error) {
	return wire.Ask(ctx, c, messages.GetStatus{})
}

// ServerResult is the server that now answers. Notices tell of what it had to do to start.
type ServerResult struct {
	Started bool     `json:"started"`
	Pid     int      `json:"pid"`
	Notices []string `json:"-"`
	// HandedOver says that it took its panes from a running server.
	HandedOver bool `json:"-"`
}

// StartServer starts the server unless one is running, and returns once it answers.
// tty7-server must be beside the calling program or on PATH.
func (c *Client) StartServer(ctx context.Context) (ServerResult, error) {
	started, err := c.launchServer(ctx)
	if err != nil {
		return ServerResult{}, err
	}
	status, err := c.Status(ctx)
	if c.foundNoServer(err) {
		err = messages.CauseOf(err).Failf("the server was running, but someone else stopped it at once")
	}
	return ServerResult{Started: started, Pid: status.Pid, Notices: status.Notices}, err
}

func (c *Client) launchServer(ctx context.Context) (started bool, err error) {
	if c.Machine != "" {
		defer c.Close() // The far end of the link may have answered, and not the server.
		reply, err := wire.Ask(ctx, c, messages.StartServer{})
		return reply.Started, err
	}
	dir, err := wire.Dir(c)
	if err != nil {
		return false, err
	}
	if _, err := config.Load(dir.Config()); err != nil {
		return false, err
	}
	return daemon.Start(dir)
}

// stopAnswerTime is how long a server gets to agree to stop, before its keeper is signalled instead.
const stopAnswerTime = 5 * time.Second

// StopServer ends every pane and stops the server. It reports whether there was one to stop.
func (c *Client) StopServer(ctx context.Context) (stopped bool, err error) {
	c.Close()
	// This connection is not pooled, since its end tells that a far server has gone.
	own := wire.Apart(c)
	defer wire.Close(own)
	asking, cancel := context.WithCancel(ctx)
	defer cancel()
	if c.Machine == "" {
		defer time.AfterFunc(stopAnswerTime, cancel).Stop()
	}
	_, err = wire.Ask(asking, own, messages.StopServer{NotMine: wire.IsNotMine(ctx)})
	switch unanswered := asking.Err() != nil && ctx.Err() == nil; {
	case c.Machine == "" && (unanswered || c.foundNoServer(err)):
		dir, err := wire.Dir(c)
		if err != nil {
			return false, err
		}
		return daemon.Terminate(dir)
	case c.foundNoServer(err):
		return false, nil
	case err != nil:
		return false, err
	case c.Machine != "":
		wire.AwaitHangUp(ctx, own)
		return true, nil
	}
	wire.Close(own)
	dir, err := wire.Dir(c)
	if err != nil {
		return true, err
	}
	return true, daemon.AwaitExit(dir)
}

// foundNoServer tells whether err says that the client's machine has no server running.
func (c *Client) foundNoServer(err error) bool {
	if c.Machine != "" {
		return messages.CauseOf(err) == messages.CauseNoFarServer
	}
	return messages.CauseOf(err) == messages.CauseNoServer
}

// RestartOptions are the flags of server restart.
type RestartOptions struct {
	// Hard stops the server, ending every pane, and then starts one. The caller must not be in a pane.
	Hard bool
}

// RestartServer hands the panes to a new server of the build on disk, or starts one if none runs.
func (c *Client) RestartServer(ctx context.Context, options RestartOptions) (ServerResult, error) {
	program, err := c.nextServer(ctx)
	if err != nil {
		return ServerResult{}, err
	}
	if options.Hard {
		if _, err := c.StopServer(ctx); err != nil {
			return ServerResult{}, err
		}
	} else if result, err := c.handOver(ctx, program); !c.foundNoServer(err) {
		return result, err
	}
	return c.StartServer(ctx)
}

// nextServer is the program to restart with, unless it could not start. Another machine finds its own.
func (c *Client) nextServer(ctx context.Context) (string, error) {
	checked, err := c.CheckConfig(ctx)
	switch {
	case err != nil && !c.foundNoServer(err):
		return "", err
	case checked.Error != nil:
		return "", errors.New(*checked.Error)
	case c.Machine != "":
		return "", nil
	}
	return host.Program("tty7-server")
}

func (c *Client) handOver(ctx context.Context, program string) (ServerResult, error) {
	if _, err := wire.Ask(ctx, c, messages.RestartServer{Program: program}); err != nil {
		return ServerResult{}, err
	}
	c.Close()
	// Only a new connection is sure to reach the new server.
	fresh := wire.Apart(c)
	defer wire.Close(fresh)
	status, err := wire.Ask(ctx, fresh, messages.GetStatus{})
	if err == nil && status.FailedRestart != "" {
		err = fmt.Errorf("the old build has the panes again, because the new one did not start: %s", status.FailedRestart)
	}
	return ServerResult{Started: true, HandedOver: true, Pid: status.Pid, Notices: status.Notices}, err
}

// CheckConfig reads the configuration file as it is now. It needs a server only on another machine.
func (c *Client) CheckConfig(ctx context.Context) (messages.ConfigChecked, error) {
	if c.Machine != "" {
		return wire.Ask(ctx, c, messages.CheckConfig{})
	}
	dir, err := wire.Dir(c)
	return daemon.CheckConfig(dir), err
}

// LogTail is the end of the server's log. It needs no server.
func (c *Client) LogTail(ctx context.Context) (messages.LogTail, error) {
	if c.Machine != "" {
		return wire.Ask(ctx, c, messages.GetLogTail{})
	}
	dir, err := wire.Dir(c)
	if err != nil {
		return messages.LogTail{}, err
	}
	return daemon.LogTail(dir)
}

// Actors lists the server's supervision tree.
func (c *Client) Actors(ctx context.Context) (messages.Actors, error) {
	return wire.Ask(ctx, c, messages.ListActors{})
}
