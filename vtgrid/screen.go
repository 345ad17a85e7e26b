package vtgrid

import "slices"

// A screen is the main or the alternate one.
type screen struct {
	rows      []row // nil for an alternate screen that is not in use
	track     []row // what rows slides along, once the screen has scrolled
	continued bool  // the top row continues a row that has scrolled off
	saved     savedCursor
	keys      keyStack
}

// slide moves the top row to the bottom. Moving the window and not the rows
// makes a line feed cost the same at any height.
func (s *screen) slide() {
	n := len(s.rows)
	if cap(s.rows) == n {
		if len(s.track) != 2*n {
			s.track = make([]row, 2*n)
		}
		s.rows = s.track[:copy(s.track, s.rows)]
	}
	s.rows = append(s.rows, s.rows[0])[1:]
}

// breakAbove ends the line that runs into row y from above.
func (s *screen) breakAbove(y int) {
	if y == 0 {
		s.continued = false
	} else {
		s.rows[y-1].wrapped = false
	}
}

// rotate moves the first n rows to the end.
func rotate(rows []row, n int) {
	switch last := len(rows) - 1; n {
	case 1:
		first := rows[0]
		copy(rows, rows[1:])
		rows[last] = first
	default:
		slices.Reverse(rows[:n])
		slices.Reverse(rows[n:])
		slices.Reverse(rows)
	}
}

func (t *Terminal) cursorRow() *row { return &t.screen.rows[t.cursor.y] }

// scrollUp scrolls the region by n rows. Those that leave the top of the main
// screen have scrolled off, even if the region stops short of the bottom.
func (t *Terminal) scrollUp(n int) {
	s := t.screen
	if t.top > 0 || t.narrowed() {
		t.transcribeRegionTop(n)
		t.deleteRows(t.top, n)
		return
	}
	n = min(n, t.bottom+1)
	if s == &t.main {
		t.scrollOff(s.rows, n)
	}
	continued := s.rows[n-1].wrapped
	if n == 1 && t.bottom == t.rows-1 {
		s.rows[0].reset(t.blank, t.cols)
		s.slide()
		t.redraw = true
	} else {
		t.deleteRows(0, n)
	}
	s.continued = continued
}

// scrollOff hands over the first n of the main screen's rows.
func (t *Terminal) scrollOff(rows []row, n int) {
	if t.transcript.emit != nil {
		t.transcribeRows(&t.transcript.lines, rows, n, t.main.continued)
	}
	if t.OnScrollOff != nil {
		for y := range n {
			t.scrolled = t.appendCells(t.scrolled[:0], rows[y].cells)
			t.OnScrollOff(t.scrolled, rows[y].wrapped)
		}
	}
}

// deleteRows removes n rows at y, and pulls up the rest of the region.
func (t *Terminal) deleteRows(y, n int) {
	if t.narrowed() {
		t.scrollMargins(y, -n)
		return
	}
	rows := t.screen.rows[y : t.bottom+1]
	n = min(n, len(rows))
	t.eraseRows(y, y+n)
	rotate(rows, n)
	t.redraw = true
}

// insertRows opens n rows at y, and pushes down the rest of the region.
func (t *Terminal) insertRows(y, n int) {
	if t.narrowed() {
		t.scrollMargins(y, n)
		return
	}
	rows := t.screen.rows[y : t.bottom+1]
	n = min(n, len(rows))
	t.screen.breakAbove(y)
	t.eraseRows(t.bottom+1-n, t.bottom+1)
	rotate(rows, len(rows)-n)
	t.redraw = true
}

// eraseRows blanks the rows from y up to end.
func (t *Terminal) eraseRows(y, end int) {
	if y < end {
		t.screen.breakAbove(y)
	}
	for ; y < end; y++ {
		t.screen.rows[y].reset(t.blank, t.cols)
	}
}

func (t *Terminal) clearScreen() {
	if t.screen == &t.main {
		t.transcribeBeforeClear()
		if t.ScrollOnClear {
			t.scrollOff(t.main.rows, t.main.usedRows())
		}
	}
	t.eraseRows(0, t.rows)
}

// The parameter of ED and EL.
const (
	eraseAfter = iota
	eraseBefore
	eraseAll
	eraseHistory
)

func (t *Terminal) eraseLine(part int) {
	x, end := 0, t.cols
	switch part {
	case eraseAfter:
		x = t.cursor.next()
	case eraseBefore:
		end = t.cursor.x + 1
	case eraseAll:
	default:
		return
	}
	if end-x == t.cols {
		t.eraseRows(t.cursor.y, t.cursor.y+1)
		return
	}
	r := t.cursorRow()
	r.erase(x, end, t.blank, t.cols)
	if part == eraseAfter && x < end {
		r.wrapped = false
	}
}

func (t *Terminal) eraseDisplay(part int) {
	// Going home and erasing below clears the screen. Arriving there by CR or
	// cursor-up is a progress display that happens to start in the top row.
	home := t.addressed && t.cursor.x == 0 && t.cursor.y == 0
	switch {
	case part == eraseAll || part == eraseAfter && home:
		t.clearScreen()
	case part == eraseAfter:
		t.eraseLine(part)
		t.eraseRows(t.cursor.y+1, t.rows)
	case part == eraseBefore:
		t.eraseLine(part)
		t.eraseRows(0, t.cursor.y)
	case part == eraseHistory:
		notify(t.OnEraseHistory)
	}
}

// alignmentTest is DECALN, which fills the screen with E.
func (t *Terminal) alignmentTest() {
	t.clearMargins()
	t.modes &^= modeOrigin
	t.moveTo(0, 0)
	t.clearScreen()
	for y := range t.screen.rows {
		t.screen.rows[y].erase(0, t.cols, 'E', t.cols)
	}
}

func (t *Terminal) useAltScreen(on bool) {
	t.screen, t.redraw = &t.main, true
	if on {
		t.screen = &t.alt
		if t.alt.rows == nil {
			t.alt.rows = make([]row, t.rows)
		}
	}
}
