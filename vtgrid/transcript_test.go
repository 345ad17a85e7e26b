package vtgrid

import (
	"fmt"
	"strings"
	"testing"
)

// A recorder collects a transcript, with | after each line.
type recorder struct{ text []byte }

func (r *recorder) emit(text []byte, endOfLine bool) {
	if r.text = append(r.text, text...); endOfLine {
		r.text = append(r.text, '|')
	}
}

func record(term *Terminal, scope Scope) *recorder {
	r := &recorder{}
	term.Transcribe(scope, r.emit)
	return r
}

// whole is the transcript so far, with | between its lines.
func (r *recorder) whole(term *Terminal) string {
	all := recorder{[]byte(string(r.text))}
	term.Pending(all.emit)
	return strings.TrimSuffix(string(all.text), "|")
}

// transcribed starts a transcript between two inputs, on a screen of 10 by 4.
// It asks for the pending text at every byte, which must change nothing.
func transcribed(t *testing.T, scope Scope, before, after string) string {
	t.Helper()
	term := drawn(t, 10, 4, before)
	r := record(term, scope)
	for _, b := range []byte(after) {
		r.whole(term)
		term.Write([]byte{b})
	}
	return r.whole(term)
}

func TestOutputReadsTheSameInEveryScope(t *testing.T) {
	long := strings.Repeat("0123456789", 9)
	gap := "a" + strings.Repeat(" ", 70) + "b"
	for _, c := range []struct{ name, input, want string }{
		{"nothing", "", ""},
		{"blank lines inside stay", "a\n\n\n\n\n\n\nb\n\nc", "a|||||||b||c"},
		{"blank lines around go", "\n\n\n\n\n\na\n\n\n\n\n\n", "a"},
		{"trailing blanks go", "a" + strings.Repeat(" ", 70) + "\n b \x1b[44m\x1b[K", "a| b"},
		{"a wrapped line of spaces is one blank line", "a\n" + strings.Repeat(" ", 25) + "\nb", "a||b"},
		{"progress", "10%\r55%\r100%\nok", "100%|ok"},
		{"progress on two lines", "a 1\nb 1\n\x1b[2A\x1b[Ja 2\nb 2\n", "a 2|b 2"},
		{"progress that erases below", "1%\r\x1b[J2%", "2%"},
		{"a line longer than the screen", long + "\nx", long + "|x"},
		{"spaces across a wrap", gap, gap},
		{"full rows stay apart", "0123456789\n0123456789\n", "0123456789|0123456789"},
		{"erasing a row ends the line above", "0123456789ab\r\x1b[Kc", "0123456789|c"},
		{"erasing the top row ends a line that left", long[:50] + "\x1b[H\x1b[2Kx\x1b[2H\x1b[J", "0123456789|x"},
		{"a region at the top scrolls off", "\x1b[4Hstatus\x1b[1;2r1\n2\n3\n4", "1|2|3|4||status"},
		{"a lower region does not", "title\x1b[2;3r\x1b[2H1\n2\n3\n4", "title|3|4"},
		{"SU scrolls off", "a\nb\x1b[2S\x1b[Hc", "a|b|c"},
		{"deleted rows are gone", "a\nb\x1b[H\x1b[M", "b"},
		{"the alternate screen leaves no trace", "a\n\x1b[?1049h1\n2\n3\n4\n5\n\x1b[2J6\x1b[?1049lb", "a|b"},
	} {
		for _, scope := range []Scope{Everything, Changes, Output} {
			if got := transcribed(t, scope, "", strings.ReplaceAll(c.input, "\n", "\r\n")); got != c.want {
				t.Errorf("%s, scope %d: got %q, want %q", c.name, scope, got, c.want)
			}
		}
	}
}

func TestScopes(t *testing.T) {
	full := strings.Repeat("x", 40)
	for _, c := range []struct{ name, before, after, everything, changes, output string }{
		{"nothing new", "old\r\n$ ", "\x1b[m", "old|$", "", ""},
		{"new lines", "old\r\n", "1\r\n2\r\n3\r\n4\r\n5", "old|1|2|3|4|5", "1|2|3|4|5", "1|2|3|4|5"},
		{"an unfinished line goes on", "old\r\nab", "cd", "old|abcd", "abcd", "cd"},
		{"an unfinished line ends", "ab", "\r\nc", "ab|c", "ab|c", "c"},
		{"an unfinished line is wrapped", "0123456789ab", "c", "0123456789abc", "0123456789abc", "c"},
		{"an unfinished line fills the screen", full, "y", full + "y", full + "y", "y"},
		{"an unfinished line is redrawn", "$ ab", "\r\x1b[Kxyz", "xyz", "xyz", "xyz"},
		{"an old line changes", fourRows, "\x1b[2;2H!", "a|b!|c|d", "b!", "b!"},
		{"old lines only move", fourRows + "\r\n", "\n\n\n\n", "b|c|d", "", ""},
		{"clear", "old\r\n", "a\r\n\x1b[H\x1b[2J\x1b[3Jb", "b", "a|b", "a|b"},
		{"home and erase", "old\r\n", "a\x1b[H\x1b[Jb", "b", "a|b", "a|b"},
		{"reset", "old\r\n", "a\x1bcb", "b", "a|b", "a|b"},
		{"on the alternate screen", "old\r\n", "a\x1b[?1049h\x1b[3Hmenu", "menu", "a|menu", "a|menu"},
		{"from the alternate screen", "old\x1b[?1049h\x1b[Hmenu", "\x1b[3Hnew", "menu||new", "new", "new"},
	} {
		for scope, want := range map[Scope]string{Everything: c.everything, Changes: c.changes, Output: c.output} {
			if got := transcribed(t, scope, c.before, c.after); got != want {
				t.Errorf("%s, scope %d: got %q, want %q", c.name, scope, got, want)
			}
		}
	}
}

func TestTranscriptBetweenTwoMarks(t *testing.T) {
	term := New(10, 2)
	var r *recorder
	var outputs []string
	term.OnOSC = func(body []byte, _ int64) {
		if string(body) == "C" {
			r = record(term, Output)
		} else {
			outputs = append(outputs, r.whole(term))
		}
	}
	term.Write([]byte("$ a\r\n\x1b]C\a1\r\n2\r\n3\x1b]D\a$ b\r\n\x1b]C\a4\r\n\x1b]D\a$ "))
	if got := fmt.Sprint(outputs); got != "[1|2|3 4]" {
		t.Errorf("got %s", got)
	}
}

func TestTabsStayTabsWhenAsked(t *testing.T) {
	for input, want := range map[string]string{
		"a\tb":                          "a\tb",
		"\ta\t\r\n\t\r\nb":              "\ta\t|\t|b",
		"a\t\t\t\tb":                    "a\t\t\t\tb",
		"012345678\tx\t\ty":             "012345678\tx\t\ty",
		"01234567日\tx":                  "01234567日\tx",
		"     \ra\tb":                   "a\tb",
		"a\tb\rxyz":                     "xyz     b",
		"a\tb\x1b[5Gx":                  "a   x   b",
		"abcd\r\tx":                     "abcd    x",
		"a\x1b[Ib":                      "a       b",
		"\x1b[?1049ha\tb":               "a       b",
		"a\tb\r\n1\r\n2\r\n3\r\n4\r\n5": "a\tb|1|2|3|4|5",
	} {
		term := New(10, 4)
		term.KeepTabs = true
		r := record(term, Output)
		term.Write([]byte(input))
		if got := r.whole(term); got != want || strings.Contains(shown(term), "\t") {
			t.Errorf("%q reads as %q, want %q; the screen is %q", input, got, want, shown(term))
		}
	}
	if got := transcribed(t, Output, "", "a\tb\t"); got != "a       b" {
		t.Errorf("without KeepTabs: %q", got)
	}
}

func TestIsolatedOutputIgnoresEarlierState(t *testing.T) {
	for _, before := range []string{
		"\x1b[2;3r", "old text\r\nmore\x1b[H", "\x1b[2;3r\x1b[?6h", "\x1b[?7l", "\x1b[4h", "\x1b(0", "\x1b)0\x0e",
		"\x1b[?1049h", "\x1b[1;2r\x1b[4H", "\x1b[3g", "\x1b[?69h\x1b[2;5s", "prompt $ ",
	} {
		const want = "0123456789abc|2|3|4|x       y|z"
		if got := transcribed(t, Isolated, before, "0123456789abc\r\n2\r\n3\r\n4\r\nx\ty\r\n?\rz"); got != want {
			t.Errorf("after %q: got %q, want %q", before, got, want)
		}
	}
}

func TestIsolatedOutputKeepsWhatLeavesALowerRegion(t *testing.T) {
	for _, region := range []string{"\x1b[2;3r", "\x1b[3;4r"} {
		const want = "1||3|0123456789abcdefghijklmnopqrstuvwxyz|5||7|8"
		if got := transcribed(t, Isolated, "", region+strings.ReplaceAll(want, "|", "\r\n")); got != want {
			t.Errorf("in %q: got %q, want %q", region, got, want)
		}
	}
}
