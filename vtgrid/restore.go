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
	if snapshot[0] < 1 || snapshot[0] > SnapshotVersion {
		return nil, fmt.Errorf("the screen snapshot has version %d, and this build reads up to version %d", snapshot[0], SnapshotVersion)
	}
	d := decoder{data: snapshot[1:end], version: snapshot[0]}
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
	version   byte
	extension []byte // of version 1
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
	if d.version > 1 {
		d.margins(t)
		d.settings(t)
		d.links(t)
		for range d.number(0, colorCursor+1) {
			d.programColor(t)
		}
	}
	d.cursor(t, &t.cursor)
	d.screen(t, &t.main)
	d.screen(t, &t.alt)
	d.require(t.restoreExtension(d.extension))
	t.updatePen()
	return t
}

func (d *decoder) margins(t *Terminal) {
	t.left = d.number(0, t.cols-2)
	t.right = d.number(t.left+1, t.cols-1)
}

func (d *decoder) settings(t *Terminal) {
	t.savedModes = savedModes{mode(d.number(0, math.MaxInt32)), mode(d.number(0, math.MaxInt32))}
	t.protection = protection(d.number(0, int(protectFromAll)))
	t.otherKeys = uint8(d.number(0, maxOtherKeys))
}

func (d *decoder) links(t *Terminal) {
	count := d.number(0, math.MaxUint16/2)
	t.links.limit = d.number(0, 3*linkBudget)
	for range count {
		uri := d.take(d.number(1, maxLink))
		if !d.require(validLink(uri) && t.links.size < 3*linkBudget) {
			return
		}
		t.links.add(string(uri))
	}
}

func (d *decoder) programColor(t *Terminal) {
	t.setColor(d.number(0, colorCursor), colorRGB|d.color())
}

func (d *decoder) keys(s *screen) {
	for i := range s.keys {
		s.keys[i] = KeyFlags(d.number(0, int(allKeyFlags)))
	}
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

func (d *decoder) extras(t *Terminal) extras {
	x := extras{link: linkID(d.number(0, len(t.links.uris))), tabs: uint8(d.number(0, math.MaxUint8))}
	d.flags(&x.protected)
	return x
}

func (d *decoder) cursor(t *Terminal, c *cursor) {
	// In version 1 the column past the last stands for a pending wrap.
	c.setNext(d.number(0, t.cols), t.cols)
	c.y = d.number(0, t.rows-1)
	sets := &c.charsets
	sets.active = uint8(d.number(0, len(sets.slots)-1))
	sets.single = uint8(d.number(0, len(sets.slots)-1))
	for i := range sets.slots {
		sets.slots[i] = charset(d.number(0, int(charsetBritish)))
	}
	c.style = d.style()
	if d.version > 1 {
		d.cursorExtras(t, c)
	}
}

func (d *decoder) cursorExtras(t *Terminal, c *cursor) {
	d.flags(&c.pendingWrap)
	c.style.extras = d.extras(t)
	d.require(c.style.tabs == 0 && (c.style.link == 0 || c == &t.cursor))
}

func (d *decoder) screen(t *Terminal, s *screen) {
	d.cursor(t, &s.saved.cursor)
	d.flags(&s.saved.origin, &s.continued)
	if d.version > 1 {
		d.keys(s)
	}
	for y := range s.rows {
		r := &s.rows[y]
		n := d.number(0, t.cols)
		var extended bool
		d.flags(&r.wrapped, &extended)
		if extended && d.require(d.version == 1) {
			d.extension = d.embedded()
		}
		if n > 0 {
			r.extend(n, t.cols)
			d.cells(t, r)
		}
	}
}

func (d *decoder) cells(t *Terminal, r *row) {
	cells := r.cells
	var current rendition
	var style, wide cell
	for x := 0; x < len(cells) && !d.failed; {
		var content cell
		switch token := d.number(0, unicode.MaxRune); token {
		case tokenStyle:
			extras := current.extras
			current = d.style()
			current.extras = extras
			style = t.styleID(current)
			continue
		case tokenExtras:
			if current.extras = d.extras(t); current.tabs > 0 {
				r.marks |= tabbed
			}
			style = t.styleID(current)
			continue
		case tokenTab:
			d.require(wide == 0)
			content = tabPart | cell(d.number(0, int(tabFirst|tabLast)))
			r.marks |= tabbed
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
