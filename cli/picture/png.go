package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"maps"
	"slices"

	"golang.org/x/image/vector"

	"tty7/vtgrid"
)

const (
	// maxCells keeps a PNG within 160 MB while it is drawn.
	maxCells = 200_000
	// bleed is how far an italic or an accent may reach outside its cell.
	bleed = 4
)

func writePNG(out io.Writer, screen *vtgrid.Terminal, theme Theme) (missing []string, err error) {
	cols, rows := screen.Size()
	if cols*rows > maxCells {
		return nil, fmt.Errorf("a PNG holds at most %d cells, and the pane has %d by %d; use svg or ansi", maxCells, cols, rows)
	}
	canvas := image.NewRGBA(image.Rect(-margin, -margin, cols*cellWidth+margin, rows*cellHeight+margin))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(theme.Paper), image.Point{}, draw.Src)
	laid := make([]row, rows)
	for y := range laid {
		laid[y] = layOut(screen, y, theme)
		laid[y].runs(func(from, to int, paper color.RGBA) {
			draw.Draw(canvas, image.Rect(from*cellWidth, y*cellHeight, to*cellWidth, (y+1)*cellHeight), image.NewUniform(paper), image.Point{}, draw.Src)
		})
	}
	masks, boxed := map[glyph]*image.Alpha{}, map[string]bool{}
	for y, r := range laid {
		for _, m := range r.marks {
			if masks[m.glyph] == nil {
				outline, found := m.outline()
				if !found {
					outline, boxed[m.text] = codeBox(m.text, m.width()), true
				}
				masks[m.glyph] = rasterize(outline, int(m.width()))
			}
			mask := masks[m.glyph]
			place := mask.Rect.Add(image.Pt(m.col*cellWidth-bleed, y*cellHeight-bleed))
			draw.DrawMask(canvas, place, image.NewUniform(m.ink), image.Point{}, mask, image.Point{}, draw.Over)
		}
	}
	return slices.Sorted(maps.Keys(boxed)), png.Encode(out, canvas)
}

func rasterize(outline path, width int) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, width+2*bleed, cellHeight+2*bleed))
	pen := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, s := range outline.moved(bleed, bleed) {
		switch x, y := float32(s.to.x), float32(s.to.y); s.op {
		case 'M':
			pen.ClosePath()
			pen.MoveTo(x, y)
		case 'L':
			pen.LineTo(x, y)
		default:
			pen.QuadTo(float32(s.via.x), float32(s.via.y), x, y)
		}
	}
	pen.ClosePath()
	pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}
