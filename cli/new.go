package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
)

func init() { register("new", newNew) }

func newNew(a *app) *cobra.Command {
	var options client.NewOptions
	var flags launchFlags
	var dir string
	cmd := &cobra.Command{
		Use:   "new [PATH] [-- CMD...]",
		Short: "Make a workspace with one tab and one shell",
		Long: `Make a workspace with one tab, whose pane starts in PATH or else in the current
directory, and print the workspace's id. --json also gives the pane.`,
		Example: `  PANE=$(tty7 new --json --name api ~/src/api | jq .pane)
  tty7 new --cols 200 -- python3 -q`,
		Args:              mayTakeCommand(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			own, argv := atDash(cmd, args)
			if len(own) > 0 && dir != "" {
				return usagef("give the directory as PATH or with --cwd, not both")
			}
			options.Launch = flags.launch(dir+strings.Join(own, ""), argv)
			made, err := a.client().New(a.ctx, options)
			if err != nil {
				return err
			}
			if options.Open && !made.Opened {
				a.note("no window is open; `tty7 attach %s` shows the workspace", shortID(made.ID))
			}
			return a.print(made, made.ID)
		},
	}
	cmd.Flags().StringVar(&options.Workspace, "name", "", "call the workspace `NAME`")
	cmd.Flags().StringVar(&dir, "cwd", "", "start in `DIR`; the same as PATH")
	cmd.Flags().BoolVar(&options.Open, "open", false, "show it in the window that is open")
	flags.addWithShellTo(cmd)
	a.restartFlag(cmd, &flags.restart)
	return cmd
}
