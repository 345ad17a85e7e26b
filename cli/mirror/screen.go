package mirror

import (
	"context"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/vtgrid"
)

// A ScreenUpdate is a whole screen, or output for the last one.
type ScreenUpdate struct {
	Snapshot *vtgrid.Terminal
	Output   []byte
}

// Apply gives the screen after the update. The first update of a watch is a Snapshot, and takes nil.
func (u ScreenUpdate) Apply(screen *vtgrid.Terminal) *vtgrid.Terminal {
	if u.Snapshot != nil {
		return u.Snapshot
	}
	screen.Write(u.Output)
	return screen
}

// Watch posts a pane's screen and then its changes, across restarts and lost links. It returns nil
// when the pane has ended or closed. A post that takes its time never slows the pane.
func Watch(ctx context.Context, c *client.Client, pane uint64, post func(ScreenUpdate)) error {
	err := Persist(ctx, c, func() error {
		_, err := wire.Stream(ctx, c, messages.Watch{Pane: pane}, func(message messages.Message) error {
			switch message := message.(type) {
			case messages.Snapshot:
				screen, err := vtgrid.Restore(message.State)
				if err != nil {
					return err
				}
				post(ScreenUpdate{Snapshot: screen})
			case messages.Output:
				post(ScreenUpdate{Output: message.Data})
			}
			return nil
		})
		return err
	})
	if messages.CauseOf(err) == messages.CauseNoPane {
		return nil
	}
	return err
}
