package pane

import (
	"cmp"
	"context"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/keys"
	"tty7/internal/session"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

// This file types the answer to an agent's question. The pane checks that the question is open in the same
// turn in which it notes the first key, and that key ends the question's id.

const (
	// keyPause lets a dialog act on one key before the next, and optionalPause close without an optional one.
	keyPause      = 250 * time.Millisecond
	optionalPause = time.Second
	// ignoredTime is how long a key must have had no effect at all before it is pressed once more.
	ignoredTime = 3 * time.Second
	// closeTime is how long a dialog gets to close.
	closeTime = 10 * time.Second
)

type (
	// planAnswer is answered by the session.Answer that the request has begun, or else may begin.
	planAnswer struct {
		Request messages.Answer
		Key     string
	}
	// noteAnswer comes before each key. It is answered by whether the dialog is still there to take it.
	noteAnswer struct {
		Plan      planAnswer
		Operation uint64
		Step      int
		Typing    session.Typing
		// Repeat says that the key has been pressed, and may be again only if it was ignored.
		Repeat bool
	}
	// answerTaken is answered by Done once the dialog has closed.
	answerTaken struct{ Key string }
)

func (a *actor) openQuestion(messages.GetQuestion, *session.Need) any {
	question, settled, err := a.OpenQuestion()
	return errorOr(err, question, settled)
}

func (a *actor) markSeen(request messages.MarkSeen) (messages.Done, error) {
	a.MarkSeen(request.Turn)
	return messages.Done{}, nil
}

func (a *actor) planAnswer(plan planAnswer, need *session.Need) any {
	if begun, found := a.AnswerOf(plan.Key); found {
		return begun
	}
	answer, ready, err := a.PlanAnswer(plan.Request, plan.Key, need)
	return errorOr(err, answer, ready)
}

func (a *actor) noteAnswer(note noteAnswer, need *session.Need) any {
	planned := a.planAnswer(note.Plan, need)
	answer, ready := planned.(session.Answer)
	switch {
	case !ready:
		return planned
	case a.AgentChanging():
		return nil
	case !a.StillAsks(answer) || !a.MayBeAgent(proc.ForegroundGroup(a.terminal.Master)) || note.Repeat && !a.AnswerIgnored(answer):
		return false
	case note.Step >= len(answer.Keys):
		return false
	case answer.Keys[note.Step].Selected != 0 && answer.Keys[note.Step].Selected != a.Selected():
		return nil
	}
	a.BeginWriting(note.Operation)
	a.NoteAnswer(answer, note.Typing)
	return true
}

func (a *actor) answerTaken(await answerTaken, _ *session.Need) any {
	answer, _ := a.AnswerOf(await.Key)
	taken, err := a.AnswerTaken(answer)
	return errorOr(err, messages.Done{}, taken)
}

func (a *inputActor) answer(request messages.Answer, caller *supervise.Caller) {
	if err := request.Check(); err != nil {
		caller.Fail(err)
		return
	}
	try := attemptOf(caller.Context())
	a.enqueue(try, operation(a, caller, func(w *writer, ctx context.Context) (messages.Answered, error) {
		return w.answer(ctx, planAnswer{request, cmp.Or(try.Key, wire.NewKey())})
	}))
}

func (w *writer) answer(ctx context.Context, plan planAnswer) (messages.Answered, error) {
	limited, cancel := deadline.Until(ctx, supervise.OriginOf(ctx).Deadline)
	defer cancel()
	if w.progress.Resumed {
		limited = ctx
	}
	answer, err := askPane[session.Answer](limited, w, plan)
	if timedOut(err) {
		err = messages.CauseTimeout.Failf("timed out before the dialog in pane %%%d could take an answer; nothing was typed", w.id)
	}
	if err != nil {
		return messages.Answered{}, err
	}
	// Half an answer would be left for the next one to trip over.
	ctx = context.WithoutCancel(ctx)
	for step, key := range answer.Keys {
		if step > 0 && !w.progress.Partial() {
			w.pace(ctx, key.Optional)
		}
		typed, err := w.pressAnswer(ctx, noteAnswer{Plan: plan, Step: step}, key.Key)
		switch {
		case err != nil:
			return messages.Answered{}, err
		case !typed && step == 0:
			return messages.Answered{}, messages.CauseQuestionGone.Failf("question %q has closed in pane %%%d, so nothing was typed", plan.Request.Question, w.id)
		case !typed && !key.Optional:
			return messages.Answered{}, messages.Failf("the dialog in pane %%%[1]d changed while the answer was being typed, so it was not submitted; see `tty7 answer %%%[1]d`", w.id)
		}
	}
	return messages.Answered{Pane: w.id, Question: plan.Request.Question, Turn: answer.Turn}, w.awaitClose(ctx, plan, answer)
}

func (w *writer) pace(ctx context.Context, optional bool) {
	if proc.LineMode(w.terminal.Master) {
		return
	}
	_, _ = deadline.Poll(ctx, readTime, w.terminal.AllRead)
	pause := keyPause
	if optional {
		pause = optionalPause
	}
	_ = deadline.Sleep(ctx, time.Now().Add(pause))
}

// pressAnswer types a key, or with none the answer's text, unless the dialog has gone.
func (w *writer) pressAnswer(ctx context.Context, note noteAnswer, key string) (typed bool, err error) {
	note.Operation, note.Typing.First = w.turn.ID, note.Step == 0
	if key != "" {
		note.Typing.Data, err = w.keyBytes(ctx, key)
	} else if text := *note.Plan.Request.Text; text == "" {
		return true, nil
	} else if len(text) >= ptyio.MaxLine && proc.LineMode(w.terminal.Master) {
		err = lineTooLong(w.id, len(text))
	} else {
		note.Typing.Data, note.Typing.Text, note.Typing.Echoed = []byte(text), text, !proc.Silent(w.terminal.Master)
	}
	if typed = w.progress.Partial(); err == nil && !typed {
		limited, cancel := deadline.Within(ctx, closeTime)
		defer cancel()
		if typed, err = supervise.Await[bool](limited, w.pane, note); timedOut(err) {
			return false, nil
		}
	}
	if err != nil || !typed {
		return false, err
	}
	return true, w.writePiece(ctx, note.Typing.Data)
}

// awaitClose presses a lone key a second time if the agent has read it, shows no sign of it and waits for more.
func (w *writer) awaitClose(ctx context.Context, plan planAnswer, answer session.Answer) error {
	closes := func(within time.Duration) error {
		limited, cancel := deadline.Within(ctx, within)
		defer cancel()
		_, err := supervise.Await[messages.Done](limited, w.pane, answerTaken{plan.Key})
		return err
	}
	err := closes(ignoredTime)
	if !timedOut(err) {
		return err
	}
	if reading, _ := w.terminal.Activity(); len(answer.Keys) == 1 && !w.progress.Resumed && reading && w.terminal.AllRead() {
		if _, err := w.pressAnswer(ctx, noteAnswer{Plan: plan, Repeat: true}, answer.Keys[0].Key); err != nil {
			return err
		}
		if read, _ := deadline.Poll(ctx, keyPause, w.terminal.AllRead); !read {
			_ = proc.Discard(w.terminal.Master) // It was busy after all, and would take the key for its next question.
		}
	}
	if err = closes(closeTime - ignoredTime); timedOut(err) {
		_ = proc.Discard(w.terminal.Master)
		return messages.Failf("the answer was typed into pane %%%[1]d, but its dialog has not closed; see `tty7 answer %%%[1]d`", w.id)
	}
	return err
}

// keyBytes gives a key in the protocol that the pane's program speaks now.
func (w *writer) keyBytes(ctx context.Context, name string) ([]byte, error) {
	key, err := keys.Parse(name)
	if err != nil {
		return nil, err
	}
	state, err := askPane[session.InputState](ctx, w, inspect{})
	if err != nil {
		return nil, err
	}
	return w.encode(key, state.Modes)
}
