package ptyio

import (
	"bytes"
	"math"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// maxRead bounds one read of a terminal, and so what a kill can leave unrecorded.
	maxRead = 16 << 10
	// A segment is long enough that its snapshot adds a sixteenth, and short enough to replay at once.
	minSegment         = 64 << 10
	segmentPerSnapshot = 16
	// maxSegmentEntries ends a segment that is all resizes and no output.
	maxSegmentEntries = 256
	// MaxSnapshot lets the index hold the newest segment's snapshot and the next.
	MaxSnapshot = 30 << 20
	// MaxPinned is how much output a log can keep for a reader, however low its limit.
	MaxPinned = 8 << 20
	// headroom is for output that is read and not yet parsed.
	headroom = 1 << 20
)

func capacityFor(limit int64) int64 { return pageStart(max(limit, MaxPinned)*3/2 + headroom) }

// A Log is a pane's output, addressed by offsets from its first byte ever, and cut into segments.
// A Reader appends to it. One other goroutine, its owner, may call the methods not marked otherwise.
type Log struct {
	// serial tells it from every other log of this process, earlier ones in its slot included.
	serial  uint64
	header  *header
	area    area
	index   *Ring
	entries []Entry
	// newest is where in entries the newest segment starts, and snapshotSize is its snapshot's.
	newest       int
	snapshotSize int64

	total     *atomic.Int64
	accounted int64
	evictable atomic.Int64
}

// End is the offset after the last byte read. Anyone may call it.
func (l *Log) End() int64 { return l.header.end.Load() }

// Evictable is when the oldest segment was begun, or zero if it is the only one. Anyone may call it.
func (l *Log) Evictable() int64 { return l.evictable.Load() }

// Peek returns output from offset without copying: at most size bytes, and fewer where it wraps.
func (l *Log) Peek(offset int64, size int) []byte {
	data := l.area.from(offset)
	return data[:min(int64(min(len(data), size)), l.End()-offset)]
}

// Reach is the offset up to which output fits without evicting more.
func (l *Log) Reach() int64 { return l.area.reach(l.header.start.Load()) - maxRead }

// SegmentStart is the offset of the newest segment.
func (l *Log) SegmentStart() int64 { return l.entries[l.newest].Offset }

// SegmentFull reports whether a segment should start at offset, in a log that keeps limit bytes.
func (l *Log) SegmentFull(offset, limit int64) bool {
	size := max(minSegment, min(segmentPerSnapshot*l.snapshotSize, l.usable(limit)/2))
	return offset-l.entries[l.newest].Offset >= size || len(l.entries)-l.newest > maxSegmentEntries
}

// Cut starts a segment at offset. The snapshot is at most MaxSnapshot bytes.
func (l *Log) Cut(offset int64, snapshot []byte) {
	// The spare minSegment is for the small entries that follow.
	for !l.index.fits(len(snapshot)+minSegment) && l.EvictOldest(offset) {
	}
	l.add(Entry{Kind: Snapshot, Offset: offset, Made: time.Now().UnixNano()}, snapshot)
	l.account()
}

// Note adds an entry that is not a snapshot. Entries are added in the order of their offsets.
func (l *Log) Note(entry Entry) { l.add(entry, nil) }

// Trim evicts the segments that are not needed to keep limit bytes, nor the output from pinned on.
func (l *Log) Trim(limit, pinned int64) {
	limit = l.usable(limit)
	for l.EvictOldest(min(pinned, l.End()-limit)) {
	}
	for l.index.used() > limit+2*l.snapshotSize && l.EvictOldest(pinned) {
	}
}

// EvictOldest evicts one segment, unless it is the newest or holds output from pinned on.
func (l *Log) EvictOldest(pinned int64) bool {
	next := 1 + slices.IndexFunc(l.entries[1:], isSnapshot)
	if next == 0 || l.entries[next].Offset > pinned {
		return false
	}
	l.entries, l.newest = l.entries[next:], l.newest-next
	start := l.header.start.Swap(l.entries[0].Offset)
	l.index.dropBefore(l.entries[0].Position)
	l.area.free(start, l.entries[0].Offset)
	l.account()
	return true
}

// Rewind forgets the entries after offset, which will be made again as that output is parsed again.
func (l *Log) Rewind(offset int64) {
	if first := slices.IndexFunc(l.entries, func(e Entry) bool { return e.Offset > offset }); first > l.newest {
		l.index.tail.Store(l.entries[first].Position)
		l.entries = slices.Clone(l.entries[:first])
	}
}

// View is the log up to end, for any goroutine to read.
func (l *Log) View(end int64) View {
	return View{Entries: slices.Clip(l.entries), End: end, pane: l.header.pane.Load(), log: l}
}

// Room is the most output that the log can keep for a reader. It is at least MaxPinned.
func (l *Log) Room() int64 { return l.usable(math.MaxInt64) }

// StartAt makes an empty log carry on from an earlier one, which ended at this offset and position.
func (l *Log) StartAt(offset, position int64) {
	l.header.start.Store(offset)
	l.header.end.Store(offset)
	l.index.head.Store(position + 1)
	l.index.tail.Store(position + 1)
}

func (l *Log) holds(offset int64) bool {
	return offset >= l.header.start.Load() && !l.index.released.Load()
}

// usable lowers a limit that was raised after this log's room was set aside.
func (l *Log) usable(limit int64) int64 { return min(limit, (l.area.size()-headroom)*2/3) }

func (l *Log) add(entry Entry, snapshot []byte) {
	entry.Position = l.index.Push(entry.encode(snapshot))
	l.remember(entry, len(snapshot))
}

func (l *Log) remember(entry Entry, snapshotSize int) {
	if isSnapshot(entry) {
		l.newest, l.snapshotSize = len(l.entries), int64(snapshotSize)
	}
	l.entries = append(l.entries, entry)
}

func (l *Log) account() {
	kept := l.entries[l.newest].Offset - l.entries[0].Offset + l.index.used()
	l.total.Add(kept - l.accounted)
	l.accounted = kept
	if l.newest == 0 {
		l.evictable.Store(0)
	} else {
		l.evictable.Store(l.entries[0].Made)
	}
}

// recover takes up a log that another server wrote.
func (l *Log) recover() error {
	start := l.header.start.Load()
	for position, item := range l.index.All() {
		entry := decodeEntry(item, position)
		if len(l.entries) > 0 || isSnapshot(entry) && entry.Offset >= start {
			l.remember(entry, len(item)-entrySize)
		}
	}
	// A kill between a read and the store of its length leaves bytes beyond the end. Unwritten
	// memory is zero, so they reach to the last byte that is not.
	beyond, err := l.area.peek(l.End(), maxRead)
	if err != nil {
		return err
	}
	end := l.header.end.Add(int64(len(bytes.TrimRight(beyond, "\x00"))))
	// A kill during an eviction leaves old output where that rule needs zeros.
	l.area.free(end+pageSize-1, l.area.reach(start))
	l.account()
	return nil
}

func (l *Log) release() {
	l.index.released.Store(true)
	l.evictable.Store(0)
	l.total.Add(-l.accounted)
}

func isSnapshot(entry Entry) bool { return entry.Kind == Snapshot }
