package pane

import (
	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
)

// What an operation asks of its pane. Each that has an Operation says that this one is now typing,
// and the pane is not free again until it has Finished. One that is Urgent does not wait until the
// pane has parsed the output that came before it.
type (
	// inspect is answered by a session.InputState.
	inspect struct{ Urgent bool }
	// shellStarted is answered by a session.InputState once the pane's shell reads. If its start-up
	// files ask a question instead, it fails, unless the input is short enough to be an Answer.
	shellStarted struct{ Answer bool }
	// stopHolding says that sends are no longer to wait for the shell to start. It is answered by a session.InputState.
	stopHolding struct{}

	// noteWriting comes before a write. It is answered by Done.
	noteWriting struct {
		Operation uint64
		Typing    session.Typing
		Urgent    bool
	}
	// typingEnded follows every operation.
	typingEnded struct{ Operation uint64 }

	// checkLine comes before the key that makes a shell report its line's length. It is answered by a session.Opening.
	checkLine struct{ Operation uint64 }
	// lineLength is answered by that length, once it is reported.
	lineLength struct{}
	// beginExec records an exec that is about to be typed. It is answered by a session.Opening.
	beginExec struct{ Exec typeExec }
	// leftContinuation is answered by Done once the shell no longer asks for the rest of a line.
	leftContinuation struct{}

	// getStdin is answered by a session.Stdin.
	getStdin struct{ Operation uint64 }
	// writeStdin has the pane itself make one write, which cannot block, so that it is recorded as it
	// is made. It is answered by the count. The record becomes After once all of Data is written.
	writeStdin struct {
		Data    []byte
		AsLines bool
		After   session.Stdin
	}
)

func (a *actor) toInput(operation any, caller *supervise.Caller) {
	if a.Life.Respawning {
		caller.Fail(messages.Failf("pane %%%d is being respawned; nothing was typed", a.id))
		return
	}
	caller.Forward(a.inputActor(), operation)
}

// inputActor is started when it is first needed, since many panes are only read.
func (a *actor) inputActor() *supervise.Ref {
	if a.input == nil {
		a.input = spawnInput(a.self.Ref, a.id, a.terminal, a.slot.Typings)
	}
	return a.input
}

func (a *actor) shellStarted(send shellStarted, need *session.Need) any {
	if a.Exit != nil {
		return a.Ended()
	}
	if !a.Starting() || a.Impatient {
		return a.InputState()
	}
	need.Reading = true
	startup, stuck := a.Stuck(need)
	switch {
	case a.InputKnown() && a.WantsInput(need), stuck && (send.Answer || !startup.Asking):
		return a.InputState()
	case stuck:
		return messages.Failf("the shell of pane %%%[1]d has shown no prompt: its start-up files wait for input at %[2]q; nothing was sent; "+
			"answer with a single key, or with any text after `tty7 wait %%%[1]d --until input`", a.id, startup.Question)
	}
	return nil
}

func (a *actor) inspect(inspect) (session.InputState, error) { return a.InputState(), nil }

func (a *actor) stopHolding(stopHolding) (session.InputState, error) {
	a.Impatient, a.Unsaved = true, true
	return a.InputState(), nil
}

func (a *actor) noteWriting(w noteWriting) (messages.Done, error) {
	if a.Exit == nil {
		a.BeginWriting(w.Operation)
		a.NoteTyping(w.Typing)
	}
	return messages.Done{}, a.Ended()
}

func (a *actor) typingEnded(ended typingEnded) { a.EndWriting(ended.Operation) }
