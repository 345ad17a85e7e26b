package terminal

import (
	"context"
	"slices"

	"tty7/internal/pane/session"
	"tty7/messages"
)

// ListCommands is answered by the []session.Command that are still remembered, in order.
type ListCommands struct{}

// History lists the pane's commands.
func (p Pane) History(ctx context.Context) (history messages.History, err error) {
	all, err := p.commands(ctx)
	for _, c := range all {
		history.Commands = append(history.Commands, messages.Command{
			N: c.N, Command: c.Text, Exit: c.Exit, Cwd: c.Cwd,
			Started: c.Started.UTC().Format("2006-01-02T15:04:05.000Z07:00"), ElapsedMs: c.Elapsed.Milliseconds(),
		})
	}
	return history, err
}

func (p Pane) command(ctx context.Context, n int) (session.Command, error) {
	all, err := p.commands(ctx)
	if err != nil {
		return session.Command{}, err
	}
	if len(all) == 0 {
		return session.Command{}, messages.Failf("pane %%%d has run no command that its shell reported", p.ID)
	}
	if n == messages.LastCommand {
		return all[len(all)-1], nil
	}
	if at := slices.IndexFunc(all, func(c session.Command) bool { return c.N == n }); at >= 0 {
		return all[at], nil
	}
	return session.Command{}, messages.Failf("pane %%%d has no command %d; `tty7 history %%%d` lists them", p.ID, n, p.ID)
}
