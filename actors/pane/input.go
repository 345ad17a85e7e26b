package pane

import (
	"tty7/actors/internal/input"
	"tty7/actors/supervise"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
)

// The operations that go to the input actor, and what those ask of the pane.
func init() {
	toInput[messages.Send]()
	supervise.OnSubscription(kind, (*actor).typeKeys)
	toInput[messages.Feed]()
	toInput[input.Exec]()
	toInput[input.CancelLine]()
	toInput[input.Message]()

	onRequestUnless(func(i input.Inspect) bool { return i.Urgent }, func(a *actor, _ input.Inspect) (session.InputState, error) {
		return a.InputState(), nil
	})
	onSubscription((*actor).shellStarted)
	onRequest(func(a *actor, _ input.StopHolding) (session.InputState, error) {
		a.Impatient, a.Unsaved = true, true
		return a.InputState(), nil
	})
	onRequestUnless(func(w input.Writing) bool { return w.Urgent }, func(a *actor, w input.Writing) (messages.Done, error) {
		if a.Exit == nil {
			a.BeginWriting(w.Operation)
			a.NoteTyping(w.Typing)
		}
		return messages.Done{}, a.Ended()
	})
	onRequestUnless(always, func(a *actor, keys input.Keys) ([]byte, error) {
		a.parseSlice()
		a.BeginWriting(keys.Operation)
		return a.NoteKeys(keys.Request), nil
	})
	onNote(func(a *actor, f input.Finished) { a.EndWriting(f.Operation) })
	onRequest(func(a *actor, get input.GetStdin) (session.Stdin, error) {
		if a.Run == nil {
			return session.Stdin{}, a.notARun()
		}
		a.BeginWriting(get.Operation)
		return a.Run.Stdin, nil
	})
	onRequestUnless(always, (*actor).writeStdin)
}

func toInput[M any]() {
	supervise.OnSubscription(kind, func(a *actor, operation M, caller *supervise.Caller) { a.toInput(operation, caller) })
}

func (a *actor) toInput(operation any, caller *supervise.Caller) {
	if a.Life.Respawning {
		caller.Fail(messages.Failf("pane %%%d is being respawned; nothing was typed", a.id))
		return
	}
	caller.Forward(a.inputActor(), operation)
}

// typeKeys writes a person's key itself if nothing else is being typed. That brings its echo three
// messages sooner.
func (a *actor) typeKeys(keys messages.Type, caller *supervise.Caller) {
	if a.Typing() || a.Life.Respawning || !input.OrdinaryKey(keys.Data) {
		a.toInput(keys, caller)
		return
	}
	a.parseSlice()
	a.Epoch++ // A look at the kernel that is under way no longer holds.
	data := a.NoteKeys(keys)
	a.commit()
	if n, err := ptyio.WriteNow(a.terminal.Master, data); err == nil && n < len(data) {
		a.toInput(input.Unwritten{Data: data[n:]}, caller)
	} else if len(data) > 0 {
		caller.Answer(messages.Done{}, err)
	} else {
		caller.Reply(messages.Done{})
	}
}

// inputActor is started when it is first needed, since many panes are only read.
func (a *actor) inputActor() *supervise.Ref {
	if a.input == nil {
		a.input = input.Spawn(a.self, a.id, a.terminal)
	}
	return a.input
}

func (a *actor) shellStarted(send input.ShellStarted, need *session.Need) any {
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

func (a *actor) writeStdin(write input.WriteStdin) (int, error) {
	if a.Exit != nil {
		return 0, ptyio.ErrClosed
	}
	in := &a.Run.Stdin
	in.Writing, in.AsLines, a.Unsaved = true, write.AsLines, true
	a.commit()
	n, err := ptyio.WriteNow(a.terminal.Master, write.Data)
	in.Writing, in.Typed, a.Unsaved = false, in.Typed+n, true
	if err == nil && n == len(write.Data) {
		*in = write.After
	}
	return n, err
}
