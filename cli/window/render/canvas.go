package render

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/displaywidth"

	"tty7/cli/window/model"
	"tty7/vtgrid"
)

// The window's own styles use the terminal's palette, and reverse video in place of a background,
// so that they suit any theme, dark or light.
var (
	plain    = uv.Style{}
	strong   = uv.Style{Attrs: uv.AttrBold}
	quiet    = uv.Style{Attrs: uv.AttrFaint}
	accent   = uv.Style{Fg: ansi.Cyan}
	keycap   = uv.Style{Fg: ansi.Cyan, Attrs: uv.AttrBold}
	selected = uv.Style{Fg: ansi.Cyan, Attrs: uv.AttrBold | uv.AttrReverse}
	warning  = uv.Style{Fg: ansi.Yellow, Attrs: uv.AttrBold}
	urgent   = uv.Style{Fg: ansi.Yellow, Attrs: uv.AttrBold | uv.AttrReverse}
	good     = uv.Style{Fg: ansi.Green}
	fresh    = uv.Style{Fg: ansi.Green, Attrs: uv.AttrBold}
	bad      = uv.Style{Fg: ansi.Red}
)

// A phrase is some of the window's own text, in pieces of one style each.
type phrase []piece

type piece struct {
	text  string
	style uv.Style
}

func say(text string, style uv.Style) phrase { return phrase(nil).and(text, style) }

func (p phrase) and(text string, style uv.Style) phrase {
	return append(p[:len(p):len(p)], piece{model.Printable(text), style})
}

func (p phrase) width() (width int) {
	for _, piece := range p {
		width += displaywidth.String(piece.text)
	}
	return width
}

// wrap cuts the phrase into at least one row. With byWords it breaks after a space where it can.
func (p phrase) wrap(width int, byWords bool) []phrase {
	rows, used := make([]phrase, 1), 0
	place := func(text string, size int, style uv.Style) {
		if used+size > width && used > 0 {
			rows, used = append(rows, nil), 0
		}
		last := &rows[len(rows)-1]
		if used += size; len(*last) > 0 && (*last)[len(*last)-1].style == style {
			(*last)[len(*last)-1].text += text
		} else {
			*last = append(*last, piece{text, style})
		}
	}
	for _, piece := range p {
		for _, word := range either(byWords, strings.SplitAfter(piece.text, " "), []string{piece.text}) {
			if size := displaywidth.String(word); used+size <= width || byWords && size <= width {
				place(word, size, piece.style)
				continue
			}
			for clusters := displaywidth.StringGraphemes(word); clusters.Next(); {
				place(clusters.Value(), clusters.Width(), piece.style)
			}
		}
	}
	return rows
}

// expandTabs is for text that starts at a column.
func expandTabs(text string, column int) string {
	const tabCols = 4
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "\t")
		if expanded.WriteString(before); !found {
			return expanded.String()
		}
		column += displaywidth.String(before)
		expanded.WriteString("    "[column%tabCols:])
		text, column = after, 0
	}
}

// row is the one row of an area that is at y, or empty if the area has none there.
func row(area image.Rectangle, y int) image.Rectangle {
	return image.Rect(area.Min.X, y, area.Max.X, y+1).Intersect(area)
}

// write puts the phrase at the left of a row, cut short with an ellipsis, and returns what is left.
func (r *Renderer) write(line image.Rectangle, text phrase) (rest image.Rectangle) {
	limit := line.Max.X - either(text.width() > line.Dx(), 1, 0)
	for _, piece := range text {
		for clusters := displaywidth.StringGraphemes(piece.text); clusters.Next() && !line.Empty(); {
			cell := uv.Cell{Content: clusters.Value(), Width: clusters.Width(), Style: piece.style}
			if line.Min.X+cell.Width > limit {
				r.Canvas.SetCell(line.Min.X, line.Min.Y, &uv.Cell{Content: "…", Width: 1, Style: piece.style})
				line.Min.X = line.Max.X
			} else if cell.Width > 0 {
				r.Canvas.SetCell(line.Min.X, line.Min.Y, &cell)
				line.Min.X += cell.Width
			}
		}
	}
	return line
}

// writeRight puts the phrase at the right of a row if it fits, and returns what is left.
func (r *Renderer) writeRight(line image.Rectangle, text phrase) (rest image.Rectangle) {
	if start := line.Max.X - text.width(); start >= line.Min.X {
		r.write(image.Rect(start, line.Min.Y, line.Max.X, line.Max.Y), text)
		line.Max.X = start
	}
	return line
}

// writeCentred puts the phrase in the middle of an area.
func (r *Renderer) writeCentred(area image.Rectangle, text phrase) {
	line := row(area, area.Min.Y+(area.Dy()-1)/2)
	line.Min.X += max(0, line.Dx()-text.width()) / 2
	r.write(line, text)
}

func (r *Renderer) fill(area image.Rectangle, with string, style uv.Style) {
	r.Canvas.FillArea(&uv.Cell{Content: with, Width: 1, Style: style}, area)
}

// restyle changes the style of the cells that are already in a row.
func (r *Renderer) restyle(line image.Rectangle, style uv.Style) {
	for x := line.Min.X; x < line.Max.X && !line.Empty(); x++ {
		if cell := *r.Canvas.CellAt(x, line.Min.Y); cell.Width > 0 {
			cell.Style = style
			r.Canvas.SetCell(x, line.Min.Y, &cell)
		}
	}
}

// writeCells fills a row with a pane's cells, and then with blanks. flip is attributes to invert.
func (r *Renderer) writeCells(line image.Rectangle, screen *vtgrid.Terminal, cells []vtgrid.Cell, flip vtgrid.Attr) {
	var from vtgrid.Style
	var to uv.Style
	var link uv.Link
	for col := 0; col < line.Dx(); {
		cell := vtgrid.Cell{Text: " ", Width: 1}
		if col < len(cells) {
			cell = cells[col]
		}
		if cell.Width == 0 || col+cell.Width > line.Dx() {
			cell.Text, cell.Width = " ", 1
		}
		cell.Style.Attrs ^= flip
		if screen != nil {
			cell.Style = screen.Recolor(cell.Style)
		}
		if cell.Style != from {
			from, to, link = cell.Style, outerStyle(cell.Style), outerLink(cell.Style.Link)
		}
		drawn := uv.Cell{Content: cell.Text, Width: cell.Width, Style: to, Link: link}
		if *r.Canvas.CellAt(line.Min.X+col, line.Min.Y) != drawn {
			r.Canvas.SetCell(line.Min.X+col, line.Min.Y, &drawn)
		}
		col += cell.Width
	}
}

// outerLink has an id, by which the terminal knows the pieces of a link that is drawn on several rows.
func outerLink(uri string) uv.Link {
	if uri == "" {
		return uv.Link{}
	}
	return uv.NewLink(uri, fmt.Sprintf("id=%x", crc32.ChecksumIEEE([]byte(uri))))
}

func outerStyle(style vtgrid.Style) uv.Style {
	outer := uv.Style{
		Fg: outerColor(style.Fg), Bg: outerColor(style.Bg),
		UnderlineColor: outerColor(style.UnderlineColor), Underline: uv.Underline(style.Underline),
	}
	for _, attr := range [...]struct {
		inner vtgrid.Attr
		outer uint8
	}{
		{vtgrid.Bold, uv.AttrBold}, {vtgrid.Dim, uv.AttrFaint}, {vtgrid.Italic, uv.AttrItalic}, {vtgrid.Blink, uv.AttrBlink},
		{vtgrid.Inverse, uv.AttrReverse}, {vtgrid.Hidden, uv.AttrConceal}, {vtgrid.Strike, uv.AttrStrikethrough},
	} {
		if style.Attrs&attr.inner != 0 {
			outer.Attrs |= attr.outer
		}
	}
	return outer
}

func outerColor(inner vtgrid.Color) color.Color {
	if index, ok := inner.Palette(); ok {
		if index <= uint8(ansi.BrightWhite) {
			return ansi.BasicColor(index)
		}
		return ansi.IndexedColor(index)
	}
	if r, g, b, ok := inner.RGB(); ok {
		return color.RGBA{R: r, G: g, B: b, A: 0xff}
	}
	return nil
}
