package cli

import "github.com/spf13/cobra"

func newPaneSignal(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "signal [%PANE] SIGNAL",
		Short: "Signal the program that has a pane's terminal",
		Long: `Send a signal to the pane's foreground process group. Unlike --key C-c, it also
reaches a program that has the terminal in raw mode. At a prompt it goes to the shell.`,
		Example:           "  tty7 pane signal %3 INT\n  tty7 pane signal %web SIGHUP",
		Args:              takes(1, 2),
		ValidArgsFunction: a.completeFirst(a.paneCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			own, signal := args[:len(args)-1], args[len(args)-1]
			// A lone 9 may be a pane whose signal was forgotten, and would kill the caller.
			if _, isNumber := wholeNumber(signal); isNumber && len(own) == 0 {
				return usagef("%[1]s could be a pane or a signal; name the signal, or put a pane before it", signal)
			}
			pane, err := a.pane(own)
			if err != nil {
				return err
			}
			return a.done(a.client().Signal(a.ctx, pane, signal))
		},
	}
}
