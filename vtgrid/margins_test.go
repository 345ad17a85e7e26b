package vtgrid

import "testing"

func TestMarginsRectanglesAndProtection(t *testing.T) {
	// The screen is 6 by 3, and the margins hold columns 2 to 4.
	const full, margins = "abcdef\r\nghijkl\r\nmnopqr\x1b[H", "\x1b[?69h\x1b[2;4s"
	const guarded, isoGuarded = "a\x1b[1\"qb\x1b[0\"qc\r", "a\x1bVb\x1bWc\r"
	for _, c := range []struct{ name, input, want string }{
		{"text wraps between the margins", margins + "0123456789", "0123| 456| 789"},
		{"and scrolls there", full + margins + "\x1b[3;4Hxy", "ahijef|gnoxkl|my  qr"},
		{"text right of them runs to the edge", margins + "\x1b[5Gxyz", "    xy| z"},
		{"no scrolling from outside", full + margins + "\x1b[3H\n\x1b[H\x1bM", "abcdef|ghijkl|mnopqr"},
		{"CR goes to the left one", margins + "\x1b[4G\rx", " x"},
		{"CUF and tabs stop at the right one", margins + "\x1b[9Cx\n\r\ty", "   x|   y"},
		{"origin mode", margins + "\x1b[?6hx\x1b[2;9Hy", " x|   y"},
		{"without the mode, s saves the cursor", "a\x1b[2;4s\nb\x1b[uc", "ac| b"},
		{"resetting the mode clears them", margins + "\x1b[?69l012345", "012345"},
		{"SD", full + margins + "\x1b[T", "a   ef|gbcdkl|mhijqr"},
		{"DL", full + margins + "\x1b[2;3H\x1b[9M", "abcdef|g   kl|m   qr"},
		{"ICH", full + margins + "\x1b[2G\x1b[@", "a bcef|ghijkl|mnopqr"},
		{"DCH", full + margins + "\x1b[2G\x1b[2P", "ad  ef|ghijkl|mnopqr"},
		{"DECBI", full + margins + "\x1b[2G\x1b6", "a bcef|g hikl|m noqr"},
		{"DECFI", full + margins + "\x1b[4G\x1b9", "acd ef|gij kl|mop qr"},
		{"a margin through wide characters", "日本語\r\n語本日" + margins + "\x1b[S", "  本語|    日"},
		{"reverse wrap needs no wrapped line", "\x1b[?45h\n\bx", "     x"},
		{"reverse wrap from the top", margins + "\x1b[?45h\x1b[2G\bx", "||   x"},
		{"a tab wraps in mode 41", "\x1b[?41h012345\tx", "012345|     x"},
		{"DECFRA", full + "\x1b[42;2;2;9;3$x", "abcdef|g**jkl|m**pqr"},
		{"DECFRA refuses a control", "\x1b[27$x\x1b[155$x\x1b[$x", ""},
		{"DECERA", full + "\x1b[1;2;2;5$z", "a    f|g    l|mnopqr"},
		{"a rectangle inside out", full + "\x1b[1;5;2;2$z", "abcdef|ghijkl|mnopqr"},
		{"DECCRA onto itself", full + "\x1b[1;1;3;6;1;2;2$v", "abcdef|gabcde|mghijk"},
		{"DECSEL spares", guarded + "\x1b[?K", " b"},
		{"DECSED spares", guarded + "\nd\x1b[?2J", " b"},
		{"DECSERA spares", guarded + "\x1b[${", " b"},
		{"SGR 0 keeps protection", "\x1b[1\"q\x1b[ma\x1b[?2K", "a"},
		{"EL does not spare", guarded + "\x1b[K", ""},
		{"ECH and ED spare what SPA guards", isoGuarded + "\x1b[3X\x1b[2J", " b"},
		{"DECSERA does not", isoGuarded + "\x1b[${", ""},
		{"a saved mode", "\x1b[?7s\x1b[?7l\x1b[?7r0123456", "012345|6"},
	} {
		if got := shown(drawn(t, 6, 3, c.input)); got != c.want {
			t.Errorf("%s: %q draws %q, want %q", c.name, c.input, got, c.want)
		}
	}
}

func TestRectanglesOfAttributes(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b[1;2;2;2;1$r":                   ".bbbb.",
		"\x1b[2*x\x1b[1;2;2;2;1$r":           ".b..b.",
		"\x1b[;;;;1$r\x1b[1;1;1;2;22$r":      "..bbbb",
		"\x1b[1;1;1;1;1$r\x1b[1;1;1;2;1;4$t": ".b....",
	} {
		term, got := drawn(t, 3, 2, "abcdef"+input), []byte("......")
		for i := range got {
			if term.Cell(i%3, i/3).Style.Attrs == Bold {
				got[i] = 'b'
			}
		}
		if string(got) != want {
			t.Errorf("%q makes %s bold, want %s", input, got, want)
		}
	}
}
