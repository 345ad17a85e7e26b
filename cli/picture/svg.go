package picture

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tty7/vtgrid"
)

// writeSVG defines each outline once. Each row also has its text, unseen, for selecting and searching.
func writeSVG(out io.Writer, screen *vtgrid.Terminal, theme Theme) error {
	cols, rows := screen.Size()
	svg := bufio.NewWriter(out)
	width, height := cols*cellWidth+2*margin, rows*cellHeight+2*margin
	fmt.Fprintf(svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %[1]d %d %d" width="%[2]d" height="%[3]d" `+
		`font-family="monospace" font-size="16" xml:space="preserve">`+"\n", -margin, width, height)
	fmt.Fprintf(svg, `<rect x="%d" y="%[1]d" width="%d" height="%d" fill="%s"/>`+"\n", -margin, width, height, hex(theme.Paper))
	// ids is empty for a glyph that has no outline.
	ids := map[glyph]string{}
	for y := range rows {
		r := layOut(screen, y, theme)
		fmt.Fprintf(svg, `<g transform="translate(0 %d)">`, y*cellHeight)
		r.runs(func(from, to int, paper color.RGBA) {
			if paper != theme.Paper {
				fmt.Fprintf(svg, `<rect x="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, from*cellWidth, (to-from)*cellWidth, cellHeight, hex(paper))
			}
		})
		for i, m := range r.marks {
			if i == 0 || m.ink != r.marks[i-1].ink {
				fmt.Fprintf(svg, `<g fill="%s">`, hex(m.ink))
			}
			writeMark(svg, m, ids)
			if i+1 == len(r.marks) || m.ink != r.marks[i+1].ink {
				fmt.Fprint(svg, "</g>")
			}
		}
		if r.text != "" {
			fmt.Fprintf(svg, `<text y="%d" textLength="%d" opacity="0">%s</text>`, baseline, displaywidth.String(r.text)*cellWidth, escaped(r.text))
		}
		fmt.Fprint(svg, "</g>\n")
	}
	fmt.Fprint(svg, "</svg>\n")
	return svg.Flush()
}

func writeMark(svg *bufio.Writer, m mark, ids map[glyph]string) {
	id, known := ids[m.glyph]
	if !known {
		if outline, found := m.outline(); found {
			id = "g" + strconv.FormatInt(int64(len(ids)), 36)
			fmt.Fprintf(svg, `<defs><path id="%s" d="%s"/></defs>`, id, outline.svg())
		}
		ids[m.glyph] = id
	}
	if id != "" {
		fmt.Fprintf(svg, `<use href="#%s" x="%d"/>`, id, m.col*cellWidth)
	} else {
		fmt.Fprintf(svg, `<text x="%g" y="%d" text-anchor="middle">%s</text>`, float64(m.col*cellWidth)+m.width()/2, baseline, escaped(m.text))
	}
}

func (p path) svg() []byte {
	var d []byte
	number := func(v float64) { d = strconv.AppendFloat(d, math.Round(v*10)/10, 'f', -1, 64) }
	for _, s := range p {
		d = append(d, s.op)
		if s.op == 'Q' {
			number(s.via.x)
			d = append(d, ' ')
			number(s.via.y)
			d = append(d, ' ')
		}
		number(s.to.x)
		d = append(d, ' ')
		number(s.to.y)
	}
	return d
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// escaped also replaces the characters that XML does not allow.
func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A Builder does not fail.
	return out.String()
}
