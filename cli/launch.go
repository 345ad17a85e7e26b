package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/config"
	"tty7/messages"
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
	env     assignments
	shell   string
	name    string
	tmux    bool
	restart messages.RestartPolicy
	record  bool
}

func (f *launchFlags) addTo(cmd *cobra.Command) {
	f.sizeFlags.addTo(cmd)
	cmd.Flags().Var(&f.env, "env", "set a variable in the pane (may be repeated)")
	cmd.Flags().BoolVar(&f.record, "record", false, "keep the pane's output on disk")
	cmd.Flags().BoolVar(&f.tmux, "tmux", false, "make the command tmux mean tty7 in the pane")
}

// addWithShellTo is for a verb that starts a shell unless it is given a command.
func (f *launchFlags) addWithShellTo(cmd *cobra.Command) {
	f.addTo(cmd)
	cmd.Flags().StringVar(&f.shell, "shell", "", "start the shell at `PATH`")
}

// addNameTo is for a verb whose --name is the pane's.
func (f *launchFlags) addNameTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "name", "", "call the pane `NAME`, so that %NAME addresses it")
}

func (a *app) restartFlag(cmd *cobra.Command, policy *messages.RestartPolicy) {
	cmd.Flags().StringVar((*string)(policy), "restart", "", "start the command again `WHEN`: on-failure, always or never")
	a.completeFlag(cmd, "restart", func(string) []cobra.Completion {
		return []cobra.Completion{string(messages.RestartOnFailure), string(messages.RestartAlways), string(messages.RestartNever)}
	})
}

// launch describes the pane. An empty dir leaves the directory to the verb's default.
func (f *launchFlags) launch(dir string, argv []string) client.Launch {
	return client.Launch{Dir: dir, Argv: argv, Shell: f.shell, Cols: f.cols.value, Rows: f.rows.value, Env: f.env, Name: f.name, Restart: f.restart, Record: f.record, Tmux: f.tmux}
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
