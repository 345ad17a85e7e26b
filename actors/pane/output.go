package pane

import (
	"time"

	"tty7/actors/supervise"
	"tty7/internal/pane/shell"
	"tty7/ptyio"
)

const (
	// readAhead is how far the reader may get ahead of the screen. It bounds the time that a
	// request waits behind output, to about a millisecond.
	readAhead = 256 << 10
	// parseSize is how much is parsed between two looks at the segment's length.
	parseSize = 16 << 10
)

// arrived says that the log has grown. One at most is in the mailbox.
type arrived struct{}

func init() {
	supervise.OnNote(kind, func(a *actor, _ arrived) {
		a.notified.Store(false)
		a.catchUp()
	})
}

func (p *Pane) notify() {
	if !p.notified.Swap(true) {
		p.ref.Tell(arrived{})
	}
}

// catchUp parses all that has been read.
func (a *actor) catchUp() {
	drained := a.reader.Drained()
	log := a.slot.Log
	if end := log.End(); a.screen.Offset() < end {
		a.lastOutput = time.Now()
		for a.screen.Offset() < end {
			a.parse(log.Peek(a.screen.Offset(), parseSize))
		}
		a.suspectFacts()
	}
	if drained {
		a.finish()
	}
}

func (a *actor) parse(data []byte) {
	a.mishap.parsingTo = a.screen.Offset() + int64(len(data))
	a.screen.Write(data)
	a.commit()
	a.mishap = mishap{}
	a.cutIfFull()
}

func (a *actor) cutIfFull() {
	log, offset, limit := a.slot.Log, a.screen.Offset(), a.panes.Config.HistoryPerPane
	if !log.SegmentFull(offset, limit) {
		return
	}
	snapshot := a.screen.AppendSnapshot(nil)
	if len(snapshot) > ptyio.MaxSnapshot {
		snapshot = blankScreen(a.record.Cols, a.record.Rows, offset).AppendSnapshot(nil)
	}
	log.Cut(offset, snapshot)
	log.Trim(limit, a.pinned())
	a.panes.keepBudget()
}

// allowReading gives the reader its credit.
func (a *actor) allowReading() {
	a.reader.Allow(min(a.screen.Offset()+readAhead, a.slot.Log.Reach(), a.runAllowance()))
}

func (a *actor) reply(answer []byte) {
	a.replies = append(a.replies, answer...)
	// A program that asks and ends without reading leaves the answer on the next command line.
	if !a.record.Prompt.Answered {
		a.record.Prompt.Answered, a.changed = true, true
	}
}

func (a *actor) osc(body []byte, start int64) {
	if mark, ok := shell.ParseMark(body); ok {
		a.marked(mark, start)
	} else if dir, ok := shell.ParseDirectory(body); ok {
		a.setCwd(dir)
	} else {
		a.agentOSC(body)
	}
}

func (a *actor) view() ptyio.View { return a.slot.Log.View(a.screen.Offset()) }
