package replay

import (
	"cmp"
	"math"
	"slices"

	"tty7/ptyio"
)

// maxHeld bounds the copy that one reader may have.
const maxHeld = 32 << 20

// Held is the range with a copy of its own, so that a slow reader loses nothing if the pane prints
// on or closes. A range of over maxHeld is not copied. Nor is one that is soon read.
func (r Range) Held() Range {
	if size := r.To - r.From; size <= chunkSize || size > maxHeld {
		return r
	}
	copied := &held{entries: r.View.Entries, snapshots: map[int64][]byte{}, start: r.To}
	// The oldest segment is the first to be evicted, so what is had is always an unbroken end.
	for _, entry := range slices.Backward(r.View.Entries) {
		if entry.Kind != ptyio.Snapshot || entry.Offset >= copied.start {
			continue
		}
		data := make([]byte, copied.start-entry.Offset)
		snapshot, err := r.View.Snapshot(entry)
		if err != nil || r.View.Read(data, entry.Offset) != nil {
			if r.View.KeptFrom(r.From) <= entry.Offset {
				return r // An archive has the older part, and keeps it.
			}
			break
		}
		copied.snapshots[entry.Position], copied.start = snapshot, entry.Offset
		copied.segments = append(copied.segments, segment{entry.Offset, data})
		if entry.Offset <= r.From {
			break
		}
	}
	return Range{ptyio.ViewOf(copied, r.View.End), r.From, r.To}
}

// held is a ptyio.Archive in memory.
type held struct {
	entries   []ptyio.Entry
	snapshots map[int64][]byte
	// segments has the newest first.
	segments []segment
	start    int64
}

type segment struct {
	offset int64
	data   []byte
}

func (h *held) Entries() []ptyio.Entry { return h.entries }

func (h *held) KeptFrom(offset int64) int64 {
	if len(h.segments) == 0 {
		return math.MaxInt64
	}
	return max(offset, h.start)
}

func (h *held) ReadSome(data []byte, offset int64) (int, error) {
	at, _ := slices.BinarySearchFunc(h.segments, offset, func(s segment, offset int64) int { return cmp.Compare(offset, s.offset) })
	if at == len(h.segments) || offset-h.segments[at].offset >= int64(len(h.segments[at].data)) {
		return 0, ptyio.ErrEvicted
	}
	return copy(data, h.segments[at].data[offset-h.segments[at].offset:]), nil
}

func (h *held) Snapshot(entry ptyio.Entry) ([]byte, error) {
	if snapshot, has := h.snapshots[entry.Position]; has {
		return snapshot, nil
	}
	return nil, ptyio.ErrEvicted
}
