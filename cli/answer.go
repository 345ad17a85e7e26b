package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("answer", newAnswer) }

func newAnswer(a *app) *cobra.Command {
	var options client.AnswerOptions
	var text string
	cmd := &cobra.Command{
		Use:   "answer [%PANE] [ID yes|no|N]",
		Short: "Show a coding agent's question, or answer it",
		Long: `With only a pane, print the question that its agent has open, with its id and options.

With an id, answer that question, and exit 0 once its dialog has closed. If it is no
longer open, nothing is typed and the exit code is 1. yes approves this once, no
denies, a number picks that option, and --text types a line and Enter.`,
		Example: `  tty7 answer %3
  tty7 answer %3 mjuzq1d4 yes --wait
  tty7 answer %3 mjuzr8a0 --text 'Use the staging database'`,
		Args:              takes(0, 3),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
	}
	cmd.Flags().StringVar(&text, "text", "", "answer with this line of `TEXT`")
	cmd.Flags().BoolVar(&options.Wait, "wait", false, "also wait until the turn ends or needs another answer")
	timeout := secondsFlag(cmd, "timeout", "give up after this long and exit 124")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if cmd.Flags().Changed("text") {
			options.Text = &text
		}
		switch {
		case len(args) < 2 && options.Text == nil && !options.Wait:
			return a.showQuestion(args)
		case len(args) < 2 || (len(args) == 3) == (options.Text != nil):
			return usagef("give a pane, its question's id, and then yes, no, a number or --text; `tty7 answer %%PANE` shows the id")
		case len(args) == 3:
			options.Choice = args[2]
		}
		options.Timeout = timeout.value
		result, err := a.client().Answer(a.ctx, client.Address(args[0]), args[1], options)
		if err != nil || result.Turn == nil {
			return a.done(result, err)
		}
		return a.printFailing(result.Turn, waitLine(*result.Turn), a.waitStatus(*result.Turn, false))
	}
	return cmd
}

func (a *app) showQuestion(args []string) error {
	pane, err := a.pane(args)
	if err != nil {
		return err
	}
	open, err := a.client().Question(a.ctx, pane)
	if err != nil {
		return err
	}
	return a.print(open, questionText(open.Question))
}

func questionText(question messages.Question) string {
	var text strings.Builder
	fmt.Fprintf(&text, "question %s\n", question.ID)
	if question.Text != "" {
		text.WriteString(harmless(question.Text) + "\n")
	}
	for _, option := range question.Options {
		fmt.Fprintf(&text, "  %d. %s\n", option.N, printable(option.Label))
	}
	return text.String()
}
