package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/internal/host/config"
	"tty7/internal/host/daemon"
	"tty7/internal/host/paths"
	"tty7/messages"
)

func init() { register("server", newServer) }

func newServer(a *app) *cobra.Command {
	return group("server", "Start, stop and restart the server, and read its log", "  tty7 server start",
		newServerStart(a), newServerStop(a), newServerRestart(a), newStatus(a), newServerLogs(a))
}

// configuredDir is the config directory, for a verb that must not go on with a mistake in the
// configuration.
func configuredDir() (paths.Dir, error) {
	dir, err := paths.Find()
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
			if !foreground {
				return a.startServer()
			}
			if a.machine != "" {
				return usagef("--foreground cannot go over a link; leave it out, or run it on %s itself", a.machine)
			}
			dir, err := configuredDir()
			if err != nil {
				return err
			}
			return daemon.Foreground(dir)
		},
	}
	cmd.Flags().BoolVar(&foreground, "foreground", false, "stay in the foreground, as under systemd")
	return cmd
}

func (a *app) launchServer() (started bool, err error) {
	if a.machine != "" {
		reply, err := ask(a, messages.StartServer{})
		if err == nil {
			a.connected.Close() // the far end of the link may have answered, and not the server
		}
		return reply.Started, err
	}
	dir, err := configuredDir()
	if err != nil {
		return false, err
	}
	return daemon.Start(dir)
}

func (a *app) startServer() error {
	started, err := a.launchServer()
	if err != nil {
		return err
	}
	if !started {
		return a.reportServer(false, "the server is already running")
	}
	return a.reportServer(true, "started the server")
}

func (a *app) reportServer(started bool, what string) error {
	status, err := ask(a, messages.GetStatus{})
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
	_, err := ask(a, messages.StopServer{})
	switch {
	case a.foundNoServer(err):
		return false, nil
	case err != nil:
		return false, err
	case a.machine != "":
		a.connected.AwaitHangup()
		return true, nil
	}
	a.connected.Close()
	return true, daemon.AwaitExit(a.connected.Dir)
}

// foundNoServer tells whether err says that the chosen machine has no server running.
func (a *app) foundNoServer(err error) bool {
	if a.machine != "" {
		return messages.CauseOf(err) == messages.CauseNoFarServer
	}
	return messages.CauseOf(err) == messages.CauseNoServer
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
			program, err := a.nextServer()
			if err != nil {
				return err
			}
			if hard {
				return a.stopThenStart()
			}
			if err := a.handOver(program); !a.foundNoServer(err) {
				return err
			}
			return a.startServer()
		},
	}
	cmd.Flags().BoolVar(&hard, "hard", false, "stop the server, ending every pane, and then start one")
	return cmd
}

// nextServer is the program to restart with, unless it could not start. Another machine finds its own.
func (a *app) nextServer() (string, error) {
	checked, err := a.checkedConfig()
	switch {
	case err != nil && !a.foundNoServer(err):
		return "", err
	case checked.Error != nil:
		return "", errors.New(*checked.Error)
	case a.machine != "":
		return "", nil
	}
	return paths.Program("tty7-server")
}

// checkedConfig needs a server only on another machine.
func (a *app) checkedConfig() (messages.ConfigChecked, error) {
	if a.machine != "" {
		return ask(a, messages.CheckConfig{})
	}
	dir, err := paths.Find()
	return daemon.CheckConfig(dir), err
}

func (a *app) handOver(program string) error {
	if _, err := ask(a, messages.RestartServer{Program: program}); err != nil {
		return err
	}
	a.connected.Close() // that connection was to the old server
	status, err := ask(a, messages.GetStatus{})
	if err != nil {
		return err
	}
	if status.FailedRestart != "" {
		return fmt.Errorf("the old build has the panes again, because the new one did not start: %s", status.FailedRestart)
	}
	return a.reportServer(true, "restarted the server")
}

func (a *app) stopThenStart() error {
	if a.here(paneVariable) != "" {
		return a.runOutsidePane()
	}
	if _, err := a.stopServer(); err != nil {
		return err
	}
	return a.startServer()
}

// runOutsidePane repeats this command in a session of its own, which outlives the caller's pane.
func (a *app) runOutsidePane() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	again := exec.Command(self, os.Args[1:]...)
	again.Env = append(os.Environ(), paneVariable+"=")
	again.Stdout, again.Stderr = a.stdout, a.stderr
	again.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := again.Run(); again.ProcessState == nil {
		return err
	}
	return exitStatus{code: again.ProcessState.ExitCode()}
}
