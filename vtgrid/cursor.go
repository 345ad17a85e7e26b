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
	pendingWrap bool // the last column, or the right margin, has been filled, and the cursor is still on it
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
	t.screen.saved.style.link = 0
}

func (t *Terminal) restoreCursor() {
	saved := t.screen.saved
	t.modes.set(modeOrigin, saved.origin)
	saved.style.link = t.cursor.style.link
	t.cursor = saved.cursor
	t.moveTo(saved.x, saved.y)
	t.updatePen()
}

// moveTo stops at the edges of the screen, or in origin mode of the region.
func (t *Terminal) moveTo(x, y int) {
	if t.modes&modeOrigin != 0 {
		x, y = clamp(x, t.left, t.right), clamp(y, t.top, t.bottom)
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

// moveLeft stops at the left margin, or with reverse wrap goes on from the
// right margin of the row above, and from the top row to the bottom one.
func (t *Terminal) moveLeft(n int) {
	c, left := t.cursor, t.left
	if c.x < left {
		left = 0
	}
	both := modeReverseWrap | modeAutowrap
	switch x := c.next() - n; {
	case t.modes&both != both:
		t.moveTo(max(c.x-n, left), c.y)
	case x >= left:
		t.moveTo(x, c.y)
	case c.x == t.left && c.y == t.top:
		t.moveTo(t.right, t.bottom)
	default:
		width := t.right + 1 - left
		area := width * t.rows
		at := ((c.y*width+x-left)%area + area) % area
		t.moveTo(left+at%width, at/width)
	}
}

// index moves down a row, and scrolls at the bottom of the region.
func (t *Terminal) index() {
	t.cursor.pendingWrap = false
	if t.cursor.y == t.bottom {
		if t.inMargins() {
			t.scrollUp(1)
		}
	} else if t.cursor.y < t.rows-1 {
		t.cursor.y++
	}
}

func (t *Terminal) lineFeed() {
	r := t.cursorRow()
	if r.marks&unfinished != 0 {
		r.marks |= touched
	}
	if r.marks&fed == 0 {
		r.marks, r.fedAt = r.marks|fed, uint32(t.Offset())
	}
	if t.cursor.y == t.bottom && !t.narrowed() {
		r.wrapped = false // a new row comes between it and its continuation
	}
	t.index()
}

func (t *Terminal) carriageReturn() {
	x := t.left
	if t.cursor.x < x && t.modes&modeOrigin == 0 {
		x = 0
	}
	t.cursor.x, t.cursor.pendingWrap, t.addressed = x, false, false
}

func (t *Terminal) reverseIndex() {
	if t.cursor.y == t.top && t.inMargins() {
		t.insertRows(t.top, 1)
	}
	t.moveDown(t.cursor.x, -1)
}
