package pane

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"

	"tty7/actors/supervise"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
)

const (
	// readAhead is how far the reader may get ahead of the screen: about a millisecond of ordinary output.
	readAhead = 256 << 10
	// unreadySegment is as long as a segment gets before the server is ready to cut one. A log that one segment
	// had filled could never evict, so the build before would be stuck with it if this one failed.
	unreadySegment = 1 << 20
	// sliceTime is how long the actor parses before it reads its mailbox.
	sliceTime = 5 * time.Millisecond
	// A chunk is parsed in one go. Three bytes can repaint every cell, so on a screen of more than
	// chunkCells it is smaller in proportion, down to minChunk.
	maxChunk   = 16 << 10
	minChunk   = 64
	chunkCells = 4 << 10
	// maxChunkOSCs bounds the agent's signals that one chunk can add to the record.
	maxChunkOSCs = 64
)

// outputRead says that there is output to parse. One at most is in the mailbox.
type outputRead struct{}

// beforeParse lets a test make the parser panic.
var beforeParse = func([]byte) {}

func (a *actor) outputRead(outputRead) {
	a.bell.rung.Store(false)
	a.parseSlice()
}

// exited takes the keeper's word that a process has ended. The pane has ended only once the terminal
// has been drained.
func (a *actor) exited(exit keeper.Exit) {
	// A process that was replaced while this was on its way is not the pane's any more.
	if process, held := a.Keeper.Process(a.id); held && (process.Exit == nil || process.Pid != a.terminal.Pid) {
		return
	}
	a.exit = &exit
	a.reader.Finish()
	a.parseSlice()
}

// A doorbell is all that the reader shares with the actor.
type doorbell struct {
	// rung says that an outputRead is in the mailbox.
	rung atomic.Bool
	// awaited says that the pane has subscriptions. Only then does the reader parse a trickle itself,
	// which is quicker but would grow the stack of every idle pane's reader.
	awaited atomic.Bool
}

func (d *doorbell) ring(pane *supervise.Ref, free bool) {
	switch {
	case d.rung.Swap(true):
	case free && d.awaited.Load():
		pane.Hand(outputRead{})
	default:
		pane.Tell(outputRead{})
	}
}

// parseLater has the actor parse on after it has read its mailbox.
func (a *actor) parseLater() { a.bell.ring(a.self.Ref, false) }

func (a *actor) startReader() {
	bell, self := a.bell, a.self.Ref
	a.reader = ptyio.StartReader(a.terminal.Master, a.slot.Log, func(free bool) { bell.ring(self, free) }, func(read func()) {
		self.Job(func(context.Context) { read() })
	})
	if a.exit != nil {
		a.reader.Finish()
	}
}

func (a *actor) behind() bool { return a.Screen.Offset() < a.slot.Log.End() }

// parseSlice parses what has been read, for a bounded time. It also stops while the tracker has
// signals in hand, so that a flood of them neither fills the record nor starves a wait.
func (a *actor) parseSlice() {
	a.Now = time.Now()
	drained, end := a.reader.Drained(), a.slot.Log.End()
	if a.Screen.Offset() < end && !a.AgentChanging() {
		for until := a.Now.Add(sliceTime); a.Screen.Offset() < end && !a.AgentChanging() && a.Now.Before(until); a.Now = time.Now() {
			a.LastOutput = a.Now
			a.parse(a.nextChunk())
		}
		a.orderLook()
	}
	if drained && a.Screen.Offset() == end && a.exit != nil && a.Exit == nil {
		a.finish()
	}
}

func (a *actor) nextChunk() []byte {
	size := min(max(maxChunk*chunkCells/max(a.Cols*a.Rows, 1), minChunk), maxChunk)
	if a.Screen.Offset() < a.crash.suspectUntil {
		size = 1
	}
	chunk := a.slot.Log.Peek(a.Screen.Offset(), size)
	for bytes.Count(chunk, []byte{']'}) > maxChunkOSCs {
		chunk = chunk[:len(chunk)/2]
	}
	return chunk
}

func (a *actor) parse(chunk []byte) {
	a.crash.parsingTo = a.Screen.Offset() + int64(len(chunk))
	beforeParse(chunk)
	a.Screen.Write(chunk)
	a.commit()
	a.noteTime()
	a.crash.parsingTo = 0
	a.cutIfFull()
}

func (a *actor) cutIfFull() {
	log, offset, limit := a.slot.Log, a.Screen.Offset(), a.Config.HistoryPerPane
	if !a.crash.blanked && !log.SegmentFull(offset, limit) || !a.isReady() {
		return
	}
	a.crash.blanked = false
	snapshot := a.Screen.AppendSnapshot(nil)
	if len(snapshot) > ptyio.MaxSnapshot {
		snapshot = a.blankScreen(offset).AppendSnapshot(nil)
	}
	log.Cut(offset, snapshot)
	log.Trim(limit, a.pinned())
	if a.Memory.Kept() > a.Config.HistoryTotal {
		a.parent.Tell(overBudget{})
	}
}

// readOn gives the reader its credit, and comes back to what is still to be parsed after the mailbox.
func (a *actor) readOn() {
	allowed := min(a.Screen.Offset()+readAhead, a.slot.Log.Reach(), a.runAllowance())
	if !a.isReady() {
		allowed = min(allowed, a.slot.Log.SegmentStart()+unreadySegment)
	}
	a.reader.Allow(allowed)
	if a.bell.awaited.Store(len(a.subscriptions) > 0); a.behind() && !a.AgentChanging() {
		a.parseLater()
	}
}

func (a *actor) log() ptyio.Extent { return a.slot.Log.View(a.Screen.Offset()).Extent() }

// finish is called when all the output that there will ever be has been parsed.
func (a *actor) finish() {
	a.Finish(*a.exit)
	a.Life.Ended = a.Now.UnixNano()
	if a.Life.Respawning {
		a.commit()
		return
	}
	a.planRestart(true)
	a.commit()
	a.expireIfOrphan()
	if !a.closeIfExited() && a.PersonLeft() {
		a.askToClose(CloseDue{Pane: a.id})
	}
	if a.reader.Deserted() {
		// The pty is freed, unless the keeper has processes to end when the pane is closed.
		id, pty, line := a.id, a.terminal, a.Keeper
		self := a.self.Ref
		a.freeing = true
		self.Job(func(life context.Context) {
			defer self.Tell(terminalFreed{})
			if proc.SessionEnded(pty.Pid) && life.Err() == nil {
				line.Release(id)
				_ = pty.Master.Close()
			}
		})
	}
}
