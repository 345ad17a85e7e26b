package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/layout/split"
)

func init() { register("split", newSplit) }

func newSplit(a *app) *cobra.Command {
	var ratio float64
	var below, beside bool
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
			if below == beside {
				return usagef("split needs one axis: --v puts the new pane below, --h to the right")
			}
			own, argv := atDash(cmd, args)
			pane, err := a.pane(own)
			if err != nil {
				return err
			}
			// To the client a ratio of 0 means the default.
			options := client.SplitOptions{Launch: flags.launch("", argv), Beside: beside, Ratio: cmp.Or(ratio, split.MinRatio)}
			made, err := a.client().Split(a.ctx, pane, options)
			if err != nil {
				return err
			}
			return a.print(made, paneAddress(made.Pane))
		},
	}
	cmd.Flags().BoolVar(&below, "v", false, "put the new pane below")
	cmd.Flags().BoolVar(&below, "vertical", false, "the same as --v")
	cmd.Flags().BoolVar(&beside, "h", false, "put the new pane to the right")
	cmd.Flags().BoolVar(&beside, "horizontal", false, "the same as --h")
	cmd.Flags().Float64Var(&ratio, "ratio", 0.5, "the old pane keeps the share `R`, from 0.05 to 0.95")
	flags.addWithShellTo(cmd)
	return cmd
}
