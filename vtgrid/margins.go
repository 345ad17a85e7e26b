package vtgrid

// An area is a rectangle of cells, with all four of its edges in it.
type area struct{ top, left, bottom, right int }

// page is what a program can address: the screen, or in origin mode the region.
func (t *Terminal) page() area {
	if t.modes&modeOrigin != 0 {
		return area{t.top, t.left, t.bottom, t.right}
	}
	return area{0, 0, t.rows - 1, t.cols - 1}
}

func (t *Terminal) clearMargins() { t.top, t.left, t.bottom, t.right = 0, 0, t.rows-1, t.cols-1 }

// setRegion is DECSTBM, with rows counted from 1.
func (t *Terminal) setRegion(top, bottom int) {
	if bottom = min(bottom, t.rows); top < bottom {
		t.top, t.bottom = top-1, bottom-1
		t.moveTo(0, 0)
	}
}

// setMargins is DECSLRM, with columns counted from 1.
func (t *Terminal) setMargins(left, right int) {
	if right = min(right, t.cols); left < right {
		t.left, t.right = left-1, right-1
		t.moveTo(0, 0)
	}
}

// narrowed reports that the region is not as wide as the screen. Its rows then
// neither join into lines nor scroll off.
func (t *Terminal) narrowed() bool { return t.right-t.left < t.cols-1 }

// inMargins reports that the cursor is between the left and right margins.
func (t *Terminal) inMargins() bool { return t.cursor.x >= t.left && t.cursor.x <= t.right }

func (t *Terminal) inRegion() bool {
	return t.cursor.y >= t.top && t.cursor.y <= t.bottom && t.inMargins()
}

// edge is the first column that text at the cursor cannot reach.
func (t *Terminal) edge() int {
	if t.cursor.x > t.right {
		return t.cols
	}
	return t.right + 1
}

// copyCells puts n cells of one row at column x of another, or of the same.
// Half a wide character is not copied.
func (t *Terminal) copyCells(to *row, x int, from *row, fromX, n int) {
	if n <= 0 {
		return
	}
	from.extend(fromX+n, t.cols)
	cells := append(t.moving[:0], from.cells[fromX:fromX+n]...)
	t.moving = cells
	if cells[0]&cellTail != 0 {
		cells[0] = cells[0].style()
	}
	if cells[n-1]&cellWide != 0 {
		cells[n-1] = cells[n-1].style()
	}
	to.extend(x+n, t.cols)
	to.cut(x)
	to.cut(x + n)
	copy(to.cells[x:], cells)
	to.marks |= from.marks & tabbed
	to.touch(x)
}

// copyArea copies from to the place that lies dx right of it and dy below it.
func (t *Terminal) copyArea(from area, dx, dy int) {
	rows := t.screen.rows
	for i := range from.bottom + 1 - from.top {
		y := from.top + i
		if dy > 0 {
			y = from.bottom - i // so that no row is overwritten before it is read
		}
		t.copyCells(&rows[y+dy], from.left+dx, &rows[y], from.left, from.right+1-from.left)
	}
}

// scrollMargins moves a narrowed region, from row y on, n rows down or -n up.
func (t *Terminal) scrollMargins(y, n int) {
	height := t.bottom + 1 - y
	n = clamp(n, -height, height)
	t.copyArea(area{y + max(-n, 0), t.left, t.bottom - max(n, 0), t.right}, 0, n)
	if n > 0 {
		t.paintRectangle(area{y, t.left, y + n - 1, t.right}, t.blank)
	} else {
		t.paintRectangle(area{t.bottom + 1 + n, t.left, t.bottom, t.right}, t.blank)
	}
}

// insertCells opens n columns at x, and pushes cells out at the cursor's edge.
func (t *Terminal) insertCells(r *row, x, n int, blank cell) {
	edge := t.edge()
	if edge == t.cols {
		r.insert(x, n, blank, t.cols)
		return
	}
	n = min(n, edge-x)
	t.copyCells(r, x+n, r, x, edge-x-n)
	r.erase(x, x+n, blank, t.cols)
}

// removeCells closes n columns at x, and blanks come in at the cursor's edge.
func (t *Terminal) removeCells(r *row, x, n int, blank cell) {
	edge := t.edge()
	if edge == t.cols {
		r.remove(x, n, blank, t.cols)
		return
	}
	n = min(n, edge-x)
	t.copyCells(r, x, r, x+n, edge-x-n)
	r.erase(edge-n, edge, blank, t.cols)
}

// shiftColumns applies insertCells or removeCells to every row of the region.
func (t *Terminal) shiftColumns(shift func(r *row, x, n int, blank cell), x, n int) {
	if !t.inRegion() {
		return
	}
	for y := t.top; y <= t.bottom; y++ {
		shift(&t.screen.rows[y], x, n, t.blank)
	}
}

func (t *Terminal) backIndex() {
	if t.cursor.x == t.left {
		t.shiftColumns(t.insertCells, t.left, 1)
	} else {
		t.moveLeft(1)
	}
}

func (t *Terminal) forwardIndex() {
	if t.cursor.x == t.right {
		t.shiftColumns(t.removeCells, t.left, 1)
	} else {
		t.moveTo(t.cursor.x+1, t.cursor.y)
	}
}
