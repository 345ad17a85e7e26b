package pane

import (
	"context"
	"slices"

	"tty7/internal/session"
	"tty7/messages"
)

// listCommands is answered by the []session.Command that are still remembered, in order.
type listCommands struct{}

// history lists the pane's commands.
func (p handle) history(ctx context.Context, _ messages.GetHistory) (history messages.History, err error) {
	all, err := p.commands(ctx)
	for _, c := range all {
		history.Commands = append(history.Commands, messages.Command{
			N: c.N, Command: c.Text, ExitCode: c.Exit, Exit: c.Exit, Cwd: c.Cwd,
			Started: c.Started.UTC().Format("2006-01-02T15:04:05.000Z07:00"), ElapsedMs: c.Elapsed.Milliseconds(),
		})
	}
	return history, err
}

func (p handle) command(ctx context.Context, n int) (session.Command, error) {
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
	return session.Command{}, messages.Failf("pane %%%d has no command %d", p.ID, n).Advise(messages.AdviceListCommands, p.ID)
}

func (a *actor) listCommands(listCommands) ([]session.Command, error) {
	return session.History(a.Running(), a.notes), nil
}

// commands lists those that the pane remembers and those in its recording, in order.
func (p handle) commands(ctx context.Context) ([]session.Command, error) {
	known, err := ask[[]session.Command](ctx, p, listCommands{})
	if err != nil || p.Recording == nil {
		return known, err
	}
	return session.History(append(p.Recording.Commands(), known...), func(func(session.Note) bool) {}), nil
}
