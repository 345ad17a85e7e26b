package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"slices"

	"golang.org/x/image/draw"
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
	stamps, boxed := map[glyph]image.Image{}, map[string]bool{}
	var fonts systemFonts
	for y, r := range laid {
		for _, m := range r.marks {
			if stamps[m.glyph] == nil {
				if stamps[m.glyph] = m.stamp(&fonts); stamps[m.glyph] == nil {
					stamps[m.glyph], boxed[m.text] = rasterize(codeBox(m.text, m.width()), int(m.width())), true
				}
			}
			stamp := stamps[m.glyph]
			place := stamp.Bounds().Add(image.Pt(m.col*cellWidth-bleed, y*cellHeight-bleed))
			if mask, inked := stamp.(*image.Alpha); inked {
				draw.DrawMask(canvas, place, image.NewUniform(m.ink), image.Point{}, mask, image.Point{}, draw.Over)
			} else {
				draw.Draw(canvas, place, stamp, image.Point{}, draw.Over)
			}
		}
	}
	return slices.Sorted(maps.Keys(boxed)), png.Encode(out, canvas)
}

// stamp is the glyph's cell and its bleed: a mask for the ink, or a picture in colours of its own.
// It is nil if no font has the glyph.
func (g glyph) stamp(fonts *systemFonts) image.Image {
	outline, found := g.outline()
	var coloured image.Image
	if !found {
		outline, coloured, found = fonts.draw(g)
	}
	width := int(g.width())
	switch {
	case !found:
		return nil
	case coloured == nil:
		return rasterize(outline, width)
	}
	stamp, source := image.NewRGBA(image.Rect(0, 0, width+2*bleed, cellHeight+2*bleed)), coloured.Bounds()
	size := source.Size().Mul(width).Div(max(source.Dx(), source.Dy(), 1))
	corner := stamp.Rect.Size().Sub(size).Div(2)
	draw.CatmullRom.Scale(stamp, image.Rectangle{Min: corner, Max: corner.Add(size)}, coloured, source, draw.Src, nil)
	return stamp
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
