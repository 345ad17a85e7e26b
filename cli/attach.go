package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tty7/client"
	"tty7/internal/daemon"
	"tty7/internal/host"
)

func init() { register("attach", newAttach) }

func newAttach(a *app) *cobra.Command {
	var readOnly, share bool
	cmd := &cobra.Command{
		Use:   "attach [WS | %PANE]",
		Short: "Open the window on a workspace, or on one pane",
		Long: `Open the window in this terminal: on a workspace, on one pane alone, or with
neither on the workspace used last. It takes the workspace over from any other
window, unless it is told to --share. C-b ? lists the keys, and C-b d closes the
window and stops nothing.`,
		Example:           "  tty7 attach api\n  tty7 attach api --share\n  tty7 attach %42 --read-only",
		Args:              takes(0, 1),
		ValidArgsFunction: a.completeFirst(a.workspaceCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.ownProcess("attach"); err != nil {
				return err
			}
			target, err := a.windowTarget(args)
			if err != nil {
				return err
			}
			if !a.atTerminal() {
				return errors.New("attach needs a terminal; a script can read a pane with `tty7 capture`")
			}
			return a.openWindow(target, fmt.Sprintf("--read-only=%t", readOnly), fmt.Sprintf("--share=%t", share))
		},
	}
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "watch without taking over, typing or resizing")
	cmd.Flags().BoolVar(&share, "share", false, "join other windows without taking over; the last to type sizes the tab")
	cmd.MarkFlagsMutuallyExclusive("read-only", "share")
	return cmd
}

// windowTarget is the flag that tells the window what to show.
func (a *app) windowTarget(args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "--workspace=", nil
	case strings.HasPrefix(args[0], "%") || strings.Contains(args[0], ":%"):
		target, err := a.client().Resolve(a.ctx, client.Address(args[0]))
		if err == nil {
			a.machine = target.Client.Machine
		}
		return fmt.Sprintf("--pane=%d", target.ID), err
	}
	workspace, err := a.workspace(args)
	return "--workspace=" + workspace, err
}

func (a *app) atTerminal() bool {
	return a.job == nil && term.IsTerminal(syscall.Stdin) && term.IsTerminal(syscall.Stdout)
}

// openWindow starts the server if none runs, and returns only an error.
func (a *app) openWindow(flags ...string) error {
	dir, err := host.FindDir()
	if err != nil {
		return err
	}
	if _, err := daemon.Start(dir); err != nil {
		return err
	}
	return a.execApp(append([]string{"window", "--machine=" + a.machine}, flags...)...)
}

// execApp replaces this process with tty7-app. It returns only an error.
func (a *app) execApp(args ...string) error {
	if err := a.ownProcess(args[0]); err != nil {
		return err
	}
	program, err := host.Program("tty7-app")
	if err != nil {
		return err
	}
	return fmt.Errorf("cannot run %s: %w", program, syscall.Exec(program, append([]string{program}, args...), os.Environ()))
}
