// Package cells is the arithmetic of a tmux window: a tree of rectangles in whole cells, with one
// cell of border between neighbours. Each operation gives the sizes that tmux 3.6 gives.
//
// A tree is changed in place, and its root keeps its address.
package cells

import (
	"errors"
	"iter"
	"slices"
)

// An Axis indexes a Size.
type Axis int

const (
	X Axis = iota
	Y
)

func (a Axis) other() Axis { return 1 - a }

// Size is a width and a height, or a column and a row.
type Size [2]int

// A Cell is a pane, or Kids that lie one after another along Axis.
type Cell struct {
	Size Size
	Pane uint64
	Axis Axis
	Kids []*Cell
}

// ErrNoSpace is a split that would leave some pane without a cell.
var ErrNoSpace = errors.New("no space for new pane")

// Leaf is the tree of one pane.
func Leaf(pane uint64, size Size) *Cell { return &Cell{Size: size, Pane: pane} }

func (c *Cell) isLeaf() bool { return len(c.Kids) == 0 }

// Clone shares nothing with c.
func (c *Cell) Clone() *Cell {
	copied := &Cell{Size: c.Size, Pane: c.Pane, Axis: c.Axis}
	for _, kid := range c.Kids {
		copied.Kids = append(copied.Kids, kid.Clone())
	}
	return copied
}

// Leaves gives each pane's cell, in reading order, and its top left corner.
func (c *Cell) Leaves() iter.Seq2[*Cell, Size] {
	return func(yield func(*Cell, Size) bool) { c.walk(Size{}, yield) }
}

func (c *Cell) walk(at Size, yield func(*Cell, Size) bool) bool {
	if c.isLeaf() {
		return yield(c, at)
	}
	for _, kid := range c.Kids {
		if !kid.walk(at, yield) {
			return false
		}
		at[c.Axis] += kid.Size[c.Axis] + 1
	}
	return true
}

// Panes lists them in reading order.
func (c *Cell) Panes() (panes []uint64) {
	for leaf := range c.Leaves() {
		panes = append(panes, leaf.Pane)
	}
	return panes
}

// Find is a pane's cell, or nil, and its corner.
func (c *Cell) Find(pane uint64) (*Cell, Size) {
	for leaf, at := range c.Leaves() {
		if leaf.Pane == pane {
			return leaf, at
		}
	}
	return nil, Size{}
}

// A step is a cell and the index of one of its kids.
type step struct {
	parent *Cell
	index  int
}

// ancestors leads from a pane's parent out to the root. It is empty for the root, and for no pane.
func (c *Cell) ancestors(pane uint64) []step {
	for i, kid := range c.Kids {
		if inner := kid.ancestors(pane); inner != nil || kid.isLeaf() && kid.Pane == pane {
			return append(inner, step{c, i})
		}
	}
	return nil
}

// Valid reports that every pane has room and that the sizes add up.
func (c *Cell) Valid() bool {
	if c.isLeaf() {
		return c.Size[X] > 0 && c.Size[Y] > 0
	}
	across := c.Axis.other()
	return c.span() == c.Size[c.Axis] && !slices.ContainsFunc(c.Kids, func(kid *Cell) bool {
		return kid.Size[across] != c.Size[across] || !kid.Valid()
	})
}

// span is the length of the kids and the borders between them.
func (c *Cell) span() int {
	length := len(c.Kids) - 1
	for _, kid := range c.Kids {
		length += kid.Size[c.Axis]
	}
	return length
}

// slack is how much a cell can shrink.
func (c *Cell) slack(axis Axis) (total int) {
	if c.isLeaf() {
		return max(0, c.Size[axis]-1)
	}
	for i, kid := range c.Kids {
		switch slack := kid.slack(axis); {
		case c.Axis == axis:
			total += slack
		case i == 0 || slack < total:
			total = slack
		}
	}
	return total
}

// grow changes a length, by no less than minus its slack. Kids take turns, a cell at a time.
func (c *Cell) grow(axis Axis, by int) {
	c.Size[axis] += by
	if c.isLeaf() || c.Axis != axis {
		for _, kid := range c.Kids {
			kid.grow(axis, by)
		}
		return
	}
	unit := 1
	if by < 0 {
		unit = -1
	}
	for i := 0; by != 0; i = (i + 1) % len(c.Kids) {
		if kid := c.Kids[i]; unit > 0 || kid.slack(axis) > 0 {
			kid.grow(axis, unit)
			by -= unit
		}
	}
}

// Resize brings the window as near to a size as its panes allow.
func (c *Cell) Resize(size Size) {
	for _, axis := range [...]Axis{X, Y} {
		c.grow(axis, max(size[axis]-c.Size[axis], -c.slack(axis)))
	}
}

// Remove gives a pane's room to the neighbour before it, or else after it. The only pane stays.
func (c *Cell) Remove(pane uint64) {
	path := c.ancestors(pane)
	if path == nil {
		return
	}
	parent, index := path[0].parent, path[0].index
	freed := parent.Kids[index].Size[parent.Axis] + 1
	parent.Kids = slices.Delete(parent.Kids, index, index+1)
	parent.Kids[max(0, index-1)].grow(parent.Axis, freed)
	if len(parent.Kids) == 1 {
		*parent = *parent.Kids[0]
	}
}

// along is the innermost step towards a pane that lies along an axis.
func (c *Cell) along(pane uint64, axis Axis) (step, bool) {
	for _, s := range c.ancestors(pane) {
		if s.parent.Axis == axis {
			return s, true
		}
	}
	return step{}, false
}

// SetLength moves a pane's border to give it a length, as far as the others allow.
func (c *Cell) SetLength(pane uint64, axis Axis, length int) {
	if s, found := c.along(pane, axis); found {
		by := length - s.parent.Kids[s.index].Size[axis]
		if s.index == len(s.parent.Kids)-1 {
			by = -by
		}
		c.MoveBorder(pane, axis, by)
	}
}

// MoveBorder moves the border after a pane, or before it if it is the last, right or down.
func (c *Cell) MoveBorder(pane uint64, axis Axis, by int) {
	s, found := c.along(pane, axis)
	if !found {
		return
	}
	kids := s.parent.Kids
	border := min(s.index+1, len(kids)-1)
	before := slices.Clone(kids[:border])
	slices.Reverse(before)
	// The nearest give first. A pane that grows also takes from those behind it.
	taker, givers := before[0], slices.Concat(kids[border:], before[1:])
	if by < 0 {
		taker, givers, by = kids[border], before, -by
	}
	for _, giver := range givers {
		given := min(by, giver.slack(axis))
		taker.grow(axis, given)
		giver.grow(axis, -given)
		by -= given
	}
}

// Spread evens out a pane and its neighbours, or if they are even, the cells around them.
func (c *Cell) Spread(pane uint64) {
	for _, s := range c.ancestors(pane) {
		if s.parent.even() {
			return
		}
	}
}

// even gives the kids equal lengths if they can take them, and reports whether that changed any.
func (c *Cell) even() (changed bool) {
	count, room := len(c.Kids), c.Size[c.Axis]-len(c.Kids)+1
	changes := make([]int, count)
	for i, kid := range c.Kids {
		if changes[i] = room/count - kid.Size[c.Axis]; i < room%count {
			changes[i]++
		}
		if -changes[i] > kid.slack(c.Axis) {
			return false
		}
	}
	for i, kid := range c.Kids {
		kid.grow(c.Axis, changes[i])
		changed = changed || changes[i] != 0
	}
	return changed
}
