package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"tty7/cli/tmux"
	"tty7/client"
	"tty7/messages"
)

func init() { register("tmux", newTmux) }

// Tmux is Main for a program that was run by the name tmux.
func Tmux(args []string) int {
	a := &app{ctx: context.Background(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.exit(a.tmux(args))
}

func newTmux(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "tmux [ARGS...]",
		Short: "Take tmux's arguments, and print what it prints",
		Long: `Run tmux 3.6 commands on tty7's panes. A session is a workspace, a window is a tab,
and %N is the same pane in both. A link to tty7 that is named tmux does the same, and
so does tmux in a pane that was started with --tmux. Of tty7's own flags only -m
applies, before the word tmux. list-commands shows what is supported.`,
		Example:            "  tty7 tmux new-session -d -s build\n  tty7 tmux send-keys -t build make Enter\n  tty7 tmux capture-pane -p -t build",
		DisableFlagParsing: true,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return tmux.Commands(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.ownProcess("tmux"); err != nil {
				return err
			}
			// Cobra would mix tty7's flags, which come before the verb, with tmux's.
			flags := cmd.Root().PersistentFlags()
			flags.SetInterspersed(false)
			if err := flags.Parse(a.args); err != nil {
				return usagef("%v", err)
			}
			args := flags.Args()[1:]
			switch {
			case a.json || a.quiet || a.machine == messages.AllMachines:
				return usagef("tmux prints what tmux prints, so --json, --quiet and -m all do not apply")
			case slices.Equal(args, []string{"--help"}):
				return cmd.Help()
			case a.machine == messages.MachineLocal:
				a.machine = ""
			}
			return a.tmux(args)
		},
	}
}

func (a *app) tmux(args []string) error {
	c, err := client.New(a.machine)
	if err != nil {
		return err
	}
	process := tmux.Process{Client: c, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr}
	if a.atTerminal() {
		process.Attach = func(workspace string, readOnly bool, settings tmux.ClientSettings) error {
			encoded, _ := json.Marshal(settings) // It has only plain fields.
			return a.openWindow("--workspace="+workspace, fmt.Sprintf("--read-only=%t", readOnly), fmt.Sprintf("--share=%t", !readOnly), "--tmux="+string(encoded))
		}
	}
	if code := tmux.Run(client.NotMine(a.ctx), process, args); code != 0 {
		return exitStatus{code: code}
	}
	return nil
}
