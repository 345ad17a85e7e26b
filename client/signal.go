package client

import (
	"context"

	"tty7/messages"
)

// Signal sends a signal, such as INT, SIGTERM or 9, to the process group that has a pane's terminal.
func (c *Client) Signal(ctx context.Context, pane Address, signal string) (messages.Signalled, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.SignalPane { return messages.SignalPane{Pane: id, Signal: signal} })
}
