package main

import (
	"fmt"
	"html"
	"strings"

	"tty7/vtgrid"
)

// Sizes in pixels.
const (
	cellWidth, cellHeight = 9, 19
	fontSize, baseline    = 15, 14
	margin                = 14
)

type theme struct {
	text, background string
	palette          [8]string
}

var (
	darkTheme  = theme{"#d7dae0", "#1b1d23", [8]string{"#3f4451", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#d7dae0"}}
	lightTheme = theme{"#2b2d33", "#fafafa", [8]string{"#2b2d33", "#d13438", "#3e8e41", "#a86f00", "#2f6fdb", "#a626a4", "#0a7f96", "#a0a1a7"}}
)

// arms are the strokes of each box character: left, right, up and down. Fonts leave gaps between them.
var arms = map[string]string{
	"─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "├": "rud", "┤": "lud", "┬": "lrd", "┼": "lrud",
	"╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu",
}

func (t theme) color(c vtgrid.Color, otherwise string) string {
	if index, ok := c.Palette(); ok && index < 16 {
		return t.palette[index%8]
	}
	if _, _, _, ok := c.RGB(); ok {
		return c.String()
	}
	return otherwise
}

func (t theme) draw(screen *vtgrid.Terminal) string {
	cols, rows := screen.Size()
	width, height := cols*cellWidth+2*margin, rows*cellHeight+2*margin
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" `+
		`font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="%d">`+"\n", width, height, fontSize)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" rx="8" fill="%s"/><g transform="translate(%d %[2]d)">`+"\n", t.background, margin)
	for y := range rows {
		cells := screen.AppendRow(nil, y)
		for x, end := 0, 0; x < len(cells); x = end {
			for end = x + 1; end < len(cells) && cells[end].Style == cells[x].Style; {
				end++
			}
			t.drawRun(&svg, x, y, cells[x:end])
		}
	}
	if cursor := screen.Cursor(); cursor.Visible {
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" opacity=".6"/>`+"\n",
			cursor.Col*cellWidth, cursor.Row*cellHeight, cellWidth, cellHeight, t.text)
	}
	return svg.String() + "</g></svg>\n"
}

// drawRun draws cells of one style. Each word is placed by itself, so that any font keeps to the grid.
func (t theme) drawRun(svg *strings.Builder, col, row int, cells []vtgrid.Cell) {
	style := cells[0].Style
	ink, paper := t.color(style.Fg, t.text), t.color(style.Bg, t.background)
	if style.Attrs&vtgrid.Inverse != 0 {
		ink, paper = paper, ink
	}
	top := row * cellHeight
	if paper != t.background {
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, col*cellWidth, top, len(cells)*cellWidth, cellHeight, paper)
	}
	var words, lines strings.Builder
	for x, end := 0, 0; x < len(cells); x = end {
		left, word := (col+x)*cellWidth, cells[x].Text
		for end = x + 1; end < len(cells) && joins(cells[x].Text, cells[end].Text); end++ {
			word += cells[end].Text
		}
		if strokes := arms[cells[x].Text]; strokes != "" {
			lines.WriteString(boxPath(strokes, left, top, (end-x)*cellWidth))
		} else if word != " " && word != "" {
			fmt.Fprintf(&words, `<text x="%d" y="%d" textLength="%d">%s</text>`, left, top+baseline, (end-x)*cellWidth, html.EscapeString(word))
		}
	}
	if lines.Len() > 0 {
		fmt.Fprintf(&words, `<path stroke="%s" fill="none" d="%s"/>`, ink, lines.String())
	}
	if words.Len() == 0 {
		return
	}
	look := ""
	if style.Attrs&vtgrid.Bold != 0 {
		look += ` font-weight="bold"`
	}
	if style.Attrs&vtgrid.Dim != 0 {
		look += ` opacity=".55"`
	}
	fmt.Fprintf(svg, `<g fill="%s"%s>%s</g>`+"\n", ink, look, words.String())
}

// joins reports that a cell goes on with the word or the rule that starts with first.
func joins(first, next string) bool {
	letter := func(text string) bool { return len(text) == 1 && text != " " }
	return letter(first) && letter(next) || first == "─" && next == first || next == ""
}

func boxPath(strokes string, left, top, width int) (path string) {
	x, y := float64(left)+float64(cellWidth)/2, float64(top)+float64(cellHeight)/2
	for _, stroke := range strokes {
		end := map[rune]string{
			'l': fmt.Sprint("H", left), 'r': fmt.Sprint("H", left+width), 'u': fmt.Sprint("V", top), 'd': fmt.Sprint("V", top+cellHeight),
		}
		path += fmt.Sprintf("M%g %g%s", x, y, end[stroke])
	}
	return path
}
