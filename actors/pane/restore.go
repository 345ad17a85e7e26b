package pane

import (
	"tty7/actors/supervise"
	"tty7/internal/pane/replay"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// A mishap says what the actor was doing if it panics, so that the next does not do it for ever.
type mishap struct {
	// parsingTo is the end of the output being parsed, and failures counts the panics on it.
	parsingTo int64
	failures  int
	replaying bool
	checking  *supervise.Caller
}

// restore builds the actor from the record and the log. Output that had its effects has none again.
func (a *actor) restore(supervise.Started) {
	var err error
	if a.record, err = loadRecord(a.slot); err != nil {
		a.self.Log().Error("cannot read a pane's record", "pane", a.ID, "error", err)
	}
	if culprit := a.mishap.checking; culprit != nil {
		culprit.Fail(messages.Failf("pane %%%d crashed on this request and was restarted; see `tty7 server logs`", a.ID))
		delete(a.subscribers, culprit)
	}
	parsed := max(a.slot.Parsed(), a.record.Through)
	a.slot.Log.Rewind(parsed)
	if a.mishap.parsingTo > parsed {
		if a.mishap.failures++; a.mishap.failures > 1 {
			a.slot.Log.Note(ptyio.Entry{Kind: ptyio.Skip, Offset: parsed, To: a.mishap.parsingTo})
		}
	}
	a.screen = a.replayTo(parsed)
	a.screen.OnReply = a.reply
	a.screen.OnOSC = a.osc
	a.screen.OnReset = a.resetAgent
	a.screen.OnEraseHistory = a.noteCleared
	a.facts.published = a.currentFacts()
	a.doubtExecs()
	a.resumeRun()
	a.resumeAgent()
	a.notified.Store(false)
	a.catchUp()
	a.suspectFacts()
}

func (a *actor) replayTo(offset int64) *vtgrid.Terminal {
	if !a.mishap.replaying {
		a.mishap.replaying = true
		view := a.slot.Log.View(a.slot.Log.End())
		player, err := replay.Open(view, offset)
		if err == nil {
			err = player.Play(view, offset)
		}
		if a.mishap.replaying = false; err == nil {
			return player.Terminal
		}
	}
	a.self.Log().Error("cannot rebuild a pane's screen, so it starts blank", "pane", a.ID)
	a.mishap.replaying = false
	screen := blankScreen(a.record.Cols, a.record.Rows, offset)
	a.slot.Log.Cut(offset, screen.AppendSnapshot(nil))
	return screen
}

func blankScreen(cols, rows int, offset int64) *vtgrid.Terminal {
	screen := vtgrid.New(cols, rows)
	screen.SetOffset(offset)
	return screen
}
