package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"tty7/messages"
)

func init() { register("forward", newForward) }

func newForward(a *app) *cobra.Command {
	local := bounded{least: 1, most: math.MaxUint16}
	cmd := &cobra.Command{
		Use:   "forward MACHINE:%PANE | MACHINE:PORT",
		Short: "Open a linked machine's port, or a pane's ports, on this one",
		Long: `Listen on this machine's loopback, and carry each connection over the link. The local
port has the same number if that is free.

A pane's forward follows the ports that it listens on, and ends with the pane.
Forwards come back after a lost link or a restart.`,
		Example: `  tty7 forward devbox:%web
  tty7 forward devbox:5432 --to 15432`,
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.printForwards(a.client().Forward(a.ctx, args[0], local.value))
		},
	}
	cmd.Flags().Var(&local, "to", "listen on this local port, or fail")
	cmd.AddCommand(&cobra.Command{
		Use:     "ls",
		Short:   "List the forwards",
		Example: `  tty7 forward ls --json | jq -r '.forwards[].url'`,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if a.machine == messages.AllMachines {
				a.machine = ""
			}
			return a.printForwards(a.client().Forwards(a.ctx))
		},
	}, &cobra.Command{
		Use:               "rm MACHINE:%PANE | MACHINE:PORT | MACHINE",
		Short:             "End a forward, or all of a machine's",
		Example:           "  tty7 forward rm devbox:5432",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeFirst(a.forwardCandidates),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.done(a.client().RemoveForward(a.ctx, args[0]))
		},
	})
	return cmd
}

func (a *app) printForwards(list messages.Forwards, err error) error {
	if err != nil {
		return err
	}
	t := table{header: []string{"FORWARD", "PORT", "URL"}, whenEmpty: "no forwards; `tty7 forward MACHINE:PORT` opens one"}
	for _, f := range list.Forwards {
		switch {
		case f.Port == nil:
			t.add(forwardAddress(f), "-", "(listens on no port yet)")
		case f.URL == nil:
			t.add(forwardAddress(f), fmt.Sprint(*f.Port), "("+f.Problem+")")
		default:
			t.add(forwardAddress(f), fmt.Sprint(*f.Port), *f.URL)
		}
	}
	return a.print(list, t.String())
}

// forwardAddress is the word that forward rm takes.
func forwardAddress(f messages.Forward) string {
	if f.Pane != nil {
		return f.Machine + ":" + paneAddress(*f.Pane)
	}
	return fmt.Sprint(f.Machine, ":", *f.Port)
}

func (a *app) forwardCandidates(typed string) (words []cobra.Completion) {
	list, _ := a.client().Forwards(a.ctx)
	for _, f := range list.Forwards {
		if word := forwardAddress(f); strings.HasPrefix(word, typed) {
			words = append(words, described(word, orDash(f.URL)))
		}
	}
	return words
}
