package client

import (
	"context"
	"io"
	"strings"

	"tty7/messages"
)

// Prompt gives an agent a message. Only the wait before it outlives a crash, since the message may have been typed.
// With wait, and if the turn began, it also waits for that turn within the same timeout.
func (c *Client) Prompt(ctx context.Context, request messages.Prompt, wait bool) (messages.Prompted, *messages.Waited, error) {
	if strings.TrimSpace(request.Text) == "" {
		return messages.Prompted{}, nil, messages.CauseUsage.Failf("the message is empty")
	}
	left := countdown(request.Timeout)
	var reply messages.Prompted
	err := c.Resume(ctx, func() (err error) {
		reply, err = Call(ctx, c, messages.AwaitAgent{Pane: request.Pane, Timeout: left()})
		return err
	})
	if request.Timeout = left(); err == nil && reply.Problem == "" {
		reply, err = Call(ctx, c, request)
	}
	if err != nil || !wait || reply.Problem != "" {
		return reply, nil, err
	}
	defer c.carryOn()()
	turn, err := c.Wait(ctx, messages.Wait{Pane: request.Pane, Changed: true, Timeout: left()})
	return reply, &turn, err
}

// NewWorktree makes a worktree, and writes what its setup script prints to out.
func (c *Client) NewWorktree(ctx context.Context, request messages.NewWorktree, out io.Writer) (messages.WorktreeMade, error) {
	return Stream(ctx, c, request, (&outputSink{out: out}).take)
}
