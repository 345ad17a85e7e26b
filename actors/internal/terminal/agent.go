package terminal

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tty7/actors/internal/directory"
	"tty7/actors/internal/input"
	"tty7/internal/agent"
	"tty7/internal/host/deadline"
	"tty7/messages"
)

// AgentNotBusy is answered by Done once the pane's agent is neither working nor still silent.
type AgentNotBusy struct{ Since time.Time }

// Prompt gives the pane's agent a message, and returns once its turn has begun.
func (p Pane) Prompt(ctx context.Context, request messages.Prompt) (messages.Prompted, error) {
	message := input.Message{Text: strings.TrimRight(request.Text, "\r\n"), Deadline: deadline.After(deadline.AtLeast(request.Timeout, minWait))}
	for {
		// A busy agent is waited for here, so that other input need not wait behind the message.
		err := p.awaitAgent(ctx, message.Deadline)
		var delivered input.Delivered
		if err == nil {
			delivered, err = await[input.Delivered](ctx, p, message)
		}
		if err != nil {
			return p.notReady(ctx, err)
		}
		if !delivered.Busy {
			return delivered.Result, nil
		}
	}
}

// AwaitAgent is the part of a prompt that may take any time, and types nothing.
func (p Pane) AwaitAgent(ctx context.Context, request messages.AwaitAgent) (messages.Prompted, error) {
	if err := p.awaitAgent(ctx, deadline.After(deadline.AtLeast(request.Timeout, minWait))); err != nil {
		return p.notReady(ctx, err)
	}
	return messages.Prompted{Pane: p.ID}, nil
}

func (p Pane) awaitAgent(ctx context.Context, until time.Time) error {
	ctx, cancel := deadline.Until(ctx, until)
	defer cancel()
	_, err := await[directory.Entry](ctx, p, directory.Describe{}) // for its look at the foreground
	if err == nil {
		_, err = await[messages.Done](ctx, p, AgentNotBusy{time.Now()})
	}
	return err
}

// notReady turns a timeout into an answer.
func (p Pane) notReady(ctx context.Context, err error) (messages.Prompted, error) {
	if !timedOut(err) {
		return messages.Prompted{}, err
	}
	now, _ := ask[directory.Entry](ctx, p, directory.Describe{AsKnown: true})
	doing := "not ready"
	if now.Agent.Status == agent.Working {
		doing = "still working"
	}
	return messages.Prompted{Pane: p.ID, TimedOut: true, Problem: fmt.Sprintf("timed out: the agent in pane %%%d is %s, and nothing was typed", p.ID, doing)}, nil
}
