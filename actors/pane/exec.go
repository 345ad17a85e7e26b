package pane

import (
	"tty7/actors/internal/input"
	"tty7/actors/internal/terminal"
	"tty7/internal/host/deadline"
	"tty7/internal/pane/session"
	"tty7/messages"
)

// The steps of an exec, and the history that they leave.
func init() {
	onSubscription(func(a *actor, await terminal.AwaitOpening, need *session.Need) any {
		if a.Exit != nil {
			return a.Ended()
		}
		return when(a.AwaitOpening(await.Since, need))
	})
	onRequest(func(a *actor, check input.CheckLine) (session.Opening, error) {
		a.BeginWriting(check.Operation)
		a.ForgetLength()
		return a.Opening(), nil
	})
	onSubscription(func(a *actor, _ input.LineLength, _ *session.Need) any {
		if a.Length() == nil {
			return nil
		}
		return *a.Length()
	})
	onRequest(func(a *actor, begin input.BeginExec) (session.Opening, error) {
		switch {
		case a.Exit != nil:
			return session.Opening{}, a.Ended()
		case deadline.Passed(begin.Exec.Deadline):
			return session.Opening{}, deadline.ErrPassed
		}
		return a.BeginExec(begin.Exec.Key, begin.Exec.Line), nil
	})
	onSubscriptionUnless(always, (*actor).findExec)
	onSubscription(func(a *actor, _ input.LeftContinuation, _ *session.Need) any {
		return when(messages.Done{}, !a.InputState().Continuing)
	})
	onRequest(func(a *actor, _ terminal.ListCommands) ([]session.Command, error) {
		return session.History(a.Running(), a.notes), nil
	})
}

// when is the answer of a check that has a value and whether it is ready.
func when[T any](answer T, ready bool) any {
	if !ready {
		return nil
	}
	return answer
}

func (a *actor) findExec(find terminal.FindExec, need *session.Need) any {
	found, inProgress := a.ExecInProgress(find.Key, need)
	switch {
	case inProgress && find.StopAtInput && a.ExecAwaitsInput(found, need):
		found.Ending, found.Freed = messages.EndingAwaitingInput, a.InputWanted
	case inProgress && find.Ended:
		return nil
	case inProgress:
	case a.lastExec.Key == find.Key:
		found = a.lastExec
	default:
		for note := range a.notes {
			if note.Exec != nil && note.Exec.Key == find.Key {
				found = *note.Exec
			}
		}
	}
	return terminal.ExecState{Exec: found, Log: a.log()}
}

func (a *actor) notes(yield func(session.Note) bool) {
	for _, item := range a.slot.Notes.All() {
		if note, err := session.Decode[session.Note](item); err == nil && !yield(note) {
			return
		}
	}
}
