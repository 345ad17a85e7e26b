package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
)

func init() { register("ws", newWs) }

func newWs(a *app) *cobra.Command {
	return group("ws", "Make, show, stop and remove workspaces", "  tty7 ws new api\n  tty7 ws tree api",
		twin(newLs(a)), newWsTree(a), newWsNew(a), newWsRename(a), newWsRm(a),
		newWsAttach(a), newWsDetach(a), newWsStop(a), newWsStart(a))
}

// onWorkspace finishes a verb whose first argument is a workspace.
func (a *app) onWorkspace(cmd *cobra.Command, run func(workspace string, args []string) error) *cobra.Command {
	cmd.ValidArgsFunction = a.completeFirst(a.workspaceCandidates)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		workspace, err := a.workspace(args)
		if err != nil {
			return err
		}
		return run(workspace, args)
	}
	return cmd
}

func newWsNew(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "new [NAME]",
		Short:   "Make an empty workspace and print its id",
		Example: "  tty7 ws new api && tty7 tab new api",
		Args:    takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			made, err := a.client().NewWorkspace(a.ctx, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return a.print(made, made.ID)
		},
	}
}

func newWsRename(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "rename WS NAME",
		Short:   "Name a workspace; an empty name clears it",
		Example: "  tty7 ws rename 76698a44 api",
		Args:    takes(2, 2),
	}, func(workspace string, args []string) error {
		return a.done(a.client().RenameWorkspace(a.ctx, workspace, args[1]))
	})
}

func newWsRm(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "rm WS",
		Short:   "Delete a workspace and close its panes",
		Example: "  tty7 ws rm api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return a.done(a.client().RemoveWorkspace(a.ctx, workspace))
	})
}

func newWsAttach(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "attach WS",
		Short:   "Take a workspace from the window that holds it",
		Example: "  tty7 ws attach api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return a.done(a.client().AttachWorkspace(a.ctx, workspace))
	})
}

func newWsDetach(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "detach WS",
		Short:   "Let go of a workspace; its panes keep running",
		Example: "  tty7 ws detach api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return a.done(a.client().DetachWorkspace(a.ctx, workspace))
	})
}

func newWsStop(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "stop WS",
		Short:   "End a workspace's processes and keep its layout",
		Example: "  tty7 ws stop api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return a.done(a.client().StopWorkspace(a.ctx, workspace))
	})
}

func newWsStart(a *app) *cobra.Command {
	var options client.StartOptions
	var all bool
	cmd := &cobra.Command{
		Use:   "start WS",
		Short: "Start shells again in a stopped workspace",
		Long: `Start a shell in each stopped pane, in its last directory and under the same
address. Panes are stopped by ws stop, by server stop and by a reboot.`,
		Example:           "  tty7 ws start api\n  tty7 ws start --all --resume",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(a.workspaceCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			if all == (len(args) == 1) {
				return usagef("give a workspace or --all")
			}
			if all {
				started, err := a.client().StartAllWorkspaces(a.ctx, options)
				if a.noteResumption(started.Resumption); err != nil && len(started.Started) == 0 {
					return err
				}
				return a.printFailing(started, "", err)
			}
			started, err := a.client().StartWorkspace(a.ctx, args[0], options)
			a.noteResumption(started.Resumption)
			return a.done(started, err)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "start every stopped workspace")
	cmd.Flags().BoolVar(&options.Resume, "resume", false, "also resume the conversations of its agents, and bring its projects up")
	return cmd
}
