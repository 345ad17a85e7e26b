package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// helpGroups lists the verbs by job, as the help shows them.
var helpGroups = [...]struct{ title, verbs string }{
	{"Run and type:", "run exec send wait"},
	{"Read:", "capture history grep screenshot procs events record export"},
	{"Arrange:", "new split ls pane tab ws up down"},
	{"Hand work to agents:", "agents prompt answer reply worktree hooks skill"},
	{"Watch:", "attach web"},
	{"Drive from a program:", "batch mcp tmux"},
	{"Servers and machines:", "server status machine forward doctor debug"},
	{"Set up:", "shell-init completion help"},
}

func groupVerbs(root *cobra.Command) {
	for _, group := range helpGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(strings.Fields(group.verbs), cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
}
