package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

func init() { register("wait", newWait) }

func newWait(a *app) *cobra.Command {
	var options client.WaitOptions
	var all, first, agents, check bool
	var since cursorFlag
	port := portFlag{bounded{least: 1, most: math.MaxUint16}}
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
before wait starts is not missed. With --text or --regex it counts from the last
line that a wait reported.

--agents waits on every other pane that has an agent, now or later, and with
-m all on every machine.

Exit 0 on a match, 124 on a timeout, 1 if the pane or the awaited work ended first.`,
		Example: `  tty7 send %3 make --enter && tty7 wait %3 --until free --changed --timeout 900
  tty7 wait %4 --text 'Listening on' --port 3000 --timeout 60
  tty7 wait %4 --screen --text Loading --gone
  tty7 wait %5 %6 %7 --all --until done --check
  tty7 -m all wait --agents --until waiting`,
		ValidArgsFunction: a.completeEach(a.paneCandidates),
	}
	flags := cmd.Flags()
	flags.Var((*stateList)(&options.Until), "until", "the states to wait for")
	flags.BoolVar(&options.Changed, "changed", false, "the state must have been entered anew")
	flags.StringVar(&options.Text, "text", "", "wait for a line that holds `STR`")
	flags.StringVar(&options.Regex, "regex", "", "wait for a line that matches `RE`")
	flags.BoolVar(&options.Screen, "screen", false, "look for --text or --regex on the visible screen, whenever it was drawn")
	flags.BoolVar(&options.Gone, "gone", false, "with --screen, wait until it is not there")
	flags.Var(&port, "port", "wait until a process of the pane listens on this TCP port, or on any")
	flags.Var(&since, "since", "only what happened after this cursor counts, and the pane's mark stays")
	flags.BoolVar(&first, "any", false, "answer for the first of the panes (the default)")
	flags.BoolVar(&all, "all", false, "wait for every one of the panes")
	flags.BoolVar(&agents, "agents", false, "wait on every agent, also those that start later")
	flags.BoolVar(&check, "check", false, "exit 1 unless the turn was completed or the exit code is 0")
	settled := millisecondsFlag(cmd, "settled", "wait until there has been no input or output for this long")
	timeout := secondsFlag(cmd, "timeout", "give up after this long and exit 124")
	millisecondsFlag(cmd, "interval", "accepted and unused, since wait does not poll")
	a.completeFlag(cmd, "until", stateCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		options := options
		switch {
		case agents && len(args) > 0:
			return usagef("give panes or --agents, not both")
		case agents && since.value != nil:
			return usagef("a cursor belongs to one pane, so give --since or --agents, not both")
		case all && first:
			return usagef("give --any or --all, not both")
		case flags.Changed("text") && options.Text == "", flags.Changed("regex") && options.Regex == "":
			return usagef("an empty --text or --regex would match anything; say what to wait for")
		case settled.value != nil:
			options.Settled = max(*settled.value, 1) // 0 would mean that it was not asked for
		}
		options.Port, options.Since, options.Timeout = port.value, since.value, timeout.value
		replies, err := a.wait(args, options, agents, all)
		if err != nil {
			return err
		}
		for i := range replies {
			if !a.json && port.value != messages.AnyPort {
				replies[i].Port = 0 // The line names only a port that the caller did not.
			}
		}
		if all {
			return a.printWaits(replies, check)
		}
		return a.printFailing(replies[0], waitLine(replies[0]), a.waitStatus(replies[0], check))
	}
	return reusable(cmd)
}

func (a *app) wait(args []string, options client.WaitOptions, agents, all bool) ([]client.WaitResult, error) {
	if agents {
		c, everywhere := a.local, a.machine == messages.AllMachines
		if !everywhere {
			c = a.client()
		}
		return c.WaitAgents(a.ctx, client.WaitAgentsOptions{
			WaitOptions: options, All: all, Everywhere: everywhere,
			Unreachable: func(machine string, err error) { a.note("waiting without %s until it answers: %v", machine, err) },
		})
	}
	panes, err := a.panes(args)
	if err != nil {
		return nil, err
	}
	if all {
		return a.client().WaitAll(a.ctx, panes, options)
	}
	reply, err := a.client().WaitAny(a.ctx, panes, options)
	return []client.WaitResult{reply}, err
}

func (a *app) printWaits(replies []client.WaitResult, check bool) error {
	var report struct {
		Panes []client.WaitResult `json:"panes"`
	}
	var text strings.Builder
	var worst exitStatus
	for _, reply := range replies {
		report.Panes = append(report.Panes, reply)
		text.WriteString(waitLine(reply))
		if status := a.waitStatus(reply, check); status.code > worst.code {
			worst = status
		}
	}
	return a.printFailing(report, text.String(), worst)
}

func (a *app) waitStatus(reply client.WaitResult, check bool) exitStatus {
	problem := advised(reply.Problem, reply.Advice, cmp.Or(reply.Machine, a.machine), reply.Pane)
	switch {
	case reply.Matched && check && reply.Check() != nil:
		return exitStatus{exitFailure, reply.Check().Error()}
	case reply.Matched && reply.Skipped > 0:
		return exitStatus{problem: fmt.Sprintf("%d bytes of output had been dropped, so an earlier match may have been missed", reply.Skipped)}
	case reply.Matched:
		return exitStatus{}
	case reply.TimedOut:
		return exitStatus{exitTimeout, problem}
	}
	return exitStatus{exitFailure, problem}
}

// waitLine is empty for a wait that failed, which is explained on stderr.
func waitLine(report client.WaitResult) string {
	if !report.Matched {
		return ""
	}
	line := paneAddress(report.Pane) + " " + messages.StatusText(report.Status, report.Outcome)
	if report.Machine != "" && report.Machine != messages.MachineLocal {
		line = report.Machine + ":" + line
	}
	if report.Port != 0 {
		line += fmt.Sprintf(" %d", report.Port)
	}
	if report.ExitCode != nil {
		line += fmt.Sprintf(" (exit %d)", *report.ExitCode)
	}
	if detail := cmp.Or(orEmpty(report.Match), agent.OneLine(orEmpty(report.Message))); detail != "" {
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
