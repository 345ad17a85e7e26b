package vtgrid

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

const (
	// maxCluster is the most bytes that a cell holds; further marks are
	// dropped. The longest emoji takes 35.
	maxCluster      = 64
	zeroWidthJoiner = "\u200d"
)

// print draws a run of text. printSimple takes all that it can, and printRune
// the one character at which it stops.
func (t *Terminal) print(text []byte) {
	t.afterText = true
	for len(text) > 0 {
		if t.modes&modeInsert == 0 && !t.cursor.pendingWrap && t.cursor.charsets.plain() &&
			(text[0] < utf8.RuneSelf || !t.afterJoiner()) {
			if text = text[t.printSimple(text):]; len(text) == 0 {
				return
			}
		}
		r, size := utf8.DecodeRune(text)
		t.printRune(r)
		text = text[size:]
	}
}

// printSimple overwrites the cursor's row with the leading characters of text
// that fit and start a cell of their own, and returns their length.
func (t *Terminal) printSimple(text []byte) int {
	r, start, edge := t.cursorRow(), t.cursor.x, t.edge()
	r.extend(start, t.cols)
	splitsWide := start < len(r.cells) && r.cells[start]&cellTail != 0
	used, n := fillText(r.cells[start:edge], text, t.pen)
	if n == 0 {
		return 0
	}
	if start < len(r.cells) {
		r.marks |= overwritten
	}
	if splitsWide {
		r.cells[start-1] = r.cells[start-1].style()
	}
	end := start + n
	if end >= len(r.cells) {
		r.cells = r.cells[:end]
	} else if r.cells[end]&cellTail != 0 {
		r.cells[end] = r.cells[end].style()
	}
	r.touch(start)
	t.cursor.setNext(end, edge)
	return used
}

// fillText is the hot loop. It returns the bytes used and the cells filled.
func fillText(cells []cell, text []byte, pen cell) (i, x int) {
	const highBits = 0x8080808080808080
	for i+8 <= len(text) && x+8 <= len(cells) {
		from, to := (*[8]byte)(text[i:]), (*[8]cell)(cells[x:])
		if binary.LittleEndian.Uint64(from[:])&highBits != 0 {
			break
		}
		to[0], to[1], to[2], to[3] = pen|cell(from[0]), pen|cell(from[1]), pen|cell(from[2]), pen|cell(from[3])
		to[4], to[5], to[6], to[7] = pen|cell(from[4]), pen|cell(from[5]), pen|cell(from[6]), pen|cell(from[7])
		i, x = i+8, x+8
	}
	for i < len(text) && x < len(cells) {
		if b := text[i]; b < utf8.RuneSelf {
			cells[x] = pen | cell(b)
			i, x = i+1, x+1
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		switch class := cachedClass(r); {
		case class == classWide && x+1 < len(cells):
			cells[x], cells[x+1] = pen|cellWide|cell(r), pen|cellTail
			x += 2
		case class == classNarrow:
			cells[x] = pen | cell(r)
			x++
		default:
			return i, x
		}
		i += size
	}
	return i, x
}

func (t *Terminal) printRune(r rune) {
	r = t.cursor.charsets.translate(r)
	class := classOf(r)
	switch {
	case class == classControl:
	case class == classMark && t.transcript.scope == Printed:
		// The text must keep a mark that has nothing to join, such as a file's BOM, so it gets a cell.
		if c, _ := t.previous(); c.inTab() || t.extrasOf(c).tabs > 0 || !t.join(r, class) {
			t.put(cell(r))
		}
	case class == classMark:
		t.join(r, class)
	case class == classSpacing && t.modes&modeGraphemes != 0 && t.join(r, class):
	case (class == classJoiner || r >= utf8.RuneSelf && t.afterJoiner()) && t.join(r, class):
	case class == classWide || class == classJoiner && displaywidth.Rune(r) == 2:
		t.put(cellWide | cell(r))
	default:
		t.put(cell(r))
	}
}

// put draws one character at the cursor, in the cursor's style.
func (t *Terminal) put(content cell) {
	width := content.width()
	if t.cursor.pendingWrap || t.cursor.x+width > t.edge() {
		if t.modes&modeAutowrap != 0 {
			t.wrap(t.cursor.next())
		} else if width > 1 {
			return
		}
	}
	r, x := t.cursorRow(), t.cursor.x
	if t.modes&modeInsert != 0 && t.inMargins() {
		t.insertCells(r, x, width, 0)
	}
	t.place(r, x, t.pen|content)
}

// place overwrites column x, where c fits, and leaves the cursor after it.
func (t *Terminal) place(r *row, x int, c cell) {
	end := x + c.width()
	r.cut(x)
	r.cut(end)
	r.extend(end, t.cols)
	r.cells[end-1] = c.style() | cellTail
	r.cells[x] = c
	r.touch(x)
	t.cursor.setNext(end, max(end, t.edge()))
}

// wrap continues the line in the next row, from column x of this one. A column
// too narrow for a wide character is erased, or it would join the line's text.
func (t *Terminal) wrap(x int) {
	r := t.cursorRow()
	r.erase(x, t.edge(), t.blank, t.cols)
	// Below the region, the last row has no next one to continue in.
	r.wrapped = !t.narrowed() && (t.cursor.y == t.bottom || t.cursor.y < t.rows-1)
	r.touch(t.cols)
	t.index()
	t.cursor.x = t.left
}

// previous returns the character before the cursor and its column, which is
// -1 at the left margin.
func (t *Terminal) previous() (c cell, x int) {
	cells, x := t.cursorRow().cells, t.cursor.next()-1
	if x < 0 || x >= len(cells) {
		return 0, x
	}
	if cells[x]&cellTail != 0 {
		x--
	}
	return cells[x], x
}

// afterJoiner reports that a character which would start a cell may instead
// continue the one before it.
func (t *Terminal) afterJoiner() bool {
	c, _ := t.previous()
	return c&cellCluster != 0 &&
		(t.modes&modeGraphemes != 0 || bytes.HasSuffix(clusterIn(t.clusters.entries, c), []byte(zeroWidthJoiner)))
}

// join adds r to the character before the cursor, if it belongs there.
func (t *Terminal) join(r rune, class runeClass) bool {
	c, x := t.previous()
	if x < 0 {
		return false
	}
	t.joined = utf8.AppendRune(t.appendText(t.joined[:0], c), r)
	if len(t.joined) > maxCluster || class != classMark && !oneCluster(t.joined) {
		return false
	}
	row := t.cursorRow()
	c = c&^cellValue | t.newCluster(t.joined)
	row.extend(x+1, t.cols)
	row.cells[x] = c
	row.touch(x)
	if c&cellWide == 0 && displaywidth.Bytes(t.joined) > 1 {
		t.widen(x, c|cellWide)
	}
	return true
}

// widen redraws the narrow character at column x as c, which a variation
// selector has made wide.
func (t *Terminal) widen(x int, c cell) {
	if x == t.edge()-1 {
		if t.modes&modeAutowrap == 0 {
			return
		}
		t.wrap(x)
		x = t.cursor.x
	}
	if t.modes&modeInsert != 0 {
		t.insertCells(t.cursorRow(), t.cursor.x, x+2-t.cursor.x, 0)
	}
	t.place(t.cursorRow(), x, c)
}

// repeat is REP, which works only straight after text.
func (t *Terminal) repeat(n int) {
	c, _ := t.previous()
	if !t.afterText || c.empty() {
		return
	}
	for n = min(n, t.cols*t.rows); n > 0; n-- {
		t.put(c & cellContent)
		if c&cellWide != 0 || t.modes&modeInsert != 0 {
			continue
		}
		// All but the last that fit in this row are filled in at once.
		r, x := t.cursorRow(), t.cursor.next()
		if run := min(n-1, t.edge()-x) - 1; run > 0 {
			r.erase(x, x+run, t.pen|c&cellContent, t.cols)
			t.cursor.x, n = x+run, n-run
		}
	}
}
