package client

import (
	"context"
	"strings"
	"time"

	"tty7/internal/wire"
	"tty7/messages"
)

// AnswerOptions are an answer, and the flags of answer.
type AnswerOptions struct {
	// Choice is yes, no or an option's number. Without one, Text is typed as a line.
	Choice string
	Text   *string
	// Wait also waits until the turn ends or needs another answer.
	Wait bool
	// Timeout covers the whole call. Nil means none.
	Timeout *time.Duration
}

// AnswerResult says which question took its answer. Turn is set with Wait.
type AnswerResult struct {
	messages.Answered
	Turn *WaitResult `json:"-"`
}

// Question gives the question that a pane's agent has open.
func (c *Client) Question(ctx context.Context, pane Address) (messages.OpenQuestion, error) {
	return askPane(ctx, c, pane, func(id uint64) messages.GetQuestion { return messages.GetQuestion{Pane: id} })
}

// Answer answers the question with this id, and returns once its dialog has closed. If that question
// is no longer open it types nothing, and fails with messages.CauseQuestionGone.
func (c *Client) Answer(ctx context.Context, pane Address, question string, options AnswerOptions) (result AnswerResult, err error) {
	request := messages.Answer{Question: question, Choice: strings.ToLower(options.Choice), Text: options.Text}
	if err := request.Check(); err != nil {
		return result, err
	}
	ctx = wire.Within(ctx, options.Timeout)
	target, err := c.Resolve(ctx, pane)
	if err == nil {
		c, request.Pane, err = target.Client, target.ID, wire.Reach(ctx, target.Client)
	}
	if err == nil {
		result.Answered, err = wire.Call(ctx, c, request)
	}
	if err != nil || !options.Wait {
		return result, err
	}
	turn, err := c.waitForTurn(ctx, target.ID, result.Answered.Turn)
	result.Turn = &turn
	return result, err
}

// MarkSeen says that a person has had an agent's finished turn on show, so that it is no longer unread.
// Turn is the agent's count of turns as it was shown, or 0 for its last.
func (c *Client) MarkSeen(ctx context.Context, pane Address, turn int) error {
	_, err := askPane(ctx, c, pane, func(id uint64) messages.MarkSeen { return messages.MarkSeen{Pane: id, Turn: turn} })
	return err
}
