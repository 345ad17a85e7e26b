package picture

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/gomonobolditalic"
	"golang.org/x/image/font/gofont/gomonoitalic"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// fontSize makes Go Mono's letters, which are 0.6 em wide, fill a cell.
const fontSize = cellWidth / 0.6

// faces are regular, bold, italic and both.
var faces = sync.OnceValue(func() (parsed [4]*sfnt.Font) {
	for i, data := range [][]byte{gomono.TTF, gomonobold.TTF, gomonoitalic.TTF, gomonobolditalic.TTF} {
		var err error
		if parsed[i], err = sfnt.Parse(data); err != nil {
			panic(err)
		}
	}
	return parsed
})

// Each combining mark is drawn as the character below it, since the font has only whole letters.
const (
	combining = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0309\u0327\u0328\u0323\u0331\u031b"
	spacing   = "`´ˆ˜¯˘˙¨˚˝ˇ’¸˛._’"
	// marksAbove is how many of them, from the first, go above a letter.
	marksAbove = 12
)

// fontOutline composes a letter that the font lacks from its base and its marks.
func fontOutline(text string, bold, italic bool) (path, bool) {
	index := 0
	if bold {
		index++
	}
	if italic {
		index += 2
	}
	face := faces()[index]
	if whole := []rune(norm.NFC.String(text)); len(whole) == 1 {
		if p, found := runeOutline(face, whole[0]); found {
			return p, true
		}
	}
	parts := []rune(norm.NFD.String(text))
	if len(parts) == 0 {
		return nil, true
	}
	p, found := runeOutline(face, parts[0])
	for _, r := range parts[1:] {
		at := slices.Index([]rune(combining), r)
		if at < 0 || !found {
			return nil, false
		}
		accent, _ := runeOutline(face, []rune(spacing)[at])
		switch top, _ := p.extent(); {
		case at < marksAbove:
			_, bottom := accent.extent()
			accent = accent.moved(0, top-0.7-bottom)
		case r == '\u0323':
			accent = accent.moved(0, 4)
		case r == '\u031b':
			accent = accent.moved(3.5, 1)
		}
		p = append(p, accent...)
	}
	return p, found
}

func (p path) extent() (top, bottom float64) {
	top = baseline
	for _, s := range p {
		top, bottom = min(top, s.to.y), max(bottom, s.to.y)
	}
	return top, bottom
}

func runeOutline(face *sfnt.Font, r rune) (p path, found bool) {
	index, err := face.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return nil, false
	}
	segments, err := face.LoadGlyph(nil, index, fixed.Int26_6(math.Round(fontSize*64)), nil)
	for _, s := range segments {
		at := func(i int) point { return point{float64(s.Args[i].X) / 64, baseline + float64(s.Args[i].Y)/64} }
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			p = append(p, segment{op: 'M', to: at(0)})
		case sfnt.SegmentOpLineTo:
			p = append(p, segment{op: 'L', to: at(0)})
		default: // A TrueType font has no cubic curves.
			p = append(p, segment{op: 'Q', via: at(0), to: at(1)})
		}
	}
	return p, err == nil
}

// codeBox stands for a character that has no outline: its code in hexadecimal, in two rows.
func codeBox(text string, width float64) path {
	p := stroke(0.6, 0.5, 1.5, width-0.5, 1.5, width-0.5, cellHeight-1.5, 0.5, cellHeight-1.5, 0.5, 1.5)
	r, _ := utf8.DecodeRuneInString(text)
	digits := fmt.Sprintf("%04X", r)
	if len(digits) > 4 {
		digits = fmt.Sprintf("%06X", r)
	}
	perRow := len(digits) / 2
	narrowing := min(0.55, (width-2)/float64(perRow*cellWidth))
	for i, digit := range digits {
		outline, _ := runeOutline(faces()[0], digit)
		left := width/2 + (float64(i%perRow)-float64(perRow)/2)*cellWidth*narrowing
		p = append(p, outline.mapped(func(at point) point {
			return point{left + at.x*narrowing, 9.5 + 7.5*float64(i/perRow) + (at.y-baseline)*0.52}
		})...)
	}
	return p
}
