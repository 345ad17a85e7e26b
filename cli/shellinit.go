package cli

import (
	"github.com/spf13/cobra"

	"tty7/internal/shell"
)

func init() { register("shell-init", newShellInit) }

func newShellInit(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "shell-init bash|zsh|fish",
		Short: "Print the script that lets exec work in a nested or ssh shell",
		Long: `Print the script that makes a shell mark its prompts. A pane's own shell has it
already. Load it in a shell that is started inside a pane, or reached over ssh,
and exec and wait --until free work there too.`,
		Example: `  eval "$(tty7 shell-init bash)"
  tty7 shell-init fish | source`,
		ValidArgs: shellNames(),
		Args:      cobra.MatchAll(takes(1, 1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			script := shell.InitScript(shell.Dialect(args[0]))
			return a.print(struct {
				Script string `json:"script"`
			}{script}, script)
		},
	}
}

func shellNames() []string {
	return []string{string(shell.Bash), string(shell.Zsh), string(shell.Fish)}
}
