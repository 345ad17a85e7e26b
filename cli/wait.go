package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("wait", newWait) }

func newWait(a *app) *cobra.Command {
	var options client.WaitOptions
	var all, first bool
	port := bounded{least: 1, most: math.MaxUint16}
	cmd := &cobra.Command{
		Use:   "wait [%PANE...]",
		Short: "Block until a pane is in a state, prints some text or opens a port",
		Long: `Block until one of the conditions holds. With none it is --until waiting,done,exit.

States:
  free       the shell is at its prompt and has run all that was sent
  input      a program other than the shell is waiting for input
  exit       the pane's process has ended
  idle, working, waiting, done
             the pane's agent has that status
  no-agent   nothing in the pane reports a status

--changed counts from the last send, exec or prompt, so a command that ends
before wait starts is not missed.

Exit 0 on a match, 124 on a timeout, 1 if the pane or the awaited work ended first.`,
		Example: `  tty7 send %3 make --enter && tty7 wait %3 --until free --changed --timeout 900
  tty7 wait %4 --text 'Listening on' --port 3000 --timeout 60
  tty7 wait %5 %6 %7 --all --until done`,
		ValidArgsFunction: a.completeEach(a.paneCandidates),
	}
	flags := cmd.Flags()
	flags.Var((*stateList)(&options.Until), "until", "the states to wait for")
	flags.BoolVar(&options.Changed, "changed", false, "the state must have been entered anew")
	flags.StringVar(&options.Text, "text", "", "wait for a line that holds `STR`")
	flags.StringVar(&options.Regex, "regex", "", "wait for a line that matches `RE`")
	flags.Var(&port, "port", "wait until a process of the pane listens on this TCP port")
	flags.BoolVar(&first, "any", false, "answer for the first of the panes (the default)")
	flags.BoolVar(&all, "all", false, "wait for every one of the panes")
	settled := millisecondsFlag(cmd, "settled", "wait until there has been no input or output for this long")
	timeout := secondsFlag(cmd, "timeout", "give up after this long and exit 124")
	millisecondsFlag(cmd, "interval", "accepted and unused, since wait does not poll")
	a.completeFlag(cmd, "until", stateCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case all && first:
			return usagef("give --any or --all, not both")
		case flags.Changed("text") && options.Text == "", flags.Changed("regex") && options.Regex == "":
			return usagef("an empty --text or --regex would match anything; say what to wait for")
		case settled.value != nil:
			options.Settled = max(*settled.value, 1) // 0 would mean that it was not asked for
		}
		options.Port, options.Timeout = port.value, timeout.value
		panes, err := a.panes(args)
		if err != nil {
			return err
		}
		if all {
			return a.waitAll(options, panes)
		}
		return a.waitAny(options, panes)
	}
	return cmd
}

func (a *app) waitAny(options client.WaitOptions, panes []client.Address) error {
	reply, err := a.client().WaitAny(a.ctx, panes, options)
	if err != nil {
		return err
	}
	return a.printFailing(reply, waitLine(reply.WaitReport), waitStatus(reply))
}

func (a *app) waitAll(options client.WaitOptions, panes []client.Address) error {
	replies, err := a.client().WaitAll(a.ctx, panes, options)
	if err != nil {
		return err
	}
	var report struct {
		Panes []client.WaitResult `json:"panes"`
	}
	var text strings.Builder
	var worst exitStatus
	for _, reply := range replies {
		report.Panes = append(report.Panes, reply)
		text.WriteString(waitLine(reply.WaitReport))
		if status := waitStatus(reply); status.code > worst.code {
			worst = status
		}
	}
	return a.printFailing(report, text.String(), worst)
}

func waitStatus(reply client.WaitResult) exitStatus {
	switch {
	case reply.Matched:
		return exitStatus{}
	case reply.TimedOut:
		return exitStatus{exitTimeout, reply.Problem}
	}
	return exitStatus{exitFailure, reply.Problem}
}

// waitLine is empty for a wait that failed, which is explained on stderr.
func waitLine(report messages.WaitReport) string {
	if !report.Matched {
		return ""
	}
	line := paneAddress(report.Pane) + " " + string(report.Status)
	if report.ExitCode != nil {
		line += fmt.Sprintf(" (exit %d)", *report.ExitCode)
	}
	if detail := cmp.Or(orEmpty(report.Match), orEmpty(report.Message)); detail != "" {
		line += ": " + printable(detail)
	}
	return line + "\n"
}

// stateList is a flag of states joined by commas. It may be repeated.
type stateList []messages.State

func (l *stateList) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		state := messages.State(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(messages.States(), state) {
			return fmt.Errorf("the states are %s", strings.Join(stateCandidates(""), ", "))
		}
		*l = append(*l, state)
	}
	return nil
}

func (l *stateList) String() string { return "" }
func (l *stateList) Type() string   { return "STATE,..." }

func stateCandidates(typed string) (words []cobra.Completion) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	for _, state := range messages.States() {
		words = append(words, earlier+string(state))
	}
	return words
}
