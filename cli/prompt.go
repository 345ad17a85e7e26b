package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"tty7/client"
)

func init() { register("prompt", newPrompt) }

func newPrompt(a *app) *cobra.Command {
	var stdin, check bool
	var options client.PromptOptions
	cmd := &cobra.Command{
		Use:   "prompt %PANE [TEXT]",
		Short: "Give a coding agent a message, and return once its turn has begun",
		Long: `Wait until the pane's agent can take a message, paste it, submit it, and exit 0
once the agent has started on it. An agent that is working finishes first.

Nothing is typed into a pane that has no agent, or whose agent is showing a dialog:
answer that with send. With --wait the result is that of wait, for this turn.
With --reply it is that of reply, and a turn that stops at a dialog exits 1.`,
		Example: `  tty7 prompt %3 'Now add a test for it' --wait --timeout 900
  git diff | tty7 prompt %4 --stdin --reply --check >review.md`,
		Args:              takes(1, 2),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
	}
	cmd.Flags().BoolVar(&stdin, "stdin", false, "take the message from standard input")
	cmd.Flags().BoolVar(&options.Wait, "wait", false, "also wait until the turn ends or needs an answer")
	cmd.Flags().BoolVar(&options.Reply, "reply", false, "wait for the turn and print its whole answer")
	cmd.Flags().BoolVar(&check, "check", false, "with --wait or --reply, exit 1 unless the turn was completed")
	timeout := secondsFlag(cmd, "timeout", "give up after this long and exit 124")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if stdin == (len(args) == 2) {
			return usagef("give a pane, and the message either as an argument or with --stdin")
		}
		if check && !options.Wait && !options.Reply {
			return usagef("--check needs the turn's end; add --wait or --reply")
		}
		text := args[len(args)-1]
		if stdin {
			piped, err := readPayload(a.stdin)
			if err != nil {
				return err
			}
			text = string(piped)
		}
		options.Timeout = timeout.value
		result, err := a.client().Prompt(a.ctx, client.Address(args[0]), text, options)
		switch turn := result.Turn; {
		case err != nil:
			return err
		case result.Reply != nil:
			if err := a.printReply(*result.Reply); err != nil {
				return err
			}
			return a.waitStatus(*turn, check)
		case turn != nil && options.Reply && turn.Matched:
			return a.printFailing(turn, "", exitStatus{exitFailure, cmp.Or(turn.Check(), errors.New("the agent ended before its turn did")).Error()})
		case turn != nil:
			return a.printFailing(turn, waitLine(*turn), a.waitStatus(*turn, check))
		case result.TimedOut:
			return a.printFailing(result, "", exitStatus{exitTimeout, result.Problem})
		}
		return a.print(result, "")
	}
	return cmd
}
