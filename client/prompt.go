package client

import (
	"context"
	"strings"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

// replyTime is longer than a server waits for a late hook.
const replyTime = 5 * time.Second

// PromptOptions are the flags of prompt.
type PromptOptions struct {
	// Wait also waits until the turn ends or needs an answer.
	Wait bool
	// Reply is Wait, and also fetches the turn's answer.
	Reply bool
	// Timeout covers the whole call. Nil means none.
	Timeout *time.Duration
}

// PromptResult says how far a message got. Turn is set with Wait, if the turn began, and Reply if it also ended.
type PromptResult struct {
	messages.Prompted
	Turn  *WaitResult  `json:"-"`
	Reply *ReplyResult `json:"-"`
}

// Prompt gives an agent a message, and returns once its turn has begun. Only the wait before the
// message outlives a crash, since the message may have been typed.
func (c *Client) Prompt(ctx context.Context, pane Address, text string, options PromptOptions) (result PromptResult, err error) {
	if strings.TrimSpace(text) == "" {
		return result, usagef("the message is empty")
	}
	ctx = wire.Within(ctx, options.Timeout)
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return result, err
	}
	c = target.Client
	err = wire.Resume(ctx, c, func() (err error) {
		result.Prompted, err = wire.Call(ctx, c, messages.AwaitAgent{Pane: target.ID, Timeout: wire.TimeLeft(ctx)})
		return err
	})
	if err == nil && result.Problem == "" {
		result.Prompted, err = wire.Call(ctx, c, messages.Prompt{Pane: target.ID, Text: text, Timeout: wire.TimeLeft(ctx)})
	}
	if messages.CauseOf(err) == messages.CauseTimeout {
		return PromptResult{Prompted: messages.Prompted{Pane: target.ID, TimedOut: true, Problem: err.Error()}}, nil
	}
	if err != nil || !options.Wait && !options.Reply || result.Problem != "" {
		return result, err
	}
	turn, err := c.Wait(wire.Underway(ctx), Pane(target.ID), WaitOptions{Changed: true, Timeout: wire.TimeLeft(ctx)})
	result.Turn = &turn
	if err != nil || !options.Reply || !turn.Matched || turn.Status != messages.StateDone {
		return result, err
	}
	// The timeout was for the turn, which has ended, and an answer on its way is worth a moment more.
	reply, err := c.Reply(wire.Underway(wire.Within(ctx, new(replyTime))), Pane(target.ID), ReplyOptions{Turn: turn.Turn})
	if err == nil {
		result.Reply = &reply
	}
	return result, err
}
