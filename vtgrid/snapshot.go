package vtgrid

import (
	"encoding/binary"
	"hash/crc32"
)

// SnapshotVersion is the first byte of a snapshot. The fields follow in the order
// of AppendSnapshot, and then a CRC-32. Numbers are uvarints, and strings follow
// their length.
//
// Snapshots are kept in recordings, so a change of layout needs a new version,
// and Restore must go on reading the old ones.
const SnapshotVersion = 2

// A row is its length, its wrapped flag and then tokens. A token is the rune of
// a narrow cell, 0 for an empty one, or one of these, which no cell can hold.
const (
	tokenStyle   = 1 + iota // a style, for the cells from here on
	tokenWide               // the next cell is wide
	tokenCluster            // a string, for one cell
	tokenRepeat             // a count of copies of the last cell, which is narrow
	tokenExtras             // extras, for the cells from here on
	tokenTab                // which ends of a tab one cell is
)

// AppendSnapshot appends all that Restore needs to carry on from this byte of
// the stream, even inside a sequence.
func (t *Terminal) AppendSnapshot(dst []byte) []byte {
	e := encoder{data: append(dst, SnapshotVersion)}
	e.numbers(t.cols, t.rows, t.top, t.bottom, int(t.modes), int(t.shape))
	e.flags(t.screen == &t.alt, t.alt.rows != nil, t.afterText, t.addressed, t.tabs != defaultTabs())
	if t.tabs != defaultTabs() {
		e.data = append(e.data, t.tabs[:]...)
	}
	e.bytes(t.title)
	e.numbers(len(t.titleStack))
	for _, title := range t.titleStack {
		e.bytes([]byte(title))
	}
	e.numbers(t.left, t.right)
	e.numbers(int(t.savedModes.named), int(t.savedModes.values), int(t.protection), int(t.otherKeys))
	e.numbers(len(t.links.uris), t.links.limit)
	for _, uri := range t.links.uris {
		e.bytes([]byte(uri))
	}
	e.numbers(len(t.colors))
	for index := 0; len(t.colors) > 0 && index <= colorCursor; index++ {
		if color := t.colors[index]; color != 0 {
			e.numbers(index, int(color))
		}
	}
	e.cursor(&t.cursor)
	e.screen(t, &t.main)
	e.screen(t, &t.alt)
	e.data = t.parser.AppendState(e.data)
	return binary.LittleEndian.AppendUint32(e.data, crc32.ChecksumIEEE(e.data[len(dst):]))
}

type encoder struct{ data []byte }

func (e *encoder) numbers(values ...int) {
	for _, v := range values {
		e.data = binary.AppendUvarint(e.data, uint64(v))
	}
}

func (e *encoder) flags(values ...bool) {
	var set byte
	for i, on := range values {
		if on {
			set |= 1 << i
		}
	}
	e.data = append(e.data, set)
}

func (e *encoder) bytes(b []byte) {
	e.numbers(len(b))
	e.data = append(e.data, b...)
}

func (e *encoder) style(s rendition) {
	e.numbers(int(s.Fg), int(s.Bg), int(s.UnderlineColor), int(s.Attrs), int(s.Underline))
}

func (e *encoder) extras(x extras) {
	e.numbers(int(x.link), int(x.tabs))
	e.flags(x.protected)
}

func (e *encoder) cursor(c *cursor) {
	e.numbers(c.x, c.y, int(c.charsets.active), int(c.charsets.single))
	for _, set := range c.charsets.slots {
		e.numbers(int(set))
	}
	e.style(c.style)
	e.flags(c.pendingWrap)
	e.extras(c.style.extras)
}

func (e *encoder) screen(t *Terminal, s *screen) {
	e.cursor(&s.saved.cursor)
	e.flags(s.saved.origin, s.continued)
	for _, flags := range s.keys {
		e.numbers(int(flags))
	}
	for y := range s.rows {
		e.row(t, &s.rows[y])
	}
}

func (e *encoder) row(t *Terminal, r *row) {
	const minRepeat = 3 // fewer copies are shorter spelled out
	cells := r.cells
	for len(cells) > 0 && cells[len(cells)-1] == 0 {
		cells = cells[:len(cells)-1]
	}
	e.numbers(len(cells))
	e.flags(r.wrapped)
	var id cell
	var style rendition
	for x := 0; x < len(cells); x++ {
		c := cells[x]
		if c.style() != id {
			id = c.style()
			next := t.renditionOf(id)
			if next.extras != style.extras {
				style.extras = next.extras
				e.numbers(tokenExtras)
				e.extras(style.extras)
			}
			if next != style {
				style = next
				e.numbers(tokenStyle)
				e.style(style)
			}
		}
		if c&cellWide != 0 {
			e.numbers(tokenWide)
			x++
		}
		if c&cellCluster != 0 {
			e.numbers(tokenCluster)
			e.bytes(clusterIn(t.clusters.entries, c))
			continue
		}
		if c.inTab() {
			e.numbers(tokenTab, int(c&(tabFirst|tabLast)))
		} else {
			e.data = binary.AppendUvarint(e.data, uint64(c&cellValue))
		}
		copies := 0
		for c&cellWide == 0 && x+copies+1 < len(cells) && cells[x+copies+1] == c {
			copies++
		}
		if copies >= minRepeat {
			e.numbers(tokenRepeat, copies)
			x += copies
		}
	}
}
