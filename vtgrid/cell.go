package vtgrid

import "unicode/utf8"

// A cell is a style id in the high half and content in the low half: a rune,
// or with cellCluster an offset into Terminal.clusters. Content 0 was never
// written, which matters at the end of a wrapped row, and other content below
// a space is part of a tab. A wide character is a cellWide cell and then a
// cellTail one; neither is ever found alone.
type cell uint64

const (
	cellValue   cell = 1<<29 - 1
	cellCluster cell = 1 << 29
	cellWide    cell = 1 << 30
	cellTail    cell = 1 << 31
	cellContent cell = 1<<32 - 1

	// A style without true colour or extras is packed into the id itself. Any
	// other has this bit and an index into Terminal.styles.
	cellStyleInTable cell = 1 << 63
	styleShift            = 32
)

func (c cell) style() cell { return c &^ cellContent }
func (c cell) empty() bool { return c&cellContent == 0 }
func (c cell) blank() bool { return c&cellContent&^' ' == 0 }
func (c cell) ascii() byte { return byte(max(c&cellContent, ' ')) }

func (c cell) width() int {
	switch {
	case c&cellWide != 0:
		return 2
	case c&cellTail != 0:
		return 0
	}
	return 1
}

// A sideTable holds what does not fit in a cell. Entries are only appended,
// and when it is full the ones that cells still use are copied to a fresh start.
type sideTable[T any] struct {
	entries, spare []T
	limit          int
}

func (s *sideTable[T]) full() bool { return len(s.entries) >= s.limit }

// compact calls keep with the old entries for every row of t; keep appends
// the ones in use. The next limit grows with the work done here, which keeps
// the cost of an entry constant.
func (s *sideTable[T]) compact(t *Terminal, keep func(old []T, cells []cell)) {
	const minLimit, cellsPerEntry = 32, 4
	old := s.entries
	s.entries, s.spare = s.spare[:0], old
	visited := 0
	for _, rows := range [...][]row{t.main.rows, t.alt.rows} {
		for i := range rows {
			keep(old, rows[i].cells)
			visited += 1 + len(rows[i].cells)
		}
	}
	s.limit = minLimit + 2*len(s.entries) + visited/cellsPerEntry
}

// styleID returns a cell with that style and no content.
func (t *Terminal) styleID(s rendition) cell {
	if s.Fg|s.Bg < colorRGB && s.UnderlineColor == 0 && s.extras == (extras{}) {
		return (cell(s.Fg) | cell(s.Bg)<<9 | cell(s.Attrs)<<18 | cell(s.Underline)<<26) << styleShift
	}
	t.styles.entries = append(t.styles.entries, s)
	return cellStyleInTable | cell(len(t.styles.entries)-1)<<styleShift
}

func (c cell) styleIndex() int { return int(c &^ cellStyleInTable >> styleShift) }

func (t *Terminal) renditionOf(c cell) rendition {
	if c&cellStyleInTable != 0 {
		return t.styles.entries[c.styleIndex()]
	}
	id := c >> styleShift
	return rendition{Fg: Color(id & 0x1ff), Bg: Color(id >> 9 & 0x1ff), Attrs: Attr(id >> 18), Underline: Underline(id >> 26)}
}

func (t *Terminal) styleOf(c cell) Style {
	s := t.renditionOf(c)
	return Style{Fg: s.Fg, Bg: s.Bg, UnderlineColor: s.UnderlineColor, Attrs: s.Attrs, Underline: s.Underline, Link: t.links.uri(s.link)}
}

func (t *Terminal) extrasOf(c cell) extras {
	if c&cellStyleInTable == 0 {
		return extras{}
	}
	return t.styles.entries[c.styleIndex()].extras
}

// updatePen must follow each change of the cursor's style. It is the only
// place where style ids change.
func (t *Terminal) updatePen() {
	if t.styles.full() {
		t.compactStyles()
	}
	t.pen = t.styleID(t.cursor.style)
	t.blank = t.styleID(rendition{Bg: t.cursor.style.Bg})
}

func (t *Terminal) compactStyles() {
	var from, to cell
	t.styles.compact(t, func(old []rendition, cells []cell) {
		for x, c := range cells {
			if c&cellStyleInTable == 0 {
				continue
			}
			if c.style() != from {
				from, to = c.style(), t.styleID(old[c.styleIndex()])
			}
			cells[x] = to | c&cellContent
		}
	})
}

// clusterID stores text, after a length byte, and returns the content of a
// narrow cell that shows it.
func (t *Terminal) clusterID(text []byte) cell {
	offset := len(t.clusters.entries)
	t.clusters.entries = append(append(t.clusters.entries, byte(len(text))), text...)
	return cellCluster | cell(offset)
}

// newCluster is clusterID after making room, which renumbers every cluster.
func (t *Terminal) newCluster(text []byte) cell {
	if t.clusters.full() {
		t.compactClusters()
	}
	return t.clusterID(text)
}

func clusterIn(table []byte, c cell) []byte {
	entry := table[c&cellValue:]
	return entry[1 : 1+entry[0]]
}

func (t *Terminal) compactClusters() {
	t.clusters.compact(t, func(old []byte, cells []cell) {
		for x, c := range cells {
			if c&cellCluster != 0 {
				cells[x] = c&^cellValue | t.clusterID(clusterIn(old, c))
			}
		}
	})
}

// appendText appends what the cells show, with a space for an empty one.
func (t *Terminal) appendText(dst []byte, cells ...cell) []byte {
	for len(cells) >= 4 && (cells[0]|cells[1]|cells[2]|cells[3])&cellContent < utf8.RuneSelf {
		dst = append(dst, cells[0].ascii(), cells[1].ascii(), cells[2].ascii(), cells[3].ascii())
		cells = cells[4:]
	}
	for _, c := range cells {
		switch content := c & cellContent; {
		case content < utf8.RuneSelf:
			dst = append(dst, c.ascii())
		case c&cellCluster != 0:
			dst = append(dst, clusterIn(t.clusters.entries, c)...)
		case c&cellTail == 0:
			dst = utf8.AppendRune(dst, rune(c&cellValue))
		}
	}
	return dst
}
