package picture

import (
	"math"
	"slices"
)

// A path is an outline to be filled, in pixels from the top left of a cell. Shapes that are wound the
// same way add up, and one that is wound the other way makes a hole.
type path []segment

// A segment has SVG's letter for it: M starts a shape, L is a line and Q a curve.
type segment struct {
	op byte
	// via is a curve's control point.
	via, to point
}

type point struct{ x, y float64 }

func (p path) mapped(f func(point) point) path {
	p = slices.Clone(p)
	for i := range p {
		p[i].via, p[i].to = f(p[i].via), f(p[i].to)
	}
	return p
}

func (p path) moved(x, y float64) path {
	return p.mapped(func(at point) point { return point{at.x + x, at.y + y} })
}

// polygon takes x and y in turn.
func polygon(coordinates ...float64) (p path) {
	for i := 0; i < len(coordinates); i += 2 {
		p = append(p, segment{op: 'L', to: point{coordinates[i], coordinates[i+1]}})
	}
	p[0].op = 'M'
	return p
}

func rectangle(left, top, right, bottom float64) path {
	return polygon(left, top, right, top, right, bottom, left, bottom)
}

// stroke is a line through points, given as x and y in turn.
func stroke(width float64, coordinates ...float64) (p path) {
	for c := coordinates; len(c) >= 4; c = c[2:] {
		scale := width / 2 / math.Hypot(c[2]-c[0], c[3]-c[1])
		dx, dy := (c[3]-c[1])*scale, (c[0]-c[2])*scale
		p = append(p, polygon(c[0]+dx, c[1]+dy, c[2]+dx, c[3]+dy, c[2]-dx, c[3]-dy, c[0]-dx, c[1]-dy)...)
	}
	return p
}

// arc gives the corners of part of a circle. Angles are in turns, clockwise from the right.
func arc(x, y, radius, from, to float64, sides int) (coordinates []float64) {
	for i := range sides + 1 {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(i)/float64(sides)))
		coordinates = append(coordinates, x+radius*cos, y+radius*sin)
	}
	return coordinates
}

func disc(x, y, radius float64) path { return polygon(arc(x, y, radius, 0, 1, 16)...) }
