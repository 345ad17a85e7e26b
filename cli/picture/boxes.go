package picture

import (
	"math"
	"slices"
)

// boxArms has, for each character from U+2500 on, the weight of its left, right, upper and lower
// arms: 1 light, 2 heavy and 3 double.
const boxArms = "" +
	"1100 2200 0011 0022 1100 2200 0011 0022 1100 2200 0011 0022 0101 0201 0102 0202 " +
	"1001 2001 1002 2002 0110 0210 0120 0220 1010 2010 1020 2020 0111 0211 0121 0112 " +
	"0122 0221 0212 0222 1011 2011 1021 1012 1022 2021 2012 2022 1101 2101 1201 2201 " +
	"1102 2102 1202 2202 1110 2110 1210 2210 1120 2120 1220 2220 1111 2111 1211 2211 " +
	"1121 1112 1122 2121 1221 2112 1212 2221 2212 2122 1222 2222 1100 2200 0011 0022 " +
	"3300 0033 0301 0103 0303 3001 1003 3003 0310 0130 0330 3010 1030 3030 0311 0133 " +
	"0333 3011 1033 3033 3301 1103 3303 3310 1130 3330 3311 1133 3333 0101 1001 1010 " +
	"0110 0000 0000 0000 1000 0010 0100 0001 2000 0020 0200 0002 1200 0012 2100 0021 "

const (
	light = 1 + iota
	heavy
	double
)

// The middle of the pixel that light lines run through.
const midX, midY = cellWidth/2 - 0.5, cellHeight/2 - 0.5

func boxOutline(r rune) (p path) {
	var arms [4]int
	for i := range arms {
		arms[i] = int(boxArms[5*int(r-0x2500)+i] - '0')
	}
	left, right, up, down := arms[0], arms[1], arms[2], arms[3]
	switch {
	case r >= '┄' && r <= '┋':
		return dashes(3+int(r-'┄')/4, left, up)
	case r >= '╌' && r <= '╏':
		return dashes(2, left, up)
	case r >= '╭' && r <= '╰':
		return roundCorner(float64(right-left), float64(down-up))
	case r >= '╱' && r <= '╳':
		if r != '╲' {
			p = stroke(1, cellWidth, 0, 0, cellHeight)
		}
		if r != '╱' {
			p = append(p, stroke(1, 0, 0, cellWidth, cellHeight)...)
		}
		return p
	}
	for _, line := range armLines(left, right, up, down) {
		p = append(p, stroke(line.width, 0, midY+line.aside, midX+line.reach, midY+line.aside)...)
	}
	for _, line := range armLines(right, left, up, down) {
		p = append(p, stroke(line.width, cellWidth, midY+line.aside, midX-line.reach, midY+line.aside)...)
	}
	for _, line := range armLines(up, down, left, right) {
		p = append(p, stroke(line.width, midX+line.aside, 0, midX+line.aside, midY+line.reach)...)
	}
	for _, line := range armLines(down, up, left, right) {
		p = append(p, stroke(line.width, midX+line.aside, cellHeight, midX+line.aside, midY-line.reach)...)
	}
	return p
}

// An armLine runs from a cell's edge, so far aside from the centre and so far past it.
type armLine struct{ width, aside, reach float64 }

// armLines draws one arm, given the arm across from it and those on its two sides.
func armLines(weight, opposite, before, after int) []armLine {
	const gap = 2 // from the centre to each line of a double arm
	crossing := max(before, after)
	// cover is how far past the centre the arms that cross this one extend.
	cover := [...]float64{0.5, 0.5, 1.5, gap + 0.5}[crossing]
	switch weight {
	case 0:
		return nil
	case double:
		// Each line turns the corner into a double arm on its own side, and otherwise goes on.
		reach := func(side int) float64 {
			if side == double {
				return 0.5 - gap
			}
			return cover
		}
		return []armLine{{1, -gap, reach(before)}, {1, gap, reach(after)}}
	}
	if before == double && after == double && opposite == 0 {
		cover = 0.5 - gap
	}
	return []armLine{{lineWidth(weight), 0, cover}}
}

func lineWidth(weight int) float64 { return float64(2*weight - 1) }

func dashes(count, across, upright int) (p path) {
	for i := range count {
		from, to := (float64(i)+0.15)/float64(count), (float64(i)+0.8)/float64(count)
		if across != 0 {
			p = append(p, stroke(lineWidth(across), from*cellWidth, midY, to*cellWidth, midY)...)
		} else {
			p = append(p, stroke(lineWidth(upright), midX, from*cellHeight, midX, to*cellHeight)...)
		}
	}
	return p
}

// roundCorner joins the edges that lie in these directions, each 1 or -1.
func roundCorner(dx, dy float64) path {
	const radius = 4
	line := []float64{cellWidth * (1 + dx) / 2, midY}
	for corner := range slices.Chunk(arc(radius, radius, radius, 0.75, 0.5, 5), 2) {
		line = append(line, midX+dx*corner[0], midY+dy*corner[1])
	}
	return stroke(1, append(line, midX, cellHeight*(1+dy)/2)...)
}

// blockOutline draws U+2580 to U+259F, but for the shades.
func blockOutline(r rune) (p path) {
	const w, h = cellWidth, cellHeight
	// From ▖ on, these are the quarters of each: 1 and 2 above, 4 and 8 below.
	quarters := [...]int{4, 8, 1, 13, 9, 7, 11, 2, 6, 14}
	switch {
	case r == '▀':
		return rectangle(0, 0, w, h/2)
	case r <= '█':
		return rectangle(0, math.Round(h*float64('█'-r)/8), w, h)
	case r <= '▏':
		return rectangle(0, 0, math.Round(w*float64('▐'-r)/8), h)
	case r == '▐':
		return rectangle(w/2, 0, w, h)
	case r == '▔':
		return rectangle(0, 0, w, 2)
	case r == '▕':
		return rectangle(w-1, 0, w, h)
	case r < '▖':
		return rectangle(0, 0, w, h)
	}
	for i := range 4 {
		if x, y := float64(i%2*w/2), float64(i/2*h/2); quarters[r-'▖']>>i&1 != 0 {
			p = append(p, rectangle(x, y, x+w/2, y+h/2)...)
		}
	}
	return p
}

// brailleOutline has a dot for each bit: three down the left, three down the right, then the last row.
func brailleOutline(r rune) (p path) {
	for bit, at := range [8][2]float64{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r>>bit&1 != 0 {
			p = append(p, disc(2.5+5*at[0], 2.5+5*at[1], 1.5)...)
		}
	}
	return p
}
