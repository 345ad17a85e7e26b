package vtgrid

import (
	"unicode"

	"tty7/vtgrid/parser"
)

// rectangle reads the four parameters from i on. One that is inside out comes
// back with no rows.
func (t *Terminal) rectangle(p *parser.Parser, i int) area {
	page := t.page()
	a := area{
		top:    min(page.top+p.Param(i, 1)-1, page.bottom),
		left:   min(page.left+p.Param(i+1, 1)-1, page.right),
		bottom: min(page.top+p.Param(i+2, maxSize)-1, page.bottom),
		right:  min(page.left+p.Param(i+3, maxSize)-1, page.right),
	}
	if a.left > a.right {
		a.bottom = -1
	}
	return a
}

func (t *Terminal) paintRectangle(a area, with cell) {
	for y := a.top; y <= a.bottom; y++ {
		t.screen.rows[y].erase(a.left, a.right+1, with, t.cols)
	}
}

func (t *Terminal) fillRectangle(a area, r rune) {
	if r <= unicode.MaxLatin1 && !unicode.IsControl(r) {
		charsets := t.cursor.charsets
		t.paintRectangle(a, t.pen|cell(charsets.translate(r)))
	}
}

func (t *Terminal) copyRectangle(p *parser.Parser) {
	const targetRow, targetColumn = 5, 6 // after the source and its page
	from, page := t.rectangle(p, 0), t.page()
	dy := min(page.top+p.Param(targetRow, 1)-1, page.bottom) - from.top
	dx := min(page.left+p.Param(targetColumn, 1)-1, page.right) - from.left
	from.bottom, from.right = min(from.bottom, page.bottom-dy), min(from.right, page.right-dx)
	t.copyArea(from, dx, dy)
}

// eraseRectangleText leaves styles, and the cells that DECSCA protects.
func (t *Terminal) eraseRectangleText(a area) {
	for y := a.top; y <= a.bottom; y++ {
		r := &t.screen.rows[y]
		for x := a.left; x <= a.right && x < len(r.cells); x++ {
			if c := r.cells[x]; !c.empty() && (t.protection != protectFromSelective || !t.extrasOf(c).protected) {
				r.erase(x, x+1, c.style()|' ', t.cols)
			}
		}
	}
}

// restyleRectangle sets and clears attributes, or reverses them. Unless DECSACE
// has asked for a rectangle, it runs from corner to corner as text does.
func (t *Terminal) restyleRectangle(p *parser.Parser, reverse bool) {
	a := t.rectangle(p, 0)
	codes := []uint16{0}
	if params := p.Params(); len(params) > 4 {
		codes = params[4:]
	}
	t.updatePen() // makes room in the table
	for y := a.top; y <= a.bottom; y++ {
		x, end := a.left, a.right+1
		if t.modes&modeRectangular == 0 && y > a.top {
			x = 0
		}
		if t.modes&modeRectangular == 0 && y < a.bottom {
			end = t.cols
		}
		r := &t.screen.rows[y]
		r.extend(end, t.cols)
		r.marks |= damaged
		t.restyle(r, x, end, func(s *rendition) {
			for _, code := range codes {
				s.changeAttribute(code, reverse)
			}
		})
	}
}

// restyle changes the style of the characters that start from column x up to end.
func (t *Terminal) restyle(r *row, x, end int, change func(*rendition)) {
	from, to := ^cell(0), cell(0)
	for ; x < end; x++ {
		c := r.cells[x]
		if c&cellTail != 0 {
			continue
		}
		if c.style() != from {
			style := t.renditionOf(c)
			change(&style)
			from, to = c.style(), t.styleID(style)
		}
		r.cells[x] = to | c&cellContent
		if c&cellWide != 0 {
			r.cells[x+1] = to | cellTail
		}
	}
}

// changeAttribute applies one of the few SGR codes that a rectangle takes.
func (s *rendition) changeAttribute(code uint16, reverse bool) {
	const underline, off = 4, 20
	if code == 0 {
		for _, each := range [...]uint16{1, underline, 5, 7} {
			s.setAttribute(each, reverse && !s.hasAttribute(each))
		}
		return
	}
	switch code {
	case 1, underline, 5, 7, 8:
		s.setAttribute(code, !reverse || !s.hasAttribute(code))
	case 22:
		s.setAttribute(1, reverse && s.hasAttribute(1))
	case off + underline, 25, 27, 28:
		s.setAttribute(code-off, reverse && s.hasAttribute(code-off))
	}
}

func (s *rendition) hasAttribute(code uint16) bool {
	return s.Attrs&sgrAttrs[code].set != 0 || code == 4 && s.Underline != UnderlineNone
}

func (s *rendition) setAttribute(code uint16, on bool) {
	switch {
	case code == 4 && on:
		s.Underline = UnderlineSingle
	case code == 4:
		s.Underline = UnderlineNone
	case on:
		s.Attrs |= sgrAttrs[code].set
	default:
		s.Attrs &^= sgrAttrs[code].set
	}
}
