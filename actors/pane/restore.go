package pane

import (
	"time"

	"tty7/actors/supervise"
	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// maxSkips is how many single bytes of one chunk may be passed over before the rest of it is.
const maxSkips = 8

// crashState says what the actor was doing if it panics, so that the next does not do it for ever.
type crashState struct {
	// parsingTo is the end of the chunk being parsed.
	parsingTo int64
	// Output before suspectUntil has caused a panic, and is parsed a byte at a time to find the culprit.
	suspectUntil int64
	skips        int
	replaying    bool
	// blanked says that the screen could not be rebuilt, and the log has yet to be given a snapshot of the new one.
	blanked bool
	// checking is the caller whose request is being judged, if inCheck.
	checking *supervise.Caller
	inCheck  bool
}

// beforeReplay lets a test make a replay panic.
var beforeReplay = func() {}

// restore builds the session from the record and the log. Output that had its effects has none again.
func (a *actor) restore(supervise.Started) {
	a.Now = time.Now()
	if err := a.Load(a.slot.Record()); err != nil {
		panic(err)
	}
	if a.crash.inCheck {
		a.crash.checking.Fail(messages.Failf("pane %%%d crashed on this request and was restarted; see `tty7 server logs`", a.id))
		a.forget(a.crash.checking)
		a.crash.inCheck = false
	}
	parsed := max(a.slot.Parsed(), a.Through)
	a.slot.Log.Rewind(parsed)
	a.skipCulprit(parsed)
	screen, whole := a.replayTo(parsed)
	a.ReadLog = func(into []byte, offset int64) error { return a.slot.Log.View(a.Screen.Offset()).Read(into, offset) }
	a.Attach(screen)
	screen.OnBell = a.Rang
	if !whole || screen.Offset() != parsed {
		a.LoseTrack()
		a.cutIfFull()
	}
	if a.reader == nil {
		a.takeUpProcess()
		a.holdInput()
	}
	if a.HasAgent() {
		a.loadTracker()
	}
	a.resumeRun()
	a.closeIfExited()
	a.resumeRecording()
	a.loadLaunch()
	a.orderRestart()
	a.unlisted = true
	a.bell.rung.Store(false)
	a.orderLook()
	a.parseLater()
	if a.list(); a.announce {
		// This follows the entry, so whoever hears of the pane can reach it.
		a.announce = false
		a.Events.Publish(session.FactsEvent(a.Workspace, messages.PaneFacts{ID: a.id, Cwd: a.Cwd, Title: a.Program, Live: true}))
	}
}

// takeUpProcess is for the actor's first start.
func (a *actor) takeUpProcess() {
	// The keeper's word of an end that came before this actor existed reached nobody.
	process, held := a.Keeper.Process(a.id)
	if held {
		a.exit = process.Exit
	}
	if held && a.Life.Next != nil && a.Life.Replaced != process.Pid {
		// The last server died in a respawn, just after it had started the new process.
		_, _ = a.renew(renewProcess{First: a.Life.Next})
	}
	if a.reader == nil {
		a.startReader()
	}
}

// skipCulprit deals with output that made the parser panic: it is tried again a byte at a time, and
// a byte that does so again is passed over.
func (a *actor) skipCulprit(parsed int64) {
	failedTo := a.crash.parsingTo
	a.crash.parsingTo = 0
	switch {
	case failedTo <= parsed:
	case parsed >= a.crash.suspectUntil:
		a.crash.suspectUntil, a.crash.skips = failedTo, 0
	case a.crash.skips < maxSkips:
		a.crash.skips++
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Skip, Offset: parsed, To: failedTo})
	default:
		a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Skip, Offset: parsed, To: a.crash.suspectUntil})
	}
}

// replayTo rebuilds the screen. If that has just panicked, or fails, it gives a blank one.
func (a *actor) replayTo(offset int64) (_ *vtgrid.Terminal, whole bool) {
	if !a.crash.replaying {
		a.crash.replaying = true
		beforeReplay()
		view := a.slot.Log.View(a.slot.Log.End())
		player, err := output.OpenPlayer(view, offset)
		if err == nil {
			err = player.Play(view, offset)
		}
		if err == nil {
			a.crash.replaying = false
			return player.Terminal, true
		}
	}
	a.self.Log().Error("cannot rebuild a pane's screen, so it starts blank", "pane", a.id)
	a.crash.replaying, a.crash.blanked = false, true
	return a.blankScreen(offset), false
}

func (a *actor) blankScreen(offset int64) *vtgrid.Terminal {
	screen := vtgrid.New(a.Cols, a.Rows)
	screen.SetOffset(offset)
	return screen
}
