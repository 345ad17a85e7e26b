package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/messages"
)

func init() { register("history", newHistory) }

func newHistory(a *app) *cobra.Command {
	return a.onPane(reusable(&cobra.Command{
		Use:     "history [%PANE]",
		Short:   "List the commands that a pane's shell has run",
		Example: "  tty7 history %3\n  tty7 capture %3 --command 2 --plain",
	}), func(pane client.Address) error {
		return list(a, func(c *client.Client, ctx context.Context) (messages.History, error) { return c.History(ctx, pane) }, historyTable)
	})
}

func historyTable(reply messages.History) table {
	t := table{header: []string{"N", "EXIT", "TIME", "COMMAND"}, whenEmpty: "no commands yet"}
	for _, command := range reply.Commands {
		t.add(strconv.Itoa(command.N), exitCell(command.Exit), elapsedCell(command.ElapsedMs), command.Command)
	}
	return t
}

func exitCell(code *int) string {
	if code == nil {
		return "-"
	}
	return strconv.Itoa(*code)
}

func elapsedCell(milliseconds int64) string {
	return (time.Duration(milliseconds) * time.Millisecond).String()
}
