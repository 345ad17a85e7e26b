package vtgrid

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

func (t *Terminal) dcs(body []byte) {
	if t.OnReply == nil {
		return
	}
	if name, ok := bytes.CutPrefix(body, []byte("$q")); ok {
		t.reportSetting(string(name))
	} else if names, ok := bytes.CutPrefix(body, []byte("+q")); ok {
		t.reportCapabilities(names)
	}
}

// reportSetting is DECRQSS. The name is the end of the sequence that sets it.
func (t *Terminal) reportSetting(name string) {
	template := "\x1bP1$r#" + name + "\x1b\\"
	pair := "\x1bP1$r#;#" + name + "\x1b\\"
	switch name {
	case "m":
		t.answer("\x1bP1$r" + t.cursor.style.sgr() + "m\x1b\\")
	case "r":
		t.answer(pair, t.top+1, t.bottom+1)
	case "s":
		t.answer(pair, t.left+1, t.right+1)
	case "\"p":
		t.answer(pair, 62, 1) // a VT220, with 7-bit controls
	case " q":
		t.answer(template, int(t.shape))
	case "\"q":
		t.answer(template, numberIf(t.cursor.style.protected, 1))
	case "*x":
		t.answer(template, numberIf(t.modes&modeRectangular != 0, 2))
	case "t", "*|":
		t.answer(template, t.rows)
	case "$|":
		t.answer(template, t.cols)
	default:
		t.answer("\x1bP0$r\x1b\\")
	}
}

func numberIf(on bool, n int) int {
	if on {
		return n
	}
	return 0
}

// sgr gives the parameters that would set this style.
func (s rendition) sgr() string {
	params := "0"
	for _, code := range [...]int{1, 2, 3, 4, 5, 7, 8, 9, 53} {
		switch {
		case code == 4 && s.Underline > UnderlineSingle:
			params += fmt.Sprintf(";4:%d", s.Underline)
		case s.hasAttribute(uint16(code)):
			params += fmt.Sprintf(";%d", code)
		}
	}
	const underlineColors = 50 // which has no short codes
	return params + s.Fg.sgr(30) + s.Bg.sgr(40) + s.UnderlineColor.sgr(underlineColors)
}

func (c Color) sgr(base int) string {
	index, indexed := c.Palette()
	r, g, b, direct := c.RGB()
	switch short := indexed && base < 50; {
	case direct:
		return fmt.Sprintf(";%d:2::%d:%d:%d", base+8, r, g, b)
	case short && index < 8:
		return fmt.Sprintf(";%d", base+int(index))
	case short && index < 16:
		return fmt.Sprintf(";%d", base+60+int(index)-8)
	case indexed:
		return fmt.Sprintf(";%d:5:%d", base+8, index)
	}
	return ""
}

// reportCapabilities is XTGETTCAP. An answer repeats the name that was asked
// for, so one that is not hexadecimal ends the list.
func (t *Terminal) reportCapabilities(names []byte) {
	for encoded := range bytes.SplitSeq(names, []byte{';'}) {
		name, err := hex.DecodeString(string(encoded))
		if err != nil {
			t.answer("\x1bP0+r\x1b\\")
			return
		}
		switch value, known := capability(string(name)); {
		case !known:
			t.answer(fmt.Sprintf("\x1bP0+r%s\x1b\\", encoded))
		case value == "":
			t.answer(fmt.Sprintf("\x1bP1+r%s\x1b\\", encoded))
		default:
			t.answer(fmt.Sprintf("\x1bP1+r%s=%X\x1b\\", encoded, value))
		}
	}
}

// capability knows what programs ask for because terminfo may not say it.
func capability(name string) (value string, known bool) {
	for _, c := range capabilities {
		if c.name == name {
			return c.value, true
		}
	}
	return "", false
}

var capabilities = [...]struct{ name, value string }{
	{"TN", "xterm-256color"}, {"name", "xterm-256color"},
	{"Co", "256"}, {"colors", "256"}, {"RGB", "8"},
	{"Tc", ""}, {"Su", ""}, {"bce", ""}, {"fullkbd", ""},
	{"setrgbf", "\x1b[38:2::%p1%d:%p2%d:%p3%dm"},
	{"setrgbb", "\x1b[48:2::%p1%d:%p2%d:%p3%dm"},
	{"Smulx", "\x1b[4:%p1%dm"},
	{"Setulc", "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"},
	{"Smol", "\x1b[53m"}, {"smxx", "\x1b[9m"}, {"rmxx", "\x1b[29m"}, {"sitm", "\x1b[3m"}, {"ritm", "\x1b[23m"},
	{"Ss", "\x1b[%p1%d q"}, {"Se", "\x1b[0 q"}, {"Cs", "\x1b]12;%p1%s\a"}, {"Cr", "\x1b]112\a"},
	{"Ms", "\x1b]52;%p1%s;%p2%s\a"},
	{"Sync", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"},
	{"BE", "\x1b[?2004h"}, {"BD", "\x1b[?2004l"}, {"PS", "\x1b[200~"}, {"PE", "\x1b[201~"},
	{"indn", "\x1b[%p1%dS"}, {"rin", "\x1b[%p1%dT"},
	{"smglr", "\x1b[?69h\x1b[%i%p1%d;%p2%ds"}, {"mgc", "\x1b[?69l"},
	{"kbs", "\x7f"}, {"kb", "\x7f"},
}
