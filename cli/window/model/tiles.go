package model

import (
	"image"
	"math"
	"strings"

	"tty7/internal/split"
)

// This file lays a tab's split tree out in cells.
//
// The top row of each tile is its title, which is also the border with the tile above. Tiles side
// by side have one column between them. Where there is no room a tile is empty, never negative.

// The least that a tile can use: a wide character, and a title over one row.
const (
	minCols = 2
	minRows = 2
)

// A Tile is a pane's area, with its title.
type Tile struct {
	Pane uint64
	Area image.Rectangle
}

// Body is where the pane's screen goes.
func (t Tile) Body() image.Rectangle {
	body := t.Area
	body.Min.Y = min(body.Min.Y+1, body.Max.Y)
	return body
}

// Usable reports whether a pane can have the tile's size.
func (t Tile) Usable() bool { return t.Area.Dx() >= minCols && t.Area.Dy() >= minRows }

// A Border divides the Area of the split that Path leads to.
type Border struct {
	Path string
	Axis split.Axis
	Area image.Rectangle
	Line image.Rectangle
}

// A Layout has its tiles in tree order, and its borders with the outermost first.
type Layout struct {
	Tiles   []Tile
	Borders []Border
}

// Arrange fits the tree into area.
func Arrange(root split.Node, area image.Rectangle) Layout {
	var layout Layout
	layout.place(root, "", area)
	return layout
}

func (l *Layout) place(node split.Node, path string, area image.Rectangle) {
	if node.Leaf != nil {
		l.Tiles = append(l.Tiles, Tile{node.Leaf.Pane, area})
	}
	if node.Split == nil {
		return
	}
	a, b, line := area, area, area
	room := length(area, node.Split.Axis)
	first := int(math.Round(float64(room) * node.Split.Ratio))
	first = min(first, room-least(node.Split.B, node.Split.Axis))
	first = min(max(first, least(node.Split.A, node.Split.Axis)), room)
	if node.Split.Axis == split.Horizontal {
		a.Max.X = area.Min.X + first
		b.Min.X = min(a.Max.X+1, area.Max.X)
		line.Min.X, line.Max.X = a.Max.X, b.Min.X
	} else {
		a.Max.Y = area.Min.Y + first
		b.Min.Y = a.Max.Y
		line.Min.Y, line.Max.Y = b.Min.Y, min(b.Min.Y+1, area.Max.Y)
	}
	l.Borders = append(l.Borders, Border{path, node.Split.Axis, area, line})
	l.place(node.Split.A, path+"a", a)
	l.place(node.Split.B, path+"b", b)
}

// length is what a split of area has to share out.
func length(area image.Rectangle, axis split.Axis) int {
	if axis == split.Horizontal {
		return max(0, area.Dx()-1)
	}
	return area.Dy()
}

// least is the length along axis at which every tile of node is usable.
func least(node split.Node, axis split.Axis) int {
	switch {
	case node.Split == nil && axis == split.Horizontal:
		return minCols
	case node.Split == nil:
		return minRows
	}
	a, b := least(node.Split.A, axis), least(node.Split.B, axis)
	switch {
	case node.Split.Axis != axis:
		return max(a, b)
	case axis == split.Horizontal:
		return a + 1 + b
	}
	return a + b
}

// Ratio is the ratio that puts the border at the point.
func (b Border) Ratio(at image.Point) float64 {
	offset := at.Sub(b.Area.Min)
	first := offset.Y
	if b.Axis == split.Horizontal {
		first = offset.X
	}
	return float64(first) / float64(max(1, length(b.Area, b.Axis)))
}

// Find is the pane's tile.
func (l Layout) Find(pane uint64) (Tile, bool) {
	for _, tile := range l.Tiles {
		if tile.Pane == pane {
			return tile, true
		}
	}
	return Tile{}, false
}

// TileAt is the tile that holds the point.
func (l Layout) TileAt(at image.Point) (Tile, bool) {
	for _, tile := range l.Tiles {
		if at.In(tile.Area) {
			return tile, true
		}
	}
	return Tile{}, false
}

// BorderAt is the border that holds the point.
func (l Layout) BorderAt(at image.Point) (Border, bool) {
	for _, border := range l.Borders {
		if at.In(border.Line) {
			return border, true
		}
	}
	return Border{}, false
}

// Around is the innermost border on the axis of a split that holds the tile at path.
func (l Layout) Around(path string, axis split.Axis) (found Border, ok bool) {
	for _, border := range l.Borders {
		if border.Axis == axis && strings.HasPrefix(path, border.Path) {
			found, ok = border, true
		}
	}
	return found, ok
}

// Beside is the next tile in the direction of a unit step, level with the point, which is in the
// tile that the search starts from. Past an edge it comes in again on the other side.
func (l Layout) Beside(from image.Point, step image.Point) (Tile, bool) {
	start, ok := l.TileAt(from)
	if !ok {
		return Tile{}, false
	}
	var whole image.Rectangle
	for _, tile := range l.Tiles {
		whole = whole.Union(tile.Area)
	}
	for at := from.Add(step).Mod(whole); at != from; at = at.Add(step).Mod(whole) {
		if tile, ok := l.TileAt(at); ok && tile.Pane != start.Pane {
			return tile, true
		}
	}
	return Tile{}, false
}
