package pane

import (
	"context"
	"errors"
	"strings"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

// This file types the messages of a pane's outbox, one at a time. How far each has got is in the record
// and in the input's progress, so a new server carries on with it, whether or not its caller comes back.

// beginTime is how long an agent gets to read a message, and then to begin its turn.
const beginTime = 20 * time.Second

// errNotNow leaves a message in its queue.
var errNotNow = messages.CauseMoved.Failf("the agent is no longer ready")

type (
	// A typeMessage is for the input actor. It is answered by Done once Enter has been pressed.
	typeMessage struct {
		Message session.Message
		Text    string
	}
	// noteMessage comes before the paste, and before the Enter. It is answered by Done if they may be typed.
	noteMessage struct {
		ID        string
		Operation uint64
		Stage     session.Stage
		Typing    session.Typing
	}
	// pasteTaken is answered by Done once an Enter would no longer count as part of the paste that the
	// agent had Read by this time.
	pasteTaken struct{ Read time.Time }
	// messageTyped ends the job of one message.
	messageTyped struct {
		ID      string
		Failure *messages.Failure
	}
)

// deliver follows each of the actor's own messages. It starts the typing of the next that is due.
func (a *actor) deliver(need *session.Need) {
	next := a.NextMessage()
	if next == nil || a.delivering || a.Life.Respawning || a.Exit != nil {
		return
	}
	switch {
	case next.Stage == session.Submitted && a.submitted == next.ID:
		if a.Passed(next.Changed.Add(beginTime), need) {
			a.MoveMessage(next, session.Failed, noTurnBegun(a.id))
			need.Alarm = a.Now
		}
		return
	case next.Stage == session.Queued && !a.mayBegin(next, need):
		return
	}
	a.delivering = true
	self, input, work := a.self.Ref, a.inputActor(), typeMessage{*next, a.slot.Text(next.Text)}
	self.Job(func(ctx context.Context) {
		ended := messageTyped{ID: work.Message.ID}
		defer func() { self.Tell(ended) }()
		if _, err := supervise.Await[messages.Done](ctx, input, work); err != nil {
			ended.Failure = new(messages.FailureOf(err))
		}
	})
}

func (a *actor) mayBegin(message *session.Message, need *session.Need) bool {
	if !message.Deadline.IsZero() && a.Passed(message.Deadline, need) {
		// Its caller withdraws it. If a crash took that caller, the next message must not wait for ever.
		if a.Passed(message.Deadline.Add(time.Second), need) {
			a.MoveMessage(message, session.Cancelled, "")
			need.Alarm = a.Now
		}
		return false
	}
	verdict, _ := session.CheckAgent(a.Session, message.Changed, need)
	return verdict == session.AgentReady && !a.behind()
}

func (a *actor) messageTyped(ended messageTyped) {
	a.delivering = false
	switch message := a.Message(ended.ID); {
	case message == nil || !message.Pending():
	case ended.Failure == nil:
		a.submitted, message.Changed = message.ID, a.Now
	case message.Stage != session.Queued || ended.Failure.Cause != errNotNow.Cause && ended.Failure.Cause != messages.CauseTimeout:
		a.MoveMessage(message, session.Failed, ended.Failure.Message)
	}
}

func (a *actor) noteMessage(note noteMessage, need *session.Need) any {
	message := a.Message(note.ID)
	switch status := a.Agent.Status; {
	case a.AgentChanging():
		return nil
	case message == nil || !message.Pending():
		return errNotNow
	case a.Exit != nil || proc.ForegroundGroup(a.terminal.Master) != message.Group:
		a.AgentGone(message)
		return errNotNow
	case message.Stage == session.Queued && !a.mayBegin(message, need):
		return errNotNow
	case note.Stage == session.Submitted && (status == agent.Waiting || status == agent.Unknown):
		return notSubmitted(a.id)
	}
	a.MoveMessage(message, note.Stage, "")
	a.BeginWriting(note.Operation)
	a.NoteTyping(note.Typing)
	return messages.Done{}
}

func notSubmitted(pane uint64) error {
	return messages.Failf("the message was pasted into pane %%%[1]d but not submitted, because its agent was no longer ready; see `tty7 capture %%%[1]d --screen`", pane)
}

func (a *actor) pasteTaken(paste pasteTaken, need *session.Need) any {
	return when(messages.Done{}, session.PasteTaken(a.Session, paste.Read, need))
}

func (a *inputActor) typeMessage(work typeMessage, caller *supervise.Caller) {
	try := attempt{Key: "message/" + work.Message.ID, Again: work.Message.Stage != session.Queued, Sent: work.Message.Changed}
	a.enqueue(try, operationFor(a, try, caller, func(w *writer, ctx context.Context) (messages.Done, error) {
		return messages.Done{}, w.submit(ctx, work)
	}))
}

// submit pastes, lets the agent take the paste in, and presses Enter if no dialog has come up meanwhile.
// It presses it once and never again, since a second could choose from a menu that the first had opened.
func (w *writer) submit(ctx context.Context, work typeMessage) error {
	state, err := askPane[session.InputState](ctx, w, inspect{})
	if err != nil {
		return err
	}
	bracketed := state.Modes.BracketedPaste
	w.keepFlags(&bracketed)
	if !bracketed && strings.ContainsAny(work.Text, "\r\n") {
		return messages.Failf("the agent in pane %%%d has bracketed paste off, so it would submit each line by itself; nothing was typed; give it one line", w.id)
	}
	var data []byte
	for piece := range strings.SplitSeq(work.Text, agent.PasteBreak) {
		if piece != "" {
			data = append(data, pasted([]byte(piece), bracketed)...)
		}
	}
	if longest := longestLine(data, 0); longest > ptyio.MaxLine && proc.LineMode(w.terminal.Master) {
		return lineTooLong(w.id, longest)
	}
	paste := session.Typing{Data: data, Text: work.Text[:min(len(work.Text), session.MaxTypedText)], First: true, Echoed: !proc.Silent(w.terminal.Master)}
	if err := w.writeMessage(ctx, work.Message.ID, session.Pasting, paste); err != nil || w.progress.Skip() {
		return err
	}
	read, err := deadline.Poll(ctx, beginTime, w.terminal.AllRead)
	if err == nil && !read {
		err = notSubmitted(w.id)
	}
	if err == nil {
		_, err = askPane[messages.Done](ctx, w, pasteTaken{time.Now()})
	}
	var enter []byte
	if err == nil {
		enter, err = w.keyBytes(ctx, "enter")
	}
	if err == nil {
		err = w.writeMessage(ctx, work.Message.ID, session.Submitted, session.Typing{Data: enter})
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		_ = proc.Discard(w.terminal.Master) // What the agent has not read must not reach its shell.
	}
	return err
}

func (w *writer) writeMessage(ctx context.Context, id string, stage session.Stage, piece session.Typing) error {
	if !w.progress.Partial() {
		if _, err := askPane[messages.Done](ctx, w, noteMessage{id, w.turn.ID, stage, piece}); err != nil {
			return err
		}
	}
	return w.writePiece(ctx, piece.Data)
}
