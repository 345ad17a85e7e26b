package vtgrid

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestReplies(t *testing.T) {
	for query, want := range map[string]string{
		"\x1b]11;?\a\x1b[6n\x1b[c":         "\x1b]11;rgb:0000/0000/0000\a|\x1b[1;1R|\x1b[?62;22c",
		"\x1b]10;?;?\x1b\\":                "\x1b]10;rgb:e5e5/e5e5/e5e5\x1b\\|\x1b]11;rgb:0000/0000/0000\x1b\\",
		"\x1b[>c\x1b[>q\x1b[5n":            "\x1b[>1;10;0c|\x1bP>|tty7\x1b\\|\x1b[0n",
		"0123456789\x1b[6n":                "\x1b[1;10R",
		"\x1b[2;4r\x1b[?6h\n\x1b[?6n":      "\x1b[?2;1R",
		"\x1b[?2026$p\x1b[?7$p\x1b[?8$p":   "\x1b[?2026;2$y|\x1b[?7;1$y|\x1b[?8;0$y",
		"\x1b[?47h\x1b[?1049$p\x1b[4$p":    "\x1b[?1049;1$y|\x1b[4;2$y",
		"\x1b[18t\x1b[14t":                 "\x1b[8;4;10t|\x1b[4;64;80t",
		"\x1b[?0u\x1b[21t\x1b]11;red\a":    "",
		"\x1b[?62;22c\x1b[>1;10;0c\x1b[0n": "", // an echoed reply must not start a loop
	} {
		term := New(10, 4)
		var replies []string
		term.OnReply = func(reply []byte) { replies = append(replies, string(reply)) }
		term.Write([]byte(query))
		if got := strings.Join(replies, "|"); got != want {
			t.Errorf("%q is answered by %q, want %q", query, got, want)
		}
	}
}

func TestModes(t *testing.T) {
	for input, want := range map[string]Modes{
		"\x1b[?1;1004;2004;2026;5h\x1b=": {CursorKeys: true, Keypad: true, Focus: true, BracketedPaste: true, Synchronized: true, ReverseVideo: true},
		"\x1b[?1003;1002;1006h":          {Mouse: MouseDrag, MouseSGR: true},
		"\x1b[?1003h\x1b[?1000l":         {},
		"\x1b[?1049;1;2004h\x1b[!p":      {AltScreen: true, BracketedPaste: true},
		"\x1b[?1049;9;2004h\x1bc":        {},
	} {
		if got := drawn(t, 10, 4, input).Modes(); got != want {
			t.Errorf("%q sets %+v, want %+v", input, got, want)
		}
	}
}

func TestCursor(t *testing.T) {
	got := drawn(t, 10, 4, "\n0123456789\x1b[?25l\x1b[6 q").Cursor()
	if want := (Cursor{Col: 9, Row: 1, Shape: CursorBar}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTitle(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b]0;a;日\a\x1b]1;icon\a":                      "a;日",
		"\x1b]2;a\nb\xff\x1b\\":                          "ab",
		"\x1b]2;shell\a\x1b[22t\x1b]2;vim\a\x1b[23t":     "shell",
		"\x1b]2;" + strings.Repeat("日", maxTitle) + "\a": strings.Repeat("日", maxTitle/3),
	} {
		if got := drawn(t, 10, 4, input).Title(); got != want {
			t.Errorf("%q sets the title %q, want %q", input, got, want)
		}
	}
}

func TestCallbacksComeInStreamOrder(t *testing.T) {
	term := New(10, 4)
	var got []string
	term.OnOSC = func(body []byte, start int64) {
		got = append(got, fmt.Sprintf("%s %d-%d %s", body, start, term.Offset(), shown(term)))
	}
	term.OnBell = func() { got = append(got, "bell") }
	term.OnReset = func() { got = append(got, "reset") }
	term.OnEraseHistory = func() { got = append(got, "history") }
	term.SetOffset(100)
	term.Write([]byte("a\x1b]7;x\ab\a\x1b]8\x1b\\\x1bc\x1b[3J"))
	if want := []string{"7;x 101-107 a", "bell", "8 109-114 ab", "reset", "history"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTidyAfterAKilledProgram(t *testing.T) {
	for _, enter := range []string{"\x1b[?1049h", "\x1b[?47h"} {
		term := drawn(t, 10, 4, "a\r\nb\r\n"+enter+"\x1b[?1;1003;1004;1006;2004;2026h\x1b[?25l\x1b[1;2r\x1b[7m\x1b(0xx")
		term.Tidy()
		term.Write([]byte("q"))
		if shown(term) != "a|b|q" || term.Modes() != (Modes{BracketedPaste: true}) || !term.Cursor().Visible || len(term.Spans()) > 0 {
			t.Errorf("after %q: %q, %+v, %+v", enter, shown(term), term.Modes(), term.Spans())
		}
	}
}

// footprint is the heap that a terminal keeps after taking the input.
func footprint(input string) int64 {
	var before, after runtime.MemStats
	var terms [4]*Terminal
	data := []byte(input)
	runtime.GC()
	runtime.GC() // the first may leave pooled objects behind
	runtime.ReadMemStats(&before)
	for i := range terms {
		terms[i] = New(120, 30)
		feed(terms[i], data)
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(terms)
	runtime.KeepAlive(data)
	return (int64(after.HeapAlloc) - int64(before.HeapAlloc)) / int64(len(terms))
}

func TestMemoryIsBounded(t *testing.T) {
	var colours, clusters strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&colours, "\x1b[38;2;0;%d;%dmx\r", i/256, i%256)
		fmt.Fprintf(&clusters, "%c\u0301\r", 0x4e00+i%5000)
	}
	for name, c := range map[string]struct {
		input string
		limit int64
	}{
		"an idle prompt":         {"\x1b]0;~\a\x1b[32muser@host\x1b[m:~$ ", 6 << 10},
		"after a clipboard OSC":  {"\x1b]52;c;" + strings.Repeat("A", 60_000) + "\a\x1b[m$ ", 6 << 10},
		"an OSC that never ends": {"\x1b]0;" + strings.Repeat("A", 1<<20), 6 << 10},
		"100,000 marks":          {"e" + strings.Repeat("\u0301", 100_000), 8 << 10},
		"many colours":           {colours.String(), 10 << 10},
		"many clusters":          {clusters.String(), 8 << 10},
		"huge counts":            {"x\x1b[999999999b\x1b[999999999@\x1b[999999999L\x1b[999999999S\x1b[999999999I", 48 << 10},
	} {
		if got := footprint(c.input); got > c.limit {
			t.Errorf("%s keeps %d bytes, want at most %d", name, got, c.limit)
		}
	}
}

func TestSideTablesSurviveCompaction(t *testing.T) {
	term := drawn(t, 10, 2, "\x1b[38;2;1;2;3me\u0301\x1b[?1049h")
	want := Cell{"e\u0301", 1, Style{Fg: colorRGB | 0x010203}}
	for i := range 256 {
		term.Write(fmt.Appendf(nil, "\x1b[48;2;0;0;%dm%s", i, family))
	}
	term.Write([]byte("\x1b[?1049le\u0301"))
	if got := term.AppendRow(nil, 0); !slices.Equal(got, []Cell{want, want}) {
		t.Errorf("got %+v", got)
	}
}
