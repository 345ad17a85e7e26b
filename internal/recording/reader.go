package recording

import (
	"math"
	"slices"

	"tty7/internal/output"
	"tty7/internal/session"
	"tty7/ptyio"
	"tty7/vtgrid"
)

// A Reader is a recording as a ptyio.Archive. It sees the blocks that are added while it is in use,
// since those hold what the log has let go meanwhile.
type Reader struct {
	recording *recording
	// output is that of the block that was read last.
	cached *block
	output []byte
}

func (r *Reader) index() *index { return r.recording.index.Load() }

// Entries implements ptyio.Archive.
func (r *Reader) Entries() []ptyio.Entry { return slices.Clip(r.index().entries) }

// KeptFrom implements ptyio.Archive.
func (r *Reader) KeptFrom(offset int64) int64 {
	if b := r.blockFrom(offset); b != nil {
		return max(offset, b.Offset)
	}
	return math.MaxInt64
}

// blockFrom is the first with output from offset on that is not known to be damaged.
func (r *Reader) blockFrom(offset int64) *block {
	x := r.index()
	for _, b := range x.blocks[x.after(offset):] {
		if b.Size > 0 && !b.damaged.Load() {
			return b
		}
	}
	return nil
}

// ReadSome implements ptyio.Archive.
func (r *Reader) ReadSome(data []byte, offset int64) (int, error) {
	if r.cached == nil || offset < r.cached.Offset || offset >= r.cached.end() {
		b := r.blockFrom(offset)
		if b == nil || b.Offset > offset {
			return 0, ptyio.ErrEvicted
		}
		var err error
		if r.output, err = b.output(r.output[:0]); err != nil {
			r.cached = nil
			return 0, err
		}
		r.cached = b
	}
	return copy(data, r.output[offset-r.cached.Offset:]), nil
}

// Snapshot implements ptyio.Archive. A piece whose snapshot was lost starts on a blank screen.
func (r *Reader) Snapshot(entry ptyio.Entry) ([]byte, error) {
	x := r.index()
	for _, b := range x.blocks[x.after(entry.Offset-1):] {
		if b.Offset > entry.Offset {
			break
		}
		if b.Offset != entry.Offset || b.Position != entry.Position || b.damaged.Load() {
			continue
		}
		if b.HasSnapshot {
			d, err := b.details()
			return d.snapshot, err
		}
		if entry.Archived {
			blank := vtgrid.New(b.Facts.Cols, b.Facts.Rows)
			blank.SetOffset(b.Offset)
			return blank.AppendSnapshot(nil), nil
		}
	}
	return nil, ptyio.ErrEvicted
}

// End is the offset at which the recording ends.
func (r *Reader) End() int64 { return r.index().last().end() }

// Position is that of the last entry of the log that was recorded.
func (r *Reader) Position() int64 { return r.index().last().Through }

// Facts are the pane's at the recording's end.
func (r *Reader) Facts() Facts { return r.index().last().Facts }

// View is the recording alone.
func (r *Reader) View() ptyio.View { return ptyio.ViewOf(r, r.End()) }

// Commands lists those that were recorded, in order. One that never finished runs to where the next
// of its shell began, or to the end.
func (r *Reader) Commands() []session.Command {
	x := r.index()
	var all []session.Command
	for _, b := range x.blocks {
		all = append(all, b.Commands...)
	}
	all = session.History(all, func(func(session.Note) bool) {})
	for i := range all {
		if c := &all[i]; !c.Finished {
			c.To = x.last().end()
			if next := slices.IndexFunc(all[i+1:], func(later session.Command) bool { return later.Depth <= c.Depth }); next >= 0 {
				c.To = all[i+1+next].From
			}
		}
	}
	return all
}

// Screen is the terminal as it was at the recording's end.
func (r *Reader) Screen() (*vtgrid.Terminal, error) { return output.ScreenAt(r.View(), r.End()) }
