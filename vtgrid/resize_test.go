package vtgrid

import "testing"

func TestResize(t *testing.T) {
	// The screen starts at 10 by 4, and a ^ is printed after the resize.
	for _, c := range []struct {
		name, input string
		cols, rows  int
		want        string
	}{
		{"narrower", "0123456\r\n$ ", 5, 4, "01234|56|$ ^"},
		{"wider", "0123456789ab\r\n$ ", 20, 4, "0123456789ab|$ ^"},
		{"blank rows go first", "a\r\nb", 10, 2, "a|b^"},
		{"then the top rows", fourRows, 10, 2, "c|d^"},
		{"taller", fourRows, 10, 6, "a|b|c|d^"},
		{"the cursor keeps its character", "0123456789ab\x1b[1;7H", 4, 4, "0123|45^7|89ab"},
		{"a wrap becomes pending", "01234", 5, 4, "01234|^"},
		{"a wrap stops being pending", "0123456789", 12, 4, "0123456789^"},
		{"wide characters stay whole", "a日本語", 4, 4, "a日|本語|^"},
		{"the gap before a wide character closes", "012345678日", 20, 4, "012345678日^"},
		{"a coloured background takes no rows", "\x1b[44ma\x1b[K\r\n", 3, 4, "a|^"},
		{"the region is reset", "a\x1b[1;2r\x1b[2H", 9, 4, "a|^"},
		{"the alternate screen is cropped", "\x1b[?1049h0123日6789\r\n", 5, 4, "0123|^"},
		{"sizes are clamped", "abc", 0, -1, "c^"},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := drawn(t, 10, 4, c.input)
			term.Resize(c.cols, c.rows)
			term.Write([]byte("^"))
			checkIntegrity(t, term)
			if got := shown(term); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheMainScreenReflowsUnderTheAlternateOne(t *testing.T) {
	term := drawn(t, 10, 4, "0123456\r\n$ \x1b[?1049h\x1b[4Hx")
	term.Resize(5, 3)
	term.Write([]byte("\x1b[?1049l^"))
	if got, want := shown(term), "01234|56|$ ^"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
