package cli

import (
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/internal/config"
	"tty7/internal/daemon"
	"tty7/internal/paths"
	"tty7/messages"
)

func init() { register("server", newServer) }

func newServer(a *app) *cobra.Command {
	return group("server", "Start, stop and restart the server, and read its log", "  tty7 server start",
		newServerStart(a), newServerStop(a), newServerRestart(a), newStatus(a), newServerLogs(a))
}

// localDir is the config directory, for the verbs that work on it and not through a server.
func (a *app) localDir(verb string) (paths.Dir, error) {
	if a.machine != "" {
		return "", fmt.Errorf("`server %s` cannot go over a link; run it on %s itself", verb, a.machine)
	}
	return paths.Find()
}

// configuredDir is localDir for a verb that must not go on with a mistake in the configuration.
func (a *app) configuredDir(verb string) (paths.Dir, error) {
	dir, err := a.localDir(verb)
	if err == nil {
		_, err = config.Load(dir.Config())
	}
	return dir, err
}

func newServerStart(a *app) *cobra.Command {
	var foreground bool
	cmd := &cobra.Command{
		Use:     "start",
		Short:   "Start the server, unless one is running, and return once it answers",
		Example: "  tty7 server start\n  TTY7_CONFIG_DIR=/tmp/scratch tty7 server start",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			dir, err := a.configuredDir("start")
			if err != nil {
				return err
			}
			if foreground {
				return daemon.Foreground(dir)
			}
			return a.startServer(dir)
		},
	}
	cmd.Flags().BoolVar(&foreground, "foreground", false, "stay in the foreground, as under systemd")
	return cmd
}

func (a *app) startServer(dir paths.Dir) error {
	started, err := daemon.Start(dir)
	if err != nil {
		return err
	}
	if !started {
		return a.reportServer(false, "the server is already running")
	}
	return a.reportServer(true, "started the server")
}

func (a *app) reportServer(started bool, what string) error {
	status, err := ask[messages.Status](a, messages.GetStatus{})
	if err != nil {
		return err
	}
	for _, notice := range status.Notices {
		a.note("%s", notice)
	}
	return a.print(struct {
		Started bool `json:"started"`
		Pid     int  `json:"pid"`
	}{started, status.Pid}, fmt.Sprintf("%s (pid %d)", what, status.Pid))
}

func newServerStop(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "End every pane and stop the server; the layout is kept for ws start",
		Example: "  tty7 server stop",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			stopped, err := a.stopServer()
			if err != nil {
				return err
			}
			text := "no server was running"
			if stopped {
				text = "stopped the server"
			}
			return a.print(struct {
				Stopped bool `json:"stopped"`
			}{stopped}, text)
		},
	}
}

// stopServer reports whether there was one to stop.
func (a *app) stopServer() (bool, error) {
	_, err := call[messages.Done](a, messages.StopServer{})
	if err == nil && a.machine == "" {
		a.connected.Close()
		return true, daemon.AwaitExit(a.connected.Dir)
	}
	if messages.CauseOf(err) == messages.CauseNoServer && a.machine == "" {
		return false, nil
	}
	return true, err
}

func newServerRestart(a *app) *cobra.Command {
	var hard bool
	cmd := &cobra.Command{
		Use:   "restart",
		Short: "Replace the server with one of this build; panes keep running",
		Long: `Hand the live panes to a new server, which reads the configuration again. Use it
after installing a new build. With no server running it starts one.`,
		Example: "  tty7 server restart",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if a.machine != "" && !hard {
				return a.handOver("")
			}
			dir, err := a.configuredDir("restart --hard")
			if err != nil {
				return err
			}
			program, err := paths.Program("tty7-server")
			if err != nil {
				return err
			}
			if hard {
				return a.stopThenStart(dir)
			}
			if err := a.handOver(program); messages.CauseOf(err) != messages.CauseNoServer {
				return err
			}
			return a.startServer(dir)
		},
	}
	cmd.Flags().BoolVar(&hard, "hard", false, "stop the server, ending every pane, and then start one")
	return cmd
}

func (a *app) handOver(program string) error {
	if _, err := call[messages.Done](a, messages.RestartServer{Program: program}); err != nil {
		return err
	}
	a.connected.Close() // that connection was to the old server
	return a.reportServer(true, "restarted the server")
}

func (a *app) stopThenStart(dir paths.Dir) error {
	// Called from a pane, this process is hung up with it and must still start the next server.
	signal.Ignore(syscall.SIGHUP)
	if _, err := a.stopServer(); err != nil {
		return err
	}
	return a.startServer(dir)
}
