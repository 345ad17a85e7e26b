package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("events", newEvents) }

func newEvents(a *app) *cobra.Command {
	var seq uint64
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Stream changes to workspaces, tabs, panes and agents",
		Long: `Print one line for each event until interrupted. Each has a rising number, which
--since takes. layout_resync means that events were missed: list again.`,
		Example: `  tty7 events --json | jq -c 'select(.command.exit > 0)'`,
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var options client.EventsOptions
			if cmd.Flags().Changed("since") {
				options.Since = &seq
			}
			a.endWithReader()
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
	return cmd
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
		return "pane_facts " + describeFacts(d.PaneFacts.Pane)
	}
	return "unknown"
}

func describeFacts(pane messages.PaneFacts) string {
	words := []string{paneAddress(pane.ID), orDash(&pane.Title), orDash(&pane.Cwd)}
	if pane.Agent != nil {
		words = append(words, pane.Agent.Agent, orDash(pane.Agent.Status))
	}
	if !pane.Live {
		words = append(words, "(ended)")
	}
	return strings.Join(words, " ")
}
