package pane

import (
	"tty7/actors/internal/terminal"
	"tty7/internal/host/config"
	"tty7/internal/pane/session"
	"tty7/internal/pane/wait"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

// beforeCheck lets a test make the check of a wait panic.
var beforeCheck = func(wait.Wait) {}

// The requests that read the screen or wait for it, and the one that resizes it.
func init() {
	onSubscription(func(a *actor, get terminal.GetFrame, need *session.Need) any {
		if !a.Reacted(need) {
			return nil
		}
		return terminal.FrameOf(a.Session, a.log(), get.Request)
	})
	onRequestUnless(always, func(a *actor, _ terminal.GetLog) (ptyio.Extent, error) { return a.log(), nil })
	onSubscriptionUnless(always, func(a *actor, w terminal.Watcher, _ *session.Need) any {
		return when(w.Update(a.Session, a.slot.Log))
	})
	onSubscriptionUnless(func(w wait.Wait) bool { return w.Late }, (*actor).judge)
	onRequestUnless(always, func(a *actor, move messages.MoveMark) (messages.Done, error) {
		a.MoveMark(move.To)
		return messages.Done{}, nil
	})
	onRequest((*actor).resize)
}

func (a *actor) judge(w wait.Wait, need *session.Need) any {
	beforeCheck(w)
	if w.MustSearch(a.Session) {
		return terminal.Verdict{Unsearched: &terminal.Unsearched{Log: a.log(), Typed: a.Typed, TypedText: a.TypedText, TextSent: a.TextSent, Reported: a.Reported}}
	}
	result, answered := w.Judge(a.Session, a.reader.InFlood() || a.behind(), need)
	return when(terminal.Verdict{Result: result}, answered)
}

func (a *actor) resize(request messages.ResizePane) (messages.PaneSize, error) {
	cols, rows, err := config.PaneSize(request.Cols, request.Rows, a.Cols, a.Rows)
	if err == nil {
		a.Lend(request.Window)
	}
	if err == nil && (cols != a.Cols || rows != a.Rows) {
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Resize, Offset: a.Screen.Offset(), Cols: cols, Rows: rows, Made: a.Now.UnixNano()})
		a.Screen.Resize(cols, rows)
		a.Cols, a.Rows, a.Resized, a.Unsaved = cols, rows, a.Screen.Offset(), true
		a.commit()
		a.cutIfFull()
		_ = proc.Resize(a.terminal.Master, cols, rows) // an ended pane has a screen and no terminal
	}
	return messages.PaneSize{Pane: a.id, Cols: cols, Rows: rows}, err
}
