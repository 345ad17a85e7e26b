package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
)

func init() {
	register("up", newUp)
	register("down", newDown)
}

func newUp(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "up [FILE]",
		Short: "Start the panes of tty7.toml, in order, and wait until they are ready",
		Long: `Start the panes of FILE, or of the tty7.toml here or above, that are missing,
dead or changed, and return when all are ready. If one ends first, print its last
lines and exit 1. Only a pane's name is required:

  name = "shop"               # the workspace; by default the directory's name

  [[pane]]
  name = "api"
  run = "npm run dev"         # a line for sh, or a list; without it, a shell
  cwd = "server"              # from the file
  env = { PORT = "$TTY7_PORT" } # each checkout has its own
  tab = "backend"             # by default a tab of its own
  ready = { port = "any" }    # or a number, text, regex, or exit = 0
  after = ["db"]              # start once these are ready
  restart = "on-failure"      # or always`,
		Example:           "  tty7 up --timeout 60 && tty7 capture %api --plain",
		Args:              takes(0, 1),
		ValidArgsFunction: completeProjectFile(),
	}
	timeout := secondsFlag(cmd, "timeout", "exit 124 if the panes are not ready in this time, and leave them running")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		result, err := a.client().Up(a.ctx, client.UpOptions{File: strings.Join(args, ""), Timeout: timeout.value, Progress: a.showReady})
		if failure, ok := errors.AsType[*client.NotReadyError](err); ok && failure.Output != "" {
			if a.job != nil {
				return fmt.Errorf("%w; its last lines:\n%s", err, failure.Output)
			}
			a.note("%v; its last lines:", err)
			fmt.Fprintln(a.stderr, failure.Output)
			return exitStatus{code: exitCode(err)}
		}
		if err != nil {
			return err
		}
		return a.print(result, "")
	}
	return cmd
}

func (a *app) showReady(pane client.UpPane) {
	if a.json || a.quiet || a.job != nil {
		return
	}
	state := "unchanged"
	if pane.Started {
		state = "started"
	}
	fmt.Fprintln(a.stdout, paneAddress(pane.Pane), pane.Name, state)
	if pane.URL != "" {
		a.note("%s is at %s", pane.Name, pane.URL)
	}
}

func newDown(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "down [FILE]",
		Short: "Close the panes of tty7.toml",
		Long: `Close the panes of FILE, or of the tty7.toml here or above, in the reverse of their
order. The workspace goes too, unless it holds other panes.`,
		Example:           "  tty7 down",
		Args:              takes(0, 1),
		ValidArgsFunction: completeProjectFile(),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := a.client().Down(a.ctx, strings.Join(args, ""))
			if err == nil && result.Workspace != nil && !result.Removed {
				a.note("the workspace holds other panes, so it stays; `tty7 ws rm %s` removes it", shortID(*result.Workspace))
			}
			return a.done(result, err)
		},
	}
}

func completeProjectFile() cobra.CompletionFunc {
	return cobra.FixedCompletions([]cobra.Completion{"toml"}, cobra.ShellCompDirectiveFilterFileExt)
}
