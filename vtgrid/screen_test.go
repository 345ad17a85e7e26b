package vtgrid

import (
	"slices"
	"strings"
	"testing"
)

// drawn returns a terminal that has taken the input, and checks its integrity.
func drawn(t *testing.T, cols, rows int, input string) *Terminal {
	t.Helper()
	term := New(cols, rows)
	term.Write([]byte(input))
	checkIntegrity(t, term)
	return term
}

func shown(term *Terminal) string { return strings.Join(term.ScreenLines(), "|") }

const (
	fourRows = "a\r\nb\r\nc\r\nd"
	family   = "👨\u200d👩\u200d👧\u200d👦"
)

func TestScreens(t *testing.T) {
	// The screen is 10 by 4, and | separates its rows.
	for _, c := range []struct{ name, input, want string }{
		{"wrap", "0123456789ab", "0123456789|ab"},
		{"a full row then CRLF takes one row", "0123456789\r\nx", "0123456789|x"},
		{"SGR keeps a wrap pending", "0123456789\x1b[1mx", "0123456789|x"},
		{"EL spares the last column", "0123456789\x1b[Kx", "0123456789|x"},
		{"tab keeps a wrap pending", "0123456789\tx", "0123456789|x"},
		{"backspace from a pending wrap", "0123456789\bx", "01234567x9"},
		{"backspace stops at the margin", "0123456789a\b\b\bx", "0123456789|x"},
		{"reverse wrap", "\x1b[?45h0123456789a\b\bx", "012345678x|a"},
		{"no autowrap", "\x1b[?7l0123456789ab", "012345678b"},
		{"scroll", fourRows + "\r\ne", "b|c|d|e"},
		{"line feed keeps the column", "a\nb\vc\fd", "a| b|  c|   d"},
		{"newline mode", "\x1b[20ha\nb", "a|b"},
		{"moves stop at the edges", "\x1b[99;99Ha\x1b[99A\x1b[99Db", "b|||         a"},
		{"absolute and relative moves", "\x1b[3d\x1b[4Ga\x1b[Fb\x1b[2Ec\x1b[2ad", "|b|   a|c  d"},
		{"region scrolls alone", fourRows + "\x1b[2;3r\x1b[3Hx\r\ny", "a|x|y|d"},
		{"reverse index in a region", fourRows + "\x1b[2;3r\x1b[2H\x1bMx", "a|x|b|d"},
		{"below the region nothing scrolls", fourRows + "\x1b[1;2r\x1b[4H\n\nx", "a|b|c|x"},
		{"an empty region is ignored", "a\x1b[3;3rb", "ab"},
		{"cursor up stops at the margin", "\x1b[2;3r\x1b[4H\x1b[9Ax", "|x"},
		{"origin mode", "\x1b[2;3r\x1b[?6ha\x1b[9;2Hb", "|a| b"},
		{"SU", fourRows + "\x1b[2S", "c|d"},
		{"SD", fourRows + "\x1b[2T", "||a|b"},
		{"IL", fourRows + "\x1b[2;5H\x1b[Lx", "a|x|b|c"},
		{"DL", fourRows + "\x1b[2;5H\x1b[2Mx", "a|x"},
		{"IL outside the region", fourRows + "\x1b[2;3r\x1b[L", "a|b|c|d"},
		{"ICH", "0123456789\x1b[3G\x1b[2@", "01  234567"},
		{"DCH", "0123456789\x1b[3G\x1b[2P", "01456789"},
		{"ECH", "0123456789\x1b[3G\x1b[2X", "01  456789"},
		{"insert mode", "abc\r\x1b[4hxy", "xyabc"},
		{"columns shift", "abc\r\ndef\x1b[ @\x1b[2G\x1b['}", "b c|e f"},
		{"EL before", "abcde\x1b[3G\x1b[1K", "   de"},
		{"ED after", fourRows + "\x1b[2;2H\x1b[J", "a|b"},
		{"ED before", fourRows + "\x1b[2H\x1b[1J", "||c|d"},
		{"ED all keeps the cursor", "ab\x1b[2Jc", "  c"},
		{"ED 3 keeps the screen", "ab\x1b[3J", "ab"},
		{"tabs", "a\tb\tc", "a       bc"},
		{"own tab stops", "\x1b[3g\x1b[4G\x1bH\r\ta\x1b[9G\x1b[Zb", "   b"},
		{"saved cursor", "a\x1b7\r\nb\x1b8c", "ac|b"},
		{"restore without a save goes home", "ab\x1b8c", "cb"},
		{"restore drops a pending wrap", "0123456789\x1b7\r\n\x1b8x", "012345678x"},
		{"the alternate screen keeps it", "0123456789\x1b[?1049h\x1b[Hy\x1b[?1049lx", "0123456789|x"},
		{"alternate screen", "a\x1b[?1049hb", " b"},
		{"back from the alternate screen", "a\x1b[?1049h\x1b[3H\x1b7b\x1b[?1049lc", "ac"},
		{"entering it twice keeps it", "\x1b[?1049ha\x1b[?1049hb", "ab"},
		{"mode 47 keeps its screen", "\x1b[?47ha\x1b[?47l\x1b[?47h", "a"},
		{"mode 1047 clears on exit", "\x1b[?1047ha\x1b[?1047l\x1b[?47h", ""},
		{"REP", "a\x1b[3b日\x1b[b", "aaaa日日"},
		{"REP needs text before it", "a\x1b[m\x1b[3b", "a"},
		{"DECALN", "\x1b#8\x1b[2H\x1b[J", "EEEEEEEEEE"},
		{"soft reset", "ab\x1b[4h\x1b(0\x1b[!p\rq", "qb"},
		{"hard reset", "a\x1b[?1049h\x1b[2;3r\x1b[?6h\x1bcb", "b"},
		{"line drawing", "\x1b(0lqk\x1b(Bq", "┌─┐q"},
		{"shifts", "\x1b)0\x1b*Aq\x0eq\x0fq\x1bN##", "q─q£#"},
		{"wide wraps whole", "012345678日", "012345678|日"},
		{"wide erases the column it skips", "0123456789\x1b[10G日", "012345678|日"},
		{"wide with no room and no wrap", "\x1b[?7l012345678日", "012345678"},
		{"overwriting a wide's left", "日本\rx", "x 本"},
		{"overwriting a wide's right", "日本\x1b[2Gx", " x本"},
		{"wide over two wides", "日本\x1b[2G語x", " 語x"},
		{"DCH through a wide", "日本x\x1b[2G\x1b[2P", "  x"},
		{"ICH pushes a wide off", "01234567日\r\x1b[@", " 01234567"},
		{"a mark with nothing before it", "\u0301a", "a"},
		{"bad UTF-8", "a\xffb\xe6\x97c", "a\ufffdb\ufffd\ufffdc"},
		{"overlong forms and surrogates", "é\xe0\x83\xa9\xed\xa0\x80", "é" + strings.Repeat("\ufffd", 6)},
		{"C1 controls are dropped", "a\u009b1mb", "a1mb"},
		{"strings are not shown", "a\x1bPq\a1\x1b\\b\x1b_G\x1b\\c\x1b]9;x\ad", "abcd"},
		{"private sequences are not their plain twins", "a\x1b[>1u\x1b[?u\x1b[<u\x1b[>4;2m\x1b[?1Sb", "ab"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := shown(drawn(t, 10, 4, c.input)); got != c.want {
				t.Errorf("%q draws %q, want %q", c.input, got, c.want)
			}
		})
	}
}

func TestClustersTakeOneCellAnywhereInARow(t *testing.T) {
	for text, width := range map[string]int{
		"日": 2, "🀄": 2, "🇯🇵": 2, family: 2, "👍🏽": 2, "❤\ufe0f": 2, "1\ufe0f\u20e3": 2, "🏳\ufe0f\u200d🌈": 2,
		"\u1112\u1161\u11ab": 2, "か\u3099": 2, "e\u0301": 1, "น\u0e49": 1, "\u00ad": 1, "ि": 1,
	} {
		cells := drawn(t, 10, 2, text+text).AppendRow(nil, 0)
		if want := (Cell{Text: text, Width: width}); len(cells) != 2*width || cells[0] != want || cells[width] != want {
			t.Errorf("%q twice is %+v", text, cells)
		}
		for indent := range 12 {
			line := strings.Repeat("x", indent) + text + "y"
			if got := transcribed(t, Everything, "", line); got != line {
				t.Errorf("%q comes back as %q", line, got)
			}
		}
	}
}

func TestSGR(t *testing.T) {
	red, rgb := colorPalette|1, colorRGB|0x010203
	for params, want := range map[string]Style{
		"1;2;3;5;7;8;9;53":              {Attrs: 0xff},
		"1;2;3;22":                      {Attrs: Italic},
		"1;31;":                         {},
		"31;102":                        {Fg: red, Bg: colorPalette | 10},
		"31;41;39;49":                   {},
		"38;5;1;1":                      {Fg: red, Attrs: Bold},
		"48:5:1;1":                      {Bg: red, Attrs: Bold},
		"38;2;1;2;3;4":                  {Fg: rgb, Underline: UnderlineSingle},
		"38:2:1:2:3;48:2::1:2:3;58:5:1": {Fg: rgb, Bg: rgb, UnderlineColor: red},
		"38;2;0;0;0":                    {Fg: colorRGB},
		"4:3":                           {Underline: UnderlineCurly},
		"4;4:0":                         {},
		"21":                            {Underline: UnderlineDouble},
		"31;38;5;256":                   {Fg: red},
		"38;2;1":                        {},
		"38:2:1;1":                      {Attrs: Bold},
	} {
		if got := drawn(t, 10, 1, "\x1b["+params+"mx").Cell(0, 0).Style; got != want {
			t.Errorf("SGR %s gives %+v, want %+v", params, got, want)
		}
	}
}

func TestColorNames(t *testing.T) {
	for c, want := range map[Color]string{0: "", colorPalette: "0", colorRGB | 0x100: "#000100"} {
		if c.String() != want {
			t.Errorf("%#x is %q, want %q", uint32(c), c, want)
		}
	}
}

func TestErasingUsesOnlyTheBackground(t *testing.T) {
	for _, erase := range []string{"\x1b[K", "\x1b[2J", "\x1b[9X", "\x1b[9@", "\x1b[P", "\x1b[L", "\n"} {
		got := drawn(t, 4, 1, "\x1b[1;4;31;48;2;1;2;3m"+erase).Cell(3, 0)
		if want := (Cell{" ", 1, Style{Bg: colorRGB | 0x010203}}); got != want {
			t.Errorf("%q leaves %+v", erase, got)
		}
	}
}

func TestSpansTellADimSuggestionFromTypedText(t *testing.T) {
	got := drawn(t, 10, 2, "\n> \x1b[2myes日\x1b[0m!").Spans()
	if want := []Span{{Row: 1, Col: 2, Width: 5, Text: "yes日", Style: Style{Attrs: Dim}}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDamage(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b[2Hx": ".x..", "\x1b[3H\x1b[K": "..x.", "\x1b[1m\x1b[H": "....", "\n": "xxxx", "\x1b[?1049h": "xxxx",
	} {
		term := drawn(t, 10, 4, fourRows)
		term.ClearDamage()
		term.Write([]byte(input))
		got := []byte("....")
		for y := range got {
			if term.Damaged(y) {
				got[y] = 'x'
			}
		}
		if string(got) != want {
			t.Errorf("%q damages %s, want %s", input, got, want)
		}
	}
}

func TestRowsScrollOffWithTheirStyle(t *testing.T) {
	term := New(2, 1)
	var cells []Cell
	var wraps []bool
	term.OnScrollOff = func(row []Cell, wrapped bool) { cells, wraps = append(cells, row...), append(wraps, wrapped) }
	term.Write([]byte("\x1b[1m日\x1b[ma\r\n\x1b[?1049hb\n"))
	bold := Style{Attrs: Bold}
	if !slices.Equal(cells, []Cell{{"日", 2, bold}, {"", 0, bold}, {"a", 1, Style{}}}) || !slices.Equal(wraps, []bool{true, false}) {
		t.Errorf("got %+v, wrapped %v", cells, wraps)
	}
}
