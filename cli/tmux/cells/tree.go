package cells

import (
	"math"
	"slices"

	"tty7/internal/split"
)

// Tree is the layout as a tab stores it, in halves and ratios.
func (c *Cell) Tree() split.Node {
	if c.isLeaf() {
		return split.NewLeaf(c.Pane)
	}
	// Halving keeps the tree shallow, and its ratios within their limits.
	half := len(c.Kids) / 2
	a, b := join(c.Axis, c.Kids[:half]...), join(c.Axis, c.Kids[half:]...)
	ratio := float64(a.Size[c.Axis]+titleRows(c.Axis)) / float64(c.Size[c.Axis]-1+2*titleRows(c.Axis))
	node := &split.Split{Axis: split.Horizontal, Ratio: min(max(ratio, split.MinRatio), split.MaxRatio), A: a.Tree(), B: b.Tree()}
	if c.Axis == Y {
		node.Axis = split.Vertical
	}
	return split.Node{Split: node}
}

// titleRows is what each side of a split has beyond its panes. A ratio counts the title above each.
func titleRows(axis Axis) int {
	if axis == Y {
		return 1
	}
	return 0
}

// Measure is a tab's tree with the sizes that its panes have. It is Valid if they add up.
func Measure(node split.Node, sizeOf func(pane uint64) Size) *Cell {
	if node.Split == nil {
		return Leaf(node.Leaf.Pane, sizeOf(node.Leaf.Pane))
	}
	return flatten(axisOf(node), Measure(node.Split.A, sizeOf), Measure(node.Split.B, sizeOf))
}

// Fit shares a size out by a tab's ratios. It grows if the panes need it.
func Fit(node split.Node, size Size) *Cell {
	if node.Split == nil {
		return Leaf(node.Leaf.Pane, Size{max(1, size[X]), max(1, size[Y])})
	}
	axis := axisOf(node)
	size[axis.other()] = max(size[axis.other()], least(node, axis.other()))
	room := max(size[axis], least(node, axis)) - 1
	a, b := size, size
	a[axis] = int(math.Round(float64(room+2*titleRows(axis))*node.Split.Ratio)) - titleRows(axis)
	a[axis] = min(max(a[axis], least(node.Split.A, axis)), room-least(node.Split.B, axis))
	b[axis] = room - a[axis]
	return flatten(axis, Fit(node.Split.A, a), Fit(node.Split.B, b))
}

func least(node split.Node, axis Axis) int {
	if node.Split == nil {
		return 1
	}
	a, b := least(node.Split.A, axis), least(node.Split.B, axis)
	if axisOf(node) == axis {
		return a + 1 + b
	}
	return max(a, b)
}

func axisOf(node split.Node) Axis {
	if node.Split.Axis == split.Horizontal {
		return X
	}
	return Y
}

// flatten joins two sides, whose own kids become siblings if they lie the same way.
func flatten(axis Axis, a, b *Cell) *Cell {
	kids := func(side *Cell) []*Cell {
		if side.isLeaf() || side.Axis != axis {
			return []*Cell{side}
		}
		return side.Kids
	}
	return join(axis, slices.Concat(kids(a), kids(b))...)
}
