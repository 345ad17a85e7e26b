package cli

import (
	"github.com/spf13/cobra"

	"tty7/messages"
)

func init() { register("new", newNew) }

func newNew(a *app) *cobra.Command {
	var request messages.NewWorkspace
	var flags launchFlags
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
			dir := "."
			if len(own) > 0 && own[0] != "" {
				dir = own[0]
			}
			launch, err := flags.launch(a, dir, argv)
			if err != nil {
				return err
			}
			request.Launch = &launch
			made, err := ask(a, request)
			if err != nil {
				return err
			}
			if request.Open && !made.Opened {
				a.note("no window is open; `tty7 attach %s` shows the workspace", shortID(made.ID))
			}
			return a.print(struct {
				ID     string `json:"id"`
				Pane   uint64 `json:"pane"`
				Opened bool   `json:"opened"`
			}{made.ID, made.Pane, made.Opened}, made.ID)
		},
	}
	cmd.Flags().StringVar(&request.Name, "name", "", "call the workspace `NAME`")
	cmd.Flags().BoolVar(&request.Open, "open", false, "show it in the window that is open")
	flags.addWithShellTo(cmd)
	return cmd
}
