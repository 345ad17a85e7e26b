package cli

import "github.com/spf13/cobra"

func init() { register("mcp", newMCP) }

func newMCP(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve panes, agents and worktrees as Model Context Protocol tools",
		Long: `Speak the Model Context Protocol on standard input and output. An agent starts this
itself, once it is in its settings. With -m the tools act on that machine.`,
		Example: `  claude mcp add tty7 -- tty7 mcp
  codex mcp add tty7 -- tty7 mcp`,
		Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error { return a.execApp("mcp", a.machine) },
	}
}
