package cells

import (
	"slices"
	"strconv"
	"strings"
)

// Presets names the built-in layouts, in the order in which next-layout goes through them.
var Presets = [...]string{
	"even-horizontal", "even-vertical", "main-horizontal", "main-horizontal-mirrored", "main-vertical", "main-vertical-mirrored", "tiled",
}

// Preset arranges two panes or more, in a window that grows if they need it. option gives the
// window's options.
func Preset(name string, panes []uint64, size Size, option func(name string) string) *Cell {
	switch name {
	case "even-horizontal":
		return row(panes, X, size)
	case "even-vertical":
		return row(panes, Y, size)
	case "tiled":
		most, _ := strconv.Atoi(option("tiled-layout-max-columns"))
		return tiled(panes, size, most)
	}
	axis, dimension, usual := Y, "height", 24
	if strings.HasPrefix(name, "main-vertical") {
		axis, dimension, usual = X, "width", 80
	}
	room := size[axis] - 1
	main, err := Length(option("main-pane-"+dimension), room, 0, room)
	if err != nil {
		main = usual
	}
	other, _ := Length(option("other-pane-"+dimension), room, 0, room)
	if other > 0 && room-other >= main {
		main = room - other
	}
	main = max(1, min(main, room-1))
	size[axis] = max(1, room-main)
	others := row(panes[1:], axis.other(), size)
	first := Leaf(panes[0], others.Size)
	first.Size[axis] = main
	if strings.HasSuffix(name, "-mirrored") {
		return join(axis, others, first)
	}
	return join(axis, first, others)
}

// join is the parent of kids whose sizes are set. One kid is its own parent.
func join(axis Axis, kids ...*Cell) *Cell {
	if len(kids) == 1 {
		return kids[0]
	}
	parent := &Cell{Size: kids[0].Size, Axis: axis, Kids: kids}
	parent.Size[axis] = parent.span()
	return parent
}

func leaves(panes []uint64, size Size) (kids []*Cell) {
	for _, pane := range panes {
		kids = append(kids, Leaf(pane, size))
	}
	return kids
}

func row(panes []uint64, axis Axis, size Size) *Cell {
	size[axis] = max(size[axis], 2*len(panes)-1)
	parent := join(axis, leaves(panes, size)...)
	if parent.Size = size; !parent.isLeaf() {
		parent.even()
	}
	return parent
}

func tiled(panes []uint64, size Size, mostColumns int) *Cell {
	count := Size{1, 1}
	for count[X]*count[Y] < len(panes) {
		if count[Y]++; count[X]*count[Y] < len(panes) && (mostColumns == 0 || count[X] < mostColumns) {
			count[X]++
		}
	}
	var tile Size
	for axis := range size {
		size[axis] = max(size[axis], 2*count[axis]-1)
		tile[axis] = (size[axis] - count[axis] + 1) / count[axis]
	}
	// What does not divide goes to the last of each row, and to the last row.
	fill := func(axis Axis, kids []*Cell) *Cell {
		kids[len(kids)-1].grow(axis, size[axis]+1-len(kids)*(tile[axis]+1))
		return join(axis, kids...)
	}
	var rows []*Cell
	for some := range slices.Chunk(panes, count[X]) {
		rows = append(rows, fill(X, leaves(some, tile)))
	}
	return fill(Y, rows)
}

// A NumberError is tmux's word for what is wrong with a number.
type NumberError string

func (e NumberError) Error() string { return string(e) }

// Number reads a whole number in a range.
func Number(text string, least, most int) (int, error) {
	n, err := strconv.Atoi(strings.TrimLeft(text, " "))
	switch {
	case err != nil && n == 0:
		return 0, NumberError("invalid")
	case n < least:
		return 0, NumberError("too small")
	case n > most:
		return 0, NumberError("too large")
	}
	return n, nil
}

// Length reads a number of cells, or a percentage of whole.
func Length(text string, whole, least, most int) (int, error) {
	if percent, is := strings.CutSuffix(text, "%"); is {
		n, err := Number(percent, 0, 100)
		if err != nil {
			return 0, err
		}
		text = strconv.Itoa(whole * n / 100)
	}
	return Number(text, least, most)
}
