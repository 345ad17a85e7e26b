package vtgrid

// protection says what protected cells are safe from. As in xterm it holds for
// all of them, and follows the last sequence that asked for any.
type protection uint8

const (
	protectNothing       protection = iota
	protectFromSelective            // DECSCA: DECSED, DECSEL and DECSERA
	protectFromAll                  // SPA: ED, EL and ECH, and their selective forms
)

func (t *Terminal) protect(kind protection, on bool) {
	t.protection, t.cursor.style.protected = kind, on
	t.updatePen()
}

// erase is ED or EL, by its final byte, and may spare protected cells.
func (t *Terminal) erase(final byte, part int, spare bool) {
	switch {
	case spare && part <= eraseAll:
		t.eraseUnprotected(part, final == 'J')
	case final == 'J':
		t.eraseDisplay(part)
	default:
		t.eraseLine(part)
	}
}

func (t *Terminal) eraseUnprotected(part int, display bool) {
	x, end := 0, t.cols
	switch part {
	case eraseAfter:
		x = t.cursor.next()
	case eraseBefore:
		end = t.cursor.x + 1
	}
	t.eraseCells(t.cursorRow(), x, end, true)
	for y := 0; display && y < t.rows; y++ {
		if y < t.cursor.y && part != eraseAfter || y > t.cursor.y && part != eraseBefore {
			t.eraseCells(&t.screen.rows[y], 0, t.cols, true)
		}
	}
}

// eraseCells blanks the columns from x up to end, and may spare protected ones.
func (t *Terminal) eraseCells(r *row, x, end int, spare bool) {
	for at := x; spare && at < min(end, len(r.cells)); at++ {
		if t.extrasOf(r.cells[at]).protected {
			r.erase(x, at, t.blank, t.cols)
			x = at + 1
		}
	}
	r.erase(x, end, t.blank, t.cols)
}
