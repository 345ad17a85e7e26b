package cli

import (
	"math"

	"github.com/spf13/cobra"

	"tty7/internal/layout/split"
	"tty7/messages"
)

func init() { register("split", newSplit) }

func newSplit(a *app) *cobra.Command {
	var request messages.SplitPane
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
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if below == beside {
				return usagef("split needs one axis: --v puts the new pane below, --h to the right")
			}
			if math.IsNaN(request.Ratio) {
				return usagef("--ratio is a number from %v to %v", split.MinRatio, split.MaxRatio)
			}
			if request.Axis = split.Horizontal; below {
				request.Axis = split.Vertical
			}
			own, argv := atDash(cmd, args)
			if request.Pane, err = a.pane(own); err != nil {
				return err
			}
			if request.Launch, err = flags.launch(a, "", argv); err != nil {
				return err
			}
			made, err := ask(a, request)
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
	cmd.Flags().Float64Var(&request.Ratio, "ratio", 0.5, "the old pane keeps the share `R`, from 0.05 to 0.95")
	flags.addWithShellTo(cmd)
	return cmd
}
