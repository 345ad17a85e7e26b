package pane

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/session"
	"tty7/internal/shell"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

const (
	// answerTime is how long a shell at its prompt gets to answer a key.
	answerTime = 2 * time.Second
	// cancelPause is the time between two tries to cancel an incomplete line.
	cancelPause = 100 * time.Millisecond
	// eraseKey is C-u, which erases the line in every shell.
	eraseKey = "\x15"
	// eraseTries allows for an answer that was cut short, which swallows the key after it.
	eraseTries = 3
	// maxOwnAnswers is more than a shell that queries the terminal at each prompt can be waiting for.
	maxOwnAnswers = 256
)

type (
	// typeExec types a line at an empty prompt, and not after Deadline. It is answered by a
	// messages.Refusal, which is empty if the line was typed.
	typeExec struct {
		Key, Line string
		Deadline  time.Time
		// Rest asks only for what an earlier attempt left half typed, and for the line if that attempt Recorded it.
		Rest, Recorded bool
	}
	// chunksLoaded is answered by Done once the shell has said that it holds so many chunks of a script.
	chunksLoaded struct{ Count int }
	// cancelLine abandons an incomplete line. It is answered by Done.
	cancelLine struct{}
)

func (a *inputActor) typeExec(request typeExec, caller *supervise.Caller) {
	if begun, _ := a.typings.Begun(request.Key); request.Rest && !begun {
		caller.Reply(messages.Refusal(""))
		return
	}
	try := attempt{Key: request.Key, Again: request.Rest, Sent: time.Now()}
	a.enqueue(try, by(request.Deadline, operationFor(a, try, caller, func(w *writer, ctx context.Context) (messages.Refusal, error) {
		if request.Rest {
			return "", w.finishLine(context.WithoutCancel(ctx), request)
		}
		return w.typeLine(ctx, request)
	})))
}

func (a *inputActor) cancelLine(_ cancelLine, caller *supervise.Caller) {
	a.self.Overtake(operation(a, caller, (*writer).cancelLine))
}

func (w *writer) typeLine(ctx context.Context, request typeExec) (messages.Refusal, error) {
	ctx, cancel := deadline.Until(ctx, request.Deadline)
	defer cancel()
	opening, err := askPane[session.Opening](ctx, w, checkLine{w.turn.ID})
	if err != nil || opening.Refused != "" {
		return opening.Refused, err
	}
	if !opening.Editor.Takes(request.Line) {
		return messages.RefusedControl, nil
	}
	if len(request.Line) > ptyio.MaxLine && opening.Editor.Dialect == "" && proc.LineMode(w.terminal.Master) {
		return "", lineTooLong(w.id, len(request.Line))
	}
	if refused, err := w.checkLineEmpty(ctx, opening); err != nil || refused != "" {
		return refused, err
	}
	w.keepFlags(&opening.Editor.Bracketed)
	if refused, err := w.loadScript(ctx, opening.Editor.Chunks(request.Line)); err != nil || refused != "" {
		return refused, err
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	// An exec that is recorded must be typed whole, even if its caller gives up meanwhile.
	ctx = context.WithoutCancel(ctx)
	editor := opening.Editor
	opening, err = askPane[session.Opening](ctx, w, beginExec{request})
	if err == nil && opening.Refused == "" {
		err = w.writePiece(ctx, editor.Submit(editor.Line(request.Line)))
	}
	return opening.Refused, err
}

// loadScript stops between two chunks if ctx ends, which leaves the shell at an empty prompt.
func (w *writer) loadScript(ctx context.Context, chunks [][]byte) (messages.Refusal, error) {
	if len(chunks) == 0 {
		return "", nil
	}
	for i, chunk := range chunks {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		if err := w.loadChunk(context.WithoutCancel(ctx), chunk, i+1); err != nil {
			return "", err
		}
	}
	// A person may have typed between two chunks.
	opening, err := askPane[session.Opening](ctx, w, checkLine{w.turn.ID})
	if err != nil || opening.Refused != "" {
		return opening.Refused, err
	}
	return w.checkLineEmpty(ctx, opening)
}

func (w *writer) loadChunk(ctx context.Context, chunk []byte, count int) error {
	_, err := askPane[session.Opening](ctx, w, checkLine{w.turn.ID})
	if err == nil {
		err = w.writePiece(ctx, chunk)
	}
	if err != nil {
		return err
	}
	patient, cancel := deadline.Within(ctx, stallTime)
	defer cancel()
	if _, err = supervise.Await[messages.Done](patient, w.pane, chunksLoaded{count}); errors.Is(err, deadline.ErrPassed) {
		return messages.Failf("the shell of pane %%%[1]d did not take the script, so nothing ran; `tty7 send %%%[1]d --key C-c` brings its prompt back", w.id)
	}
	return err
}

// finishLine leaves no chunk or line half typed. A script that was not yet recorded is then loaded anew.
func (w *writer) finishLine(ctx context.Context, request typeExec) error {
	state, err := askPane[session.InputState](ctx, w, inspect{Urgent: true})
	if err != nil || !w.progress.Resumed {
		return err
	}
	editor := state.Editor
	w.keepFlags(&editor.Bracketed)
	for i, chunk := range editor.Chunks(request.Line) {
		if !w.progress.Skip() && w.progress.Partial() {
			if err = w.loadChunk(ctx, chunk, i+1); messages.CauseOf(err) == messages.CauseInputLost {
				return w.endChunk(ctx, chunk[len(chunk)-1:])
			}
			return err
		}
	}
	if request.Recorded {
		err = w.writePiece(ctx, editor.Submit(editor.Line(request.Line)))
	}
	if messages.CauseOf(err) == messages.CauseInputLost {
		return nil // The shell's marks will show whether the line arrived.
	}
	return err
}

// endChunk brings a shell back to its prompt after an unknown part of a chunk. If it is there
// already, the chunk's last byte at most gives it a new one.
func (w *writer) endChunk(ctx context.Context, end []byte) error {
	_, _ = deadline.Poll(ctx, answerTime, w.terminal.AllRead)
	_, err := w.keyboard.Write(ctx, end, stallTime)
	return cmp.Or(err, deadline.Sleep(ctx, time.Now().Add(cancelPause)))
}

// checkLineEmpty asks the shell, if anything may have been typed. The screen cannot tell.
func (w *writer) checkLineEmpty(ctx context.Context, opening session.Opening) (refused messages.Refusal, err error) {
	w.keyboard.DropReplies()
	switch {
	case !opening.Dirty && !opening.Answered:
		return "", nil
	case opening.Editor.Dialect == "" && opening.Unfinished:
		return messages.RefusedTyped, nil
	case opening.Editor.Dialect == "":
		return "", nil
	case opening.Dirty:
		return w.measureLine(ctx, shell.ReportKey)
	}
	// Nobody typed what is there: it is the terminal's answers to a program that did not read them.
	if unread, _ := proc.Unread(w.terminal.Master); unread > maxOwnAnswers {
		_ = proc.Discard(w.terminal.Master)
	}
	for range eraseTries {
		if refused, err = w.measureLine(ctx, eraseKey+shell.ReportKey); refused != messages.RefusedTyped {
			break
		}
	}
	return refused, err
}

func (w *writer) measureLine(ctx context.Context, keys string) (messages.Refusal, error) {
	if _, err := askPane[session.Opening](ctx, w, checkLine{w.turn.ID}); err != nil {
		return "", err
	}
	if _, err := w.keyboard.Write(ctx, []byte(keys), stallTime); err != nil {
		return "", err
	}
	patient, cancel := deadline.Within(ctx, answerTime)
	defer cancel()
	switch length, err := supervise.Await[int](patient, w.pane, lineLength{}); {
	case errors.Is(err, deadline.ErrPassed) && ctx.Err() == nil:
		return messages.RefusedBusy, nil
	case err != nil || length == 0:
		return "", err
	}
	return messages.RefusedTyped, nil
}

// cancelLine repeats itself, because a shell can miss a C-c while its editor starts.
func (w *writer) cancelLine(ctx context.Context) (messages.Done, error) {
	for end := time.Now().Add(answerTime); time.Now().Before(end); {
		state, err := askPane[session.InputState](ctx, w, inspect{})
		if err != nil || !state.Continuing {
			return messages.Done{}, err
		}
		key, sure := state.Editor.Cancel()
		if _, err := w.keyboard.Write(ctx, []byte(key), stallTime); err != nil {
			return messages.Done{}, err
		}
		pause := cancelPause
		if sure {
			pause = answerTime
		}
		try, cancel := deadline.Within(ctx, pause)
		_, _ = supervise.Await[messages.Done](try, w.pane, leftContinuation{})
		cancel()
	}
	return messages.Done{}, nil
}

func (a *actor) checkLine(check checkLine) (session.Opening, error) {
	a.BeginWriting(check.Operation)
	a.ForgetLength()
	return a.Opening(), nil
}

func (a *actor) lineLength(lineLength, *session.Need) any {
	if a.Length() == nil {
		return nil
	}
	return *a.Length()
}

func (a *actor) chunksLoaded(want chunksLoaded, _ *session.Need) any {
	return errorOr(a.Ended(), messages.Done{}, a.Length() != nil && *a.Length() == want.Count)
}

func (a *actor) beginExec(begin beginExec) (session.Opening, error) {
	switch {
	case a.Exit != nil:
		return session.Opening{}, a.Ended()
	case deadline.Passed(begin.Exec.Deadline):
		return session.Opening{}, deadline.ErrPassed
	}
	return a.BeginExec(begin.Exec.Key, begin.Exec.Line), nil
}

func (a *actor) leftContinuation(leftContinuation, *session.Need) any {
	return when(messages.Done{}, !a.InputState().Continuing)
}
