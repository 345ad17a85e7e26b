package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("tab", newTab) }

func newTab(a *app) *cobra.Command {
	return group("tab", "Make, list, name, move, arrange and close tabs", "  tty7 tab new api\n  tty7 tab ls api",
		a.orWsFlag(newTabLs(a)), a.orWsFlag(newTabNew(a)), newTabClose(a), newTabRename(a), newTabMove(a), newTabLayout(a))
}

// onTab finishes a verb whose first argument is a tab.
func (a *app) onTab(cmd *cobra.Command, run func(tab string, args []string) error) *cobra.Command {
	cmd.ValidArgsFunction = a.completeFirst(a.tabCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return run(args[0], args)
	}
	return cmd
}

func newTabLs(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:   "ls [WS]",
		Short: "List a workspace's tabs",
		Long: `List a workspace's tabs. Ordinals such as @7 count over the whole machine and
shift as tabs come and go; the id that --json gives does not.`,
		Example: "  tty7 tab ls api",
		Args:    takes(0, 1),
	}, func(workspace string, _ []string) error {
		return list(a, func(c *client.Client, ctx context.Context) (messages.Tabs, error) { return c.Tabs(ctx, workspace) }, tabTable)
	})
}

func tabTable(reply messages.Tabs) table {
	t := table{header: []string{"TAB", "LABEL", "GROUP", "PANES"}, whenEmpty: "no tabs; `tty7 tab new` makes one"}
	for _, tab := range reply.Tabs {
		t.add(tabAddress(tab.Ordinal), orDash(&tab.Label), orDash(tab.Group), paneAddresses(tab.Panes))
	}
	return t
}

func newTabNew(a *app) *cobra.Command {
	var dir, filed string
	var flags launchFlags
	cmd := &cobra.Command{
		Use:               "new [WS] [-- CMD...]",
		Short:             "Make a tab with a shell and print its pane's address",
		Example:           "  PANE=$(tty7 tab new api --cwd web)",
		Args:              mayTakeCommand(1),
		ValidArgsFunction: a.completeFirst(a.workspaceCandidates),
		RunE: func(cmd *cobra.Command, args []string) error {
			own, argv := atDash(cmd, args)
			workspace, err := a.workspace(own)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("pane") {
				if len(argv) > 0 {
					return usagef("--pane files a pane that is running; give it or a command, not both")
				}
				return a.filePane(client.Address(filed), workspace)
			}
			made, err := a.client().NewTab(a.ctx, workspace, client.TabOptions{Launch: flags.launch(dir, argv)})
			if err != nil {
				return err
			}
			return a.print(made, paneAddress(made.Pane))
		},
	}
	cmd.Flags().StringVar(&dir, "cwd", "", "start in `DIR`, not in the directory of the active tab")
	cmd.Flags().StringVar(&filed, "pane", "", "start nothing, and give the tab to `%PANE`, such as an orphan")
	a.completeFlag(cmd, "pane", a.paneCandidates)
	flags.addWithShellTo(cmd)
	flags.addNameTo(cmd)
	a.restartFlag(cmd, &flags.restart)
	for _, starts := range []string{"cwd", "cols", "rows", "env", "shell", "name", "restart", "record", "tmux"} {
		cmd.MarkFlagsMutuallyExclusive("pane", starts)
	}
	return cmd
}

func (a *app) filePane(pane client.Address, workspace string) error {
	place, err := a.client().MovePane(a.ctx, pane, client.MoveOptions{Workspace: workspace})
	if err != nil {
		return err
	}
	return a.print(messages.TabMade{Tab: place.Tab, Pane: place.Pane}, paneAddress(place.Pane))
}

func newTabClose(a *app) *cobra.Command {
	return a.onTab(&cobra.Command{
		Use:     "close @TAB",
		Short:   "Close a tab and its panes",
		Example: "  tty7 tab close @3",
		Args:    takes(1, 1),
	}, func(tab string, _ []string) error {
		return a.done(a.client().CloseTab(a.ctx, tab))
	})
}

func newTabRename(a *app) *cobra.Command {
	return a.onTab(&cobra.Command{
		Use:     "rename @TAB NAME",
		Short:   "Name a tab; an empty name clears it",
		Example: "  tty7 tab rename @3 tests",
		Args:    takes(2, 2),
	}, func(tab string, args []string) error {
		return a.done(a.client().RenameTab(a.ctx, tab, args[1]))
	})
}

func newTabMove(a *app) *cobra.Command {
	var workspace string
	cmd := &cobra.Command{
		Use:     "move @TAB [INDEX] [--ws WS]",
		Short:   "Move a tab within its workspace, or to another; INDEX counts from 0",
		Example: "  tty7 tab move @3 0\n  tty7 tab move @3 --ws later",
		Args:    takes(1, 2),
	}
	cmd.Flags().StringVar(&workspace, "ws", "", "move it to the workspace `WS`, by default as its last tab")
	a.completeFlag(cmd, "ws", a.workspaceCandidates)
	return a.onTab(cmd, func(tab string, args []string) error {
		var index *int
		if len(args) > 1 {
			number, ok := wholeNumber(args[1])
			if !ok {
				return usagef("%q is not an index; count from 0 within the workspace", args[1])
			}
			index = new(int(min(number, math.MaxInt32)))
		}
		switch {
		case cmd.Flags().Changed("ws"):
			return a.done(a.client().TransferTab(a.ctx, tab, workspace, index))
		case index == nil:
			return usagef("an argument is missing from `tty7 tab %s`; give an index or --ws", cmd.Use)
		}
		return a.done(a.client().MoveTab(a.ctx, tab, *index))
	})
}
