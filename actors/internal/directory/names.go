package directory

import (
	"context"

	"tty7/actors/supervise"
	"tty7/internal/layout/store"
)

type namedUnfiled struct{}

func init() {
	supervise.OnRequest(kind, func(a *actor, _ namedUnfiled) (rows []store.Pane, _ error) {
		for _, entry := range a.entries {
			if entry.Unfiled && entry.Row.Name != "" {
				rows = append(rows, entry.Row)
			}
		}
		return rows, nil
	})
}

// NamedUnfiled lists the panes that have a name and no tab. The store has the names of all others.
func (d Directory) NamedUnfiled(ctx context.Context) ([]store.Pane, error) {
	return supervise.AskWithin[[]store.Pane](ctx, d.Actor, namedUnfiled{})
}
