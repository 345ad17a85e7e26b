package model

import (
	"image"
	"math/rand/v2"
	"testing"

	"tty7/internal/split"
)

// three is pane 1 on the left, with 2 above 3 on the right.
func three() split.Node {
	root, _ := split.NewLeaf(1).Divide(1, 2, split.Horizontal, 0.5)
	root, _ = root.Divide(2, 3, split.Vertical, 0.5)
	return root
}

func TestBodiesLeaveRoomForTitlesAndBorders(t *testing.T) {
	layout := Arrange(three(), image.Rect(0, 1, 81, 23))
	for i, want := range []image.Rectangle{image.Rect(0, 2, 40, 23), image.Rect(41, 2, 81, 12), image.Rect(41, 13, 81, 23)} {
		if got := layout.Tiles[i].Body(); got != want {
			t.Errorf("pane %d is at %v, want %v", i+1, got, want)
		}
	}
}

func TestBesideWrapsAndStaysLevel(t *testing.T) {
	layout := Arrange(three(), image.Rect(0, 1, 81, 23))
	for _, c := range []struct {
		from, step image.Point
		want       uint64
	}{
		{image.Pt(3, 3), image.Pt(1, 0), 2}, {image.Pt(3, 20), image.Pt(1, 0), 3}, {image.Pt(3, 20), image.Pt(-1, 0), 3},
		{image.Pt(50, 3), image.Pt(0, -1), 3}, {image.Pt(3, 3), image.Pt(0, 1), 0},
	} {
		if tile, _ := layout.Beside(c.from, c.step); tile.Pane != c.want {
			t.Errorf("from %v by %v: pane %d, want %d", c.from, c.step, tile.Pane, c.want)
		}
	}
}

func TestADraggedBorderLandsUnderThePointer(t *testing.T) {
	area := image.Rect(7, 1, 90, 40)
	for _, at := range []image.Point{{20, 9}, {55, 31}, {80, 4}} {
		for i, border := range Arrange(three(), area).Borders {
			root, _ := three().WithRatio(border.Path, border.Ratio(at))
			line := Arrange(root, area).Borders[i].Line.Min
			if border.Axis == split.Horizontal && line.X != at.X || border.Axis == split.Vertical && line.Y != at.Y {
				t.Errorf("border %q dragged to %v is at %v", border.Path, at, line)
			}
		}
	}
}

func TestTilesNeverOverlapAndAreUsableIfTheyCanBe(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 2000 {
		root := split.NewLeaf(1)
		for pane := range uint64(random.IntN(8)) {
			axis := []split.Axis{split.Horizontal, split.Vertical}[random.IntN(2)]
			root, _ = root.Divide(1+random.Uint64N(pane+1), pane+2, axis, random.Float64())
		}
		area := image.Rect(3, 1, 3+random.IntN(30), 1+random.IntN(20))
		fits := area.Dx() >= least(root, split.Horizontal) && area.Dy() >= least(root, split.Vertical)
		tiles := Arrange(root, area).Tiles
		for i, tile := range tiles {
			if !tile.Area.In(area) || tile.Area.Dx() < 0 || tile.Area.Dy() < 0 || fits && !tile.Usable() {
				t.Fatalf("in %v: %v", area, tiles)
			}
			for _, other := range tiles[:i] {
				if tile.Area.Overlaps(other.Area) {
					t.Fatalf("in %v: %v overlaps %v", area, tile, other)
				}
			}
		}
	}
}
