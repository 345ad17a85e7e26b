package cells

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func noOptions(string) string { return "" }

// The layouts are those that tmux 3.6a gave.
func TestSplitsAsTmuxDoes(t *testing.T) {
	c := Leaf(0, Size{80, 24})
	if err := c.Split(0, 2, Split{Axis: Y, Length: -1}); err != nil || c.String() != "4196,80x24,0,0[80x12,0,0,0,80x11,0,13,2]" {
		t.Errorf("got %s, %v", c, err)
	}
	c, _ = Parse("101c,100x40,0,0{2x40,0,0,7,97x40,3,0,3}")
	if err := c.Split(3, 8, Split{Axis: X, Length: 80}); err != nil || c.String() != "4688,100x40,0,0{2x40,0,0,7,16x40,3,0,3,80x40,20,0,8}" {
		t.Errorf("got %s, %v", c, err)
	}
	if err := c.Split(7, 9, Split{Axis: X, Length: -1}); err == nil || len(c.Panes()) != 3 {
		t.Errorf("two columns were split, into %s", c)
	}
}

func TestSizesAlwaysAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	c := Leaf(1, Size{80, 24})
	for next := uint64(2); next < 3000; next++ {
		panes := c.Panes()
		pane, axis, n := panes[random.IntN(len(panes))], Axis(random.IntN(2)), random.IntN(60)
		switch random.IntN(9) {
		case 0, 1, 2:
			if c.Split(pane, next, Split{axis, n - 20, n%2 == 0, n%5 == 0}) == nil {
				panes = append(panes, next)
			}
		case 3, 4:
			if c.Remove(pane); len(panes) > 1 {
				panes = slices.DeleteFunc(panes, func(id uint64) bool { return id == pane })
			}
		case 5:
			c.MoveBorder(pane, axis, n-30)
		case 6:
			c.Resize(Size{3 * n, random.IntN(50)})
		case 7:
			c.Spread(pane)
		case 8:
			if len(panes) > 1 {
				c = Preset(Presets[n%len(Presets)], panes, c.Size, noOptions)
			}
		}
		read, err := Parse(c.String())
		fitted := Fit(c.Tree(), c.Size)
		if slices.Sort(panes); !c.Valid() || err != nil || read.String() != c.String() || !slices.Equal(slices.Sorted(slices.Values(c.Panes())), panes) ||
			!fitted.Valid() || fitted.Size != c.Size || !slices.Equal(fitted.Panes(), c.Panes()) {
			t.Fatalf("step %d left %s for panes %v: %v; by its ratios it is %s", next, c, panes, err, fitted)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, body := range []string{"80x24,0,0", "80x24,0,0[80x12,0,0,80x11,0,13{40x11,0,13,1,39x11,41,13,2}]", "9x9,0,0{9x9,0,0,1}", "9x9,0,0{", "0x0,0,0,1", "[0"} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		c, err := Parse(fmt.Sprintf("%04x,%s", checksum(body), body))
		if err == nil && (c.Assign([]uint64{7}) != nil || !c.Valid() || !slices.Equal(c.Panes(), []uint64{7})) {
			t.Errorf("%q became %s", body, c)
		}
	})
}
