// Package split is the tree that arranges the panes of one tab.
//
// A tree is never changed in place: every operation returns a new tree that
// shares the untouched branches, so one can be handed to another goroutine
// without a copy. A pane appears in a tree at most once. The zero Node is the
// tree with no panes.
package split

import (
	"errors"
	"fmt"
	"math"
)

// MaxDepth bounds nested splits, and with them every recursion over a tree.
const MaxDepth = 256

// The first side's share of a split stays in this range, so neither side vanishes.
const (
	MinRatio = 0.05
	MaxRatio = 0.95
)

// Axis is the direction in which a split lays out its two sides.
type Axis string

const (
	Horizontal Axis = "horizontal" // B is to the right of A
	Vertical   Axis = "vertical"   // B is below A
)

func (a Axis) check() error {
	if a != Horizontal && a != Vertical {
		return fmt.Errorf("unknown axis %q; use %s or %s", a, Horizontal, Vertical)
	}
	return nil
}

// Node is a pane or a split. At most one of its fields is set.
type Node struct {
	Leaf  *Leaf  `json:"Leaf,omitempty"`
	Split *Split `json:"Split,omitempty"`
}

// Leaf is one pane.
type Leaf struct {
	Pane uint64 `json:"pane"`
	// Name is the pane's. Only a tree that is sent to a client has them.
	Name string `json:"name,omitempty"`
}

// Split shares its area between two trees. Ratio is A's share.
type Split struct {
	Axis  Axis    `json:"axis"`
	Ratio float64 `json:"ratio"`
	A     Node    `json:"a"`
	B     Node    `json:"b"`
}

// NewLeaf returns the tree that holds only pane.
func NewLeaf(pane uint64) Node {
	return Node{Leaf: &Leaf{Pane: pane}}
}

// Panes lists the panes in tree order: left before right, top before bottom.
func (n Node) Panes() []uint64 {
	return n.appendPanes([]uint64{})
}

func (n Node) appendPanes(panes []uint64) []uint64 {
	switch {
	case n.Leaf != nil:
		return append(panes, n.Leaf.Pane)
	case n.Split != nil:
		return n.Split.B.appendPanes(n.Split.A.appendPanes(panes))
	}
	return panes
}

// Path returns the steps, each 'a' or 'b', from the root to pane.
func (n Node) Path(pane uint64) (string, bool) {
	if n.Split == nil {
		return "", n.Leaf != nil && n.Leaf.Pane == pane
	}
	if rest, ok := n.Split.A.Path(pane); ok {
		return "a" + rest, true
	}
	if rest, ok := n.Split.B.Path(pane); ok {
		return "b" + rest, true
	}
	return "", false
}

// Divide puts added beside or below old, which keeps ratio of its area.
func (n Node) Divide(old, added uint64, axis Axis, ratio float64) (Node, error) {
	if err := axis.check(); err != nil {
		return n, err
	}
	ratio, err := clamp(ratio)
	if err != nil {
		return n, err
	}
	if _, taken := n.Path(added); taken {
		return n, fmt.Errorf("pane %%%d is already in this tab", added)
	}
	path, found := n.Path(old)
	if !found {
		return n, fmt.Errorf("pane %%%d is not in this tab", old)
	}
	if len(path) >= MaxDepth {
		return n, fmt.Errorf("splits nest at most %d deep; split another pane or open a new tab", MaxDepth)
	}
	return n.replace(path, Node{Split: &Split{Axis: axis, Ratio: ratio, A: NewLeaf(old), B: NewLeaf(added)}}), nil
}

// Remove gives pane's area to its sibling and reports whether any pane is
// left. A pane that the tree does not hold changes nothing.
func (n Node) Remove(pane uint64) (Node, bool) {
	path, found := n.Path(pane)
	if !found {
		return n, n != Node{}
	}
	if path == "" {
		return Node{}, false
	}
	last := len(path) - 1
	parent := n.at(path[:last]).Split
	sibling := parent.A
	if path[last] == 'a' {
		sibling = parent.B
	}
	return n.replace(path[:last], sibling), true
}

// WithRatio changes the ratio of the split that path leads to. The empty path is the root.
func (n Node) WithRatio(path string, ratio float64) (Node, error) {
	ratio, err := clamp(ratio)
	if err != nil {
		return n, err
	}
	target := n.at(path).Split
	if target == nil {
		return n, fmt.Errorf("this tab has no split at %q", path)
	}
	changed := *target
	changed.Ratio = ratio
	return n.replace(path, Node{Split: &changed}), nil
}

// at returns the zero Node if path leaves the tree.
func (n Node) at(path string) Node {
	for _, step := range path {
		switch {
		case n.Split != nil && step == 'a':
			n = n.Split.A
		case n.Split != nil && step == 'b':
			n = n.Split.B
		default:
			return Node{}
		}
	}
	return n
}

// replace copies the splits along path, which must be in the tree.
func (n Node) replace(path string, with Node) Node {
	if path == "" {
		return with
	}
	copied := *n.Split
	if path[0] == 'a' {
		copied.A = copied.A.replace(path[1:], with)
	} else {
		copied.B = copied.B.replace(path[1:], with)
	}
	return Node{Split: &copied}
}

func clamp(ratio float64) (float64, error) {
	if math.IsNaN(ratio) {
		return 0, errors.New("the ratio is not a number; use one between 0.05 and 0.95")
	}
	return min(max(ratio, MinRatio), MaxRatio), nil
}
