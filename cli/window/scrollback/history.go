// Package scrollback is the window's copy mode: a still picture of a pane and what scrolled off it,
// in which a cursor moves, searches and selects.
//
// A place is a column and a row, counted from 0 at the oldest row.
package scrollback

import (
	"slices"
	"strings"

	"tty7/vtgrid"
)

// maxRows bounds the memory that a history takes, at about 300 bytes a row.
const maxRows = 100_000

// A row keeps its cells in three bytes or so each, where a vtgrid.Cell takes forty.
type row struct {
	text    string
	cells   []extent
	styles  []styleRun
	wrapped bool
}

// An extent is a cell's length in the row's text and its width on the screen.
type extent struct{ size, width uint8 }

type styleRun struct {
	from  int
	style vtgrid.Style
}

func pack(cells []vtgrid.Cell, wrapped bool) row {
	r := row{cells: make([]extent, len(cells)), wrapped: wrapped}
	var text strings.Builder
	text.Grow(len(cells))
	var style vtgrid.Style
	for col, cell := range cells {
		text.WriteString(cell.Text)
		r.cells[col] = extent{uint8(len(cell.Text)), uint8(cell.Width)}
		if cell.Style != style {
			style = cell.Style
			r.styles = append(r.styles, styleRun{col, style})
		}
	}
	r.text = text.String()
	return r
}

func (r row) unpack() []vtgrid.Cell {
	cells := make([]vtgrid.Cell, len(r.cells))
	text, runs := r.text, r.styles
	var style vtgrid.Style
	for col, cell := range r.cells {
		if len(runs) > 0 && runs[0].from == col {
			style, runs = runs[0].style, runs[1:]
		}
		cells[col] = vtgrid.Cell{Text: text[:cell.size], Width: int(cell.width), Style: style}
		if text = text[cell.size:]; cell.width == 1 && (cell.size == 0 || cells[col].Text == "\t") {
			cells[col].Text = " " // A tab is kept in its first cell, for copying.
		}
	}
	return cells
}

// offset is where the text of a column starts.
func (r row) offset(col int) (offset int) {
	for _, cell := range r.cells[:min(col, len(r.cells))] {
		offset += int(cell.size)
	}
	return offset
}

// column is the one that shows the byte at offset.
func (r row) column(offset int) int {
	for col, cell := range r.cells {
		if offset -= int(cell.size); offset < 0 {
			return col
		}
	}
	return len(r.cells)
}

// A History collects the newest rows that scroll off a terminal, wrapped again to one width.
type History struct {
	cols  int
	rows  []row
	carry []vtgrid.Cell
}

// NewHistory is for a screen that is now cols wide, which must hold a wide character.
func NewHistory(cols int) *History { return &History{cols: cols} }

// Add is a terminal's OnScrollOff.
func (h *History) Add(cells []vtgrid.Cell, wrapped bool) {
	for !wrapped && len(cells) > h.cols && cells[len(cells)-1].Text == " " {
		cells = cells[:len(cells)-1]
	}
	h.carry = append(h.carry, cells...)
	rest := h.carry
	for len(rest) > h.cols {
		cut := h.cols
		if rest[cut].Width == 0 {
			cut--
		}
		h.keep(pack(rest[:cut], true))
		rest = rest[cut:]
	}
	if !wrapped {
		h.keep(pack(rest, false))
		rest = nil
	}
	h.carry = append(h.carry[:0], rest...)
}

func (h *History) keep(r row) {
	if len(h.rows) == 2*maxRows {
		h.rows = slices.Delete(h.rows, 0, maxRows)
	}
	h.rows = append(h.rows, r)
}

// with is the history and, below it, the screen.
func (h *History) with(screen *vtgrid.Terminal) []row {
	if len(h.carry) > 0 {
		h.keep(pack(h.carry, true))
	}
	rows := h.rows[max(0, len(h.rows)-maxRows):]
	_, height := screen.Size()
	defer func(was bool) { screen.KeepTabs = was }(screen.KeepTabs)
	screen.KeepTabs = true
	for y := range height {
		rows = append(rows, pack(screen.AppendRow(nil, y), screen.Wrapped(y)))
	}
	return rows
}
