package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("ls", newLs) }

func newLs(a *app) *cobra.Command {
	return reusable(&cobra.Command{
		Use:     "ls",
		Short:   "List the workspaces",
		Example: `  tty7 ls --json | jq -r '.workspaces[].id'`,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return listBy(a, (*client.Client).Workspaces, (*client.Client).WorkspacesEverywhere, workspaceTable)
		},
	})
}

func workspaceTable(reply messages.Workspaces) table {
	t := table{
		header:    []string{"WORKSPACE", "NAME", "TABS", "PANES", "ATTACHED"},
		whenEmpty: "no workspaces; `tty7 new` makes one",
	}
	for _, w := range reply.Workspaces {
		cells := []string{shortID(w.ID), orDash(w.Name), strconv.Itoa(w.Tabs), strconv.Itoa(w.Panes), orDash(w.Attached)}
		if w.Stopped {
			cells = append(cells, "(stopped)")
		}
		t.add(cells...)
	}
	return t
}
