package cli

import (
	"os"
	"strings"

	"tty7/internal/wire"

	"github.com/spf13/cobra"
)

// withoutVerb has tty7 open the window when it is given no verb.
func withoutVerb(a *app, root *cobra.Command) {
	root.Use += " [PATH]"
	root.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && a.isDirectory(args[0]) {
			return takes(0, 1)(cmd, args)
		}
		return noStrayVerb(cmd, args)
	}
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !a.atTerminal() {
			return cmd.Help()
		}
		if len(args) == 0 {
			return a.openWindow()
		}
		path, err := wire.Path(a.client(), args[0])
		if err != nil {
			return err
		}
		return a.openWindow("--path=" + path)
	}
}

// isDirectory goes by the word's look if the directory is on another machine.
func (a *app) isDirectory(word string) bool {
	if a.machine != "" {
		return word == "." || word == "~" || strings.Contains(word, "/")
	}
	info, err := os.Stat(word)
	return err == nil && info.IsDir()
}
