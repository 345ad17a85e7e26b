package split

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func stack(count int) Node {
	tree := NewLeaf(1)
	for pane := uint64(2); pane <= uint64(count); pane++ {
		tree = Node{Split: &Split{Axis: Vertical, Ratio: 0.5, A: tree, B: NewLeaf(pane)}}
	}
	return tree
}

// sizes gives each pane's width and height as percentages of the tab's.
func sizes(n Node, width, height float64) []string {
	switch s := n.Split; {
	case s == nil:
		return []string{fmt.Sprintf("%.0fx%.0f", width, height)}
	case s.Axis == Horizontal:
		return append(sizes(s.A, width*s.Ratio, height), sizes(s.B, width*(1-s.Ratio), height)...)
	default:
		return append(sizes(s.A, width, height*s.Ratio), sizes(s.B, width, height*(1-s.Ratio))...)
	}
}

func TestLayouts(t *testing.T) {
	for layout, want := range map[Layout]string{
		EvenHorizontal: "[20x100 20x100 20x100 20x100 20x100]",
		EvenVertical:   "[100x20 100x20 100x20 100x20 100x20]",
		MainHorizontal: "[100x60 25x40 25x40 25x40 25x40]",
		MainVertical:   "[60x100 40x25 40x25 40x25 40x25]",
		Tiled:          "[50x33 50x33 50x33 50x33 100x33]",
	} {
		tree, err := stack(5).Arranged(layout)
		if got := fmt.Sprint(sizes(tree, 100, 100)); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", layout, got, err, want)
		}
		for _, count := range []int{1, 2, 3, 1000} {
			tree, _ := stack(count).Arranged(layout)
			if _, err := tree.Replaced(tree); err != nil || !slices.Equal(tree.Panes(), stack(count).Panes()) {
				t.Errorf("%s of %d panes: %v, in the order %v", layout, count, err, tree.Panes())
			}
		}
	}
}

func TestOnlyASoundTreeOfTheSamePanesReplacesOne(t *testing.T) {
	pair := func(axis Axis, ratio float64, a, b Node) Node { return Node{Split: &Split{axis, ratio, a, b}} }
	one, two := NewLeaf(1), NewLeaf(2)
	for name, tree := range map[string]Node{
		"empty":          {},
		"a pane missing": one,
		"a pane twice":   pair(Vertical, 0.5, one, pair(Vertical, 0.5, two, two)),
		"a stranger":     pair(Vertical, 0.5, one, NewLeaf(3)),
		"an empty side":  pair(Vertical, 0.5, stack(2), Node{}),
		"leaf and split": {Leaf: one.Leaf, Split: stack(2).Split},
		"no axis":        pair("", 0.5, one, two),
		"no ratio":       pair(Vertical, math.NaN(), one, two),
	} {
		if _, err := stack(2).Replaced(tree); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
	if _, err := stack(MaxDepth + 2).Replaced(stack(MaxDepth + 2)); err == nil {
		t.Error("a tree that is too deep is accepted")
	}
	got, err := stack(2).Replaced(pair(Horizontal, 7, Node{Leaf: &Leaf{2, "web"}}, one))
	if err != nil || got.Split.Ratio != MaxRatio || *got.Split.A.Leaf != *two.Leaf {
		t.Errorf("got %+v, %v", got.Split, err)
	}
}
