package output

import (
	"bytes"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tty7/internal/text"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/vtgrid"
)

func init() { _ = flag.Set("rapid.seed", "7") }

// printed is output that starts on a blank screen.
type printed struct {
	cols, rows int
	output     string
}

func (p printed) Entries() []ptyio.Entry {
	return []ptyio.Entry{{Kind: ptyio.Snapshot, Archived: true}}
}
func (p printed) KeptFrom(at int64) int64 { return at }
func (p printed) Snapshot(ptyio.Entry) ([]byte, error) {
	return vtgrid.New(p.cols, p.rows).AppendSnapshot(nil), nil
}

func (p printed) ReadSome(data []byte, at int64) (int, error) { return copy(data, p.output[at:]), nil }

type grepTester interface{ Fatal(...any) }

func (p printed) search(t grepTester, pattern *Pattern, around int) (found []messages.Match) {
	_, err := Grep(ptyio.ViewOf(p, int64(len(p.output))), pattern, around, func(match messages.Match) error {
		found = append(found, match)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func compile(t grepTester, pattern string) *Pattern {
	compiled, err := Compile(text.Query{Regex: pattern})
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestLinesAreMatchedAsRendered(t *testing.T) {
	for _, c := range []struct {
		name, output, pattern string
		around                int
		want                  []messages.Match
	}{
		{"a colour inside a word", "a\r\ner\x1b[31mror\x1b[m\r\nb\r\n", "^error$", 0, []messages.Match{{Line: "error", Cursor: 18}}},
		{"overwritten text", "error\rfine.\r\n", "error", 0, nil},
		{"a wrapped line", "0123456789abcdef\r\n", "9a", 0, []messages.Match{{Line: "0123456789abcdef", Cursor: 18}}},
		{"a cleared screen", "error\r\n\x1b[H\x1b[2J", "error", 0, []messages.Match{{Line: "error", Cursor: 7}}},
		{"no line feed", "a\r\nerror", "error", 0, []messages.Match{{Line: "error", Cursor: 8}}},
		{"a full-screen program", "\x1b[?1049h\x1b[2;2Herror", "error", 0, []messages.Match{{Line: " error", Cursor: 19}}},
		{"context", "a\r\nx\r\nb\r\nc\r\nx\r\nd\r\ne\r\nf\r\nx\r\n", "x", 1, []messages.Match{
			{Line: "x", Cursor: 6, Before: []string{"a"}, After: []string{"b"}},
			{Line: "x", Cursor: 15, Before: []string{"c"}, After: []string{"d"}, Adjoins: true},
			{Line: "x", Cursor: 27, Before: []string{"f"}},
		}},
	} {
		if got := (printed{10, 3, c.output}).search(t, compile(t, c.pattern), c.around); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestNeedles(t *testing.T) {
	for pattern, want := range map[string]string{
		`error`: "error", `a connection lost`: "connection", `(?i)FAIL(ed)?`: "fail", `panic|fatal`: "panic fatal",
		`x*`: "", `abc|\d`: "", `\d+ tests?`: "test", `(?i)échec`: "chec", `失敗`: "失敗", `(abc){0,2}`: "",
	} {
		if got := bytes.Join(compile(t, pattern).needles, []byte(" ")); string(got) != want {
			t.Errorf("%s needs %q, want %q", pattern, got, want)
		}
	}
}

func TestALineThatNeverEndsIsSearchedInParts(t *testing.T) {
	output := strings.Repeat("x", maxGrepLine-3) + strings.Repeat("y", 100) + "needle" + strings.Repeat("x", 2*maxGrepLine)
	found := printed{80, 5, output}.search(t, compile(t, "xy+needle"), 0)
	if len(found) != 1 || len(found[0].Line) > maxGrepLine+80 {
		t.Errorf("%d matches, want one of bounded length", len(found))
	}
}

func TestLeavingOutLinesChangesNoMatch(t *testing.T) {
	tricks := []string{
		"needle", "NEEDLE", "nee", "dle", "e", "\u212a", "\t", "\t\t", " ", "日本", "\u0301", "\u0085", "\x7f", "\xff", "\b", "\r", "\n", "\r\n", "\r\r\n",
		"\x1b[31m", "\x1b[K", "\x1b[1K", "\x1b[3A", "\x1b[2J", "\x1b[H", "\x1b[2;3r", "\x1b[r", "\x1b[?7l", "\x1b[?7h", "\x1b[4h", "\x1b(0", "\x1b(B",
		"\x1b]0;", "\a", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?69h\x1b[2;4s", "\x1b[?69l",
	}
	filler := rapid.Custom(func(t *rapid.T) string {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"nee", "x", "dle", "\t", " ", "\x1b[1m", "\x1b[K", "l", "e", "日", "\r\n"}), 0, 8).Draw(t, "line"), "")
		return strings.Repeat(line+"\r\n", rapid.SampledFrom([]int{1, 10, 1500}).Draw(t, "lines"))
	})
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.OneOf(filler, rapid.SampledFrom(tricks), rapid.SampledFrom(tricks)), 1, 14).Draw(t, "parts")
		p := printed{rapid.IntRange(4, 12).Draw(t, "cols"), rapid.IntRange(1, 5).Draw(t, "rows"), strings.Join(parts, "")}
		pattern := compile(t, rapid.SampledFrom([]string{"needle", "(?i)needle|k", "ne+l", "xd", "el", "日本|┼"}).Draw(t, "pattern"))
		around := rapid.IntRange(0, 3).Draw(t, "around")
		if got, want := p.search(t, pattern, around), p.search(t, &Pattern{regexp: pattern.regexp}, around); !reflect.DeepEqual(got, want) {
			t.Fatalf("%d matches, but %d when every line is rendered", len(got), len(want))
		}
	})
}

func BenchmarkSearch(b *testing.B) {
	var log strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&log, "2026-01-02T03:04:05Z INFO request %d served in %d ms from cache shard %d\r\n", i, i%97, i%13)
	}
	for _, pattern := range []string{"panic", "(?i)panic|fatal", `\d{9}`} {
		b.Run(pattern, func(b *testing.B) {
			b.SetBytes(int64(log.Len()))
			for b.Loop() {
				printed{120, 30, log.String()}.search(b, compile(b, pattern), 0)
			}
		})
	}
}
