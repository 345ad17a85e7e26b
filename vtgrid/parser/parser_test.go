package parser

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// events describes what the input holds when it arrives in pieces of a size.
// Text stands for itself.
func events(t *testing.T, input string, size int) string {
	var p Parser
	var out strings.Builder
	for data := range slices.Chunk([]byte(input), size) {
		for len(data) > 0 {
			event, n := p.Next(data)
			name := strings.ReplaceAll(string([]byte{p.Prefix, p.Intermediate, p.Final}), "\x00", "")
			switch event {
			case Text:
				out.WriteString(string([]rune(string(data[:n]))))
			case Joined:
				out.WriteString(string([]rune(string(p.Body()))))
			case Control:
				fmt.Fprintf(&out, "(%d)", p.Final)
			case Escape:
				fmt.Fprintf(&out, "(ESC %s)", name)
			case CSI:
				fmt.Fprintf(&out, "(CSI %s %v %d)", name, p.Params(), p.Subparams(0))
			case OSC:
				fmt.Fprintf(&out, "(OSC %.8s %d-%d)", p.Body(), p.Start(), p.Offset())
			}
			data = data[n:]
		}
		var err error
		if p, err = Restore(p.AppendState(nil)); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestEvents(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"text and controls", "a\r\n\x7fb", "a(13)(10)b"},
		{"split UTF-8", "é日🚀", "é日🚀"},
		{"broken UTF-8", "\xf0\x9fa\xe6\n\xed\xa0\x80", "\ufffd\ufffda\ufffd(10)\ufffd\ufffd\ufffd"},
		{"escapes", "\x1b7\x1b(0\x1b#[", "(ESC 7)(ESC (0)(ESC #[)"},
		{"omitted parameters", "\x1b[m\x1b[;5;H", "(CSI m [0] 0)(CSI H [0 5 0] 0)"},
		{"prefix and intermediate", "\x1b[?12$p", "(CSI ?$p [12] 0)"},
		{"sub-parameters", "\x1b[38:2::1;4:3m", "(CSI m [38 2 0 1 4 3] 3)"},
		{"a huge number", "\x1b[99999999999999999999b", "(CSI b [65535] 0)"},
		{"too many parameters", "\x1b[" + strings.Repeat("1:", 99) + "2m", fmt.Sprintf("(CSI m %v 31)", bytes.Repeat([]byte{1}, maxParams))},
		{"a control inside a sequence", "\x1b[\r1\n2H", "(13)(10)(CSI H [12] 0)"},
		{"CAN cancels", "\x1b[1\x18m\x1b]0;a\x18b", "(24)mb"},
		{"ESC starts over", "\x1b[?1\x1b[2m", "(CSI m [2] 0)"},
		{"malformed sequences", "\x1b[1?ma\x1b[ 1mb\x1b[ !mc\x1b()0d", "abcd"},
		{"both ends of an OSC", "a\x1b]0;日\a\x1b]1\x1b\\", "a(OSC 0;日 1-9)(OSC 1 9-14)"},
		{"an OSC cut short", "\x1b]0;a\x1b]1\a", "(OSC 1 5-9)"},
		{"other strings", "\x1bPa\ab\x1b\\c\x1b_d\x1b\\", "(ESC \\)c(ESC \\)"},
	} {
		for size := 1; size <= len(c.input); size++ {
			if got := events(t, c.input, size); got != c.want {
				t.Fatalf("%s, in pieces of %d: got %q, want %q", c.name, size, got, c.want)
			}
		}
	}
}

func TestAStringPastTheLimitIsSkipped(t *testing.T) {
	body := strings.Repeat("x", MaxString)
	if got, want := events(t, "\x1b]"+body+"\a\x1b]x"+body+"\aafter", 5000), "(OSC xxxxxxxx 0-65539)after"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintableStopsAtEveryControlAndNothingElse(t *testing.T) {
	for b := range 256 {
		for i := range 19 {
			data := bytes.Repeat([]byte{0xff}, 19)
			data[i] = byte(b)
			want := len(data)
			if b < ' ' || b == del {
				want = i
			}
			if got := printable(data); got != want {
				t.Fatalf("byte %#x at %d: got %d, want %d", b, i, got, want)
			}
		}
	}
}
