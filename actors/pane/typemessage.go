package pane

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
)

// beginTime is how long an agent gets to read a message, and then to begin its turn.
const beginTime = 20 * time.Second

// A typeMessage is given to the pane's agent, and not begun after Deadline. It is answered by delivery.
type typeMessage struct {
	Text     string
	Deadline time.Time
}

// delivery says how far a Message got. If the agent was Busy, nothing was typed.
type delivery struct {
	Busy   bool
	Result messages.Prompted
}

func (a *inputActor) typeMessage(message typeMessage, caller *supervise.Caller) {
	next := by(message.Deadline, operation(a, caller, func(w *writer, ctx context.Context) (delivery, error) {
		return w.deliver(ctx, message)
	}))
	// The agent looks ready until the turn of the message before has begun.
	next.Groups = []string{"message"}
	a.enqueue(attemptOf(caller.Context()), next)
}

// deliver returns once the message's turn has begun. It presses Enter once and never again, since
// a second could choose from a menu that the first had opened.
func (w *writer) deliver(ctx context.Context, message typeMessage) (delivery, error) {
	if w.progress.Resumed {
		return delivery{}, messages.Failf("the message was cut off while it was being typed; see `tty7 capture %%%d --screen`", w.id)
	}
	ctx, cancel := deadline.Until(ctx, message.Deadline)
	defer cancel()
	view, err := supervise.Await[agentView](ctx, w.pane, agentReady{time.Now()})
	if err != nil || view.Busy {
		return delivery{Busy: true}, err
	}
	result := messages.Prompted{Pane: w.id, Bytes: len(message.Text), Agent: messages.OrNull(agent.Variant(view.Agent))}
	if !view.Bracketed && strings.ContainsAny(message.Text, "\r\n") {
		return delivery{}, messages.Failf("the agent in pane %%%d has bracketed paste off, so it would submit each line by itself; nothing was typed; give it one line", w.id)
	}
	// Half a message left in the box would spoil the next one.
	if view, err = w.submit(context.WithoutCancel(ctx), message.Text); err != nil {
		return delivery{}, err
	}
	w.pane.Tell(typingEnded{w.turn.ID})
	w.turn.Release()
	begin, stop := deadline.Within(ctx, beginTime)
	defer stop()
	if _, err := supervise.Await[messages.Done](begin, w.pane, turnBegun{view.Clock}); !errors.Is(err, deadline.ErrPassed) {
		return delivery{Result: result}, err
	}
	result.Problem = fmt.Sprintf("the message was typed into pane %%%[1]d, but no turn has begun; `tty7 capture %%%[1]d --screen` shows why", w.id)
	if ctx.Err() == nil {
		return delivery{}, messages.Failf("%s", result.Problem)
	}
	result.TimedOut = true
	return delivery{Result: result}, nil
}

// submit pastes, lets the agent take the paste in, and presses Enter if no dialog has come up meanwhile.
func (w *writer) submit(ctx context.Context, text string) (agentView, error) {
	if _, err := w.send(ctx, messages.Send{Text: []byte(text), Paste: true}, nil); err != nil {
		return agentView{}, err
	}
	read, _ := deadline.Poll(ctx, beginTime, w.terminal.AllRead)
	view, err := askPane[agentView](ctx, w, pasteTaken{time.Now()})
	if err != nil {
		return view, err
	}
	if !read || view.Status == agent.Waiting || view.Status == agent.Unknown {
		return view, messages.Failf("the message was pasted into pane %%%[1]d but not submitted, because its agent was no longer ready; see `tty7 capture %%%[1]d --screen`", w.id)
	}
	enter := messages.Send{Enter: true, Gap: new(time.Duration(0))}
	pressed, err := keysOf(enter)
	if err == nil {
		_, err = w.send(ctx, enter, pressed)
	}
	return view, err
}

func (a *actor) agentReady(await agentReady, need *session.Need) any {
	verdict, err := session.CheckAgent(a.Session, await.Since, need)
	return errorOr(err, a.agentView(verdict == session.AgentBusy), verdict != session.AgentSoon)
}

func (a *actor) pasteTaken(paste pasteTaken, need *session.Need) any {
	return when(a.agentView(false), session.PasteTaken(a.Session, paste.Read, need))
}

func (a *actor) turnBegun(turn turnBegun, _ *session.Need) any {
	begun, err := session.TurnBegun(a.Session, turn.After)
	return errorOr(err, messages.Done{}, begun)
}
