// Package picture draws a terminal's screen as PNG, SVG or ANSI text. With the same fonts installed, the
// same screen always gives the same bytes.
//
// Most characters are outlines that are built in: from the Go Mono font, or for lines, blocks and common
// symbols drawn here to fit the cell. A PNG takes the rest, such as CJK and emoji, from the machine's
// fonts, and shows a box with the code of one that none has. An SVG leaves them to the viewer's fonts.
package picture

import (
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"tty7/vtgrid"
)

// Sizes in pixels.
const (
	cellWidth, cellHeight = 10, 20
	baseline              = 15
	margin                = 8
)

// The formats.
const (
	PNG  = "png"
	SVG  = "svg"
	ANSI = "ansi"
)

// Write draws the screen. It returns, once each, the characters that it could only show as boxes.
func Write(out io.Writer, screen *vtgrid.Terminal, format string, theme Theme) (missing []string, err error) {
	switch format {
	case PNG:
		return writePNG(out, screen, theme)
	case SVG:
		return nil, writeSVG(out, screen, theme)
	case ANSI:
		_, err := out.Write(screen.AppendStyled(nil))
		return nil, err
	}
	return nil, fmt.Errorf("no format %q; use png, svg or ansi", format)
}

// A glyph names an outline.
type glyph struct {
	text         string
	bold, italic bool
	wide         bool
	// rule is set in place of text.
	rule rule
}

// A mark is a glyph in a cell.
type mark struct {
	glyph
	col int
	ink color.RGBA
}

// A row is what one row of the screen needs drawn: the paper of each column, and then the marks.
type row struct {
	paper []color.RGBA
	marks []mark
	text  string
}

// layOut settles every colour, and draws the caret as the terminal would.
func layOut(screen *vtgrid.Terminal, y int, theme Theme) (r row) {
	cols, _ := screen.Size()
	caret := screen.Cursor()
	var text strings.Builder
	for x := 0; x < cols; {
		cell := screen.Cell(x, y)
		style, width := screen.Recolor(cell.Style), max(cell.Width, 1)
		has := func(attr vtgrid.Attr) bool { return style.Attrs&attr != 0 }
		ink, paper := theme.color(style.Fg, theme.Ink), theme.color(style.Bg, theme.Paper)
		if has(vtgrid.Inverse) != screen.Modes().ReverseVideo {
			ink, paper = paper, ink
		}
		if has(vtgrid.Dim) {
			ink = blend(ink, paper, 0.6)
		}
		addRule := func(kind rule, ink color.RGBA) {
			r.marks = append(r.marks, mark{glyph{rule: kind, wide: width > 1}, x, ink})
		}
		if caret.Visible && caret.Row == y && caret.Col >= x && caret.Col < x+width {
			switch caret.Shape {
			case vtgrid.CursorBar, vtgrid.CursorBlinkingBar:
				addRule(ruleBarCaret, ink)
			case vtgrid.CursorUnderline, vtgrid.CursorBlinkingUnderline:
				addRule(ruleLowCaret, ink)
			default:
				ink, paper = paper, theme.color(screen.CursorColor(), ink)
			}
		}
		if has(vtgrid.Hidden) {
			cell.Text, style = strings.Repeat(" ", width), vtgrid.Style{}
		}
		if share := strings.Index(shades, cell.Text); share >= 0 && cell.Text != "" {
			paper = blend(ink, paper, float64(1+share/len("░"))/4)
		} else if strings.TrimSpace(cell.Text) != "" {
			r.marks = append(r.marks, mark{glyph{text: cell.Text, bold: has(vtgrid.Bold), italic: has(vtgrid.Italic), wide: width > 1}, x, ink})
		}
		if style.Underline != vtgrid.UnderlineNone {
			addRule(rule(style.Underline), theme.color(style.UnderlineColor, ink))
		}
		if has(vtgrid.Strike) {
			addRule(ruleStrike, ink)
		}
		if has(vtgrid.Overline) {
			addRule(ruleOver, ink)
		}
		text.WriteString(cell.Text)
		r.paper, x = append(r.paper, slices.Repeat([]color.RGBA{paper}, width)...), x+width
	}
	r.text = strings.TrimRight(text.String(), " ")
	return r
}

// shades are a quarter, a half and three quarters ink.
const shades = "░▒▓"

// runs gives each stretch of columns that has one paper.
func (r row) runs(each func(from, to int, paper color.RGBA)) {
	for from, to := 0, 0; from < len(r.paper); from = to {
		for to < len(r.paper) && r.paper[to] == r.paper[from] {
			to++
		}
		each(from, to, r.paper[from])
	}
}

// outline is false for a character that has none.
func (g glyph) outline() (path, bool) {
	if g.rule != 0 {
		return g.rule.outline(g.width()), true
	}
	// Variation selectors only choose between a symbol's text and emoji forms.
	text := strings.TrimRight(g.text, "\ufe0e\ufe0f")
	if r, size := utf8.DecodeRuneInString(text); size == len(text) {
		if p, drawn := drawnOutline(r); drawn {
			return p.moved((g.width()-cellWidth)/2, 0), true
		}
	}
	p, found := fontOutline(text, g.bold, g.italic)
	return p.moved((g.width()-cellWidth)/2, 0), found
}

func (g glyph) width() float64 {
	if g.wide {
		return 2 * cellWidth
	}
	return cellWidth
}
