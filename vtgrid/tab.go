package vtgrid

import "math"

// tabStops has a bit for each column of the widest screen, so that resizing
// leaves it alone.
type tabStops [maxSize / 8]byte

func defaultTabs() (tabs tabStops) {
	for i := range tabs {
		tabs[i] = 1
	}
	return tabs
}

func (s *tabStops) has(x int) bool { return s[x/8]&(1<<(x%8)) != 0 }
func (s *tabStops) add(x int)      { s[x/8] |= 1 << (x % 8) }
func (s *tabStops) remove(x int)   { s[x/8] &^= 1 << (x % 8) }

// wrapBeforeTab is mode 41. Without it a tab leaves a pending wrap pending.
func (t *Terminal) wrapBeforeTab() {
	if both := modeTabWraps | modeAutowrap; t.cursor.pendingWrap && t.modes&both == both {
		t.wrap(t.cursor.next())
	}
}

func (t *Terminal) tabForward(n int) {
	t.wrapBeforeTab()
	c := &t.cursor
	c.x = min(c.x, t.right)
	for n > 0 && c.x < t.right {
		if c.x++; t.tabs.has(c.x) {
			n--
		}
	}
}

func (t *Terminal) tabBack(n int) {
	x := t.cursor.x
	for n > 0 && x > 0 {
		if x--; t.tabs.has(x) {
			n--
		}
	}
	t.moveTo(x, t.cursor.y)
}

// The content of the blank cells that a tab passed over. They are a tab only
// while the whole run stands, and spaces once a part is overwritten.
const (
	tabPart  cell = 1 << iota // all of them
	tabFirst                  // with tabPart
	tabLast                   // with tabPart
)

func (c cell) inTab() bool { return c&cellContent&^(tabFirst|tabLast) == tabPart }

// tab is HT. On the alternate screen, or over text, it only moves the cursor.
func (t *Terminal) tab() {
	t.wrapBeforeTab()
	from := t.cursor.x
	t.tabForward(1)
	r, to := t.cursorRow(), t.cursor.x
	if t.screen != &t.main || to < from {
		return
	}
	if from == to {
		t.countTab()
		return
	}
	if len(r.inked()) == 0 {
		r.marks |= touched // a line of tabs alone is output too
	}
	r.extend(to, t.cols)
	cells := r.cells[from:to]
	for _, c := range cells {
		if c&cellContent > ' ' {
			return
		}
	}
	for x, c := range cells {
		cells[x] = c.style() | tabPart
	}
	cells[0] |= tabFirst
	cells[len(cells)-1] |= tabLast
	r.marks |= tabbed
}

// countTab notes a tab at the margin, which has no cells of its own, on the
// character before it.
func (t *Terminal) countTab() {
	t.updatePen() // makes room in the table
	c, x := t.previous()
	if style := t.renditionOf(c); !c.empty() && style.tabs < math.MaxUint8 {
		style.tabs++
		if c.blank() {
			c = t.newCluster(space[:]) // so that it is not trimmed with the spaces that end a line
		}
		r := t.cursorRow()
		r.cells[x] = t.styleID(style) | c&cellContent
		r.marks |= tabbed
	}
}

// tabWidth counts the cells of the whole tab that cells begin with, if any.
func tabWidth(cells []cell) int {
	want := tabPart | tabFirst
	for x, c := range cells {
		if c&cellContent&^tabLast != want {
			break
		}
		if c&tabLast != 0 {
			return x + 1
		}
		want = tabPart
	}
	return 0
}

// appendTabbed is appendText with tabs as they were printed.
func (t *Terminal) appendTabbed(dst []byte, cells []cell) []byte {
	start := 0
	for x := 0; x < len(cells); x++ {
		if width := tabWidth(cells[x:]); width > 0 {
			dst = append(t.appendText(dst, cells[start:x]...), '\t')
			x += width - 1
			start = x + 1
		}
		for range min(cells[x].width(), 1) * int(t.extrasOf(cells[x]).tabs) {
			dst = append(t.appendText(dst, cells[start:x+1]...), '\t')
			start = x + 1
		}
	}
	return t.appendText(dst, cells[start:]...)
}
