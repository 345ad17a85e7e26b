package cli

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("prompt", newPrompt) }

func newPrompt(a *app) *cobra.Command {
	var stdin, check, list bool
	var cancel string
	var options client.PromptOptions
	cmd := &cobra.Command{
		Use:   "prompt %PANE [TEXT]",
		Short: "Give a coding agent a message, and return once its turn has begun",
		Long: `Wait until the pane's agent can take a message, paste it, submit it, and exit 0
once the agent has started on it. An agent that is working finishes first.
Nothing is typed into a pane that has no agent, or whose agent is showing a dialog.

With --wait the result is that of wait, for this turn, and with --reply that of reply.
Both exit 1 if the turn fails or is interrupted, and --reply also if it stops at a dialog.

--queue prints the message's id and returns at once. The server types it when the
agent is free, also after a question or a restart. If that agent ends first, the message
is typed nowhere, and --list shows it as failed.`,
		Example: `  tty7 prompt %3 'Now add a test for it' --wait --timeout 900
  git diff | tty7 prompt %4 --stdin --reply >review.md
  tty7 prompt %3 'Then update the changelog' --queue
  tty7 prompt devbox:%7 'The header overlaps the menu' --attach shot.png`,
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
	}
	cmd.Flags().BoolVar(&stdin, "stdin", false, "take the message from standard input")
	cmd.Flags().BoolVar(&options.Wait, "wait", false, "also wait until the turn ends or needs an answer")
	cmd.Flags().BoolVar(&options.Reply, "reply", false, "wait for the turn and print its whole answer")
	cmd.Flags().BoolVar(&check, "check", false, "with --wait, also exit 1 if the turn stops at a dialog")
	cmd.Flags().BoolVar(&options.Queue, "queue", false, "leave the message with the server, and return at once")
	cmd.Flags().StringArrayVar(&options.Files, "attach", nil, "copy this `FILE` to the agent's machine, and give it with the message; may be repeated")
	cmd.Flags().BoolVar(&list, "list", false, "print the pane's queued and failed messages")
	cmd.Flags().StringVar(&cancel, "cancel", "", "drop the queued or failed `MESSAGE`")
	timeout := secondsFlag(cmd, "timeout", "give up after this long and exit 124")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		// So that --attach *.png works, the words after the message are more files.
		if len(args) > 2 && options.Files != nil {
			options.Files, args = append(options.Files, args[2:]...), args[:2]
		} else if len(args) > 2 {
			return usagef("unexpected argument %q; quote the message", args[2])
		}
		switch cancels := cmd.Flags().Changed("cancel"); {
		case (list || cancels) && (list && cancels || stdin || len(args) == 2 || options.Queue || options.Wait || options.Reply || options.Files != nil):
			return usagef("--list and --cancel each take only a pane")
		case list:
			held, err := a.client().Messages(a.ctx, client.Address(args[0]))
			if err != nil {
				return err
			}
			return a.print(held, messagesText(held))
		case cancels:
			return a.done(a.client().CancelMessage(a.ctx, client.Address(args[0]), cancel))
		}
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
			return a.waitStatus(*turn, true)
		case turn != nil && options.Reply && turn.Matched:
			return a.printFailing(turn, "", exitStatus{exitFailure, cmp.Or(turn.Check(), errors.New("the agent ended before its turn did")).Error()})
		case turn != nil:
			return a.printFailing(turn, waitLine(*turn), a.waitStatus(*turn, check || turn.Status != messages.StateWaiting))
		case result.TimedOut:
			return a.printFailing(result, "", exitStatus{exitTimeout, result.Problem})
		}
		return a.print(result, result.Message)
	}
	return cmd
}

func messagesText(held messages.AgentMessages) string {
	var text strings.Builder
	for _, message := range held.Messages {
		text.WriteString(message.ID + " " + string(message.Status))
		if message.Problem != "" {
			text.WriteString(": " + printable(message.Problem))
		}
		text.WriteString("\n  " + strings.ReplaceAll(harmless(message.Text), "\n", "\n  ") + "\n")
	}
	return text.String()
}
