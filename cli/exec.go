package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("exec", newExec) }

func newExec(a *app) *cobra.Command {
	var options client.ExecOptions
	cmd := &cobra.Command{
		Use:   "exec [%PANE] -- WORDS...",
		Short: "Run a line at a pane's prompt and give its output and exit code",
		Long: `Join the words with spaces, type them at the pane's prompt and wait for the next
prompt. The line runs with the shell's directory, variables and aliases. exec
prints what it printed and exits with its code.

Nothing is typed if the pane is busy, if something is already typed there, or if
its shell is not bash, zsh or fish. On a timeout the command keeps running.`,
		Example: `  tty7 exec %3 --timeout 900 -- cargo test
  tty7 exec %3 -- 'make && ./run | tail -5'`,
		Args:              takesCommand(1),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
	}
	cmd.Flags().BoolVar(&options.Raw, "raw", false, "keep the escape sequences in the output")
	timeout := secondsFlag(cmd, "timeout", "stop waiting after this long and exit 124")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		own, words := atDash(cmd, args)
		pane, err := a.pane(own)
		if err != nil {
			return err
		}
		options.Timeout, options.Output = timeout.value, a.paneText()
		result, err := a.client().Exec(a.ctx, pane, strings.Join(words, " "), options)
		if err != nil {
			return err
		}
		a.noteDropped(result.Dropped)
		return a.printFailing(result, "", exitStatus{execCode(result), result.Problem})
	}
	return cmd
}

func execCode(reply client.ExecResult) int {
	ran := reply.Ending == messages.EndingFinished || reply.Ending == messages.EndingPaneExited
	switch {
	case reply.Ending == messages.EndingTimedOut:
		return exitTimeout
	case reply.Exit != nil && (ran || *reply.Exit != 0):
		return *reply.Exit
	}
	return exitFailure
}
