package output

import (
	"context"
	"errors"
	"slices"
	"sort"

	"tty7/ptyio"
	"tty7/vtgrid"
)

// This file turns a range of a pane's log into bytes or text, in constant memory, reading only
// the segments that it needs. It works on a view, so it runs beside the pane and never in it, and
// reads a recording just as it reads memory.

// chunkSize is how much of a log is copied out at a time.
const chunkSize = 32 << 10

// A Player puts a log through a terminal of its own.
type Player struct {
	Terminal *vtgrid.Terminal
	// applied is the position of the last entry that has taken effect.
	applied int64
	chunk   []byte
}

// OpenPlayer returns a player that stands at offset, before any entry there.
func OpenPlayer(view ptyio.View, offset int64) (*Player, error) {
	segment := sort.Search(len(view.Entries), func(i int) bool { return view.Entries[i].Offset > offset }) - 1
	var snapshot []byte
	err := ptyio.ErrEvicted
	// An archive keeps only some of a log's snapshots, so the nearest may have gone.
	for segment++; errors.Is(err, ptyio.ErrEvicted) && segment > 0; {
		if segment--; view.Entries[segment].Kind == ptyio.Snapshot {
			snapshot, err = view.Snapshot(view.Entries[segment])
		}
	}
	if err != nil {
		return nil, err
	}
	terminal, err := vtgrid.Restore(snapshot)
	if err != nil {
		return nil, err
	}
	player := &Player{Terminal: terminal, applied: view.Entries[segment].Position}
	if err := player.Play(view, offset-1); err != nil {
		return nil, err
	}
	return player, player.feed(view, offset)
}

// Applied is the position of the last entry that has taken effect.
func (p *Player) Applied() int64 { return p.applied }

// Play goes on to offset, and through the entries there. The view may be newer than the last.
func (p *Player) Play(view ptyio.View, offset int64) error {
	next := sort.Search(len(view.Entries), func(i int) bool { return view.Entries[i].Position > p.applied })
	for _, entry := range view.Entries[next:] {
		if entry.Offset > offset {
			break
		}
		if err := p.feed(view, entry.Offset); err != nil {
			return err
		}
		ApplyEntry(p.Terminal, entry)
		p.applied = entry.Position
	}
	return p.feed(view, offset)
}

// ApplyEntry makes an entry take effect on a terminal that stands at the entry's offset.
func ApplyEntry(terminal *vtgrid.Terminal, entry ptyio.Entry) {
	switch entry.Kind {
	case ptyio.Resize:
		terminal.Resize(entry.Cols, entry.Rows)
	case ptyio.Tidy:
		terminal.Tidy()
	case ptyio.Skip:
		terminal.SetOffset(entry.To)
	}
}

func (p *Player) feed(view ptyio.View, to int64) error {
	for at := p.Terminal.Offset(); at < to; at = p.Terminal.Offset() {
		size := int(min(to-at, chunkSize))
		if cap(p.chunk) < size {
			p.chunk = make([]byte, size)
		}
		n, err := view.ReadSome(p.chunk[:size], at)
		if err != nil {
			return err
		}
		if err := draw(view.Call(), p.Terminal, p.chunk[:n]); err != nil {
			return err
		}
	}
	return nil
}

// draw writes output to a terminal until ctx ends. Three bytes can fill a whole screen, so the larger
// that is, the fewer go between two looks at ctx.
func draw(ctx context.Context, terminal *vtgrid.Terminal, output []byte) error {
	const cellsAtOnce = 1 << 22
	cols, rows := terminal.Size()
	for step := range slices.Chunk(output, max(cellsAtOnce/(cols*rows), 1)) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		terminal.Write(step)
	}
	return nil
}
