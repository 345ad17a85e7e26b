package vtgrid

// CursorShape is numbered as in DECSCUSR.
type CursorShape uint8

const (
	CursorDefault CursorShape = iota
	CursorBlinkingBlock
	CursorBlock
	CursorBlinkingUnderline
	CursorUnderline
	CursorBlinkingBar
	CursorBar
)

// Cursor is the caret as a viewer sees it.
type Cursor struct {
	Col, Row int
	Visible  bool
	Shape    CursorShape
}

// Cursor returns the caret, which is always on the screen.
func (t *Terminal) Cursor() Cursor {
	return Cursor{Col: t.cursor.x, Row: t.cursor.y, Visible: t.modes&modeCursorVisible != 0, Shape: t.shape}
}

type cursor struct {
	x, y        int
	pendingWrap bool // the last column has been filled, and the cursor is still on it
	style       rendition
	charsets    charsets
}

// next is the column after what was last printed: one past the margin if a
// wrap is pending.
func (c *cursor) next() int {
	if c.pendingWrap {
		return c.x + 1
	}
	return c.x
}

// setNext is the inverse of next.
func (c *cursor) setNext(x, cols int) {
	c.x, c.pendingWrap = min(x, cols-1), x >= cols
}

type savedCursor struct {
	cursor
	origin bool
}

func (t *Terminal) saveCursor() {
	t.screen.saved = savedCursor{t.cursor, t.modes&modeOrigin != 0}
}

func (t *Terminal) restoreCursor() {
	saved := t.screen.saved
	t.modes.set(modeOrigin, saved.origin)
	t.cursor = saved.cursor
	t.moveTo(saved.x, saved.y)
	t.updatePen()
}

func (t *Terminal) inRegion() bool { return t.cursor.y >= t.top && t.cursor.y <= t.bottom }

// originRow is the row that a program addresses as the first.
func (t *Terminal) originRow() int {
	if t.modes&modeOrigin != 0 {
		return t.top
	}
	return 0
}

// moveTo stops at the edges of the screen, or in origin mode of the region.
func (t *Terminal) moveTo(x, y int) {
	if t.modes&modeOrigin != 0 {
		y = clamp(y, t.top, t.bottom)
	}
	t.cursor.x, t.cursor.y = clamp(x, 0, t.cols-1), clamp(y, 0, t.rows-1)
	t.cursor.pendingWrap, t.addressed = false, false
}

// moveDown goes to column x, n rows down or -n rows up, and does not pass a
// margin from inside.
func (t *Terminal) moveDown(x, n int) {
	y := t.cursor.y + n
	if t.cursor.y >= t.top {
		y = max(y, t.top)
	}
	if t.cursor.y <= t.bottom {
		y = min(y, t.bottom)
	}
	t.moveTo(x, y)
}

func (t *Terminal) moveLeft(n int) {
	x, y := t.cursor.x-n, t.cursor.y
	if both := modeReverseWrap | modeAutowrap; t.modes&both == both {
		for x = t.cursor.next() - n; x < 0 && y > 0 && t.screen.rows[y-1].wrapped; y-- {
			x += t.cols
		}
	}
	t.moveTo(x, y)
}

// index moves down a row, and scrolls at the bottom of the region.
func (t *Terminal) index() {
	t.cursor.pendingWrap = false
	if t.cursor.y == t.bottom {
		t.scrollUp(1)
	} else if t.cursor.y < t.rows-1 {
		t.cursor.y++
	}
}

func (t *Terminal) lineFeed() {
	r := t.cursorRow()
	if r.marks&unfinished != 0 {
		r.marks |= touched
	}
	if t.cursor.y == t.bottom {
		r.wrapped = false // a new row comes between it and its continuation
	}
	t.index()
}

func (t *Terminal) carriageReturn() {
	t.cursor.x, t.cursor.pendingWrap, t.addressed = 0, false, false
}

func (t *Terminal) reverseIndex() {
	if t.cursor.y == t.top {
		t.insertRows(t.top, 1)
	}
	t.moveDown(t.cursor.x, -1)
}

// setRegion is DECSTBM, with rows counted from 1.
func (t *Terminal) setRegion(top, bottom int) {
	if bottom = min(bottom, t.rows); top < bottom {
		t.top, t.bottom = top-1, bottom-1
		t.moveTo(0, 0)
	}
}
