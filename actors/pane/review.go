package pane

import (
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// A waiter is a caller that has not been answered yet.
type waiter struct {
	caller *supervise.Caller
	// after is the end of the output that had been read when it came, which is parsed first.
	after int64
	// check gives the answer, which may be an error, or nil. Then it says in need what it lacks.
	check func(a *actor, need *session.Need) any
}

// alarm makes the actor look at its subscriptions again.
type alarm struct{}

// barrier gives the offset that must be parsed before a request is judged, and parses towards it.
func (a *actor) barrier(urgent bool) int64 {
	if urgent {
		return 0
	}
	end := a.slot.Log.End()
	a.parseSlice()
	return end
}

func (a *actor) withdrawn(left supervise.Withdrawn) { a.forget(left.Caller) }

func (a *actor) forget(caller *supervise.Caller) {
	is := func(w waiter) bool { return w.caller == caller }
	a.requests, a.subscriptions = slices.DeleteFunc(a.requests, is), slices.DeleteFunc(a.subscriptions, is)
}

// review follows every message: it answers whoever can be answered, and arranges for the rest.
func (a *actor) review(supervise.Handled) {
	a.Now = time.Now()
	a.commit()
	a.list()
	var need session.Need
	a.answer(&a.requests, &need)
	a.attendAgent(&need)
	a.answer(&a.subscriptions, &need)
	a.readOn()
	a.record()
	a.orderSample(need)
	stopTimer(a.alarm)
	if !need.Alarm.IsZero() {
		a.alarm = a.self.TellAfter(time.Until(need.Alarm), alarm{})
	}
}

// answer keeps the list whole at every step, since a check may panic.
func (a *actor) answer(waiters *[]waiter, need *session.Need) {
	for i := 0; i < len(*waiters); i++ {
		w := (*waiters)[i]
		if a.Screen.Offset() < w.after {
			continue
		}
		a.crash.checking, a.crash.inCheck = w.caller, true
		answer := w.check(a, need)
		if err, failed := answer.(error); failed {
			w.caller.Fail(err)
		} else if answer != nil {
			a.list()
			w.caller.Reply(answer)
		}
		a.crash.checking, a.crash.inCheck = nil, false
		if answer != nil {
			*waiters = slices.Delete(*waiters, i, i+1)
			i--
		}
	}
}

// commit saves what has changed, then lets its effects out.
func (a *actor) commit() {
	effects := a.Effects
	a.Effects = session.Effects{}
	for _, note := range effects.Notes {
		a.slot.Notes.Push(session.Encode(&note))
		a.noteCommand(note.Command)
		if note.Exec != nil {
			a.lastExec = *note.Exec
		}
	}
	a.keepAnswers(effects.Signals)
	for _, offset := range effects.Tidied {
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Tidy, Offset: offset})
	}
	if len(effects.Events) == 0 {
		a.save()
	} else {
		a.Events.Announce(func() []messages.Event {
			a.save()
			// Whoever hears of a change and then lists must find it.
			a.unlisted = true
			a.list()
			return effects.Events
		})
	}
	for _, text := range effects.Dropped {
		a.slot.DropText(text)
	}
	if len(effects.Replies) > 0 {
		a.inputActor().Tell(queryReply{Data: effects.Replies})
	}
	if len(effects.Signals) > 0 {
		a.trackerActor().Tell(observe{Signals: effects.Signals})
	}
}

func (a *actor) save() {
	if a.Unsaved {
		a.Through = a.Screen.Offset()
		if err := a.slot.SaveRecord(session.Encode(&a.Record)); err != nil {
			panic(err)
		}
		a.Unsaved, a.unlisted = false, true
	}
	a.slot.SetParsed(a.Screen.Offset())
}
