package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/host/config"
)

// sizeFlags are --cols and --rows.
type sizeFlags struct{ cols, rows bounded }

func (f *sizeFlags) addTo(cmd *cobra.Command) {
	f.cols = bounded{least: config.MinCols, most: config.MaxCols}
	f.rows = bounded{least: config.MinRows, most: config.MaxRows}
	cmd.Flags().Var(&f.cols, "cols", "the pane's width")
	cmd.Flags().Var(&f.rows, "rows", "the pane's height")
}

// launchFlags are shared by the verbs that make a pane.
type launchFlags struct {
	sizeFlags
	env   assignments
	shell string
}

func (f *launchFlags) addTo(cmd *cobra.Command) {
	f.sizeFlags.addTo(cmd)
	cmd.Flags().Var(&f.env, "env", "set a variable in the pane (may be repeated)")
}

// addWithShellTo is for a verb that starts a shell unless it is given a command.
func (f *launchFlags) addWithShellTo(cmd *cobra.Command) {
	f.addTo(cmd)
	cmd.Flags().StringVar(&f.shell, "shell", "", "start the shell at `PATH`")
}

// launch describes the pane. An empty dir leaves the directory to the verb's default.
func (f *launchFlags) launch(dir string, argv []string) client.Launch {
	return client.Launch{Dir: dir, Argv: argv, Shell: f.shell, Cols: f.cols.value, Rows: f.rows.value, Env: f.env}
}

// assignments is a repeated K=V flag.
type assignments []string

func (e *assignments) Set(text string) error {
	if strings.IndexByte(text, '=') < 1 {
		return errors.New("write NAME=VALUE")
	}
	*e = append(*e, text)
	return nil
}

func (e *assignments) String() string { return "" }
func (e *assignments) Type() string   { return "K=V" }
