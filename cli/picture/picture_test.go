package picture

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/runenames"

	"tty7/vtgrid"
)

func drawn(t *testing.T, format, output string) (data []byte, missing []string) {
	screen := vtgrid.New(8, 3)
	screen.Write([]byte("\x1b[?25l" + output))
	var out bytes.Buffer
	missing, err := Write(&out, screen, format, Dark())
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), missing
}

// pixels gives the colour at a place on the screen, inside the margin.
func pixels(t *testing.T, output string) func(x, y int) color.RGBA {
	data, _ := drawn(t, PNG, output)
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return func(x, y int) color.RGBA { return color.RGBAModel.Convert(decoded.At(x+margin, y+margin)).(color.RGBA) }
}

func TestPixels(t *testing.T) {
	theme := Dark()
	for _, c := range []struct {
		name, output string
		x, y         int
		want         color.RGBA
	}{
		{"a true colour", "\x1b[48;2;1;2;3m ", 5, 5, color.RGBA{1, 2, 3, 255}},
		{"the colour cube", "\x1b[38;5;202m█", 0, 19, color.RGBA{255, 95, 0, 255}},
		{"a redefined colour", "\x1b]4;1;rgb:11/22/33\a\x1b[41m ", 5, 5, color.RGBA{0x11, 0x22, 0x33, 255}},
		{"inverse", "\x1b[7;31m ", 5, 5, theme.Palette[1]},
		{"hidden", "\x1b[8m█", 5, 5, theme.Paper},
		{"the far half of a wide character", "\x1b[42m日", 19, 0, theme.Palette[2]},
		{"what follows it", "日█", 20, 0, theme.Ink},
		{"an underline's own colour", "\x1b[4;58;5;3m ", 5, baseline + 2, theme.Palette[3]},
		{"the caret", "\x1b[2;3H\x1b[?25h", 25, 30, theme.Ink},
		{"a bar caret", "\x1b[6 q\x1b[?25h", 5, 10, theme.Paper},
		{"a hidden caret", "", 5, 10, theme.Paper},
		{"braille's last dot", "⢀", 7, 17, theme.Ink},
		{"braille's other dots", "⢀", 2, 17, theme.Paper},
		{"a quarter", "▝", 7, 2, theme.Ink},
	} {
		if got := pixels(t, c.output)(c.x, c.y); got != c.want {
			t.Errorf("%s: %v, want %v", c.name, got, c.want)
		}
	}
}

// Unicode's name of each box character says which edges it reaches.
func TestLinesReachTheEdgesInTheirNames(t *testing.T) {
	for r := rune(0x2500); r < 0x2580; r++ {
		name := runenames.Name(r)
		if strings.Contains(name, "DASH") || strings.Contains(name, "DIAGONAL") {
			continue
		}
		mask := rasterize(boxOutline(r), cellWidth)
		for words, edge := range map[string]image.Rectangle{
			"LEFT HORIZONTAL": image.Rect(0, 0, 1, cellHeight), "RIGHT HORIZONTAL": image.Rect(cellWidth-1, 0, cellWidth, cellHeight),
			"UP VERTICAL": image.Rect(0, 0, cellWidth, 1), "DOWN VERTICAL": image.Rect(0, cellHeight-1, cellWidth, cellHeight),
		} {
			named := slices.ContainsFunc(strings.Fields(name), func(word string) bool { return slices.Contains(strings.Fields(words), word) })
			reached := false
			for y := edge.Min.Y; y < edge.Max.Y; y++ {
				for x := edge.Min.X; x < edge.Max.X; x++ {
					reached = reached || mask.AlphaAt(x+bleed, y+bleed).A > 0xc0
				}
			}
			if reached != named {
				t.Errorf("%c, %s: reaches %s is %v", r, name, words, reached)
			}
		}
	}
}

func TestMain(m *testing.M) {
	// With no cache directory, the index of the fonts is made afresh and not kept.
	_, _ = os.Unsetenv("HOME"), os.Unsetenv("XDG_CACHE_HOME")
	os.Exit(m.Run())
}

func TestOnlyWhatNoFontHasIsMissing(t *testing.T) {
	if _, missing := drawn(t, PNG, "aéłệe\u0301Жλ❯\r\n✔\ufe0f \U0010fffd\U0010fffd"); !slices.Equal(missing, []string{"\U0010fffd"}) {
		t.Errorf("missing %q", missing)
	}
}

func TestJapaneseAndEmojiComeFromTheMachinesFonts(t *testing.T) {
	if len(candidates(glyph{text: "日"})) == 0 || len(candidates(glyph{text: "🟥"})) == 0 {
		if os.Getenv("CI") == "" {
			t.Skip("needs fonts for CJK and emoji")
		}
	}
	if _, missing := drawn(t, PNG, "日本語か\r\n한글😀🇯🇵\r\n👨\u200d👩\u200d👧👍🏽"); len(missing) > 0 {
		t.Errorf("missing %q", missing)
	}
	// The character for one is a level stroke in the ink's colour, where a box would have its top edge too.
	at, inked := pixels(t, "\x1b[38;2;0;0;255m一🟥🇯🇵"), 0
	for y := range cellHeight {
		if at(cellWidth, y) != Dark().Paper {
			if inked++; y < 6 || y > 13 || at(cellWidth, y).B < at(cellWidth, y).R {
				t.Errorf("row %d of 一 is %v", y, at(cellWidth, y))
			}
		}
	}
	red := func(c color.RGBA) bool { return c.R > 150 && c.G < 100 && c.B < 100 }
	if square, sun := at(3*cellWidth, cellHeight/2), at(5*cellWidth, cellHeight/2); inked == 0 || !red(square) || !red(sun) {
		t.Errorf("一 has %d rows, the red square is %v and the flag's sun %v", inked, square, sun)
	}
}

func TestTheSameScreenGivesTheSameBytes(t *testing.T) {
	for _, format := range []string{PNG, SVG, ANSI} {
		first, _ := drawn(t, format, "\x1b[1mab\x1b[m┼日")
		again, _ := drawn(t, format, "xxxx\r\x1b[K\x1b[1ma\x1b[0;1mb\x1b[m┼日")
		other, _ := drawn(t, format, "ab┼日")
		if !bytes.Equal(first, again) || bytes.Equal(first, other) {
			t.Errorf("%s: the same screen is equal: %v; another is: %v", format, bytes.Equal(first, again), bytes.Equal(first, other))
		}
	}
}

func TestAnSVGKeepsTextAsText(t *testing.T) {
	data, _ := drawn(t, SVG, "</g>&日\r\na\uffff\x1b[8mhid")
	var parsed struct {
		Texts []string `xml:"g>text"`
		Wide  []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(data, &parsed); err != nil || !slices.Equal(parsed.Texts, []string{"</g>&日", "a\ufffd"}) || parsed.Wide[0] != "日" {
		t.Errorf("%+v, error %v", parsed, err)
	}
}

func TestANSI(t *testing.T) {
	if data, _ := drawn(t, ANSI, "a\x1b[1;38;2;1;2;3mb\r\nc"); string(data) != "a\x1b[0;1;38;2;1;2;3mb\x1b[0m\n\x1b[0;1;38;2;1;2;3mc\x1b[0m\n\n" {
		t.Errorf("got %q", data)
	}
}
