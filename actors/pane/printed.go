package pane

import (
	"time"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// maxReadDelay is how long a request waits for a reader that is held back, as by a `run` whose caller
// does not read.
const maxReadDelay = time.Second

// onPrinted is a note that must come after all that the program printed before it, which may still be
// in the terminal. The reader wakes the pane when it has caught up.
func onPrinted[M any](handle func(*actor, M)) row {
	return supervise.Subscription(func(a *actor, note M, caller *supervise.Caller) {
		giveUp, printed := time.Now().Add(maxReadDelay), int64(-1)
		// A terminal that floods never empties, but it cannot have held more than this.
		enough := a.slot.Log.End() + ptyio.MaxUnread
		a.requests = append(a.requests, waiter{caller, a.barrier(false), func(a *actor, need *session.Need) any {
			if printed < 0 && (a.reader.CaughtUp() || a.slot.Log.End() >= enough || a.Passed(giveUp, need)) {
				printed = a.slot.Log.End()
			}
			if a.Exit == nil && (printed < 0 || a.Screen.Offset() < printed) {
				return nil
			}
			handle(a, note)
			a.commit()
			return messages.Done{}
		}})
	})
}
