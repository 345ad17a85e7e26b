package cli

import (
	"github.com/spf13/cobra"

	"tty7/internal/shell"
)

func init() { register("shell-init", newShellInit) }

func newShellInit(a *app) *cobra.Command {
	var into string
	cmd := &cobra.Command{
		Use:   "shell-init (--into %PANE | bash|zsh|fish)",
		Short: "Make exec work in a nested shell, behind ssh or in a container",
		Long: `With --into, give prompt marks to the bash, zsh or fish that is reading in that
pane, and return once exec works there. No file is written, and tty7 need not be
installed there. Any other program gets one harmless line at most.

With a shell's name, print the same script, for an rc file.`,
		Example: `  tty7 shell-init --into %3
  eval "$(tty7 shell-init bash)"
  tty7 shell-init fish | source`,
		ValidArgs: shellNames(),
		Args:      cobra.MatchAll(takes(0, 1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			if (into == "") == (len(args) == 0) {
				return usagef("give either --into %%PANE or one of bash, zsh and fish")
			}
			if into != "" {
				return a.initShell(into)
			}
			script := shell.InitScript(shell.Dialect(args[0]))
			return a.print(struct {
				Script string `json:"script"`
			}{script}, script)
		},
	}
	cmd.Flags().StringVar(&into, "into", "", "type the script into the shell that is reading in `%PANE`")
	a.completeFlag(cmd, "into", a.paneCandidates)
	return cmd
}

func (a *app) initShell(address string) error {
	pane, err := a.pane([]string{address})
	if err != nil {
		return err
	}
	ready, err := a.client().InitShell(a.ctx, pane)
	if err != nil {
		return err
	}
	return a.print(ready, "")
}

func shellNames() []string {
	return []string{string(shell.Bash), string(shell.Zsh), string(shell.Fish)}
}
