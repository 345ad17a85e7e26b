package vtgrid

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// The colours that a program can set and ask for follow the palette's 256.
const (
	colorForeground = 256 + iota
	colorBackground
	colorCursor

	oscForeground = 10 // the OSC of the first of them
)

// Theme is the colours of the real terminal that shows this one, each a true
// colour or 0 if it is unknown. The zero value is xterm's palette, with light
// text on black.
type Theme struct {
	Foreground, Background, Cursor Color
	Palette                        [16]Color
}

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return colorRGB | Color(r)<<16 | Color(g)<<8 | Color(b) }

// SetTheme changes what programs are told of the colours, and tells one that
// has asked for that (mode 2031). It is the viewer's, so no snapshot carries it.
func (t *Terminal) SetTheme(theme Theme) {
	changed := theme != t.theme
	t.theme = theme
	if changed && t.modes&modeColorReports != 0 {
		t.reportColorScheme()
	}
}

// Recolor returns the style with the colours that the program has redefined
// (OSC 4, 10 and 11) as true colours, which is how it should be drawn.
func (t *Terminal) Recolor(s Style) Style {
	if len(t.colors) == 0 {
		return s
	}
	s.Fg, s.Bg = cmp.Or(s.Fg, t.colors[colorForeground]), cmp.Or(s.Bg, t.colors[colorBackground])
	for _, c := range [...]*Color{&s.Fg, &s.Bg, &s.UnderlineColor} {
		if index, ok := c.Palette(); ok {
			*c = cmp.Or(t.colors[int(index)], *c)
		}
	}
	return s
}

// CursorColor is the one that the program has set (OSC 12), or 0.
func (t *Terminal) CursorColor() Color { return t.colors[colorCursor] }

var xtermColors = [16]Color{
	0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
	0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
}

// color is the true colour at an index, as a program is told it.
func (t *Terminal) color(index int) Color {
	const cube, greys, black, white = 16, 232, 0, 7
	switch set := t.colors[index]; {
	case set != 0:
		return set
	case index == colorCursor:
		return cmp.Or(t.theme.Cursor, t.color(colorForeground))
	case index == colorBackground:
		return cmp.Or(t.theme.Background, colorRGB|xtermColors[black])
	case index == colorForeground:
		return cmp.Or(t.theme.Foreground, colorRGB|xtermColors[white])
	case index >= greys:
		level := uint8(8 + 10*(index-greys))
		return RGB(level, level, level)
	case index >= cube:
		levels, n := [...]uint8{0, 0x5f, 0x87, 0xaf, 0xd7, 0xff}, index-cube
		return RGB(levels[n/36], levels[n/6%6], levels[n%6])
	}
	return cmp.Or(t.theme.Palette[index], colorRGB|xtermColors[index])
}

// setColor takes 0 for the colour as it was at first.
func (t *Terminal) setColor(index int, color Color) {
	if t.colors == nil {
		t.colors = map[int]Color{}
	}
	t.colors[index], t.redraw = color, true
	if color == 0 {
		delete(t.colors, index)
	}
}

func (t *Terminal) reportColorScheme() {
	const dark, light = 1, 2
	scheme := dark
	// The weights are those of luma in ITU-R BT.601.
	if r, g, b, _ := t.color(colorBackground).RGB(); 299*int(r)+587*int(g)+114*int(b) >= 128*1000 {
		scheme = light
	}
	t.answer("\x1b[?997;#n", scheme)
}

// paletteColors is OSC 4, whose arguments are pairs of an index and a colour.
func (t *Terminal) paletteColors(args []byte, terminator byte) {
	for len(args) > 0 {
		var number, spec []byte
		number, args, _ = bytes.Cut(args, []byte{';'})
		spec, args, _ = bytes.Cut(args, []byte{';'})
		if index, err := strconv.ParseUint(string(number), 10, 8); err == nil {
			t.setOrReportColor(int(index), spec, terminator)
		}
	}
}

// dynamicColors is OSC 10 to 12, whose arguments are successive colours.
func (t *Terminal) dynamicColors(index int, args []byte, terminator byte) {
	for ; index <= colorCursor; index++ {
		var spec []byte
		spec, args, _ = bytes.Cut(args, []byte{';'})
		t.setOrReportColor(index, spec, terminator)
	}
}

// resetPalette is OSC 104, for some indexes or for all.
func (t *Terminal) resetPalette(args []byte) {
	for index := range t.colors {
		if len(args) == 0 && index < colorForeground {
			t.setColor(index, 0)
		}
	}
	for number := range bytes.SplitSeq(args, []byte{';'}) {
		if index, err := strconv.ParseUint(string(number), 10, 8); err == nil {
			t.setColor(int(index), 0)
		}
	}
}

// setOrReportColor ends an answer as the query ended.
func (t *Terminal) setOrReportColor(index int, spec []byte, terminator byte) {
	if string(spec) != "?" {
		if color := parseColor(string(spec)); color != 0 {
			t.setColor(index, color)
		}
		return
	}
	command, end := "4;#", "\x1b\\"
	r, g, b, _ := t.color(index).RGB()
	if index >= colorForeground {
		command, index = "#", oscForeground+index-colorForeground
	}
	if terminator == '\a' {
		end = "\a"
	}
	t.answer(fmt.Sprintf("\x1b]%s;rgb:%02[2]x%02[2]x/%02[3]x%02[3]x/%02[4]x%02[4]x%s", command, r, g, b, end), index)
}

// parseColor reads X's rgb:r/g/b and #rgb, with one to four digits a component.
// It returns 0 for anything else.
func parseColor(spec string) Color {
	var parts []string
	digits, scaled := strings.CutPrefix(spec, "rgb:")
	if scaled {
		parts = strings.Split(digits, "/")
	} else if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		parts = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
	}
	var levels [3]uint8
	if len(parts) != len(levels) {
		return 0
	}
	for i, part := range parts {
		value, err := strconv.ParseUint(part, 16, 16)
		if err != nil || len(part) > 4 {
			return 0
		}
		// In rgb:, f is the brightest. After #, it is the top of f000.
		if bits := 4 * len(part); scaled {
			value = value * 0xffff / (1<<bits - 1)
		} else {
			value <<= 16 - bits
		}
		levels[i] = uint8(value >> 8)
	}
	return RGB(levels[0], levels[1], levels[2])
}
