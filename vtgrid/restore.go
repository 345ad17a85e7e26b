package vtgrid

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"unicode"
	"unicode/utf8"

	"tty7/vtgrid/parser"
)

var errDamagedSnapshot = errors.New("the screen snapshot is damaged")

// Restore returns the terminal that AppendSnapshot described, with the same
// Offset and no callbacks. It keeps no reference to snapshot.
func Restore(snapshot []byte) (*Terminal, error) {
	end := len(snapshot) - crc32.Size
	if end < 1 || crc32.ChecksumIEEE(snapshot[:end]) != binary.LittleEndian.Uint32(snapshot[end:]) {
		return nil, errDamagedSnapshot
	}
	if snapshot[0] != snapshotVersion {
		return nil, fmt.Errorf("the screen snapshot has version %d, and this build reads version %d", snapshot[0], snapshotVersion)
	}
	d := decoder{data: snapshot[1:end]}
	t := d.terminal()
	var err error
	if t.parser, err = parser.Restore(d.data); err != nil || d.failed {
		return nil, errDamagedSnapshot
	}
	return t, nil
}

// A decoder returns only values in the range asked for, even after it has
// failed, so that its callers need not check as they go.
type decoder struct {
	data      []byte
	failed    bool
	extension []byte
}

func (d *decoder) require(ok bool) bool {
	if !ok {
		d.data, d.failed = nil, true
	}
	return ok
}

func (d *decoder) number(low, high int) int {
	v, n := binary.Uvarint(d.data)
	if !d.require(n > 0 && v >= uint64(low) && v <= uint64(high)) {
		return low
	}
	d.data = d.data[n:]
	return int(v)
}

func (d *decoder) take(n int) []byte {
	if !d.require(n <= len(d.data)) {
		return make([]byte, n)
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) flags(values ...*bool) {
	set := d.take(1)[0]
	for i, v := range values {
		*v = set&(1<<i) != 0
	}
}

func (d *decoder) terminal() *Terminal {
	t := New(d.number(minCols, maxSize), d.number(minRows, maxSize))
	t.top = d.number(0, t.rows-1)
	t.bottom = d.number(t.top, t.rows-1)
	t.modes = mode(d.number(0, math.MaxInt32))
	t.shape = CursorShape(d.number(0, int(CursorBar)))
	var onAlt, hasAlt, hasTabs bool
	d.flags(&onAlt, &hasAlt, &t.afterText, &t.addressed, &hasTabs)
	t.useAltScreen(hasAlt)
	t.useAltScreen(onAlt)
	if hasTabs {
		t.tabs = tabStops(d.take(len(t.tabs)))
	}
	t.title = bytes.Clone(d.take(d.number(0, maxTitle)))
	for range d.number(0, maxTitleStack) {
		t.titleStack = append(t.titleStack, string(d.take(d.number(0, maxTitle))))
	}
	t.cursor = d.cursor(t)
	d.screen(t, &t.main)
	d.screen(t, &t.alt)
	d.require(t.restoreExtension(d.extension))
	t.updatePen()
	return t
}

func (d *decoder) color() Color {
	c := Color(d.number(0, math.MaxInt32))
	_, indexed := c.Palette()
	_, _, _, direct := c.RGB()
	d.require(c == 0 || indexed || direct)
	return c
}

func (d *decoder) style() rendition {
	return rendition{
		Fg: d.color(), Bg: d.color(), UnderlineColor: d.color(),
		Attrs:     Attr(d.number(0, math.MaxUint8)),
		Underline: Underline(d.number(0, int(UnderlineDashed))),
	}
}

func (d *decoder) cursor(t *Terminal) (c cursor) {
	c.setNext(d.number(0, t.cols), t.cols)
	c.y = d.number(0, t.rows-1)
	sets := &c.charsets
	sets.active = uint8(d.number(0, len(sets.slots)-1))
	sets.single = uint8(d.number(0, len(sets.slots)-1))
	for i := range sets.slots {
		sets.slots[i] = charset(d.number(0, int(charsetBritish)))
	}
	c.style = d.style()
	return c
}

func (d *decoder) screen(t *Terminal, s *screen) {
	s.saved.cursor = d.cursor(t)
	d.flags(&s.saved.origin, &s.continued)
	for y := range s.rows {
		r := &s.rows[y]
		n := d.number(0, t.cols)
		var extended bool
		d.flags(&r.wrapped, &extended)
		if extended {
			d.extension = d.embedded()
		}
		if n > 0 {
			r.extend(n, t.cols)
			d.cells(t, r.cells)
		}
	}
}

func (d *decoder) cells(t *Terminal, cells []cell) {
	var style, wide cell
	for x := 0; x < len(cells) && !d.failed; {
		var content cell
		switch token := d.number(0, unicode.MaxRune); token {
		case tokenStyle:
			style = t.styleID(d.style())
			continue
		case tokenWide:
			wide = cellWide
			d.require(x+1 < len(cells))
			continue
		case tokenRepeat:
			if d.require(x > 0 && wide == 0 && cells[x-1]&(cellTail|cellCluster) == 0) {
				copies := d.number(1, len(cells)-x)
				fill(cells[x:x+copies], cells[x-1])
				x += copies
			}
			continue
		case tokenCluster:
			text := d.take(d.number(1, maxCluster))
			d.require(utf8.Valid(text) && !bytes.ContainsFunc(text, unicode.IsControl))
			content = t.clusterID(text)
		default:
			d.require(token == 0 && wide == 0 || utf8.ValidRune(rune(token)) && !unicode.IsControl(rune(token)))
			content = cell(token)
		}
		cells[x] = style | wide | content
		if x++; wide != 0 {
			cells[x], wide = style|cellTail, 0
			x++
		}
	}
}
