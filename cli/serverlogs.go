package cli

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/daemon"
)

func newServerLogs(a *app) *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use:     "logs",
		Short:   "Print the path of the server's log and its last lines",
		Example: "  tty7 server logs --follow",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if follow && a.json {
				return usagef("--follow prints lines, not JSON; leave one of them out")
			}
			log, err := a.client().LogTail(a.ctx)
			if err != nil {
				return err
			}
			if follow {
				return a.followLog(log.Path)
			}
			return a.print(log, strings.Join(append([]string{log.Path}, log.Lines...), "\n"))
		},
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing lines as they are written")
	return cmd
}

// followLog becomes the follower, or a run of it on another machine.
func (a *app) followLog(path string) error {
	fmt.Fprintln(a.stdout, path)
	argv := daemon.LogFollower(path)
	if a.machine != "" {
		return a.runCommand(client.RunOptions{Launch: client.Launch{Argv: argv}, HangUp: true})
	}
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return syscall.Exec(program, argv, os.Environ())
}
