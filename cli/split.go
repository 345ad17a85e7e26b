package cli

import (
	"github.com/spf13/cobra"

	"tty7/client"
)

func init() { register("split", newSplit) }

func newSplit(a *app) *cobra.Command {
	var dir string
	var axis axisFlags
	var flags launchFlags
	cmd := &cobra.Command{
		Use:   "split [%PANE] --v|--h [-- CMD...]",
		Short: "Start a shell below or beside a pane",
		Long:  `Start a shell in a pane's directory, next to it in its tab, and print the new pane's address.`,
		Example: `  PANE=$(tty7 split --v)
  tty7 split %3 --h --ratio 0.7 -- tail -f app.log`,
		Args:              mayTakeCommand(1),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
		RunE: func(cmd *cobra.Command, args []string) error {
			if axis.below == axis.right {
				return usagef("split needs one axis: --v puts the new pane below, --h to the right")
			}
			own, argv := atDash(cmd, args)
			pane, err := a.pane(own)
			if err != nil {
				return err
			}
			options := client.SplitOptions{Launch: flags.launch(dir, argv), Beside: axis.right, Ratio: axis.ratio}
			made, err := a.client().Split(a.ctx, pane, options)
			if err != nil {
				return err
			}
			return a.print(made, string(pane.Beside(made.Pane)))
		},
	}
	cmd.Flags().StringVar(&dir, "cwd", "", "start in `DIR`, not in the directory of the old pane")
	axis.addTo(cmd, "the new pane", "the old pane")
	flags.addNameTo(cmd)
	a.restartFlag(cmd, &flags.restart)
	flags.addWithShellTo(cmd)
	return cmd
}
