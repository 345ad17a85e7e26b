package cli

import (
	"os"

	"github.com/spf13/cobra"

	"tty7/messages"
)

func init() { register("ws", newWs) }

func newWs(a *app) *cobra.Command {
	return group("ws", "Make, show, stop and remove workspaces", "  tty7 ws new api\n  tty7 ws tree api",
		newLs(a), newWsTree(a), newWsNew(a), newWsRename(a), newWsRm(a),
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
			var request messages.NewWorkspace
			if len(args) > 0 {
				request.Name = args[0]
			}
			made, err := ask(a, request)
			if err != nil {
				return err
			}
			return a.print(messages.WorkspaceNamed{ID: made.ID, Name: made.Name}, made.ID)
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
		return change(a, messages.RenameWorkspace{Workspace: workspace, Name: args[1]})
	})
}

func newWsRm(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "rm WS",
		Short:   "Delete a workspace and close its panes",
		Example: "  tty7 ws rm api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return change(a, messages.RemoveWorkspace{Workspace: workspace})
	})
}

func newWsAttach(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "attach WS",
		Short:   "Take a workspace from the window that holds it",
		Example: "  tty7 ws attach api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		host, err := os.Hostname()
		if err != nil {
			return err
		}
		return change(a, messages.AttachWorkspace{Workspace: workspace, By: host})
	})
}

func newWsDetach(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "detach WS",
		Short:   "Let go of a workspace; its panes keep running",
		Example: "  tty7 ws detach api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return change(a, messages.DetachWorkspace{Workspace: workspace})
	})
}

func newWsStop(a *app) *cobra.Command {
	return a.onWorkspace(&cobra.Command{
		Use:     "stop WS",
		Short:   "End a workspace's processes and keep its layout",
		Example: "  tty7 ws stop api",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		return change(a, messages.StopWorkspace{Workspace: workspace})
	})
}

func newWsStart(a *app) *cobra.Command {
	var resume bool
	cmd := a.onWorkspace(&cobra.Command{
		Use:   "start WS",
		Short: "Start shells again in a stopped workspace",
		Long: `Start a shell in each stopped pane, in its last directory and under the same
address. Panes are stopped by ws stop, by server stop and by a reboot.`,
		Example: "  tty7 ws start api --resume",
		Args:    takes(1, 1),
	}, func(workspace string, _ []string) error {
		c, err := a.client()
		if err != nil {
			return err
		}
		return change(a, messages.StartWorkspace{Workspace: workspace, Resume: resume, Env: c.Env()})
	})
	cmd.Flags().BoolVar(&resume, "resume", false, "also resume the conversations of the agents that ran there")
	return cmd
}
