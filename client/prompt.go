package client

import (
	"context"
	"strings"
	"time"

	"tty7/messages"
)

// PromptOptions are the flags of prompt.
type PromptOptions struct {
	// Wait also waits until the turn ends or needs an answer.
	Wait bool
	// Timeout covers the whole call. Nil means none.
	Timeout *time.Duration
}

// PromptResult says how far a message got. Turn is set with Wait, if the turn began.
type PromptResult struct {
	messages.Prompted
	Turn *WaitResult `json:"-"`
}

// Prompt gives an agent a message, and returns once its turn has begun. Only the wait before the
// message outlives a crash, since the message may have been typed.
func (c *Client) Prompt(ctx context.Context, pane Address, text string, options PromptOptions) (result PromptResult, err error) {
	if strings.TrimSpace(text) == "" {
		return result, usagef("the message is empty")
	}
	ctx = within(ctx, options.Timeout)
	target, err := c.Resolve(ctx, pane)
	if err != nil {
		return result, err
	}
	c = target.Client
	err = c.Resume(ctx, func() (err error) {
		result.Prompted, err = Call(ctx, c, messages.AwaitAgent{Pane: target.ID, Timeout: timeLeft(ctx)})
		return err
	})
	if err == nil && result.Problem == "" {
		result.Prompted, err = Call(ctx, c, messages.Prompt{Pane: target.ID, Text: text, Timeout: timeLeft(ctx)})
	}
	if messages.CauseOf(err) == messages.CauseTimeout {
		return PromptResult{Prompted: messages.Prompted{Pane: target.ID, TimedOut: true, Problem: err.Error()}}, nil
	}
	if err != nil || !options.Wait || result.Problem != "" {
		return result, err
	}
	turn, err := c.Wait(underway(ctx), Pane(target.ID), WaitOptions{Changed: true, Timeout: timeLeft(ctx)})
	result.Turn = &turn
	return result, err
}
