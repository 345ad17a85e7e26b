package pane

import (
	"math"

	"tty7/actors/internal/terminal"
	"tty7/internal/pane/session"
	"tty7/messages"
)

// holdSpan is how far the output may get ahead of a wait that searches it.
const holdSpan = 2 << 20

// What `send --wait`, `capture --follow` and a wait's search ask.
func init() {
	onSubscriptionUnless(func(get terminal.GetResponse) bool { return get.Late }, (*actor).response)
	onSubscriptionUnless(always, func(a *actor, more terminal.MoreOutput, _ *session.Need) any {
		ended := a.Exit != nil && !a.Life.Respawning
		return when(terminal.Frame{Log: a.log(), Ended: ended}, ended || more.After != a.Screen.Offset())
	})
	onRequest(func(a *actor, get terminal.ClockAt) (uint64, error) {
		return a.ClockAt(get.Cursor), terminal.CheckCursor(a.id, get.Cursor, a.Screen.Offset())
	})
	onNote(func(a *actor, hold terminal.Hold) {
		if a.holds == nil {
			a.holds = map[uint64]int64{}
		}
		a.holds[hold.Search] = hold.From
	})
	onNote(func(a *actor, release terminal.Release) { delete(a.holds, release.Search) })
}

func (a *actor) response(get terminal.GetResponse, need *session.Need) any {
	status, entered, done := a.Responded(need)
	if !done && !get.Late {
		return nil
	}
	response := terminal.Response{
		Responded: messages.Responded{Status: status, Cursor: a.Screen.Offset(), Mark: entered},
		Log:       a.log(), End: a.ResponseEnd(get.Cursor), Typed: a.Typed, TypedText: a.TypedText,
		FullScreen: a.Screen.Modes().AltScreen,
	}
	switch {
	case !done:
		response.Status, response.Mark = messages.StateUnknown, 0
	case status == messages.StateExit:
		response.ExitCode = a.ExitCode()
	case status == messages.StateFree && a.LastEnd >= get.Cursor:
		response.ExitCode = a.LastExit
	}
	return response
}

// searchedTo is how far the slowest search has got.
func (a *actor) searchedTo() int64 {
	searched := int64(math.MaxInt64 - holdSpan)
	for _, from := range a.holds {
		searched = min(searched, from)
	}
	return searched
}
