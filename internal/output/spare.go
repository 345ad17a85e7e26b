package output

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"tty7/ptyio"
)

// maxSpare bounds the copy that one reader may have.
const maxSpare = 32 << 20

// WithSpare is the range with room for a copy, on which it falls back for what has been evicted.
// fill makes the copy, and may be called while the range is being read. It is nil for a range that
// is soon read, is too large to copy, or reaches into an archive, which keeps it anyway.
func (r Range) WithSpare() (_ Range, fill func()) {
	if size := r.To - r.From; size <= chunkSize || size > maxSpare || len(r.View.Entries) == 0 || r.View.Entries[0].Archived {
		return r, nil
	}
	copied := &spare{}
	r.View = r.View.After(copied)
	return r, func() { copied.filled.Store(r.copy()) }
}

// copy goes from the end, since the oldest segment is the first to be evicted.
func (r Range) copy() *segments {
	copied, start := &segments{snapshots: map[int64][]byte{}}, r.To
	for _, entry := range slices.Backward(r.View.Entries) {
		if entry.Kind != ptyio.Snapshot || entry.Offset >= start {
			continue
		}
		data := make([]byte, start-entry.Offset)
		snapshot, err := r.View.Snapshot(entry)
		if err != nil || r.View.Read(data, entry.Offset) != nil {
			break
		}
		copied.snapshots[entry.Position], start = snapshot, entry.Offset
		copied.newestFirst = append(copied.newestFirst, segment{start, data})
		if start <= r.From {
			break
		}
	}
	return copied
}

// spare is a ptyio.Archive in memory. It is empty until it is filled.
type spare struct{ filled atomic.Pointer[segments] }

type segments struct {
	snapshots   map[int64][]byte
	newestFirst []segment
}

type segment struct {
	offset int64
	data   []byte
}

func (s *spare) segments() segments { return *cmp.Or(s.filled.Load(), &segments{}) }

// Entries is empty, because the view has them all.
func (*spare) Entries() []ptyio.Entry { return nil }

func (s *spare) KeptFrom(offset int64) int64 {
	all := s.segments().newestFirst
	if len(all) == 0 || offset >= all[0].offset+int64(len(all[0].data)) {
		return math.MaxInt64
	}
	return max(offset, all[len(all)-1].offset)
}

func (s *spare) ReadSome(data []byte, offset int64) (int, error) {
	all := s.segments().newestFirst
	at, _ := slices.BinarySearchFunc(all, offset, func(s segment, offset int64) int { return cmp.Compare(offset, s.offset) })
	if at == len(all) || offset-all[at].offset >= int64(len(all[at].data)) {
		return 0, ptyio.ErrEvicted
	}
	return copy(data, all[at].data[offset-all[at].offset:]), nil
}

func (s *spare) Snapshot(entry ptyio.Entry) ([]byte, error) {
	if snapshot, has := s.segments().snapshots[entry.Position]; has {
		return snapshot, nil
	}
	return nil, ptyio.ErrEvicted
}
