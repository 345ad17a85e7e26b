package client

import (
	"context"

	"tty7/messages"
)

// ReplyOptions are the flags of reply.
type ReplyOptions struct {
	// Turn counts as an agent's turns do, from 1. Zero is the last that has ended.
	Turn int
	// Peek leaves the turn unread.
	Peek bool
}

// ReplyResult is a turn that has ended. If it has no answer to give, Problem says why.
type ReplyResult struct {
	messages.Reply
	Problem string `json:"-"`
}

// Reply gives the whole last message of an agent's turn, as the agent wrote it.
func (c *Client) Reply(ctx context.Context, pane Address, options ReplyOptions) (ReplyResult, error) {
	reply, err := askPane(ctx, c, pane, func(id uint64) messages.GetReply {
		return messages.GetReply{Pane: id, Turn: options.Turn, Peek: options.Peek}
	})
	return ReplyResult{reply.Reply, reply.Problem}, err
}

// ResumePane reopens the last conversation that an agent had in a pane, whose shell must be at its prompt.
func (c *Client) ResumePane(ctx context.Context, pane Address) (messages.AgentResumed, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.ResumeAgent { return messages.ResumeAgent{Pane: id} })
}
