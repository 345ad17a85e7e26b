package pane

import (
	"math"

	"tty7/internal/session"
	"tty7/ptyio"
)

// What jobs ask of the pane's log, and how they keep it from moving on.

// holdSpan is how far the output may get ahead of a wait that searches it.
const holdSpan = 2 << 20

// getLog is answered by the log's ptyio.Extent.
type getLog struct{}

// settledLog is getLog for once the pane has reacted to the last send.
type settledLog struct{}

func (a *actor) currentLog(getLog) (ptyio.Extent, error) { return a.log(), nil }

func (a *actor) settledLog(_ settledLog, need *session.Need) any {
	if !a.Reacted(need) {
		return nil
	}
	return a.log()
}

func (a *actor) holdLog(hold holdLog) {
	if a.holds == nil {
		a.holds = map[uint64]int64{}
	}
	a.holds[hold.Search] = hold.From
}

func (a *actor) releaseLog(release releaseLog) { delete(a.holds, release.Search) }

// searchedTo is how far the slowest search has got.
func (a *actor) searchedTo() int64 {
	searched := int64(math.MaxInt64 - holdSpan)
	for _, from := range a.holds {
		searched = min(searched, from)
	}
	return searched
}

// runAllowance is how far the log may grow before the follower, and every search, has caught up.
func (a *actor) runAllowance() int64 {
	if !a.Followed() {
		return a.searchedTo() + holdSpan
	}
	return min(a.follower.sent+readAhead, a.searchedTo()+holdSpan)
}

// pinned is the offset from which nothing may be evicted. It lies well behind what was sent, since
// that may be lost in a link's buffers.
func (a *actor) pinned() int64 {
	if !a.Followed() {
		return min(a.searchedTo(), a.pinnedForRecording())
	}
	return min(a.Screen.Offset()-ptyio.MaxPinned, a.searchedTo(), a.pinnedForRecording())
}
