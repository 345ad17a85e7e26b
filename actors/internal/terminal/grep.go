package terminal

import (
	"context"
	"slices"
	"sort"
	"sync"

	"tty7/internal/pane/grep"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
)

// Grep reports the lines of all the pane's output that match, each with its command.
func (p Pane) Grep(ctx context.Context, pattern *grep.Pattern, around int, report func(messages.Match) error) (grep.Totals, error) {
	log, err := await[ptyio.Extent](ctx, p, SettledLog{})
	if err != nil {
		return grep.Totals{}, err
	}
	// They are asked for at the first match, since most panes have none.
	commands := sync.OnceValue(func() []session.Command {
		all, _ := p.commands(ctx)
		return all
	})
	return grep.Search(ctx, p.Memory.View(log), pattern, around, func(match messages.Match) error {
		match.Pane, match.Command = p.ID, commandAt(commands(), match.Cursor)
		return report(match)
	})
}

// commandAt finds the innermost command whose output holds the byte before a cursor.
func commandAt(commands []session.Command, cursor int64) *int {
	begun := sort.Search(len(commands), func(i int) bool { return commands[i].From >= cursor })
	for _, c := range slices.Backward(commands[:begun]) {
		if cursor <= c.To {
			return &c.N
		}
		if c.Depth == 0 {
			break
		}
	}
	return nil
}
