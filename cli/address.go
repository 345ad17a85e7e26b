package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
)

// wholeNumber accepts decimal digits and nothing else.
func wholeNumber(text string) (uint64, bool) {
	number, err := strconv.ParseUint(text, 10, 63)
	return number, err == nil
}

func paneAddress(pane uint64) string { return string(client.Pane(pane)) }

func paneAddresses(panes []uint64) string {
	addresses := make([]string, len(panes))
	for i, pane := range panes {
		addresses[i] = paneAddress(pane)
	}
	return strings.Join(addresses, " ")
}

func tabAddress(ordinal int) string { return "@" + strconv.Itoa(ordinal) }

// pane is the first of args or, with no args, the caller's own pane.
func (a *app) pane(args []string) (client.Address, error) {
	if len(args) > 0 {
		return client.Address(args[0]), nil
	}
	return a.client().OwnPane()
}

// panes is pane for any number of addresses.
func (a *app) panes(args []string) ([]client.Address, error) {
	panes := make([]client.Address, max(len(args), 1))
	for at := range panes {
		pane, err := a.pane(args[at:])
		if err != nil {
			return nil, err
		}
		panes[at] = pane
	}
	return panes, nil
}

// orWsFlag lets a verb whose argument is [WS] take it as --ws too, as other verbs do.
func (a *app) orWsFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Func("ws", "the same as the argument `WS`", func(workspace string) error {
		a.ws = &workspace
		return nil
	})
	a.completeFlag(cmd, "ws", a.workspaceCandidates)
	return cmd
}

// workspace is the first of args or, with no args, the caller's own workspace.
func (a *app) workspace(args []string) (string, error) {
	if a.ws != nil && len(args) > 0 {
		return "", usagef("give the workspace as an argument or with --ws, not both")
	} else if a.ws != nil {
		args = []string{*a.ws}
	}
	if len(args) > 0 {
		return args[0], client.CheckWorkspace(args[0])
	}
	return a.client().OwnWorkspace(a.ctx)
}
