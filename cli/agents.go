package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

func init() { register("agents", newAgents) }

// messageWidth keeps a row on one line of a wide terminal.
const messageWidth = 72

func newAgents(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "agents",
		Short: "List the coding agents and what each is doing",
		Long: `List each pane's coding agent with its status:

  idle      ready, and has not been asked anything yet
  working   in the middle of a turn
  waiting   showing a permission dialog or a question
  done      its turn has ended: completed, interrupted or in error

An agent that runs but has given no status is named below the table, with the fix.`,
		Example: `  tty7 agents --json | jq '.agents[] | select(.state.status == "waiting") | .pane'`,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return listBy(a, (*client.Client).Agents, (*client.Client).AgentsEverywhere, agentTable)
		},
	}
}

func agentTable(reply messages.Agents) table {
	t := table{header: []string{"PANE", "AGENT", "STATUS", "NAME", "WORKSPACE", "BRANCH", "CHANGES", "AGE", "MESSAGE"}, whenEmpty: "no agents running"}
	for _, row := range reply.Agents {
		state, changes := row.State, "-"
		if row.Added != nil && row.Removed != nil {
			changes = fmt.Sprintf("+%d -%d", *row.Added, *row.Removed)
		}
		age := "-"
		if state.SinceMs != 0 {
			age = worktreeAge(new(max(0, time.Now().UnixMilli()-state.SinceMs) / 1000))
		}
		if state.Unread {
			age += " unread"
		}
		t.add(paneAddress(row.PaneID), strings.ToLower(orDash(row.Agent)), messages.StatusText(state.Status, state.Outcome), orDash(row.Name),
			cmp.Or(orEmpty(row.WorkspaceName), shortID(orDash(row.Workspace))), orDash(row.Branch), changes, age,
			displaywidth.TruncateString(agent.OneLine(orDash(state.Message)), messageWidth, "…"))
		if count := len(state.Messages); count > 0 {
			t.footer = append(t.footer, fmt.Sprintf("%%%[1]d holds messages (%[2]d); `tty7 prompt %%%[1]d --list` shows them", row.PaneID, count))
		}
	}
	for _, diagnostic := range reply.Diagnostics {
		t.whenEmpty, t.footer = "no agents reporting status", append(t.footer, diagnostic.Message)
	}
	return t
}
