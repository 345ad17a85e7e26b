package pane

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tty7/internal/agent"
	"tty7/messages"
)

const (
	// recogniseTime is how long a command that is already running gets to turn out to be an agent.
	recogniseTime = 2 * time.Second
	// firstStatusTime is how long an agent gets to give its first status. A slow one takes a third of it.
	firstStatusTime = 30 * time.Second
	// An agent may call itself idle before it reads its input. So at its start it must also turn
	// bracketed paste on and be quiet for boxQuiet. One that never does gets boxTime.
	boxQuiet = 500 * time.Millisecond
	boxTime  = 10 * time.Second
	// drawTime is how long an agent that has read a paste gets to show it, which proves that it has taken it in.
	drawTime = 2 * time.Second
	// dialogTime is how long a dialog that has just been typed at gets to go.
	dialogTime = 3 * time.Second
	// beginTime is how long an agent gets to read a message, and then to begin its turn.
	beginTime = 20 * time.Second
)

type (
	// agentReady is answered by a readiness once the agent can take a message.
	agentReady struct{ since time.Time }
	// pasteTaken is answered by a readiness, whatever has become of the agent, once an Enter would
	// no longer count as part of the paste that it had read by this time.
	pasteTaken struct{ read time.Time }
	// turnBegun is answered by Done once a turn has begun after a reading of the pane's clock.
	turnBegun struct{ after uint64 }
)

type readiness struct {
	agent     agent.State
	clock     uint64
	bracketed bool
}

func init() {
	onSubscription[agentReady]()
	onSubscription[pasteTaken]()
	onSubscription[turnBegun]()
}

// Prompt gives the pane's agent a message, and returns once its turn has begun. It presses Enter
// once and never again, since a second could choose from a menu that the first had opened.
func (p *Pane) Prompt(ctx context.Context, request messages.Prompt) (messages.Prompted, error) {
	text := strings.TrimRight(request.Text, "\r\n")
	reply := messages.Prompted{Pane: p.ID, Bytes: len(text)}
	limited, cancel := withinAtLeastALook(ctx, request.Timeout)
	defer cancel()
	select {
	case p.prompting <- struct{}{}: // two messages must not share the input box
	case <-limited.Done():
		return p.notReady(context.Cause(limited))
	}
	defer func() { <-p.prompting }()
	ready, err := p.awaitReady(limited)
	if err != nil {
		return p.notReady(err)
	}
	reply.Agent = messages.OrNull(agent.Variant(ready.agent.Agent))
	if !ready.bracketed && strings.ContainsAny(text, "\r\n") {
		return reply, messages.Failf("the agent in pane %%%d has bracketed paste off, so it would submit each line by itself; nothing was typed; give it one line", p.ID)
	}
	// Half a message left in the box would spoil the next one.
	if ready, err = p.submit(context.WithoutCancel(ctx), text); err != nil {
		return reply, err
	}
	begin, stop := within(limited, new(beginTime))
	defer stop()
	if _, err = await[messages.Done](begin, p, turnBegun{ready.clock}); errors.Is(err, errTimedOut) {
		reply.Problem = fmt.Sprintf("the message was typed into pane %%%[1]d, but no turn has begun; `tty7 capture %%%[1]d --screen` shows why", p.ID)
		if reply.TimedOut, err = limited.Err() != nil, nil; !reply.TimedOut {
			err = messages.Failf("%s", reply.Problem)
		}
	}
	return reply, err
}

// AwaitAgent returns once the pane's agent can take a message.
func (p *Pane) AwaitAgent(ctx context.Context, request messages.AwaitAgent) (messages.Prompted, error) {
	ctx, cancel := withinAtLeastALook(ctx, request.Timeout)
	defer cancel()
	if _, err := p.awaitReady(ctx); err != nil {
		return p.notReady(err)
	}
	return messages.Prompted{Pane: p.ID}, nil
}

// withinAtLeastALook lets even a timeout of 0 find an agent that is ready.
func withinAtLeastALook(ctx context.Context, timeout *time.Duration) (context.Context, context.CancelFunc) {
	if timeout != nil {
		timeout = new(max(*timeout, minWait))
	}
	return within(ctx, timeout)
}

func (p *Pane) awaitReady(ctx context.Context) (readiness, error) {
	_, _ = p.Describe() // for its look at the foreground
	return await[readiness](ctx, p, agentReady{time.Now()})
}

// notReady turns a timeout into an answer.
func (p *Pane) notReady(err error) (messages.Prompted, error) {
	if !errors.Is(err, errTimedOut) {
		return messages.Prompted{}, err
	}
	now, _ := p.Describe()
	doing := "not ready"
	if now.Agent.Status == agent.Working {
		doing = "still working"
	}
	return messages.Prompted{Pane: p.ID, TimedOut: true, Problem: fmt.Sprintf("timed out: the agent in pane %%%d is %s, and nothing was typed", p.ID, doing)}, nil
}

// submit pastes, lets the agent take the paste in, and presses Enter if no dialog has come up meanwhile.
func (p *Pane) submit(ctx context.Context, text string) (readiness, error) {
	if _, err := p.Send(ctx, messages.Send{Text: []byte(text), Paste: true}); err != nil {
		return readiness{}, err
	}
	read, _ := poll(ctx, beginTime, p.allRead)
	ready, err := await[readiness](ctx, p, pasteTaken{time.Now()})
	if err != nil {
		return ready, err
	}
	if status := ready.agent.Status; !read || status == agent.Waiting || status == agent.Unknown {
		return ready, messages.Failf("the message was pasted into pane %%%[1]d but not submitted, because its agent was no longer ready; see `tty7 capture %%%[1]d --screen`", p.ID)
	}
	_, err = p.Send(ctx, messages.Send{Enter: true, Gap: new(time.Duration(0))})
	return ready, err
}

func (r agentReady) check(a *actor, need *need) any {
	known := a.record.Agent
	switch {
	case a.record.Exit != nil:
		return a.ended()
	case len(a.record.Signals) > 0:
		return nil
	case !known.Present() || a.inputState().editing || a.isShell() && a.facts.foreground.Pid == a.pid && known.LaunchArgv == nil:
		if !a.free(need) && !need.passed(r.since.Add(recogniseTime)) {
			return nil
		}
		return messages.Failf("no agent is running in pane %%%d, so nothing was typed; `tty7 agents` lists them", a.ID)
	case known.Status == agent.Working:
		return nil
	case known.Status == agent.Waiting:
		if known.Memory.Answered && !need.passed(a.lastInput.at.Add(dialogTime)) {
			return nil
		}
		return a.showsDialog(known.Message)
	case known.Starting():
		return r.checkStart(a, need)
	}
	return a.checkBox(need)
}

// checkStart is for an agent whose word cannot be taken yet, since it does not report its first dialogs.
func (r agentReady) checkStart(a *actor, need *need) any {
	known := a.record.Agent
	if known.Status == agent.Unknown && need.passed(r.since.Add(firstStatusTime)) {
		return messages.Failf("the agent in pane %%%d reports no status, so nothing was typed; see `tty7 agents`, or use `tty7 send --paste --enter`", a.ID)
	}
	overdue := known.Status != agent.Unknown && need.passed(time.UnixMilli(known.Since).Add(boxTime))
	if !overdue && !need.passed(a.quietSince().Add(boxQuiet)) {
		return nil
	}
	if dialog := agent.StartupDialog(a.screen.ScreenLines()); dialog != "" {
		return a.showsDialog(dialog)
	}
	if kind, _ := agent.Lookup(known.Agent); known.Status == agent.Unknown || !overdue && kind.Box != "" && !a.screen.Modes().BracketedPaste {
		return nil
	}
	return a.checkBox(need)
}

// checkBox refuses a menu, and a box that is not empty, as when Claude Code hands an interrupted message back.
func (a *actor) checkBox(need *need) any {
	kind, _ := agent.Lookup(a.record.Agent.Agent)
	// Just after a key, the screen may not show its effect yet.
	if !need.passed(a.lastInput.at.Add(escapePause)) {
		return nil
	}
	screen, caret := a.screen.ScreenLines(), a.screen.Cursor()
	menu := agent.OpenMenu(screen)
	switch {
	case menu == "" && !kind.HasDraft(screen, caret.Row, caret.Col):
		return a.readiness()
	case !need.passed(a.lastInput.at.Add(drawTime)):
		return nil
	case menu != "":
		return a.showsDialog(menu)
	}
	return messages.Failf("the input box in pane %%%[1]d already holds text, so nothing was typed; `tty7 send %%%[1]d --key C-c` clears it", a.ID)
}

func (a *actor) showsDialog(message string) error {
	if message != "" {
		message = fmt.Sprintf(" (%q)", message)
	}
	return messages.Failf("the agent in pane %%%[1]d is showing a dialog%[2]s, so nothing was typed; read it with `tty7 capture %%%[1]d --screen` and answer it with `tty7 send`", a.ID, message)
}

func (a *actor) readiness() readiness {
	return readiness{agent: a.record.Agent, clock: a.record.Clock, bracketed: a.screen.Modes().BracketedPaste}
}

func (p pasteTaken) check(a *actor, need *need) any {
	latest := p.read
	if a.lastOutput.After(latest) {
		latest = a.lastOutput
	}
	drawn := a.screen.Offset() > a.record.Typed.Offset && need.passed(latest.Add(pastePause))
	if len(a.record.Signals) > 0 || !drawn && !need.passed(p.read.Add(drawTime)) {
		return nil
	}
	return a.readiness()
}

func (t turnBegun) check(a *actor, _ *need) any {
	switch known := a.record.Agent; {
	case uint64(max(known.Entered.Working, known.Entered.Done)) > t.after:
		return messages.Done{}
	case len(a.record.Signals) == 0 && !known.Present():
		return messages.Failf("the agent in pane %%%d ended before it began a turn", a.ID)
	}
	return nil
}
