package vtgrid

// Resize changes the size of the screen and resets the scroll region. The main
// screen's lines are wrapped anew, and rows that no longer fit scroll off the
// top. The alternate screen is cropped, since its program will redraw it.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == t.cols && rows == t.rows {
		return
	}
	if t.screen == &t.main {
		t.reflowMain(cols, rows, &t.cursor, &t.main.saved.cursor)
	} else {
		t.reflowMain(cols, rows, &t.main.saved.cursor)
		t.alt.rows = t.alt.rows[max(t.cursor.y+1-rows, 0):]
		t.cursor.confine(cols, rows)
	}
	t.alt.crop(cols, rows)
	t.cols, t.rows = cols, rows
	t.clearMargins()
	t.redraw = true
}

func (c *cursor) confine(cols, rows int) {
	c.setNext(min(c.next(), cols-1), cols)
	c.y = clamp(c.y, 0, rows-1)
}

func (s *screen) crop(cols, rows int) {
	s.saved.confine(cols, rows)
	if s.rows == nil {
		return
	}
	cropped := make([]row, rows)
	for y := range copy(cropped, s.rows) {
		r := &cropped[y]
		r.cut(cols)
		if r.wrapped = false; r.cells != nil {
			r.cells = append(make([]cell, 0, cols), r.cells[:min(len(r.cells), cols)]...)
		}
	}
	s.rows, s.track = cropped, nil
}

// reflowMain keeps each cursor by the character that it was at. Blank rows
// below the first cursor are given up before any row scrolls off.
func (t *Terminal) reflowMain(cols, rows int, cursors ...*cursor) {
	s := &t.main
	used := max(s.usedRows(), cursors[0].y+1)
	flow := reflow{cols: cols, rows: make([]row, 1, rows)}
	moved := make([]cursor, len(cursors))
	for y := range s.rows {
		r, keep := &s.rows[y], 0
		if y == cursors[0].y {
			keep = cursors[0].next()
		}
		flow.add(r, keep)
		for i, c := range cursors {
			if c.y == y {
				moved[i] = flow.locate(*c)
			}
		}
		if y < used {
			flow.needed = len(flow.rows)
		}
		if !r.wrapped {
			flow.rows = append(flow.rows, row{})
		}
	}
	excess := max(flow.needed-rows, 0)
	if excess > 0 {
		t.scrollOff(flow.rows, excess)
		s.continued = flow.rows[excess-1].wrapped
	}
	s.rows, s.track = make([]row, rows), nil
	copy(s.rows, flow.rows[excess:])
	s.breakAbove(rows)
	for i, c := range moved {
		c.y = clamp(c.y-excess, 0, rows-1)
		*cursors[i] = c
	}
}

// A reflow lays old rows out at a new width.
type reflow struct {
	cols   int
	rows   []row   // the last is being filled
	needed int     // how many of them must be kept
	places []place // where each column of the last old row went, and its end
}

type place struct{ x, y int }

// add appends an old row. Blanks that end a line are kept as far as they fit,
// and take a new row only if they were typed before column keep.
func (f *reflow) add(old *row, keep int) {
	n := len(old.written())
	if !old.wrapped {
		n = max(len(old.inked()), min(n, keep))
	}
	f.places = f.places[:0]
	r := &f.rows[len(f.rows)-1]
	r.marks |= old.marks
	tabEnd := 0
	for x, c := range old.cells[:n] {
		if width := tabWidth(old.cells[x:n]); width > 0 {
			tabEnd = x + width
		}
		switch full := len(r.cells)+c.width() > f.cols; {
		case full && x < tabEnd && c&tabFirst == 0:
			// A tab stops at the margin, as it would have if printed here.
			r.cells[f.cols-1] = c.style() | r.cells[f.cols-1]&cellContent | tabLast
			f.places = append(f.places, place{f.cols, len(f.rows) - 1})
			continue
		case full:
			r.wrapped = true
			f.rows = append(f.rows, row{marks: old.marks})
			r = &f.rows[len(f.rows)-1]
		}
		if x >= tabEnd && c&cellContent < ' ' {
			c = c.style() | ' ' // or a gap would vanish if it came to end a row
		}
		f.places = append(f.places, place{len(r.cells), len(f.rows) - 1})
		r.extend(0, f.cols)
		r.cells = append(r.cells, c)
		if x < int(old.hidden) && int(r.hidden) == len(r.cells)-1 {
			r.hidden = uint16(len(r.cells))
		}
	}
	f.places = append(f.places, place{len(r.cells), len(f.rows) - 1})
	if blanks := old.cells[n:]; !old.wrapped && len(blanks) > 0 {
		r.extend(0, f.cols)
		r.cells = append(r.cells, blanks[:min(len(blanks), f.cols-len(r.cells))]...)
	}
}

// locate moves a cursor that was in the row last added.
func (f *reflow) locate(c cursor) cursor {
	x := min(c.next(), len(f.places)-1)
	to := f.places[x]
	c.setNext(to.x+c.next()-x, f.cols)
	c.y = to.y
	return c
}
