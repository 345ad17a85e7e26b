package client

import (
	"context"

	"tty7/messages"
)

// InitShell gives marks to the bash, zsh or fish that is reading in a pane, so that Exec works there:
// nested, behind ssh or in a container. It writes no file. Anything else gets one harmless line at most.
func (c *Client) InitShell(ctx context.Context, pane Address) (messages.ShellReady, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.InitShell { return messages.InitShell{Pane: id} })
}
