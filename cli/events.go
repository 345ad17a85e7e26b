package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

func init() { register("events", newEvents) }

func newEvents(a *app) *cobra.Command {
	var seq uint64
	var panes, kinds []string
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Stream changes to workspaces, tabs, panes and agents",
		Long: `Print one line for each event until interrupted. Each has a rising number, which
--since takes. layout_resync means that events were missed: list again.

--kind takes an event's or a delta's key, such as command or tab_created, or what
happened: agent.waiting, agent.done, command.failed, pane.exited, pane.bell.`,
		Example: `  tty7 events --json | jq -c 'select(.command.exit > 0)'
  tty7 events --pane %3 --kind agent.waiting,agent.done`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := client.EventsOptions{Kinds: kinds}
			for _, pane := range panes {
				options.Panes = append(options.Panes, client.Address(pane))
			}
			if cmd.Flags().Changed("pane") && len(panes) == 0 || cmd.Flags().Changed("kind") && len(kinds) == 0 {
				return usagef("an empty --pane or --kind would keep every event; say which to keep")
			}
			if cmd.Flags().Changed("since") {
				options.Since = &seq
			}
			a.endWithReader()
			if a.machine == messages.AllMachines {
				return a.eventsEverywhere(options)
			}
			for event, err := range a.client().Events(a.ctx, options) {
				if err == nil {
					err = a.emit(event, printable(fmt.Sprint(event.Sequence().Seq, " ", describeEvent(event))))
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().Uint64Var(&seq, "since", 0, "first replay the events after number `SEQ`")
	cmd.Flags().StringSliceVar(&panes, "pane", nil, "only the events about `%PANE,...`")
	cmd.Flags().StringSliceVar(&kinds, "kind", nil, "only the events of `KIND,...`")
	a.completeFlag(cmd, "pane", a.paneCandidates)
	a.completeFlag(cmd, "kind", func(typed string) (words []cobra.Completion) {
		for _, kind := range messages.EventKinds() {
			words = append(words, typed[:strings.LastIndexByte(typed, ',')+1]+kind)
		}
		return words
	})
	return cmd
}

func (a *app) eventsEverywhere(options client.EventsOptions) error {
	for event, err := range a.local.EventsEverywhere(a.ctx, options) {
		if err == nil {
			err = a.emit(event, printable(fmt.Sprint(event.Machine, " ", event.Sequence().Seq, " ", describeEvent(event.Event))))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func describeEvent(event messages.Event) string {
	switch {
	case event.Layout != nil:
		return shortID(orDash(event.Layout.Workspace)) + " " + describeDelta(event.Layout.Delta)
	case event.Preempted != nil:
		return shortID(event.Preempted.Workspace) + " preempted by " + event.Preempted.By
	case event.Command != nil:
		c := event.Command
		return fmt.Sprintf("%s command exit %s in %s", paneAddress(c.Pane), exitCell(c.Exit), elapsedCell(c.ElapsedMs))
	}
	return "layout_resync"
}

func describeDelta(d messages.Delta) string {
	switch {
	case d.WorkspaceCreated != nil:
		return "workspace_created " + orDash(d.WorkspaceCreated.Workspace.Name)
	case d.WorkspaceRenamed != nil:
		return "workspace_renamed " + orDash(d.WorkspaceRenamed.Name)
	case d.WorkspaceDeleted:
		return "workspace_deleted"
	case d.ActiveTabChanged != nil:
		return "active_tab_changed @" + d.ActiveTabChanged.Tab
	case d.TabCreated != nil:
		return fmt.Sprintf("tab_created @%s %s", d.TabCreated.Tab.ID, paneAddresses(d.TabCreated.Tab.Root.Panes()))
	case d.TabClosed != nil:
		return "tab_closed @" + d.TabClosed.Tab
	case d.TabRenamed != nil:
		return fmt.Sprintf("tab_renamed @%s %s", d.TabRenamed.Tab, orDash(d.TabRenamed.Name))
	case d.TabMoved != nil:
		return fmt.Sprintf("tab_moved @%s to %d", d.TabMoved.Tab, d.TabMoved.To)
	case d.TabRestructured != nil:
		tab := d.TabRestructured.Tab
		return fmt.Sprintf("tab_restructured @%s %s", tab.ID, paneAddresses(tab.Root.Panes()))
	case d.RatioChanged != nil:
		return fmt.Sprintf("ratio_changed @%s %.2f", d.RatioChanged.Tab, d.RatioChanged.Ratio)
	case d.PaneFacts != nil:
		return "pane_facts " + describeFacts(*d.PaneFacts)
	}
	return "unknown"
}

func describeFacts(change messages.PaneFactsChanged) string {
	pane := change.Pane
	words := []string{paneAddress(pane.ID), orDash(&pane.Title), orDash(&pane.Cwd)}
	if pane.Agent != nil {
		words = append(words, pane.Agent.Agent, messages.StatusText(orDash(pane.Agent.Status), pane.Agent.Outcome))
	}
	if !pane.Live {
		words = append(words, "(ended)")
	}
	if change.Happened == messages.PaneBell {
		words = append(words, "(bell)")
	}
	if pane.Agent != nil && pane.Agent.Message != nil {
		return strings.Join(words, " ") + ": " + agent.OneLine(*pane.Agent.Message)
	}
	return strings.Join(words, " ")
}
