package picture

import (
	"image/color"

	"tty7/vtgrid"
)

// A Theme gives the default colours and the first sixteen of the palette.
type Theme struct {
	Ink, Paper color.RGBA
	Palette    [16]color.RGBA
}

// Dark is the theme of screenshots.
func Dark() Theme {
	return newTheme(0xd7dae0, 0x1b1d23,
		0x1b1d23, 0xe06c75, 0x98c379, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xc5c9d1,
		0x6b7280, 0xff8b94, 0xb5e890, 0xffdb96, 0x86c7ff, 0xe29bf7, 0x78d9e5, 0xffffff)
}

// Light is for a light page.
func Light() Theme {
	return newTheme(0x2b2d33, 0xfafafa,
		0x2b2d33, 0xd13438, 0x3e8e41, 0xa86f00, 0x2f6fdb, 0xa626a4, 0x0a7f96, 0xa0a1a7,
		0x696c77, 0xe5484d, 0x46a758, 0xc58400, 0x4b8bf5, 0xc23cc0, 0x1097b1, 0xffffff)
}

func newTheme(ink, paper uint32, palette ...uint32) Theme {
	rgb := func(v uint32) color.RGBA { return color.RGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 0xff} }
	t := Theme{Ink: rgb(ink), Paper: rgb(paper)}
	for i, v := range palette {
		t.Palette[i] = rgb(v)
	}
	return t
}

// color follows xterm past the sixteenth: a cube of six levels, and then 24 greys.
func (t Theme) color(c vtgrid.Color, otherwise color.RGBA) color.RGBA {
	if r, g, b, direct := c.RGB(); direct {
		return color.RGBA{r, g, b, 0xff}
	}
	switch index, indexed := c.Palette(); {
	case !indexed:
		return otherwise
	case index < 16:
		return t.Palette[index]
	case index < 232:
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		return color.RGBA{levels[(index-16)/36], levels[(index-16)/6%6], levels[(index-16)%6], 0xff}
	default:
		grey := 8 + 10*(index-232)
		return color.RGBA{grey, grey, grey, 0xff}
	}
}

// blend has this share of ink.
func blend(ink, paper color.RGBA, share float64) color.RGBA {
	parts := int(share * 100)
	mix := func(a, b uint8) uint8 { return uint8((int(a)*parts + int(b)*(100-parts)) / 100) }
	return color.RGBA{mix(ink.R, paper.R), mix(ink.G, paper.G), mix(ink.B, paper.B), 0xff}
}
