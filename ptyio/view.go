package ptyio

import (
	"errors"
	"sync"
)

// ErrEvicted says that output was evicted, or its pane closed, before it could be read.
var ErrEvicted = errors.New("the output was evicted while it was being read")

// A View is a log as it was at one moment. It does not hold eviction back.
type View struct {
	// Entries are in order, and the first is a snapshot. They must not be changed.
	Entries []Entry
	End     int64

	log *Log
}

// Start is the offset of the oldest byte that is still kept.
func (v View) Start() int64 {
	if v.log.index.released.Load() {
		return v.End
	}
	return min(v.log.header.start.Load(), v.End)
}

// Read fills data with the output at offset.
func (v View) Read(data []byte, offset int64) error {
	if v.log.index.released.Load() {
		return ErrEvicted
	}
	v.log.area.read(data, offset)
	if offset < v.log.header.start.Load() || v.log.index.released.Load() {
		return ErrEvicted
	}
	return nil
}

// Snapshot copies the bytes of a snapshot entry.
func (v View) Snapshot(entry Entry) ([]byte, error) {
	item, held := v.log.index.Get(entry.Position)
	if !held {
		return nil, ErrEvicted
	}
	return item[entrySize:], nil
}

// An Extent is a View as a message carries it: offsets, and the address of the log's slot.
type Extent struct {
	Slot    uint64
	Entries []Entry
	End     int64
}

// Extent is the view as plain values.
func (v View) Extent() Extent { return Extent{v.log.serial, v.Entries, v.End} }

// View opens an extent. If its pane has been closed, all of it counts as evicted.
func (m *Memory) View(extent Extent) View {
	view := View{Entries: extent.Entries, End: extent.End, log: releasedLog()}
	if slot, inUse := m.Slot(extent.Slot); inUse {
		view.log = slot.Log
	}
	return view
}

var releasedLog = sync.OnceValue(func() *Log {
	blank := make(area, pageSize)
	log := &Log{header: &header{}, area: blank, index: &Ring{bounds: &bounds{}, area: blank}}
	log.index.released.Store(true)
	return log
})
