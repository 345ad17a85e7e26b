package scrollback

import (
	"image"
	"regexp"
	"strings"

	"tty7/vtgrid"
)

// A Unit is what a selection grows by.
type Unit int

const (
	Nothing Unit = iota
	Characters
	Lines
)

// A Viewer shows some of the rows.
type Viewer struct {
	rows           []row
	size           image.Point
	top            int
	cursor, anchor image.Point
	selecting      Unit
	pattern        *regexp.Regexp
	backward       bool
	// jumping is the key that waits for its character, and jump is the last that had one.
	jumping string
	jump    jump
}

// Open starts at the screen's cursor, with the history above. The history is not usable afterwards.
func Open(history *History, screen *vtgrid.Terminal) *Viewer {
	v := &Viewer{rows: history.with(screen)}
	v.size.X, v.size.Y = screen.Size()
	v.top = len(v.rows) - v.size.Y
	v.Point(image.Pt(screen.Cursor().Col, screen.Cursor().Row))
	return v
}

// Extend takes the rows of a viewer of the same moment that goes further back, and stays where it is.
func (v *Viewer) Extend(longer *Viewer) {
	if added := len(longer.rows) - len(v.rows); added > 0 {
		v.rows, v.top = longer.rows, v.top+added
		v.cursor.Y += added
		v.anchor.Y += added
	}
}

// Resize changes how much is shown.
func (v *Viewer) Resize(size image.Point) {
	if size != v.size {
		v.size = image.Pt(max(1, size.X), max(1, size.Y))
		v.moveTo(v.cursor)
	}
}

// Cursor is the cursor's place among the rows that are shown.
func (v *Viewer) Cursor() image.Point { return v.cursor.Sub(image.Pt(0, v.top)) }

// Position is how many rows the view has been scrolled back, and how many it can be.
func (v *Viewer) Position() (back, most int) {
	most = max(0, len(v.rows)-v.size.Y)
	return most - v.top, most
}

// Point puts the cursor at a place among the rows that are shown, scrolling if it is beyond them.
func (v *Viewer) Point(at image.Point) { v.moveTo(at.Add(image.Pt(0, v.top))) }

// Scroll moves the view down by a number of rows, and the cursor with it.
func (v *Viewer) Scroll(rows int) {
	v.top += rows
	v.moveTo(v.cursor.Add(image.Pt(0, rows)))
}

func (v *Viewer) moveTo(to image.Point) {
	to = image.Pt(max(0, min(to.X, v.size.X-1)), max(0, min(to.Y, len(v.rows)-1)))
	if cells := v.rows[to.Y].cells; to.X < len(cells) && cells[to.X].width == 0 {
		to.X--
	}
	v.cursor = to
	v.top = max(0, to.Y-v.size.Y+1, min(v.top, to.Y, len(v.rows)-v.size.Y))
}

// Select starts a selection at the cursor, or with Nothing drops it.
func (v *Viewer) Select(unit Unit) { v.selecting, v.anchor = unit, v.cursor }

// Selecting is the unit of the selection in progress.
func (v *Viewer) Selecting() Unit { return v.selecting }

// selected is the range of a row's columns that the selection covers.
func (v *Viewer) selected(y int) (from, to int) {
	first, last := v.anchor, v.cursor
	if before(last, first) {
		first, last = last, first
	}
	if v.selecting == Lines {
		first, last = image.Pt(0, v.lineStart(first.Y)), image.Pt(v.size.X, v.lineEnd(last.Y))
	}
	if v.selecting == Nothing || y < first.Y || y > last.Y {
		return 0, 0
	}
	to = max(v.size.X, len(v.rows[y].cells))
	if y == first.Y {
		from = first.X
	}
	if y == last.Y && v.selecting == Characters {
		to = last.X + 1
	}
	return from, to
}

func before(a, b image.Point) bool { return a.Y < b.Y || a.Y == b.Y && a.X < b.X }

// Selection is the selected text, with wrapped rows joined and no blanks at the ends of lines.
func (v *Viewer) Selection() string {
	var text strings.Builder
	last := v.lineEnd(max(v.anchor.Y, v.cursor.Y))
	for y := v.lineStart(min(v.anchor.Y, v.cursor.Y)); y <= last; y++ {
		from, to := v.selected(y)
		if from == to {
			continue
		}
		r := v.rows[y]
		part := r.text[r.offset(from):r.offset(to)]
		if !r.wrapped {
			part = strings.TrimRight(part, " ")
			if y < last || v.selecting == Lines {
				part += "\n"
			}
		}
		text.WriteString(part)
	}
	return text.String()
}

// Text is all of it, and the number of the cursor's line.
func (v *Viewer) Text() (text string, line int) {
	all := Viewer{rows: v.rows, size: v.size, selecting: Lines, cursor: image.Pt(0, len(v.rows)-1)}
	for _, r := range v.rows[:v.cursor.Y] {
		if !r.wrapped {
			line++
		}
	}
	return strings.TrimRight(all.Selection(), "\n") + "\n", line + 1
}

func (v *Viewer) lineStart(y int) int {
	for y > 0 && v.rows[y-1].wrapped {
		y--
	}
	return y
}

func (v *Viewer) lineEnd(y int) int {
	for y < len(v.rows)-1 && v.rows[y].wrapped {
		y++
	}
	return y
}

// A Highlight marks some columns of a row that is shown.
type Highlight struct{ Row, From, To int }

// Row is the cells of a row that is shown. It may stop short of the margin.
func (v *Viewer) Row(y int) []vtgrid.Cell {
	if v.top+y >= len(v.rows) {
		return nil
	}
	return v.rows[v.top+y].unpack()
}

// Selected is what is shown of the selection.
func (v *Viewer) Selected() (highlights []Highlight) {
	for y := v.top; y < min(v.top+v.size.Y, len(v.rows)); y++ {
		if from, to := v.selected(y); from < to {
			highlights = append(highlights, Highlight{y - v.top, from, to})
		}
	}
	return highlights
}
