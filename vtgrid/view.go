package vtgrid

import (
	"bytes"
	"unicode/utf8"
)

// Cell is one column of a row.
type Cell struct {
	Text  string // a grapheme cluster; a space if blank; "" if Width is 0
	Width int    // 1, or 2 and then 0 for the halves of a wide character
	Style Style
}

// Span is a stretch of one row in one style.
type Span struct {
	Row, Col, Width int
	Text            string
	Style           Style
}

// Cell returns the cell at a position, which must be on the screen.
func (t *Terminal) Cell(col, row int) Cell {
	if cells := t.screen.rows[row].cells; col < len(cells) {
		return t.export(cells[col])
	}
	return t.export(0)
}

// AppendRow appends a row's cells, one a column. It may stop short of the
// margin, in which case the rest are blank and plain.
func (t *Terminal) AppendRow(dst []Cell, row int) []Cell {
	return t.appendCells(dst, t.screen.rows[row].cells)
}

// Wrapped reports that a row's line continues in the next row.
func (t *Terminal) Wrapped(row int) bool { return t.screen.rows[row].wrapped }

func (t *Terminal) appendCells(dst []Cell, cells []cell) []Cell {
	start := len(dst)
	for _, c := range cells {
		dst = append(dst, t.export(c))
	}
	for x := 0; t.KeepTabs && x < len(cells); x++ {
		for part := range tabWidth(cells[x:]) {
			if dst[start+x+part].Text = ""; part == 0 {
				dst[start+x].Text = "\t"
			}
		}
	}
	return dst
}

func (t *Terminal) export(c cell) Cell {
	var text [utf8.UTFMax]byte
	return Cell{Text: string(t.appendText(text[:0], c)), Width: c.width(), Style: t.styleOf(c)}
}

// Damaged reports that a row may look different since ClearDamage.
func (t *Terminal) Damaged(row int) bool {
	return t.redraw || t.screen.rows[row].marks&damaged != 0
}

// ClearDamage says that the screen has been drawn.
func (t *Terminal) ClearDamage() {
	t.redraw = false
	for y := range t.screen.rows {
		t.screen.rows[y].marks &^= damaged
	}
}

// ScreenLines returns the text of the rows on show, less trailing blanks and
// the blank rows at the bottom.
func (t *Terminal) ScreenLines() []string {
	lines := make([]string, t.screen.usedRows())
	var text []byte
	for y := range lines {
		text = t.appendText(text[:0], t.screen.rows[y].inked()...)
		lines[y] = string(bytes.TrimRight(text, " "))
	}
	// Tabs count as ink, and show nothing.
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// usedRows counts the rows down to the last that shows text.
func (s *screen) usedRows() int {
	n := len(s.rows)
	for n > 0 && len(s.rows[n-1].inked()) == 0 {
		n--
	}
	return n
}

// Spans returns the parts of the screen that are not plain, in reading order.
func (t *Terminal) Spans() []Span {
	spans := []Span{}
	for y := range t.screen.rows {
		cells := t.screen.rows[y].cells
		for x, end := 0, 0; x < len(cells); x = end {
			style := t.styleOf(cells[x])
			for end = x + 1; end < len(cells) && t.styleOf(cells[end]) == style; {
				end++
			}
			if style != (Style{}) {
				text := string(t.appendText(nil, cells[x:end]...))
				spans = append(spans, Span{Row: y, Col: x, Width: end - x, Text: text, Style: style})
			}
		}
	}
	return spans
}
