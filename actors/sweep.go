package actors

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// sweepPause is how long after the last request the server counts as idle.
	sweepPause = 150 * time.Millisecond
	// minSweep is the least garbage that is worth a collection.
	minSweep = 8 << 20
	// gcPercent is below Go's 100 because no collection gives back the holes that garbage leaves
	// between new panes' objects. At 100 they are a quarter of an idle pane's heap.
	gcPercent = 50
)

// newSweeper gives the memory of a burst of work back to the kernel when its timer fires. Left
// alone, an idle Go program keeps twice what it needs for minutes.
func newSweeper() *time.Timer {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	var sweptAt atomic.Uint64
	return time.AfterFunc(sweepPause, func() {
		heap := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		allocated, live := heap[0].Value.Uint64(), heap[1].Value.Uint64()
		if allocated-sweptAt.Load() > max(minSweep, live) {
			sweptAt.Store(allocated)
			debug.FreeOSMemory()
		}
	})
}
