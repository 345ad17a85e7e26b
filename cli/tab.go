package cli

import (
	"math"

	"github.com/spf13/cobra"

	"tty7/messages"
)

func init() { register("tab", newTab) }

func newTab(a *app) *cobra.Command {
	return group("tab", "Make, list, name, move and close tabs", "  tty7 tab new api\n  tty7 tab ls api",
		newTabLs(a), newTabNew(a), newTabClose(a), newTabRename(a), newTabMove(a))
}

// onTab finishes a verb whose first argument is a tab.
func (a *app) onTab(cmd *cobra.Command, run func(tab string, args []string) error) *cobra.Command {
	cmd.ValidArgsFunction = a.completeFirst(a.tabCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		tab, err := parseTab(args[0])
		if err != nil {
			return err
		}
		return run(tab, args)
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
		return list(a, messages.ListTabs{Workspace: workspace}, tabTable)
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
	var dir string
	var flags launchFlags
	cmd := &cobra.Command{
		Use:               "new [WS] [-- CMD...]",
		Short:             "Make a tab with a shell and print its pane's address",
		Example:           "  PANE=$(tty7 tab new api --cwd web)",
		Args:              mayTakeCommand(1),
		ValidArgsFunction: a.completeFirst(a.workspaceCandidates),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var request messages.NewTab
			own, argv := atDash(cmd, args)
			if request.Workspace, err = a.workspace(own); err != nil {
				return err
			}
			if request.Launch, err = flags.launch(a, dir, argv); err != nil {
				return err
			}
			made, err := ask(a, request)
			if err != nil {
				return err
			}
			return a.print(made, paneAddress(made.Pane))
		},
	}
	cmd.Flags().StringVar(&dir, "cwd", "", "start in `DIR`, not in the directory of the active tab")
	flags.addWithShellTo(cmd)
	return cmd
}

func newTabClose(a *app) *cobra.Command {
	return a.onTab(&cobra.Command{
		Use:     "close @TAB",
		Short:   "Close a tab and its panes",
		Example: "  tty7 tab close @3",
		Args:    takes(1, 1),
	}, func(tab string, _ []string) error {
		return change(a, messages.CloseTab{Tab: tab})
	})
}

func newTabRename(a *app) *cobra.Command {
	return a.onTab(&cobra.Command{
		Use:     "rename @TAB NAME",
		Short:   "Name a tab; an empty name clears it",
		Example: "  tty7 tab rename @3 tests",
		Args:    takes(2, 2),
	}, func(tab string, args []string) error {
		return change(a, messages.RenameTab{Tab: tab, Name: args[1]})
	})
}

func newTabMove(a *app) *cobra.Command {
	return a.onTab(&cobra.Command{
		Use:     "move @TAB INDEX",
		Short:   "Move a tab within its workspace; INDEX counts from 0",
		Example: "  tty7 tab move @3 0",
		Args:    takes(2, 2),
	}, func(tab string, args []string) error {
		index, ok := wholeNumber(args[1])
		if !ok {
			return usagef("%q is not an index; count from 0 within the workspace", args[1])
		}
		return change(a, messages.MoveTab{Tab: tab, To: int(min(index, math.MaxInt32))})
	})
}
