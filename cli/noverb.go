package cli

import "github.com/spf13/cobra"

// withoutVerb says what tty7 does when it is given no verb.
func withoutVerb(_ *app, root *cobra.Command) {
	root.Args = noStrayVerb
	root.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}
