package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

func init() { register("debug", newDebug) }

func newDebug(a *app) *cobra.Command {
	return group("debug", "Look inside the server", "  tty7 debug actors", newDebugActors(a), newDebugCrash(a))
}

func newDebugActors(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "actors",
		Short:   "Show the supervision tree and how often each actor has restarted",
		Example: "  tty7 debug actors",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			return list(a, (*client.Client).Actors, actorTable)
		},
	}
}

func actorTable(reply messages.Actors) table {
	children := map[string][]messages.Actor{}
	for _, actor := range reply.Actors {
		children[orEmpty(actor.Parent)] = append(children[orEmpty(actor.Parent)], actor)
	}
	t := table{header: []string{"ACTOR", "ID", "RESTARTS"}}
	var addChildren func(parent string, depth int)
	addChildren = func(parent string, depth int) {
		for _, actor := range children[parent] {
			t.add(strings.Repeat("  ", depth)+actor.Kind, orDash(&actor.ID), strconv.Itoa(actor.Restarts))
			addChildren(strings.TrimSuffix(actor.Kind+"/"+actor.ID, "/"), depth+1)
		}
	}
	addChildren("", 0)
	return t
}

func newDebugCrash(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "crash KIND ID",
		Short: "Make an actor panic, to see it recover",
		Long: `Make a pane, tab, workspace, agent or link actor panic, and return once it is back.
Only a server that was started with TTY7_DEBUG=1 allows it.`,
		Example:   "  tty7 debug crash pane %3",
		Args:      takes(2, 2),
		ValidArgs: []string{"pane", "tab", "workspace", "agent", "link"},
		RunE: func(_ *cobra.Command, args []string) error {
			return a.done(wire.Call(a.ctx, a.client(), messages.CrashActor{Kind: args[0], ID: args[1]}))
		},
	}
}
