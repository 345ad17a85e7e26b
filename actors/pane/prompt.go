package pane

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
)

// agentNotBusy is answered by Done once the pane's agent is neither working nor still silent.
type agentNotBusy struct{ Since time.Time }

// prompt gives the pane's agent a message, and returns once its turn has begun.
func (p handle) prompt(ctx context.Context, request messages.Prompt) (messages.Prompted, error) {
	message := typeMessage{Text: strings.TrimRight(request.Text, "\r\n"), Deadline: deadline.After(deadline.AtLeast(request.Timeout, minWait))}
	ctx = supervise.WithDeadline(ctx, message.Deadline)
	for {
		// A busy agent is waited for here, so that other input need not wait behind the message.
		err := p.untilAgentFree(ctx, message.Deadline)
		var delivered delivery
		if err == nil {
			delivered, err = await[delivery](ctx, p, message)
		}
		if err != nil {
			return p.notReady(ctx, err)
		}
		if !delivered.Busy {
			return delivered.Result, nil
		}
	}
}

// awaitAgent is the part of a prompt that may take any time, and types nothing.
func (p handle) awaitAgent(ctx context.Context, request messages.AwaitAgent) (messages.Prompted, error) {
	if err := p.untilAgentFree(ctx, deadline.After(deadline.AtLeast(request.Timeout, minWait))); err != nil {
		return p.notReady(ctx, err)
	}
	return messages.Prompted{Pane: p.ID}, nil
}

func (p handle) untilAgentFree(ctx context.Context, until time.Time) error {
	ctx, cancel := deadline.Until(ctx, until)
	defer cancel()
	_, err := await[index.Entry](ctx, p, index.Describe{}) // for its look at the foreground
	if err == nil {
		_, err = await[messages.Done](ctx, p, agentNotBusy{time.Now()})
	}
	return err
}

// notReady turns a timeout into an answer.
func (p handle) notReady(ctx context.Context, err error) (messages.Prompted, error) {
	if !timedOut(err) {
		return messages.Prompted{}, err
	}
	now, _ := ask[index.Entry](ctx, p, index.Describe{AsKnown: true})
	doing := "not ready"
	if now.Agent.Status == agent.Working {
		doing = "still working"
	}
	return messages.Prompted{Pane: p.ID, TimedOut: true, Problem: fmt.Sprintf("timed out: the agent in pane %%%d is %s, and nothing was typed", p.ID, doing)}, nil
}

func (a *actor) agentNotBusy(await agentNotBusy, need *session.Need) any {
	verdict, err := session.CheckAgent(a.Session, await.Since, need)
	return errorOr(err, messages.Done{}, verdict != session.AgentBusy && !a.AgentChanging() && a.AgentInFront())
}
