package ptyio

import (
	"context"
	"errors"
	"slices"
	"sort"
	"sync"
)

// ErrEvicted says that output was evicted, or its pane closed, before it could be read.
var ErrEvicted = errors.New("the output was evicted while it was being read")

// A View is a log as it was at one moment. It does not hold eviction back. If the pane has an
// Archive, the view reaches back through that, and may then have gaps.
type View struct {
	// Entries are in order, and the first is a snapshot. They must not be changed.
	Entries []Entry
	End     int64

	pane    uint64
	log     *Log
	archive Archive
	call    context.Context
}

// For is the view as one call reads it. Whatever replays it stops when that call ends.
func (v View) For(call context.Context) View {
	v.call = call
	return v
}

// Call is the context that For was given, or else one that never ends.
func (v View) Call() context.Context {
	if v.call == nil {
		return context.Background()
	}
	return v.call
}

// An Archive holds output that a log has let go, at the same offsets. Each stretch of it starts with
// a snapshot. It belongs to one goroutine, as does a View that has one.
type Archive interface {
	// Entries are in order, and must not be changed.
	Entries() []Entry
	// KeptFrom is the first offset from this one on whose byte is held, or math.MaxInt64.
	KeptFrom(offset int64) int64
	// ReadSome copies at least one byte, or fails. ErrEvicted says that the byte at offset is not held.
	ReadSome(data []byte, offset int64) (int, error)
	Snapshot(entry Entry) ([]byte, error)
}

// ViewOf is an archive alone, up to end.
func ViewOf(archive Archive, end int64) View {
	return View{End: end, log: releasedLog()}.After(archive)
}

// After is the view with an archive of the same pane before it.
func (v View) After(archive Archive) View {
	older := archive.Entries()
	older = older[:sort.Search(len(older), func(i int) bool {
		return older[i].Offset > v.End || len(v.Entries) > 0 && (older[i].Position >= v.Entries[0].Position || older[i].Offset > v.Entries[0].Offset)
	})]
	if len(v.Entries) == 0 {
		v.Entries = older
	} else if len(older) > 0 {
		v.Entries = slices.Concat(older, v.Entries)
	}
	v.archive = archive
	return v
}

// Start is the offset of the oldest byte that is still kept.
func (v View) Start() int64 { return v.KeptFrom(0) }

// KeptFrom is the first offset from this one on whose byte is still kept, or End.
func (v View) KeptFrom(offset int64) int64 {
	kept := v.End
	if !v.log.index.released.Load() {
		kept = min(kept, max(offset, v.log.header.start.Load()))
	}
	if v.archive != nil && kept > offset {
		kept = min(kept, v.archive.KeptFrom(offset))
	}
	return kept
}

// Read fills data with the output at offset.
func (v View) Read(data []byte, offset int64) error {
	for {
		n, err := v.ReadSome(data, offset)
		if err != nil || n == len(data) {
			return err
		}
		data, offset = data[n:], offset+int64(n)
	}
}

// ReadSome is Read, but may stop short, as it does at a gap. It fails only if it can read nothing.
func (v View) ReadSome(data []byte, offset int64) (int, error) {
	if v.log.holds(offset) {
		v.log.area.read(data, offset)
		if v.log.holds(offset) {
			return len(data), nil
		}
	}
	if v.archive == nil {
		return 0, ErrEvicted
	}
	return v.archive.ReadSome(data, offset)
}

// Snapshot copies the bytes of a snapshot entry.
func (v View) Snapshot(entry Entry) ([]byte, error) {
	if !entry.Archived {
		if item, held := v.log.index.Get(entry.Position); held {
			return item[entrySize:], nil
		}
	}
	if v.archive == nil {
		return nil, ErrEvicted
	}
	return v.archive.Snapshot(entry)
}

// An Extent is a View as a message carries it: offsets, and the address of the log's slot. With no
// Slot it is the pane's archive alone.
type Extent struct {
	Pane    uint64
	Slot    uint64
	Entries []Entry
	End     int64
}

// Extent is the view as plain values.
func (v View) Extent() Extent { return Extent{v.pane, v.log.serial, v.Entries, v.End} }

// View opens an extent. If its pane has been closed, all that is not archived counts as evicted.
// It may read the disk.
func (m *Memory) View(extent Extent) View {
	view := m.Unarchived(extent)
	if m.ArchiveOf != nil {
		if archive := m.ArchiveOf(extent.Pane); archive != nil {
			return view.After(archive)
		}
	}
	return view
}

// Unarchived is View for what is in memory alone.
func (m *Memory) Unarchived(extent Extent) View {
	view := View{Entries: extent.Entries, End: extent.End, pane: extent.Pane, log: releasedLog()}
	if slot, inUse := m.Slot(extent.Slot); inUse {
		view.log = slot.Log
	}
	return view
}

var releasedLog = sync.OnceValue(func() *Log {
	blank := area{bytes: make([]byte, pageSize)}
	log := &Log{header: &header{}, area: blank, index: &Ring{bounds: &bounds{}, area: blank}}
	log.index.released.Store(true)
	return log
})
