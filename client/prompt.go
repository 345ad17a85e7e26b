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
	// Queue leaves the message with the server, and returns its id at once.
	Queue bool
	// Wait also waits until the turn ends or needs an answer.
	Wait bool
	// Reply is Wait, and also fetches the turn's answer.
	Reply bool
	// Files are the caller's, to be uploaded and attached. Attachments have been uploaded already.
	Files       []string
	Attachments []messages.Attachment
	// Timeout covers the whole call. Nil means none.
	Timeout *time.Duration
}

// PromptResult says how far a message got. Turn is set with Wait, if the turn began, and Reply if it also ended.
type PromptResult struct {
	messages.Prompted
	Turn  *WaitResult  `json:"-"`
	Reply *ReplyResult `json:"-"`
}

// Prompt gives an agent a message, and returns once its turn has begun.
func (c *Client) Prompt(ctx context.Context, pane Address, text string, options PromptOptions) (result PromptResult, err error) {
	if strings.TrimSpace(text) == "" && len(options.Files)+len(options.Attachments) == 0 {
		return result, usagef("the message is empty")
	}
	if options.Queue && (options.Wait || options.Reply) {
		return result, usagef("--queue returns at once, so it does not go with --wait or --reply")
	}
	ctx = wire.Within(ctx, options.Timeout)
	target, err := c.Resolve(ctx, pane)
	if err == nil {
		c, err = target.Client, wire.Reach(ctx, target.Client)
	}
	if err != nil {
		return result, err
	}
	result.Prompted, err = target.promptWithFiles(ctx, text, options)
	if messages.CauseOf(err) == messages.CauseTimeout {
		return PromptResult{Prompted: messages.Prompted{Pane: target.ID, TimedOut: true, Problem: err.Error()}}, nil
	}
	if err != nil || !options.Wait && !options.Reply || result.Problem != "" {
		return result, err
	}
	turn, err := c.waitForTurn(ctx, target.ID, result.Prompted.Turn)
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

// waitForTurn answers for this turn, even if a queued message has begun the next. Zero is whichever comes.
func (c *Client) waitForTurn(ctx context.Context, pane uint64, turn int) (WaitResult, error) {
	options := WaitOptions{Changed: true, Timeout: wire.TimeLeft(ctx), turn: turn}
	if turn == 0 {
		options.Until = []messages.State{messages.StateIdle, messages.StateWaiting, messages.StateDone, messages.StateExit}
	}
	return c.Wait(wire.Underway(ctx), Pane(pane), options)
}

// Messages lists a pane's queued and failed messages, each in full.
func (c *Client) Messages(ctx context.Context, pane Address) (messages.AgentMessages, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.ListMessages { return messages.ListMessages{Pane: id} })
}

// CancelMessage drops a message that has failed, or of which nothing has been typed.
func (c *Client) CancelMessage(ctx context.Context, pane Address, message string) (messages.MessageCancelled, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.CancelMessage { return messages.CancelMessage{Pane: id, Message: message} })
}
