package cli

import (
	"math"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

func init() { register("reply", newReply) }

func newReply(a *app) *cobra.Command {
	turn := bounded{least: 1, most: math.MaxInt32}
	cmd := &cobra.Command{
		Use:   "reply [%PANE]",
		Short: "Print a coding agent's whole last answer",
		Long: `Print the last message of the agent's last turn, as the agent wrote it, up to 1 MiB.
It comes from the agent's hooks or its transcript, and never from the screen.
The last 20 turns are kept, also after the agent has exited.

Exit 1 if the turn has no answer, as after an error or an interrupt.`,
		Example: `  tty7 wait %3 --changed --check && tty7 reply %3 >review.md
  tty7 reply %3 --turn 1`,
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			pane, err := a.pane(args)
			if err != nil {
				return err
			}
			reply, err := a.client().Reply(a.ctx, pane, client.ReplyOptions{Turn: turn.value})
			if err != nil {
				return err
			}
			return a.printReply(reply)
		},
	}
	cmd.Flags().Var(&turn, "turn", "the answer of this turn, counted from 1")
	return cmd
}

func (a *app) printReply(reply client.ReplyResult) error {
	if reply.Problem != "" {
		return a.printFailing(reply, "", exitStatus{exitFailure, reply.Problem})
	}
	if !a.json && reply.Truncated {
		a.note("the answer is over 1 MiB, and its end is left out")
	}
	if !a.json && reply.Outcome != agent.Completed {
		a.note("turn %d is %s, so this may not be all", reply.Turn, messages.StatusText(agent.Done, reply.Outcome))
	}
	text := reply.Text
	if file, ok := a.stdout.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		text = harmless(text)
	}
	return a.print(reply, text)
}

// harmless is printable for a text whose lines and tabs are to stay.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func newPaneResume(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "resume [%PANE]",
		Short: "Reopen the last conversation that a coding agent had in a pane",
		Long: `Type the command that reopens the conversation, with the agent's model and permission
flags. The pane's shell must be at an empty prompt; if the agent was the pane's own
process, it is started again. A conversation is remembered until another replaces it, across a reboot, and also if you quit the agent.`,
		Example:           "  tty7 pane resume %3",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			pane, err := a.pane(args)
			if err != nil {
				return err
			}
			resumed, err := a.client().ResumePane(a.ctx, pane)
			if err == nil && resumed.Note != "" && !a.json {
				a.note("%s", printable(resumed.Note))
			}
			return a.done(resumed, err)
		},
	}
}

func (a *app) noteResumption(resumed messages.Resumption) {
	if a.json {
		return
	}
	for _, pane := range resumed.Interrupted {
		a.note("the agent in pane %%%d was cut off in a turn; `tty7 prompt` can tell it to carry on", pane)
	}
	for _, note := range resumed.Notes {
		a.note("%s", printable(note))
	}
}
