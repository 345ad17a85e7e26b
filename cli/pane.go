package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("pane", newPane) }

func newPane(a *app) *cobra.Command {
	return group("pane", "List, name, move, signal and close panes", "  tty7 pane ls --all\n  tty7 pane close %83",
		a.orWsFlag(newPaneLs(a)), twin(newSplit(a)), newPaneRename(a), newPaneMove(a), newPaneSwap(a), newPaneFocus(a), newPaneZoom(a),
		newPaneRespawn(a), newPaneResize(a), newPaneResume(a), reusable(newPaneSignal(a)), newPaneClose(a))
}

// onPane finishes a verb whose only argument is a pane, by default the caller's.
func (a *app) onPane(cmd *cobra.Command, run func(pane client.Address) error) *cobra.Command {
	cmd.Args = takes(0, 1)
	cmd.ValidArgsFunction = a.completeFirst(a.paneCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		pane, err := a.pane(args)
		if err != nil {
			return err
		}
		return run(pane)
	}
	return cmd
}

func newPaneLs(a *app) *cobra.Command {
	var options client.PanesOptions
	cmd := &cobra.Command{
		Use:               "ls [WS]",
		Short:             "List the panes of one workspace, or of all",
		Example:           "  tty7 pane ls --all\n  tty7 pane ls --mine --json | jq '.panes[].pane'",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(a.workspaceCandidates),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			options := options
			if len(args) > 0 || a.ws != nil {
				if options.Workspace, err = a.workspace(args); err != nil {
					return err
				}
			}
			ask := func(c *client.Client, ctx context.Context) (messages.Panes, error) { return c.Panes(ctx, options) }
			return list(a, ask, func(reply messages.Panes) table { return paneTable(reply, options.All) })
		},
	}
	cmd.Flags().BoolVar(&options.All, "all", false, "include panes that no tab holds: runs in progress, and orphans")
	cmd.Flags().BoolVar(&options.Mine, "mine", false, "only the panes that were made from the caller's pane")
	cmd.Flags().BoolVar(&options.Exited, "exited", false, "only the panes whose process has ended")
	return reusable(cmd)
}

func paneTable(reply messages.Panes, all bool) table {
	t := table{header: []string{"PANE", "WS", "TAB", "CWD", "LIVE"}, whenEmpty: "no panes"}
	if all {
		t.header[2] = "OWNER"
	}
	if slices.ContainsFunc(reply.Panes, func(pane messages.Pane) bool { return pane.Name != nil }) {
		t.header = append(t.header, "NAME")
	}
	for _, pane := range reply.Panes {
		holder := tabAddress(pane.Ordinal)
		if all {
			holder = shortID(orDash(&pane.Owner))
		}
		cells := []string{paneAddress(pane.Pane), shortID(orDash(pane.Workspace)), holder, orDash(&pane.Cwd), yesNo(pane.Live), orDash(pane.Name)}
		t.add(cells[:len(t.header)]...)
		if pane.Restarts > 0 {
			t.footer = append(t.footer, fmt.Sprintf("%s restarts: %d", paneAddress(pane.Pane), pane.Restarts))
		}
	}
	return t
}

func newPaneResize(a *app) *cobra.Command {
	var size sizeFlags
	cmd := a.onPane(&cobra.Command{
		Use:     "resize [%PANE] --cols N --rows N",
		Short:   "Change a pane's width, its height or both",
		Example: "  tty7 pane resize %3 --cols 200 --rows 50",
	}, func(pane client.Address) error {
		return a.done(a.client().ResizePane(a.ctx, pane, size.cols.value, size.rows.value))
	})
	size.addTo(cmd)
	cmd.MarkFlagsOneRequired("cols", "rows")
	return reusable(cmd)
}

func newPaneClose(a *app) *cobra.Command {
	var orphans, exited, all bool
	cmd := &cobra.Command{
		Use:   "close [%PANE...]",
		Short: "Close panes and end what runs in them",
		Long: `Hang each pane up, and kill what is still running in it after a short grace.
A tab goes with its last pane. Every pane is tried even if one fails.`,
		Example:           "  tty7 pane close %83 %84",
		ValidArgsFunction: a.completeEach(a.paneCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			if orphans && len(args) > 0 {
				return usagef("give --orphans or panes, not both")
			}
			if exited && len(args) > 0 {
				return usagef("give --exited or panes, not both")
			}
			if all && !exited {
				return usagef("--all goes with --exited")
			}
			if all {
				return a.printClosed(a.client().CloseAllExited(a.ctx))
			}
			if exited {
				return a.printClosed(a.client().CloseExited(a.ctx))
			}
			if orphans {
				return a.printClosed(a.client().CloseOrphans(a.ctx))
			}
			panes, err := a.panes(args)
			if err != nil {
				return err
			}
			return a.printClosed(a.client().ClosePanes(a.ctx, panes...))
		},
	}
	cmd.Flags().BoolVar(&orphans, "orphans", false, "close every pane that an interrupted run left behind")
	cmd.Flags().BoolVar(&exited, "exited", false, "close the panes whose process has ended; inside a pane, those of its workspace")
	cmd.Flags().BoolVar(&all, "all", false, "with --exited, in every workspace")
	cmd.MarkFlagsMutuallyExclusive("orphans", "exited")
	return reusable(cmd)
}

// printClosed shows what was tried even if some of it failed.
func (a *app) printClosed(reply messages.PanesClosed, err error) error {
	if err != nil && len(reply.Closed)+len(reply.Failed) == 0 {
		return err
	}
	return a.printFailing(reply, "", err)
}
