package web

import (
	"strings"

	"tty7/vtgrid"
)

// maxLineRows is the most rows that are held back to be searched for addresses as one line.
const maxLineRows = 64

// A row that is Wrapped continues in the next.
type row struct {
	Runs    []run `json:"runs,omitempty"`
	Wrapped bool  `json:"wrapped,omitempty"`
}

// A run is ASCII in one style, or one other character. That has its width in Cells, since a browser's
// fonts need not agree with the terminal. Colours are as vtgrid.Color prints them.
type run struct {
	Text           string           `json:"text"`
	Cells          int              `json:"cells,omitempty"`
	Fg             string           `json:"fg,omitempty"`
	Bg             string           `json:"bg,omitempty"`
	Attrs          vtgrid.Attr      `json:"attrs,omitempty"`
	Underline      vtgrid.Underline `json:"underline,omitempty"`
	UnderlineColor string           `json:"underlineColor,omitempty"`
	Link           string           `json:"link,omitempty"`
	Caret          bool             `json:"caret,omitempty"`
}

// A painter turns rows of cells into runs. It works a line at a time, so that an address which
// wraps is one link.
type painter struct {
	screen *vtgrid.Terminal
	rows   []row
	// line has the cells of the rows that are held back. Each of those ends at one of ends.
	line []vtgrid.Cell
	ends []int
	// caret is one more than the caret's place in line, or 0.
	caret int
}

// add is a terminal's OnScrollOff.
func (p *painter) add(cells []vtgrid.Cell, wrapped bool) {
	for !wrapped && len(cells) > 0 && len(p.line)+len(cells) > p.caret && cells[len(cells)-1] == blank {
		cells = cells[:len(cells)-1]
	}
	p.line = append(p.line, cells...)
	p.ends = append(p.ends, len(p.line))
	if !wrapped || len(p.ends) >= maxLineRows {
		p.flush(wrapped)
	}
}

var blank = vtgrid.Cell{Text: " ", Width: 1}

// finish adds the screen's rows, and returns all.
func (p *painter) finish(withCaret bool) []row {
	_, height := p.screen.Size()
	cursor := p.screen.Cursor()
	var cells []vtgrid.Cell
	for y := range height {
		cells = p.screen.AppendRow(cells[:0], y)
		if withCaret && cursor.Visible && y == cursor.Row {
			for len(cells) <= cursor.Col {
				cells = append(cells, blank)
			}
			p.caret = len(p.line) + cursor.Col + 1
			if cells[cursor.Col].Width == 0 {
				p.caret--
			}
		}
		p.add(cells, p.screen.Wrapped(y) && y < height-1)
	}
	return p.rows
}

func (p *painter) flush(wrapped bool) {
	linkAddresses(p.line)
	start := 0
	for i, end := range p.ends {
		p.rows = append(p.rows, row{Runs: p.runs(start, end), Wrapped: wrapped || i < len(p.ends)-1})
		start = end
	}
	p.line, p.ends, p.caret = p.line[:0], p.ends[:0], 0
}

func (p *painter) runs(at, end int) (runs []run) {
	joins := func(at int) bool { return len(p.line[at].Text) == 1 && p.line[at].Width == 1 && at != p.caret-1 }
	for at < end {
		first := p.line[at]
		style := p.screen.Recolor(first.Style)
		r := run{
			Text: first.Text, Fg: style.Fg.String(), Bg: style.Bg.String(), Attrs: style.Attrs, Underline: style.Underline,
			UnderlineColor: style.UnderlineColor.String(), Caret: at == p.caret-1,
		}
		if followable(style.Link) {
			r.Link = style.Link
		}
		if joins(at) {
			var text strings.Builder
			for ; at < end && joins(at) && p.line[at].Style == first.Style; at++ {
				text.WriteString(p.line[at].Text)
			}
			r.Text = text.String()
		} else {
			r.Cells = first.Width
			at++
		}
		if first.Width > 0 {
			runs = append(runs, r)
		}
	}
	return runs
}
