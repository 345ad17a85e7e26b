package vtgrid

import (
	"fmt"
	"strconv"

	"tty7/vtgrid/parser"
)

// Color is the default colour (the zero value), one of the 256 of the
// palette, or a true colour.
type Color uint32

const (
	colorPalette Color = 1 << 8
	colorRGB     Color = 1 << 24
)

// Palette returns the colour's index, if it is from the palette.
func (c Color) Palette() (index uint8, ok bool) { return uint8(c), c&^0xff == colorPalette }

// RGB returns the colour's components, if it is a true colour.
func (c Color) RGB() (r, g, b uint8, ok bool) {
	return uint8(c >> 16), uint8(c >> 8), uint8(c), c&^0xffffff == colorRGB
}

// String is "" for the default colour, a palette index, or "#rrggbb".
func (c Color) String() string {
	if index, ok := c.Palette(); ok {
		return strconv.Itoa(int(index))
	}
	if r, g, b, ok := c.RGB(); ok {
		return fmt.Sprintf("#%02x%02x%02x", r, g, b)
	}
	return ""
}

// Attr is a set of text attributes.
type Attr uint8

const (
	Bold Attr = 1 << iota
	Dim
	Italic
	Blink
	Inverse
	Hidden
	Strike
	Overline
)

// Underline is a kind of underline, numbered as in SGR 4:n.
type Underline uint8

const (
	UnderlineNone Underline = iota
	UnderlineSingle
	UnderlineDouble
	UnderlineCurly
	UnderlineDotted
	UnderlineDashed
)

// Style is how a cell is drawn. The zero value is plain text.
type Style struct {
	Fg, Bg, UnderlineColor Color
	Attrs                  Attr
	Underline              Underline
	Link                   string // the URI of a hyperlink (OSC 8)
}

// A rendition is a Style as it is stored, with no pointer in it.
type rendition struct {
	Fg, Bg, UnderlineColor Color
	Attrs                  Attr
	Underline              Underline
	extras
}

// extras is what a cell rarely has, and SGR does not change.
type extras struct {
	link      linkID
	protected bool  // selective erase spares the cell
	tabs      uint8 // tabs printed after the cell that had no room to move
}

// sgrAttrs gives the attributes that each SGR code sets and clears.
var sgrAttrs = [...]struct{ set, clear Attr }{
	1: {set: Bold}, 2: {set: Dim}, 22: {clear: Bold | Dim},
	3: {set: Italic}, 23: {clear: Italic},
	5: {set: Blink}, 6: {set: Blink}, 25: {clear: Blink},
	7: {set: Inverse}, 27: {clear: Inverse},
	8: {set: Hidden}, 28: {clear: Hidden},
	9: {set: Strike}, 29: {clear: Strike},
	53: {set: Overline}, 55: {clear: Overline},
}

// applySGR changes the style as the parameters of CSI m say.
func (s *rendition) applySGR(p *parser.Parser) {
	params := p.Params()
	for i := 0; i < len(params); i++ {
		code, used := params[i], p.Subparams(i)
		switch {
		case code == 0:
			*s = rendition{extras: s.extras}
		case code >= 30 && code <= 37:
			s.Fg = colorPalette | Color(code-30)
		case code == 38:
			used = s.Fg.parse(params[i+1:], used)
		case code == 39:
			s.Fg = 0
		case code >= 40 && code <= 47:
			s.Bg = colorPalette | Color(code-40)
		case code == 48:
			used = s.Bg.parse(params[i+1:], used)
		case code == 49:
			s.Bg = 0
		case code == 4 && used == 0:
			s.Underline = UnderlineSingle
		case code == 4 && params[i+1] <= uint16(UnderlineDashed):
			s.Underline = Underline(params[i+1])
		case code == 21:
			s.Underline = UnderlineDouble
		case code == 24:
			s.Underline = UnderlineNone
		case int(code) < len(sgrAttrs):
			s.Attrs = s.Attrs&^sgrAttrs[code].clear | sgrAttrs[code].set
		case code == 58:
			used = s.UnderlineColor.parse(params[i+1:], used)
		case code == 59:
			s.UnderlineColor = 0
		case code >= 90 && code <= 97:
			s.Fg = colorPalette | Color(code-90+8)
		case code >= 100 && code <= 107:
			s.Bg = colorPalette | Color(code-100+8)
		}
		i += used
	}
}

// parse reads 5;n or 2;r;g;b from the parameters after an SGR 38, 48 or 58, of
// which the first few may be attached by colons, and returns how many it used.
// A malformed colour changes nothing.
func (c *Color) parse(args []uint16, attached int) int {
	const direct, indexed = 2, 5
	if attached > 0 {
		args = args[:attached]
	}
	switch {
	case len(args) >= 2 && args[0] == indexed:
		if args[1] <= 0xff {
			*c = colorPalette | Color(args[1])
		}
		return max(2, attached)
	case len(args) >= 4 && args[0] == direct:
		rgb := args[1:]
		if attached > 4 {
			rgb = rgb[1:] // 2:colourspace:r:g:b
		}
		if rgb[0]|rgb[1]|rgb[2] <= 0xff {
			*c = colorRGB | Color(rgb[0])<<16 | Color(rgb[1])<<8 | Color(rgb[2])
		}
		return max(4, attached)
	}
	return len(args)
}
