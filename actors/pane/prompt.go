package pane

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// A prompt only adds its message to the pane's outbox, and may then wait for the outcome. The pane
// types it (typemessage.go), so a caller that is cut off has nothing to finish.

type (
	// addMessage is answered by the session.Message, once it is known which agent that is for.
	addMessage struct {
		Message session.Message
		Text    string
		Since   time.Time
	}
	// awaitOutcome is answered by a session.Message that is no longer pending. It withdraws one that a dialog holds up.
	awaitOutcome struct {
		ID    string
		Since time.Time
	}
	// withdrawMessage is for a caller that stops waiting. It is answered by the session.Message, which is
	// zero if none of it had been typed.
	withdrawMessage struct{ ID string }
)

// prompt gives the pane's agent a message. Unless that is to be queued, it returns once its turn has begun.
func (p handle) prompt(ctx context.Context, request messages.Prompt) (messages.Prompted, error) {
	add := addMessage{Text: strings.TrimRight(request.Text, "\r\n"), Since: time.Now()}
	if strings.TrimSpace(add.Text) == "" {
		return messages.Prompted{}, messages.CauseUsage.Failf("the message is empty")
	}
	until := supervise.OriginOf(ctx).Deadline
	if !until.IsZero() && time.Until(until).Abs() < minWait {
		until = time.Now().Add(minWait) // Even a timeout of 0 gets to look at the agent.
	}
	add.Message = session.Message{Key: cmp.Or(supervise.OriginOf(ctx).Key, wire.NewKey()), Awaited: !request.Queue}
	if !request.Queue {
		add.Message.Deadline = until
	}
	limited, cancel := deadline.Until(ctx, until)
	defer cancel()
	_, err := await[index.Entry](limited, p, index.Describe{}) // for its look at the foreground
	var message session.Message
	if err == nil {
		message, err = await[session.Message](limited, p, add)
	}
	if err == nil && !request.Queue {
		message, err = await[session.Message](limited, p, awaitOutcome{message.ID, add.Since})
	}
	if err != nil {
		// The message may have been added just as the wait for that ended.
		message, _ = ask[session.Message](context.WithoutCancel(ctx), p, withdrawMessage{add.Message.Key})
	}
	result := messages.Prompted{Pane: p.ID, Bytes: len(add.Text), Agent: messages.OrNull(agent.Variant(message.Agent))}
	switch {
	case request.Queue && message.ID != "":
		result.Message = message.ID
	case message.Stage == session.Delivered:
		result.Turn = message.Turn
	case message.Stage == session.Cancelled:
		return result, messages.Failf("the message for pane %%%d was cancelled, and nothing was typed", p.ID)
	case message.Stage == session.Failed:
		return result, messages.Failf("%s", message.Problem)
	case !timedOut(err):
		return result, err
	case message.ID != "":
		result.TimedOut, result.Problem = true, noTurnBegun(p.ID)
	default:
		return p.notReady(ctx), nil
	}
	return result, nil
}

func noTurnBegun(pane uint64) string {
	return fmt.Sprintf("the message was typed into pane %%%[1]d, but no turn has begun; `tty7 capture %%%[1]d --screen` shows why", pane)
}

func (p handle) notReady(ctx context.Context) messages.Prompted {
	now, _ := ask[index.Entry](ctx, p, index.Describe{AsKnown: true})
	doing := "not ready"
	if now.Agent.Status == agent.Working {
		doing = "still working"
	}
	return messages.Prompted{Pane: p.ID, TimedOut: true, Problem: fmt.Sprintf("timed out: the agent in pane %%%d is %s, and nothing was typed", p.ID, doing)}
}

func (a *actor) addMessage(add addMessage, need *session.Need) any {
	if begun := a.Message(add.Message.Key); begun != nil {
		return *begun
	}
	admitted, err := a.AdmitMessage(len(add.Text), !add.Message.Awaited, add.Since, need)
	if !admitted {
		return errorOr(err, messages.Done{}, false)
	}
	message := add.Message
	if message.Group = proc.ForegroundGroup(a.terminal.Master); !a.MayBeAgent(message.Group) {
		a.orderLook()
		return errorOr(a.NoAgentAfter(add.Since, need), messages.Done{}, false)
	}
	if message.Text, err = a.slot.KeepText(add.Text, a.MessageTexts()); err != nil {
		return messages.Failf("cannot keep the message for pane %%%d: %v", a.id, err)
	}
	return a.AddMessage(message)
}

func (a *actor) awaitOutcome(await awaitOutcome, need *session.Need) any {
	message := a.Message(await.ID)
	switch {
	case message == nil:
		return messages.Failf("pane %%%d no longer knows what became of the message", a.id)
	case !message.Pending():
		return *message
	case a.NextMessage().Stage != session.Queued:
		return nil
	}
	_, err := session.CheckAgent(a.Session, await.Since, need)
	if err == nil {
		return nil
	}
	a.MoveMessage(message, session.Failed, err.Error())
	return *message
}

func (a *actor) withdrawMessage(withdraw withdrawMessage) (session.Message, error) {
	message := a.Message(withdraw.ID)
	if message == nil {
		return session.Message{}, nil
	}
	if message.Awaited && message.Stage == session.Queued {
		// Its key goes too, so that the same request can bring it again once a lost link is back.
		message.Key = ""
		a.MoveMessage(message, session.Cancelled, "")
		return session.Message{}, nil
	}
	return *message, nil
}

func (a *actor) cancelMessage(request messages.CancelMessage) (messages.MessageCancelled, error) {
	done, message := messages.MessageCancelled{Pane: a.id, Message: request.Message}, a.Message(request.Message)
	switch {
	case message == nil:
		return done, messages.Failf("pane %%%[1]d has no message %[2]q; `tty7 prompt %%%[1]d --list` shows those that it has", a.id, request.Message)
	case message.Stage == session.Queued, message.Stage == session.Failed:
		a.MoveMessage(message, session.Cancelled, "")
		a.self.Tell(alarm{}) // Its caller may be waiting for the outcome.
	case message.Stage != session.Cancelled:
		return done, messages.Failf("message %s has already been typed into pane %%%d, so it cannot be cancelled", message.ID, a.id)
	}
	return done, nil
}

func (a *actor) listMessages(messages.ListMessages) (messages.AgentMessages, error) {
	list := messages.AgentMessages{Pane: a.id, Messages: a.Messages(messages.MaxPayload)}
	next := a.NextMessage()
	for i := range list.Messages {
		if next != nil && next.Stage == session.Queued && list.Messages[i].ID == next.ID {
			if _, err := session.CheckAgent(a.Session, next.Changed, &session.Need{}); err != nil {
				list.Messages[i].Problem = err.Error()
			}
		}
	}
	return list, nil
}
