package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

func init() { register("agents", newAgents) }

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
	t := table{header: []string{"PANE", "AGENT", "STATUS", "MESSAGE"}, whenEmpty: "no agents running"}
	for _, row := range reply.Agents {
		t.add(paneAddress(row.PaneID), strings.ToLower(orDash(row.Agent)), messages.StatusText(row.State.Status, row.State.Outcome),
			agent.OneLine(orDash(row.State.Message)))
	}
	for _, diagnostic := range reply.Diagnostics {
		t.whenEmpty, t.footer = "no agents reporting status", append(t.footer, diagnostic.Message)
	}
	return t
}
