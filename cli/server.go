package cli

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/config"
	"tty7/internal/daemon"
	"tty7/internal/host"
	"tty7/internal/wire"
)

func init() { register("server", newServer) }

func newServer(a *app) *cobra.Command {
	return group("server", "Start, stop and restart the server, and read its log", "  tty7 server start",
		newServerStart(a), newServerStop(a), newServerRestart(a), twin(newStatus(a)), newServerLogs(a))
}

func newServerStart(a *app) *cobra.Command {
	var foreground, temporary bool
	cmd := &cobra.Command{
		Use:     "start",
		Short:   "Start the server, unless one is running, and return once it answers",
		Example: "  tty7 server start\n  TTY7_CONFIG_DIR=/tmp/scratch tty7 server start",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if !foreground && !temporary {
				return a.reportServer(a.client().StartServer(a.ctx))
			}
			if err := a.ownProcess("a server in the foreground"); err != nil {
				return err
			}
			if a.machine != "" {
				return usagef("--foreground and --temporary cannot go over a link; run it on %s itself", a.machine)
			}
			if temporary {
				return a.serveTemporarily()
			}
			dir, err := host.FindDir()
			if err == nil {
				_, err = config.Load(dir.Config())
			}
			if err != nil {
				return err
			}
			return daemon.Foreground(dir)
		},
	}
	cmd.Flags().BoolVar(&foreground, "foreground", false, "stay in the foreground, as under systemd")
	cmd.Flags().BoolVar(&temporary, "temporary", false, "use a new config directory, print it, and remove all when standard input ends")
	return cmd
}

func (a *app) reportServer(result client.ServerResult, err error) error {
	if err != nil {
		return err
	}
	for _, notice := range result.Notices {
		a.note("%s", notice)
	}
	what := "the server is already running"
	if result.HandedOver {
		what = "restarted the server"
	} else if result.Started {
		what = "started the server"
	}
	return a.print(result, fmt.Sprintf("%s (pid %d)", what, result.Pid))
}

func newServerStop(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "End every pane and stop the server; the layout is kept for ws start",
		Example: "  tty7 server stop",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			stopped, err := a.client().StopServer(a.ctx)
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
			if hard && wire.Here(a.client(), client.PaneVariable) != "" {
				return a.runOutsidePane()
			}
			return a.reportServer(a.client().RestartServer(a.ctx, client.RestartOptions{Hard: hard}))
		},
	}
	cmd.Flags().BoolVar(&hard, "hard", false, "stop the server, ending every pane, and then start one")
	return cmd
}

// runOutsidePane repeats this command in a session of its own, which outlives the caller's pane.
func (a *app) runOutsidePane() error {
	if err := a.ownProcess("--hard inside a pane"); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	again := exec.Command(self, os.Args[1:]...)
	again.Env = append(os.Environ(), client.PaneVariable+"=")
	again.Stdout, again.Stderr = a.stdout, a.stderr
	again.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := again.Run(); again.ProcessState == nil {
		return err
	}
	return exitStatus{code: again.ProcessState.ExitCode()}
}
