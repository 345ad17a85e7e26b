package directory

import (
	"context"

	"tty7/actors/supervise"
)

// KnownOf is Get with no look at the kernel.
func (d Directory) KnownOf(ctx context.Context, panes []uint64) ([]*Entry, error) {
	return supervise.AskWithin[[]*Entry](ctx, d.Actor, get{Panes: panes})
}
