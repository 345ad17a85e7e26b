package picture

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/sys/unix"
)

// This file draws, from the machine's fonts, the characters that are not built in.

const (
	// wideFontSize leaves a little space between characters that are one em wide.
	wideFontSize = 2*cellWidth - 2
	// curveSteps is how many lines stand for a cubic curve, which at this size is a few pixels long.
	curveSteps = 6
)

// installedFonts is empty on a machine that has none. The first scan takes a moment, so it is cached.
var installedFonts = sync.OnceValue(func() []fontscan.Footprint {
	cache, err := os.UserCacheDir()
	if cache = filepath.Join(cache, "tty7"); err != nil || os.MkdirAll(cache, 0o700) != nil || unix.Access(cache, unix.W_OK) != nil {
		// The library gives no fonts unless it can store its index.
		if cache, err = os.MkdirTemp("", "tty7-fonts"); err != nil {
			return nil
		}
		defer os.RemoveAll(cache)
	}
	fonts, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), cache)
	// macOS has a font of placeholders, which claims every character.
	return slices.DeleteFunc(fonts, func(f fontscan.Footprint) bool { return strings.Contains(f.Family, "lastresort") })
})

// systemFonts holds the fonts that one picture has opened. One that cannot be read is nil.
type systemFonts struct {
	faces  map[fontscan.Location]*font.Face
	shaper shaping.HarfbuzzShaper
}

// draw gives the glyph as an outline, or as a picture if it has colours of its own.
func (s *systemFonts) draw(g glyph) (outline path, coloured image.Image, found bool) {
	for _, candidate := range candidates(g) {
		if face := s.open(candidate.Location); face != nil {
			if outline, coloured = s.shape(face, g); outline != nil || coloured != nil {
				return outline, coloured, true
			}
		}
	}
	return nil, nil, false
}

// candidates lists the fonts that have all of the glyph's characters, the most suitable first.
func candidates(g glyph) (fonts []fontscan.Footprint) {
	for _, f := range installedFonts() {
		lacks := func(r rune) bool {
			return !f.Runes.Contains(r) && !unicode.In(r, unicode.Cf, unicode.Variation_Selector)
		}
		if !strings.ContainsFunc(g.text, lacks) {
			fonts = append(fonts, f)
		}
	}
	weight, region := font.WeightNormal, hanRegion()
	if g.bold {
		weight = font.WeightBold
	}
	rank := func(f fontscan.Footprint) []int {
		var faults []int
		for _, fault := range []bool{
			strings.Contains(f.Family, "emoji") != g.wide, // A narrow symbol is text, though an emoji font has it.
			!strings.Contains(f.Family, "color") && strings.Contains(f.Family, "emoji"),
			strings.Contains(f.Family, "serif") && !strings.Contains(f.Family, "sans"),
			strings.Contains(f.Family, "cjk") && !strings.HasSuffix(f.Family, region),
			f.Aspect.Style == font.StyleItalic != g.italic,
			f.Aspect.Stretch != font.StretchNormal,
		} {
			if faults = append(faults, 0); fault {
				faults[len(faults)-1] = 1
			}
		}
		return append(faults, int(math.Abs(float64(f.Aspect.Weight-weight))))
	}
	slices.SortFunc(fonts, func(a, b fontscan.Footprint) int {
		return cmp.Or(slices.Compare(rank(a), rank(b)), cmp.Compare(a.Family, b.Family), cmp.Compare(a.Location.File, b.Location.File))
	})
	return fonts
}

// hanRegion is the ending of the CJK families whose forms of Han characters suit the locale.
func hanRegion() string {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))
	for _, known := range [][2]string{{"zh_TW", "tc"}, {"zh_HK", "hk"}, {"zh", "sc"}, {"ko", "kr"}} {
		if strings.HasPrefix(locale, known[0]) {
			return known[1]
		}
	}
	return "jp"
}

func (s *systemFonts) open(at fontscan.Location) *font.Face {
	face, tried := s.faces[at]
	if tried {
		return face
	}
	if file, err := os.Open(at.File); err == nil {
		defer file.Close()
		if loaders, _ := opentype.NewLoaders(file); int(at.Index) < len(loaders) {
			if parsed, err := font.NewFont(loaders[at.Index]); err == nil {
				face = font.NewFace(parsed)
			}
		}
	}
	if s.faces == nil {
		s.faces = map[fontscan.Location]*font.Face{}
	}
	s.faces[at] = face
	return face
}

// shape joins the characters as the font says, which makes one picture of a flag or a family, and fits
// them to the cell. It gives nothing if the font draws them in a way that is not known here.
func (s *systemFonts) shape(face *font.Face, g glyph) (outline path, coloured image.Image) {
	text, em := []rune(g.text), int(face.Upem())
	shaped := s.shaper.Shape(shaping.Input{Text: text, RunEnd: len(text), Face: face, Size: fixed.I(em), Script: language.LookupScript(text[0])})
	var pen float64
	for _, placed := range shaped.Glyphs {
		if bitmap, isBitmap := face.GlyphDataBitmap(placed.GlyphID); isBitmap && bitmap.Format == font.PNG {
			coloured, _ = png.Decode(bytes.NewReader(bitmap.Data))
			return nil, coloured
		}
		if placed.GlyphID == 0 {
			return nil, nil
		}
		data, _ := face.GlyphDataOutline(placed.GlyphID)
		outline = append(outline, pathOf(data).moved(pen+float64(placed.XOffset)/64, float64(placed.YOffset)/64)...)
		pen += float64(placed.Advance) / 64
	}
	scale := fontSize / float64(em)
	if g.wide {
		scale = wideFontSize / float64(em)
	}
	scale = min(scale, (g.width()+bleed)/pen)
	return outline.mapped(func(at point) point { return point{g.width()/2 + (at.x-pen/2)*scale, baseline + 1 - at.y*scale} }), nil
}

// pathOf is in the font's units, in which y rises.
func pathOf(outline font.GlyphOutline) (p path) {
	for _, s := range outline.Segments {
		at := func(i int) point { return point{float64(s.Args[i].X), float64(s.Args[i].Y)} }
		switch {
		case s.Op == opentype.SegmentOpMoveTo || len(p) == 0:
			p = append(p, segment{op: 'M', to: at(0)})
		case s.Op == opentype.SegmentOpLineTo:
			p = append(p, segment{op: 'L', to: at(0)})
		case s.Op == opentype.SegmentOpQuadTo:
			p = append(p, segment{op: 'Q', via: at(0), to: at(1)})
		default:
			p = append(p, cubic(p[len(p)-1].to, at(0), at(1), at(2))...)
		}
	}
	return p
}

func cubic(a, b, c, d point) (p path) {
	for step := 1; step <= curveSteps; step++ {
		t := float64(step) / curveSteps
		along := func(a, b, c, d float64) float64 { return (1-t)*(1-t)*((1-t)*a+3*t*b) + t*t*(3*(1-t)*c+t*d) }
		p = append(p, segment{op: 'L', to: point{along(a.x, b.x, c.x, d.x), along(a.y, b.y, c.y, d.y)}})
	}
	return p
}
