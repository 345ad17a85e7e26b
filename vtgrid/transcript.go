package vtgrid

import "bytes"

// Scope says which text a transcript holds.
type Scope uint8

const (
	// Everything includes what the screen showed at the start. Clearing the
	// screen erases what was on it.
	Everything Scope = iota
	// Changes holds, whole, the lines that are drawn on after the start, and
	// the cursor's line once a line feed ends it. Clearing hides nothing.
	Changes
	// Output is Changes without what lay before the cursor at the start.
	Output
	// Isolated is Output as a new terminal would draw it, with the cursor in
	// the same place: no earlier text, margin or mode can spoil it. Transcribe
	// resets the terminal to that end, so use it on a copy. Rows that scroll out
	// of a region are kept, even if it starts below the top.
	Isolated
	// Printed is Isolated with its lines just as they were printed: with the
	// blank lines at either end and the spaces at the end of a line. A last
	// line that no line feed has finished is given without endOfLine.
	Printed
)

type transcript struct {
	lines
	scope Scope
	text  []byte // reused for each row
	// fed and fedAt are those of the row being given.
	fed   bool
	fedAt uint32
}

// Transcribe starts a transcript, in place of any earlier one. From now on
// emit receives the text of the rows that leave the main screen, in pieces:
// a line is all the pieces up to one with endOfLine. Spaces at the end of a
// line, and blank lines before and after all the text, are left out, except
// from Printed.
// Pending gives the rest. A snapshot does not carry a transcript.
func (t *Terminal) Transcribe(scope Scope, emit func(text []byte, endOfLine bool)) {
	if scope >= Isolated {
		at := t.cursor
		t.transcript.emit = nil
		t.reset()
		t.cursor.setNext(at.next(), t.cols)
		t.cursor.y = at.y
	}
	t.transcript.lines, t.transcript.scope = lines{emit: emit}, scope
	for _, rows := range [...][]row{t.main.rows, t.alt.rows} {
		for y := range rows {
			rows[y].marks &^= touched | unfinished | given
			rows[y].hidden = 0
		}
	}
	switch rows, y := t.screen.rows, t.cursor.y; scope {
	case Changes:
		rows[y].marks |= unfinished
	case Output, Isolated, Printed:
		rows[y].hidden = uint16(t.cursor.next())
		for y--; y >= 0 && rows[y].wrapped; y-- {
			rows[y].hidden = uint16(t.cols)
		}
	}
}

// Pending gives emit the end of the transcript as it would be if the output
// stopped here, and changes nothing. It completes any line that Transcribe
// has begun, and ends its last line too, unless the scope is Printed.
//
// While the alternate screen shows, it gives that screen alone for Everything,
// and otherwise that screen's changed lines after those of the main screen.
func (t *Terminal) Pending(emit func(text []byte, endOfLine bool)) {
	out := t.transcript.lines
	out.emit = emit
	if y := t.cursor.y; t.transcript.scope == Printed && t.screen == &t.main && t.main.printedRows() == y+1 && t.main.rows[y].marks&fed == 0 {
		out.unended = &t.main.rows[y]
		t.transcribeRows(&out, t.main.rows, y+1, t.main.continued)
	} else if t.screen == &t.main || t.transcript.scope != Everything {
		t.transcribeScreen(&out, &t.main)
	}
	if t.screen == &t.alt {
		t.transcribeScreen(&lines{emit: emit}, &t.alt)
	}
}

func (t *Terminal) transcribeBeforeClear() {
	if t.transcript.emit != nil && t.transcript.scope != Everything {
		t.transcribeScreen(&t.transcript.lines, &t.main)
	}
}

// transcribeRegionTop gives out the n rows that are about to leave a region
// below the top, after any new ones above it.
func (t *Terminal) transcribeRegionTop(n int) {
	out, rows := &t.transcript.lines, t.main.rows
	if out.emit == nil || t.transcript.scope < Isolated || t.screen != &t.main || t.narrowed() {
		return
	}
	n = t.top + min(n, t.bottom+1-t.top)
	t.transcribeRows(out, rows, n, out.open)
	for y := range t.top {
		rows[y].marks = rows[y].marks&^touched | given
	}
}

func (t *Terminal) transcribeScreen(out *lines, s *screen) {
	n := s.usedRows()
	if t.transcript.scope == Printed && s == &t.main {
		n = s.printedRows()
	}
	t.transcribeRows(out, s.rows, n, s.continued)
	out.closeLine()
}

// printedRows is usedRows where spaces and line feeds count as text.
func (s *screen) printedRows() int {
	n := len(s.rows)
	for n > 0 && !s.rows[n-1].printed() {
		n--
	}
	return n
}

func (r *row) printed() bool {
	return r.marks&fed != 0 || len(r.inked()) > 0 || r.marks&overwritten == 0 && len(r.written()) > 0
}

// transcribeRows gives out those of the first n rows that are in scope.
func (t *Terminal) transcribeRows(out *lines, rows []row, n int, continued bool) {
	if !continued {
		out.closeLine()
	}
	skipUntil := 0
	for y := range n {
		r := &rows[y]
		if r.marks&(given|touched) == given {
			continue
		}
		if t.transcript.scope != Everything && !out.open && r.marks&touched == 0 && y >= skipUntil {
			skipUntil = y + untouchedLine(rows[y:])
		}
		// An untouched blank row is a blank line that output has passed over.
		if y < skipUntil && (r.wrapped || len(r.inked()) > 0) {
			out.blankLines = 0
			continue
		}
		cells := r.written()
		cells = cells[min(int(r.hidden), len(cells)):]
		if r.marks&tabbed != 0 && t.KeepTabs {
			t.transcript.text = t.appendTabbed(t.transcript.text[:0], cells)
		} else {
			t.transcript.text = t.appendText(t.transcript.text[:0], cells...)
		}
		t.transcript.fed, t.transcript.fedAt = r.marks&fed != 0, r.fedAt
		text, continues := t.transcript.text, r.wrapped || r == out.unended
		exact := t.transcript.scope == Printed && t.screen == &t.main
		// Spaces that were drawn over text are there to erase it.
		if !exact || r.marks&overwritten != 0 {
			text = bytes.TrimRight(text, " ")
		}
		out.add(text, len(t.transcript.text)-len(text), continues, exact && t.transcript.fed && !continues)
	}
}

// untouchedLine counts the rows of the first line, or is 0 if any is touched.
func untouchedLine(rows []row) int {
	for y := range rows {
		if rows[y].marks&touched != 0 {
			return 0
		}
		if !rows[y].wrapped {
			return y + 1
		}
	}
	return len(rows)
}

// lines joins rows into lines. It holds blanks back, as counts, until text
// follows them.
type lines struct {
	emit       func(text []byte, endOfLine bool)
	blankLines int
	spaces     int
	started    bool // some text has been emitted
	open       bool // the last row was wrapped
	partial    bool // some text of the open line has been emitted
	unended    *row // the last row, if it is not to end its line
}

// add takes a row's text, and the count of spaces after it. With keep, even an
// empty row is emitted at once.
func (l *lines) add(text []byte, spaces int, wrapped, keep bool) {
	if len(text) > 0 || keep {
		for ; l.blankLines > 0; l.blankLines-- {
			l.emit(nil, true)
		}
		for ; l.spaces > 0; l.spaces-- {
			l.emit(space[:], false)
		}
		l.emit(text, !wrapped)
		l.started, l.open, l.partial = true, wrapped, wrapped
	} else if l.open = true; !wrapped {
		l.closeLine()
	}
	if wrapped {
		l.spaces += spaces
	}
}

var space = [1]byte{' '}

// closeLine ends the open line, if there is one.
func (l *lines) closeLine() {
	if l.partial {
		l.emit(nil, true)
	} else if l.open && l.started {
		l.blankLines++
	}
	l.open, l.partial, l.spaces = false, false, 0
}
