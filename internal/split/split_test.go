package split

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func encode(t *testing.T, n Node) string {
	t.Helper()
	text, err := json.Marshal(n)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func divide(t *testing.T, n Node, old, added uint64, axis Axis, ratio float64) Node {
	t.Helper()
	n, err := n.Divide(old, added, axis, ratio)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestJSONShape(t *testing.T) {
	got := encode(t, divide(t, NewLeaf(31), 31, 32, Vertical, 0.25))
	want := `{"Split":{"axis":"vertical","ratio":0.25,"a":{"Leaf":{"pane":31}},"b":{"Leaf":{"pane":32}}}}`
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestRatioIsClamped(t *testing.T) {
	for given, want := range map[float64]float64{-1: MinRatio, 0: MinRatio, 0.3: 0.3, 1: MaxRatio, math.Inf(1): MaxRatio} {
		if got := divide(t, NewLeaf(1), 1, 2, Horizontal, given).Split.Ratio; got != want {
			t.Errorf("ratio %v became %v, want %v", given, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	tree := divide(t, NewLeaf(1), 1, 2, Horizontal, 0.5)
	for want, try := range map[string]func() (Node, error){
		"%9 is not in":     func() (Node, error) { return tree.Divide(9, 3, Vertical, 0.5) },
		"%2 is already":    func() (Node, error) { return tree.Divide(1, 2, Vertical, 0.5) },
		"unknown axis":     func() (Node, error) { return tree.Divide(1, 3, "diagonal", 0.5) },
		"not a number":     func() (Node, error) { return tree.Divide(1, 3, Vertical, math.NaN()) },
		`no split at "a"`:  func() (Node, error) { return tree.WithRatio("a", 0.5) },
		`no split at "bb"`: func() (Node, error) { return tree.WithRatio("bb", 0.5) },
		`no split at "x"`:  func() (Node, error) { return tree.WithRatio("x", 0.5) },
	} {
		if got, err := try(); err == nil || !strings.Contains(err.Error(), want) || got != tree {
			t.Errorf("got error %v, want %q and the same tree", err, want)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	tree := NewLeaf(0)
	for pane := range uint64(MaxDepth) {
		tree = divide(t, tree, pane, pane+1, Vertical, 0.5)
	}
	if _, err := tree.Divide(MaxDepth, 999, Vertical, 0.5); err == nil {
		t.Error("a split past the limit was accepted")
	}
	divide(t, tree, 0, 999, Vertical, 0.5)
}

// A list of panes is the model: dividing inserts after the old pane and removing deletes.
func TestRandomEditsMatchAList(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 7))
		tree, model := NewLeaf(1), []uint64{1}
		for added := uint64(2); added < 60 && len(model) > 0; added++ {
			earlier, before := tree, encode(t, tree)
			at := random.IntN(len(model))
			switch path, _ := tree.Path(model[at]); random.IntN(5) {
			case 0:
				var left bool
				tree, left = tree.Remove(model[at])
				if model = slices.Delete(model, at, at+1); left != (len(model) > 0) {
					t.Fatalf("seed %d: left = %v with %v", seed, left, model)
				}
			case 1:
				if path == "" {
					continue
				}
				parent := path[:len(path)-1]
				tree, _ = tree.WithRatio(parent, 0.125)
				if got := tree.at(parent).Split.Ratio; got != 0.125 {
					t.Fatalf("seed %d: ratio at %q is %v", seed, parent, got)
				}
			default:
				tree = divide(t, tree, model[at], added, Vertical, random.Float64())
				model = slices.Insert(model, at+1, added)
				if undone, _ := tree.Remove(added); encode(t, undone) != before {
					t.Fatalf("seed %d: removing the new pane did not undo the split", seed)
				}
			}
			if got := tree.Panes(); !slices.Equal(got, model) {
				t.Fatalf("seed %d: panes %v, want %v", seed, got, model)
			}
			if encode(t, earlier) != before {
				t.Fatalf("seed %d: an edit changed the earlier tree", seed)
			}
		}
	}
}

func TestRemovingAStrangerChangesNothing(t *testing.T) {
	tree := NewLeaf(1)
	if got, left := tree.Remove(2); got != tree || !left {
		t.Errorf("got %v, %v", got, left)
	}
}
