package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tty7/messages"
)

func init() { register("exec", newExec) }

type execReport struct {
	Pane          uint64           `json:"pane"`
	Command       string           `json:"command"`
	Exit          *int             `json:"exit"`
	ExitCodeKnown bool             `json:"exit_code_known"`
	TimedOut      bool             `json:"timed_out"`
	PaneExited    bool             `json:"pane_exited"`
	Output        string           `json:"output"`
	Bytes         int64            `json:"bytes"`
	ElapsedMs     int64            `json:"elapsed_ms"`
	Ending        messages.Ending  `json:"ending"`
	Refused       messages.Refusal `json:"refused,omitempty"`
	Dropped       int64            `json:"dropped,omitempty"`
}

func newExec(a *app) *cobra.Command {
	var request messages.Exec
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
	cmd.Flags().BoolVar(&request.Raw, "raw", false, "keep the escape sequences in the output")
	timeout := secondsFlag(cmd, "timeout", "stop waiting after this long and exit 124")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		own, words := atDash(cmd, args)
		if request.Pane, err = a.pane(own); err != nil {
			return err
		}
		request.Line, request.Timeout = strings.Join(words, " "), timeout.value
		return a.exec(request)
	}
	return cmd
}

func (a *app) exec(request messages.Exec) error {
	c, err := a.client()
	if err != nil {
		return err
	}
	text := a.paneText()
	reply, err := c.Exec(a.ctx, request, text)
	if err != nil {
		return err
	}
	a.noteDropped(reply.Dropped)
	return a.printFailing(execReport{
		Pane:          request.Pane,
		Command:       request.Line,
		Exit:          reply.Exit,
		ExitCodeKnown: reply.Exit != nil,
		TimedOut:      reply.Ending == messages.EndingTimedOut,
		PaneExited:    reply.Ending == messages.EndingPaneExited,
		Output:        text.field(!request.Raw),
		Bytes:         reply.Bytes,
		ElapsedMs:     reply.Elapsed.Milliseconds(),
		Ending:        reply.Ending,
		Refused:       reply.Refused,
		Dropped:       reply.Dropped,
	}, "", exitStatus{execCode(reply), reply.Problem})
}

func execCode(reply messages.Executed) int {
	ran := reply.Ending == messages.EndingFinished || reply.Ending == messages.EndingPaneExited
	switch {
	case reply.Ending == messages.EndingTimedOut:
		return exitTimeout
	case reply.Exit != nil && (ran || *reply.Exit != 0):
		return *reply.Exit
	}
	return exitFailure
}
