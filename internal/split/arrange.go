package split

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Layout is a rule for arranging any number of panes. The names are tmux's.
type Layout string

const (
	EvenHorizontal Layout = "even-horizontal" // side by side
	EvenVertical   Layout = "even-vertical"   // one above another
	MainHorizontal Layout = "main-horizontal" // the first on top, and the rest side by side below it
	MainVertical   Layout = "main-vertical"   // the first on the left, and the rest stacked beside it
	Tiled          Layout = "tiled"           // a grid
)

// mainShare is the first pane's share in the layouts that have a main pane.
const mainShare = 0.6

// Layouts lists them in the order of tmux's keys M-1 to M-5.
func Layouts() []Layout {
	return []Layout{EvenHorizontal, EvenVertical, MainHorizontal, MainVertical, Tiled}
}

// Arranged keeps the panes' order, and gives them a layout.
func (n Node) Arranged(layout Layout) (Node, error) {
	var leaves []Node
	for _, pane := range n.Panes() {
		leaves = append(leaves, NewLeaf(pane))
	}
	switch {
	case !slices.Contains(Layouts(), layout):
		return n, fmt.Errorf("unknown layout %q; use one of %v", layout, Layouts())
	case len(leaves) < 2:
		return n, nil
	case layout == EvenHorizontal:
		return even(Horizontal, leaves), nil
	case layout == EvenVertical:
		return even(Vertical, leaves), nil
	case layout == MainHorizontal:
		return Node{Split: &Split{Axis: Vertical, Ratio: mainShare, A: leaves[0], B: even(Horizontal, leaves[1:])}}, nil
	case layout == MainVertical:
		return Node{Split: &Split{Axis: Horizontal, Ratio: mainShare, A: leaves[0], B: even(Vertical, leaves[1:])}}, nil
	}
	// A terminal is wider than it is high, but lines need their width, so rows are added first.
	height := int(math.Ceil(math.Sqrt(float64(len(leaves)))))
	var rows []Node
	for row := range slices.Chunk(leaves, (len(leaves)+height-1)/height) {
		rows = append(rows, even(Horizontal, row))
	}
	return even(Vertical, rows), nil
}

// even halves the parts at each level, which keeps the tree shallow and every ratio near a half.
func even(axis Axis, parts []Node) Node {
	if len(parts) == 1 {
		return parts[0]
	}
	half := len(parts) / 2
	return Node{Split: &Split{Axis: axis, Ratio: float64(half) / float64(len(parts)), A: even(axis, parts[:half]), B: even(axis, parts[half:])}}
}

// Swapped puts b where a is and a where b is. The tree may hold only one of them.
func (n Node) Swapped(a, b uint64) Node {
	return n.mapLeaves(func(leaf Leaf) Leaf {
		switch leaf.Pane {
		case a:
			return Leaf{Pane: b}
		case b:
			return Leaf{Pane: a}
		}
		return leaf
	})
}

// Named gives each leaf its pane's name from names, or none.
func (n Node) Named(names map[uint64]string) Node {
	return n.mapLeaves(func(leaf Leaf) Leaf { return Leaf{Pane: leaf.Pane, Name: names[leaf.Pane]} })
}

func (n Node) mapLeaves(change func(Leaf) Leaf) Node {
	switch {
	case n.Leaf != nil:
		return Node{Leaf: new(change(*n.Leaf))}
	case n.Split != nil:
		return Node{Split: &Split{Axis: n.Split.Axis, Ratio: n.Split.Ratio, A: n.Split.A.mapLeaves(change), B: n.Split.B.mapLeaves(change)}}
	}
	return n
}

// Replaced checks a tree that a caller built, which must hold exactly n's panes, and clamps its ratios.
func (n Node) Replaced(with Node) (Node, error) {
	checked, err := with.checked(0)
	if err != nil {
		return n, err
	}
	if held, given := slices.Sorted(slices.Values(n.Panes())), slices.Sorted(slices.Values(checked.Panes())); !slices.Equal(held, given) {
		return n, fmt.Errorf("the tab holds the panes %v, and the new tree %v", held, given)
	}
	return checked, nil
}

func (n Node) checked(depth int) (_ Node, err error) {
	switch {
	case (n.Leaf == nil) == (n.Split == nil):
		return n, errors.New("each node of a tree must be either a pane or a split")
	case n.Leaf != nil:
		return NewLeaf(n.Leaf.Pane), nil
	case depth >= MaxDepth:
		return n, fmt.Errorf("splits nest at most %d deep", MaxDepth)
	}
	s := *n.Split
	if err = s.Axis.check(); err != nil {
		return n, err
	}
	if s.Ratio, err = clamp(s.Ratio); err != nil {
		return n, err
	}
	if s.A, err = s.A.checked(depth + 1); err != nil {
		return n, err
	}
	s.B, err = s.B.checked(depth + 1)
	return Node{Split: &s}, err
}
