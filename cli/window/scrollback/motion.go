package scrollback

import (
	"image"
	"strings"
)

const blanks = " \t"

// A jump is a search of the cursor's row for a character, by f, F, t or T.
type jump struct {
	key, target string
}

// Move does what a key does in tmux's copy mode, in its vi table or where that is free its emacs one.
func (v *Viewer) Move(key string) {
	at := v.cursor
	text := v.rows[at.Y].text
	switch key {
	case "left", "h":
		v.moveTo(at.Add(image.Pt(-1, 0)))
	case "right", "l":
		if v.moveTo(at.Add(image.Pt(1, 0))); v.cursor == at {
			v.moveTo(at.Add(image.Pt(2, 0)))
		}
	case "up", "k", "C-p":
		v.moveTo(at.Add(image.Pt(0, -1)))
	case "down", "j", "C-n":
		v.moveTo(at.Add(image.Pt(0, 1)))
	case "pageup", "C-b", "M-v":
		v.Scroll(-v.size.Y)
	case "pagedown", "C-f", "C-v":
		v.Scroll(v.size.Y)
	case "C-u":
		v.Scroll(-v.size.Y / 2)
	case "C-d":
		v.Scroll(v.size.Y / 2)
	case "C-y", "C-up":
		v.Scroll(-1)
	case "C-e", "C-down":
		v.Scroll(1)
	case "g", "M-<":
		v.moveTo(image.Point{})
	case "G", "M->":
		v.moveTo(image.Pt(0, len(v.rows)))
	case "H":
		v.Point(image.Point{})
	case "M":
		v.Point(image.Pt(0, v.size.Y/2))
	case "L":
		v.Point(image.Pt(0, v.size.Y-1))
	case "0", "home", "C-a":
		v.moveTo(image.Pt(0, at.Y))
	case "^":
		v.moveTo(image.Pt(v.rows[at.Y].column(len(text)-len(strings.TrimLeft(text, blanks))), at.Y))
	case "$", "end":
		v.moveTo(image.Pt(v.rows[at.Y].column(len(strings.TrimRight(text, blanks))-1), at.Y))
	case "f", "F", "t", "T":
		v.jumping = key
	case ";":
		v.jumpTo(v.jump, true)
	case ",":
		v.jumpTo(jump{map[string]string{"f": "F", "F": "f", "t": "T", "T": "t"}[v.jump.key], v.jump.target}, true)
	case "w", "W":
		v.moveTo(v.skip(v.skip(at, 1, false), 1, true))
	case "E", "M-f":
		v.moveTo(v.wordEdge(v.skip(v.step(at, 1), 1, true), 1))
	case "b", "B", "M-b":
		v.moveTo(v.wordEdge(v.skip(v.step(at, -1), -1, true), -1))
	}
}

// Jump takes the character that f, F, t or T waits for, and reports false if none of them does.
func (v *Viewer) Jump(target string) bool {
	key := v.jumping
	if v.jumping = ""; key != "" && target != "" {
		v.jump = jump{key, target}
		v.jumpTo(v.jump, false)
	}
	return key != ""
}

func (v *Viewer) jumpTo(j jump, again bool) {
	cells, step := v.rows[v.cursor.Y].unpack(), 1
	if j.key == "F" || j.key == "T" {
		step = -1
	}
	for x := v.cursor.X + step; x >= 0 && (x < len(cells) || step < 0) && j.key != ""; x += step {
		if x >= len(cells) || cells[x].Text != j.target {
			continue
		}
		to := image.Pt(x, v.cursor.Y)
		if j.key == "t" || j.key == "T" {
			to = v.step(to, -step)
		}
		if to != v.cursor || !again {
			v.moveTo(to)
			return
		}
	}
}

// SelectWord selects what lies between the blanks on either side of the cursor.
func (v *Viewer) SelectWord() {
	if !v.blank(v.cursor) {
		v.selecting, v.anchor = Characters, v.wordEdge(v.cursor, -1)
		v.moveTo(v.wordEdge(v.cursor, 1))
	}
}

func (v *Viewer) blank(at image.Point) bool {
	r := v.rows[at.Y]
	return at.X >= len(r.cells) || r.cells[at.X].width == 1 && (r.cells[at.X].size == 0 || strings.ContainsRune(blanks, rune(r.text[r.offset(at.X)])))
}

// step is the next character forward (1) or back (-1), or the same one at either end. A line's end
// counts as a blank.
func (v *Viewer) step(at image.Point, direction int) image.Point {
	last := func(y int) int {
		if v.rows[y].wrapped {
			return max(0, len(v.rows[y].cells)-1)
		}
		return len(v.rows[y].cells)
	}
	next := image.Pt(at.X+direction, at.Y)
	switch {
	case next.X < 0 && at.Y == 0, direction > 0 && next.X > last(at.Y) && at.Y == len(v.rows)-1:
		return at
	case next.X < 0:
		next = image.Pt(last(at.Y-1), at.Y-1)
	case direction > 0 && next.X > last(at.Y):
		next = image.Pt(0, at.Y+1)
	}
	if cells := v.rows[next.Y].cells; next.X < len(cells) && cells[next.X].width == 0 {
		if beyond := v.step(next, direction); beyond != next {
			return beyond
		}
		return at
	}
	return next
}

// skip passes over blanks, or over all else.
func (v *Viewer) skip(at image.Point, direction int, blank bool) image.Point {
	for v.blank(at) == blank && v.step(at, direction) != at {
		at = v.step(at, direction)
	}
	return at
}

func (v *Viewer) wordEdge(at image.Point, direction int) image.Point {
	for next := v.step(at, direction); next != at && !v.blank(next); next = v.step(at, direction) {
		at = next
	}
	return at
}
