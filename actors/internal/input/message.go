package input

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/host/deadline"
	"tty7/messages"
)

// beginTime is how long an agent gets to read a message, and then to begin its turn.
const beginTime = 20 * time.Second

// A Message is given to the pane's agent, and not begun after Deadline. It is answered by Delivered.
type Message struct {
	Text     string
	Deadline time.Time
}

// Delivered says how far a Message got. If the agent was Busy, nothing was typed.
type Delivered struct {
	Busy   bool
	Result messages.Prompted
}

func init() {
	supervise.OnSubscription(kind, func(a *actor, message Message, caller *supervise.Caller) {
		delivery := by(message.Deadline, operation(a, caller, func(w *writer, ctx context.Context) (Delivered, error) {
			return w.deliver(ctx, message)
		}))
		// The agent looks ready until the turn of the message before has begun.
		delivery.Group = "message"
		a.queue.Add(delivery)
	})
}

// deliver returns once the message's turn has begun. It presses Enter once and never again, since
// a second could choose from a menu that the first had opened.
func (w *writer) deliver(ctx context.Context, message Message) (Delivered, error) {
	ctx, cancel := deadline.Until(ctx, message.Deadline)
	defer cancel()
	view, err := supervise.Await[AgentView](ctx, w.pane, AgentReady{time.Now()})
	if err != nil || view.Busy {
		return Delivered{Busy: true}, err
	}
	result := messages.Prompted{Pane: w.id, Bytes: len(message.Text), Agent: messages.OrNull(agent.Variant(view.Agent))}
	if !view.Bracketed && strings.ContainsAny(message.Text, "\r\n") {
		return Delivered{}, messages.Failf("the agent in pane %%%d has bracketed paste off, so it would submit each line by itself; nothing was typed; give it one line", w.id)
	}
	// Half a message left in the box would spoil the next one.
	if view, err = w.submit(context.WithoutCancel(ctx), message.Text); err != nil {
		return Delivered{}, err
	}
	w.pane.Tell(Finished{w.turn.ID})
	w.turn.Release()
	begin, stop := deadline.Within(ctx, beginTime)
	defer stop()
	if _, err := supervise.Await[messages.Done](begin, w.pane, TurnBegun{view.Clock}); !errors.Is(err, deadline.ErrPassed) {
		return Delivered{Result: result}, err
	}
	result.Problem = fmt.Sprintf("the message was typed into pane %%%[1]d, but no turn has begun; `tty7 capture %%%[1]d --screen` shows why", w.id)
	if ctx.Err() == nil {
		return Delivered{}, messages.Failf("%s", result.Problem)
	}
	result.TimedOut = true
	return Delivered{Result: result}, nil
}

// submit pastes, lets the agent take the paste in, and presses Enter if no dialog has come up meanwhile.
func (w *writer) submit(ctx context.Context, text string) (AgentView, error) {
	if _, err := w.send(ctx, messages.Send{Text: []byte(text), Paste: true}, nil); err != nil {
		return AgentView{}, err
	}
	read, _ := deadline.Poll(ctx, beginTime, w.terminal.AllRead)
	view, err := ask[AgentView](ctx, w, PasteTaken{time.Now()})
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
