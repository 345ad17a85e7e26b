package picture

import (
	"slices"

	"tty7/vtgrid"
)

// drawnOutline has the characters that must meet their neighbours, and the symbols that prompts and
// agents use and the font lacks.
func drawnOutline(r rune) (path, bool) {
	switch {
	case r >= 0x2500 && r < 0x2580:
		return boxOutline(r), true
	case r >= 0x2580 && r < 0x25a0:
		return blockOutline(r), true
	case r >= 0x2800 && r < 0x2900:
		return brailleOutline(r), true
	}
	p := symbolOutline(r)
	return p, p != nil
}

func symbolOutline(r rune) path {
	const w, h, x, y = cellWidth, cellHeight, cellWidth / 2, cellHeight / 2
	tick := stroke(1.4, 1.5, 10.5, 4, 14, 9, 6)
	cross := func(reach float64) path {
		return slices.Concat(stroke(1.4, x-reach, y-reach, x+reach, y+reach), stroke(1.4, x+reach, y-reach, x-reach, y+reach))
	}
	// A regular polygon, with a corner so many turns from the right.
	corners := func(sides int, turn float64) []float64 { return arc(x, y, 4.6, turn, turn+1, sides) }
	square, ring := stroke(1, arc(x, y, 5.66, 0.125, 1.125, 4)...), stroke(1, arc(x, y, 4, 0, 1, 16)...)
	switch r {
	case '❯', '❱', '⟩', '➤':
		return stroke(1.8, 3, 5, 7.5, y, 3, 15)
	case '❮', '❰', '⟨':
		return stroke(1.8, 7, 5, 2.5, y, 7, 15)
	case '✓', '✔':
		return tick
	case '✗', '✘', '✕', '✖', '⨯':
		return cross(3.5)
	case '☐', '◻', '▢':
		return square
	case '☑':
		return slices.Concat(square, tick)
	case '☒':
		return slices.Concat(square, cross(2.5))
	case '◼', '⏹':
		return rectangle(1, 6, 9, 14)
	case '⏸':
		return slices.Concat(rectangle(2, 6, 4, 14), rectangle(6, 6, 8, 14))
	case '⏺', '⬤', '●':
		return disc(x, y, 4.2)
	case '◯', '○':
		return ring
	case '◉', '◎', '⦿':
		return slices.Concat(ring, disc(x, y, 2.2))
	case '◐', '◓', '◑', '◒':
		turn := map[rune]float64{'◐': 0.25, '◓': 0.5, '◑': 0.75}[r]
		return slices.Concat(ring, polygon(arc(x, y, 4, turn, turn+0.5, 8)...))
	case '▶', '▸', '⏵':
		return polygon(corners(3, 0)...)
	case '◀', '◂', '⏴':
		return polygon(corners(3, 0.5)...)
	case '▴':
		return polygon(corners(3, 0.75)...)
	case '▾':
		return polygon(corners(3, 0.25)...)
	case '▷', '▹':
		return stroke(1, corners(3, 0)...)
	case '◁', '◃':
		return stroke(1, corners(3, 0.5)...)
	case '△', '▵':
		return stroke(1, corners(3, 0.75)...)
	case '▽', '▿':
		return stroke(1, corners(3, 0.25)...)
	case '◆':
		return polygon(corners(4, 0)...)
	case '◇':
		return stroke(1, corners(4, 0)...)
	case '★', '☆':
		return star(5, 2.1)
	case '✦', '✧', '✢':
		return star(4, 1.6)
	case '✻', '✶', '✱':
		return star(6, 1.8)
	case '✽', '✳', '✴', '❋':
		return star(8, 1.8)
	case '⚠':
		return slices.Concat(stroke(1, x, 4, 9.7, 15, 0.3, 15, x, 4), stroke(1.2, x, 8, x, 11.5), disc(x, 13.2, 0.8))
	case 'ℹ':
		return slices.Concat(stroke(2, x, 8, x, 15), disc(x, 5, 1.3))
	case '⏎', '↵':
		return slices.Concat(stroke(1, 8.5, 6, 8.5, 12.5, 2, 12.5), polygon(0.5, 12.5, 4, 10, 4, 15))
	case '↳':
		return slices.Concat(stroke(1, 1.5, 6, 1.5, 12.5, 8, 12.5), polygon(9.5, 12.5, 6, 15, 6, 10))
	case '➜', '➔', '⇒':
		return slices.Concat(stroke(1.6, 0.5, y, 7, y), polygon(10, y, 5.5, 13.5, 5.5, 6.5))
	case '⎿':
		return stroke(1, midX, 0, midX, 14.5, w, 14.5)
	case '⎺', '⎻', '⎼', '⎽':
		top := [...]float64{0, 5, 14, 19}[r-'⎺']
		return rectangle(0, top, w, top+1)
	// The separators of Powerline.
	case 0xe0b0:
		return polygon(0, 0, w, y, 0, h)
	case 0xe0b1:
		return stroke(1, 0, 0, w, y, 0, h)
	case 0xe0b2:
		return polygon(w, 0, w, h, 0, y)
	case 0xe0b3:
		return stroke(1, w, 0, 0, y, w, h)
	}
	return nil
}

func star(points int, waist float64) path {
	var corners []float64
	for i := range 2 * points {
		turn := 0.75 + float64(i)/float64(2*points)
		corners = append(corners, arc(cellWidth/2, cellHeight/2, [2]float64{5.2, waist}[i%2], turn, turn, 1)[:2]...)
	}
	return polygon(corners...)
}

// A rule is a line through a cell. The first are vtgrid's kinds of underline.
type rule uint8

const (
	ruleStrike = rule(vtgrid.UnderlineDashed) + 1 + iota
	ruleOver
	ruleBarCaret
	ruleLowCaret
)

func (r rule) outline(width float64) (p path) {
	const under = baseline + 2
	level := func(top float64) path { return rectangle(0, top, width, top+1) }
	broken := func(period, length float64) path {
		for x := 0.0; x < width; x += period {
			p = append(p, rectangle(x, under, x+length, under+1)...)
		}
		return p
	}
	switch r {
	case rule(vtgrid.UnderlineDouble):
		return slices.Concat(level(under-1), level(under+1))
	case rule(vtgrid.UnderlineCurly):
		var wave []float64
		for i := 0; float64(i)*2.5 <= width; i++ {
			wave = append(wave, float64(i)*2.5, under-0.5+float64(i%2*2))
		}
		return stroke(1, wave...)
	case rule(vtgrid.UnderlineDotted):
		return broken(2, 1)
	case rule(vtgrid.UnderlineDashed):
		return broken(5, 3)
	case ruleStrike:
		return level(cellHeight / 2)
	case ruleOver:
		return level(0)
	case ruleBarCaret:
		return rectangle(0, 0, 2, cellHeight)
	case ruleLowCaret:
		return rectangle(0, cellHeight-2, width, cellHeight)
	}
	return level(under)
}
