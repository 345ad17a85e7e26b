package split

import "testing"

func TestBeside(t *testing.T) {
	// 1 is on the left. On the right, 2 is above 3, which is the taller.
	root := divide(t, divide(t, NewLeaf(1), 1, 2, Horizontal, 0.3), 2, 3, Vertical, 0.4)
	for _, c := range []struct {
		from  uint64
		axis  Axis
		after bool
		want  uint64
	}{{1, Horizontal, true, 3}, {2, Horizontal, false, 1}, {2, Vertical, true, 3}, {3, Vertical, false, 2}, {1, Horizontal, false, 0}, {1, Vertical, true, 0}, {9, Horizontal, true, 0}} {
		if got, found := root.Beside(c.from, c.axis, c.after); got != c.want || found != (c.want != 0) {
			t.Errorf("%+v gives %d", c, got)
		}
	}
}
