package client

import (
	"context"
	"io"

	"tty7/messages"
)

// Prompt gives an agent a message. It is never repeated, since the message may have been typed.
// With wait, and if the turn began, it also waits for that turn within the same timeout.
func (c *Client) Prompt(ctx context.Context, request messages.Prompt, wait bool) (messages.Prompted, *messages.Waited, error) {
	left := countdown(request.Timeout)
	reply, err := Call[messages.Prompted](ctx, c, request)
	if err != nil || !wait || reply.Problem != "" {
		return reply, nil, err
	}
	turn, err := c.Wait(ctx, messages.Wait{Pane: request.Pane, Changed: true, Timeout: left()})
	return reply, &turn, err
}

// NewWorktree makes a worktree, and writes what its setup script prints to out.
func (c *Client) NewWorktree(ctx context.Context, request messages.NewWorktree, out io.Writer) (messages.WorktreeMade, error) {
	return Stream[messages.WorktreeMade](ctx, c, request, (&outputSink{out: out}).take)
}
