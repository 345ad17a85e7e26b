package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("exec", newExec) }

func newExec(a *app) *cobra.Command {
	var options client.ExecOptions
	var stdin bool
	cmd := &cobra.Command{
		Use:   "exec [%PANE] -- WORDS...",
		Short: "Run a line at a pane's prompt and give its output and exit code",
		Long: `Join the words with spaces, type them at the pane's prompt and wait for the next
prompt. The line runs with the shell's directory, variables and aliases. exec
prints what it printed and exits with its code. Several lines run as one script.

Nothing is typed if the pane is busy, if something is already typed there, or if
its shell is not bash, zsh or fish. On a timeout the command keeps running.`,
		Example: `  tty7 exec %3 --timeout 900 -- cargo test
  tty7 exec %3 -- 'make && ./run | tail -5'
  tty7 exec %3 --stop-at-input -- python3 -m pdb app.py
  tty7 exec %3 --stdin --max-bytes 4000 < build.sh`,
		Args: func(cmd *cobra.Command, args []string) error {
			if _, words := atDash(cmd, args); stdin && len(words) > 0 {
				return errors.New("give the command after -- or with --stdin, not both")
			} else if stdin {
				return mayTakeCommand(1)(cmd, args)
			}
			return takesCommand(1)(cmd, args)
		},
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
	}
	cmd.Flags().BoolVar(&options.Raw, "raw", false, "keep the escape sequences in the output")
	cmd.Flags().BoolVar(&stdin, "stdin", false, "take the script from standard input")
	cmd.Flags().BoolVar(&options.StopAtInput, "stop-at-input", false, "exit 124 as soon as the command waits for input")
	limits := addLimitFlags(cmd)
	timeout := secondsFlag(cmd, "timeout", "stop waiting after this long and exit 124")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := options
		own, words := atDash(cmd, args)
		pane, err := a.pane(own)
		if err != nil {
			return err
		}
		if stdin {
			script, err := readPayload(a.stdin)
			if err != nil {
				return err
			}
			words = []string{string(script)}
		}
		options.Timeout, options.Output, options.Limits = timeout.value, a.paneText(), limits.limits()
		result, err := a.client().Exec(a.ctx, pane, strings.Join(words, " "), options)
		if err != nil {
			return err
		}
		a.noteDropped(result.Dropped)
		return a.printFailing(result, "", exitStatus{execCode(result), advised(result.Problem, result.Advice, a.machineOf(pane), result.Pane)})
	}
	return reusable(cmd)
}

func execCode(reply client.ExecResult) int {
	ran := reply.Ending == messages.EndingFinished || reply.Ending == messages.EndingPaneExited
	switch {
	case reply.Ending == messages.EndingTimedOut, reply.Ending == messages.EndingAwaitingInput:
		return exitTimeout
	case reply.Exit != nil && (ran || *reply.Exit != 0):
		return *reply.Exit
	}
	return exitFailure
}
