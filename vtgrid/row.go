package vtgrid

// A row stores cells only as far as something was put; the rest are empty and
// plain. So an unused row costs no memory, and clearing one costs no time.
type row struct {
	cells   []cell // nil, or with room for the screen's width
	wrapped bool   // its line continues in the next row
	marks   rowMarks
	hidden  uint16 // leading columns that the transcript leaves out
	fedAt   uint32 // the low half of the offset at which it was marked fed
}

type rowMarks uint8

const (
	damaged     rowMarks = 1 << iota // changed since ClearDamage
	touched                          // changed since Transcribe
	unfinished                       // held the cursor at Transcribe
	given                            // in the transcript as it stands, unless touched
	tabbed                           // may hold a tab
	fed                              // a line feed has left it since it last changed
	overwritten                      // text was drawn over its text, as a progress bar's is
)

// touch records a change from column x on.
func (r *row) touch(x int) {
	r.marks = r.marks&^fed | damaged | touched
	r.hidden = min(r.hidden, uint16(x))
}

// extend makes the row store at least n cells, on a screen cols wide.
func (r *row) extend(n, cols int) {
	if r.cells == nil {
		r.cells = make([]cell, 0, cols)
	}
	if stored := len(r.cells); stored < n {
		r.cells = r.cells[:n]
		clear(r.cells[stored:])
	}
}

// cut erases a wide character that straddles the left edge of column x.
func (r *row) cut(x int) {
	if x < len(r.cells) && r.cells[x]&cellTail != 0 {
		r.cells[x-1] = r.cells[x-1].style()
		r.cells[x] = r.cells[x].style()
	}
}

func fill(cells []cell, with cell) {
	for x := range cells {
		cells[x] = with
	}
}

// reset makes the row a new one, filled with blank.
func (r *row) reset(blank cell, cols int) {
	r.cells = r.cells[:0]
	r.wrapped, r.marks, r.hidden = false, damaged, 0
	if blank != 0 {
		r.extend(cols, cols)
		fill(r.cells, blank)
	}
}

// erase fills the columns from x up to end with blank.
func (r *row) erase(x, end int, blank cell, cols int) {
	if x >= end || blank == 0 && x >= len(r.cells) {
		return
	}
	r.touch(x)
	r.cut(x)
	r.cut(end)
	if blank == 0 && end >= len(r.cells) {
		r.cells = r.cells[:x]
		return
	}
	r.extend(end, cols)
	fill(r.cells[x:end], blank)
}

// insert opens n blank columns at x. Cells pushed past the margin are lost.
func (r *row) insert(x, n int, blank cell, cols int) {
	n = min(n, cols-x)
	if x < len(r.cells) {
		r.cut(x)
		r.cut(cols - n)
		r.extend(min(len(r.cells)+n, cols), cols)
		copy(r.cells[x+n:], r.cells[x:])
		clear(r.cells[x : x+n])
	}
	r.erase(x, x+n, blank, cols)
}

// remove closes n columns at x, and blanks come in at the margin.
func (r *row) remove(x, n int, blank cell, cols int) {
	n = min(n, cols-x)
	if x < len(r.cells) {
		r.touch(x)
		r.cut(x)
		r.cut(x + n)
		moved := copy(r.cells[x:], r.cells[min(x+n, len(r.cells)):])
		r.cells = r.cells[:x+moved]
	}
	r.erase(cols-n, cols, blank, cols)
}

// written is the row up to its last cell that holds a character.
func (r *row) written() []cell {
	n := len(r.cells)
	for n > 0 && r.cells[n-1].empty() {
		n--
	}
	return r.cells[:n]
}

// inked is the row up to its last character other than a space.
func (r *row) inked() []cell {
	n := len(r.cells)
	for n > 0 && r.cells[n-1].blank() {
		n--
	}
	return r.cells[:n]
}
