package vtgrid

import (
	"fmt"
	"hash/crc32"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func replies(term *Terminal, input string) string {
	var all []string
	term.OnReply = func(reply []byte) { all = append(all, string(reply)) }
	term.Write([]byte(input))
	return strings.Join(all, "|")
}

// Each setting is asked for after a snapshot, which must carry it.
func TestSettingsAreReported(t *testing.T) {
	for _, c := range []struct{ set, ask, want string }{
		{"\x1b[1;4:3;91;48;5;200;58;2;1;2;3m", "\x1bP$qm\x1b\\", "\x1bP1$r0;1;4:3;91;48:5:200;58:2::1:2:3m\x1b\\"},
		{"\x1b[?69h\x1b[2;5s", "\x1bP$qs\x1b\\", "\x1bP1$r2;5s\x1b\\"},
		{"\x1b[5 q", "\x1bP$q q\x1b\\", "\x1bP1$r5 q\x1b\\"},
		{"\x1b[1\"q", "\x1bP$q\"q\x1b\\", "\x1bP1$r1\"q\x1b\\"},
		{"", "\x1bP$qrm -rf\x1b\\", "\x1bP0$r\x1b\\"},
		{"\x1bP+q43", "6f;5463;7878\x1b\\", "\x1bP1+r436f=323536\x1b\\|\x1bP1+r5463\x1b\\|\x1bP0+r7878\x1b\\"},
		{"", "\x1bP+qls;436f\x1b\\", "\x1bP0+r\x1b\\"},
		{"\x1b]4;1;#f80;200;rgb:f/80/123\a", "\x1b]4;1;?;200;?\a", "\x1b]4;1;rgb:f0f0/8080/0000\a|\x1b]4;200;rgb:ffff/8080/1212\a"},
		{"\x1b]4;1;#fff\a\x1b]104\a", "\x1b]4;1;?;67;?;255;?\a", "\x1b]4;1;rgb:cdcd/0000/0000\a|\x1b]4;67;rgb:5f5f/8787/afaf\a|\x1b]4;255;rgb:eeee/eeee/eeee\a"},
		{"\x1b]10;#111111;#ffffff\a\x1b]110\a", "\x1b]10;?;?\a\x1b[?996n", "\x1b]10;rgb:e5e5/e5e5/e5e5\a|\x1b]11;rgb:ffff/ffff/ffff\a|\x1b[?997;2n"},
		{"\x1b]11;#12345\a\x1b]11;rgb:1/2\a\x1b]11;#\a", "\x1b]11;?\a", "\x1b]11;rgb:0000/0000/0000\a"},
		{"\x1b[>1u\x1b[>5u\x1b[=2;2u", "\x1b[?u\x1b[<u\x1b[?u\x1b[<99u\x1b[?u", "\x1b[?7u|\x1b[?1u|\x1b[?0u"},
		{"\x1b[>1u\x1b[?1049h", "\x1b[?u\x1b[>3u\x1b[?1049l\x1b[?u", "\x1b[?0u|\x1b[?1u"},
		{"\x1b[>4;2m", "\x1b[?4m\x1b[>4m\x1b[?4m", "\x1b[>4;2m|\x1b[>4;0m"},
		{"\x1b[>1u\x1b[>4;2m\x1bc", "\x1b[?u\x1b[?4m", "\x1b[?0u|\x1b[>4;0m"},
		{"\x1b[?1002h\x1b[?1000s\x1b[?1003h", "\x1b[?1000r\x1b[?1002$p", "\x1b[?1002;1$y"},
		{"\x1b[?2027h", "\x1b[?2027$p\x1b[?69$p", "\x1b[?2027;1$y|\x1b[?69;2$y"},
		{"", "\x1b]52;c;?\a\x1b[1;1;1;1;1;1*y", ""},
	} {
		term, err := Restore(drawn(t, 10, 4, c.set).AppendSnapshot(nil))
		if err != nil {
			t.Fatal(err)
		}
		if got := replies(term, c.ask); got != c.want {
			t.Errorf("after %q, %q is answered by %q, want %q", c.set, c.ask, got, c.want)
		}
	}
}

func TestThemeAnswersUntilAProgramSetsItsOwn(t *testing.T) {
	term, white := New(10, 4), RGB(255, 255, 255)
	var told []string
	term.OnReply = func(reply []byte) { told = append(told, string(reply)) }
	term.SetTheme(Theme{Background: RGB(1, 1, 1)})
	term.Write([]byte("\x1b[?2031h"))
	term.SetTheme(Theme{Background: white})
	term.SetTheme(Theme{Background: white})
	term.Write([]byte("\x1b]11;?\a\x1b]11;#010203\a\x1b]4;1;#ffffff\a\x1b]11;?\a"))
	if want := []string{"\x1b[?997;2n", "\x1b]11;rgb:ffff/ffff/ffff\a", "\x1b]11;rgb:0101/0202/0303\a"}; !slices.Equal(told, want) {
		t.Errorf("told %q, want %q", told, want)
	}
	if got, want := term.Recolor(Style{Fg: colorPalette | 1}), (Style{Fg: white, Bg: RGB(1, 2, 3)}); got != want {
		t.Errorf("drawn as %+v, want %+v", got, want)
	}
}

func TestMode2027JoinsSpacingMarks(t *testing.T) {
	for mode, want := range map[string]string{"l": "क", "h": "कि"} {
		if got := drawn(t, 10, 1, "\x1b[?2027"+mode+"कि").Cell(0, 0).Text; got != want {
			t.Errorf("with %s the first cell is %q, want %q", mode, got, want)
		}
	}
}

func TestLinks(t *testing.T) {
	term := drawn(t, 10, 2, "\x1b]8;id=1;http://a/;b\x1b\\x\x1b[my\x1b[K\x1b]8;;\x1b\\z\x1b]8;;bad\u009c\aw")
	if got, want := term.Spans(), []Span{{Width: 2, Text: "xy", Style: Style{Link: "http://a/;b"}}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for i := range 5000 {
		term.Write(fmt.Appendf(nil, "\x1b[2H\x1b]8;;%d\ax", i))
	}
	if first, last := term.Cell(0, 0).Style.Link, term.Cell(0, 1).Style.Link; first != "http://a/;b" || last != "4999" || len(term.links.uris) > 100 {
		t.Errorf("the links are %q and %q, among %d", first, last, len(term.links.uris))
	}
}

func TestAScreenOfLongLinksIsBounded(t *testing.T) {
	term := New(120, 30)
	for i := range 120 * 30 {
		term.Write(fmt.Appendf(nil, "\x1b]8;;%02000d\ax", i))
	}
	restored, err := Restore(term.AppendSnapshot(nil))
	if err != nil || restored.links.size > 2*linkBudget+2*maxLink || !strings.HasSuffix(restored.Cell(119, 29).Style.Link, "3599") {
		t.Errorf("%d bytes of links, and %v", term.links.size, err)
	}
}

// Each line of testdata/snapshotsN.txt is an input, and the snapshot that version N made of it.
func TestSnapshotsOfEveryVersionAreRead(t *testing.T) {
	// This ends any sequence that was cut, and then asks for the state that a view does not show.
	const rest = "6f\x1b\\x\x1b[?J\x1bP$qs\x1b\\\x1b[?u\x1b[?4m\x1b]4;1;?\a\x1b]11;?\a\x1b[?1002l\x1b[?1002r\x1b8y\x1b[?1049l\x1b[?u"
	for version := 1; version <= SnapshotVersion; version++ {
		cases, err := os.ReadFile(fmt.Sprintf("testdata/snapshots%d.txt", version))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(cases)) {
			var input string
			var snapshot []byte
			if _, err := fmt.Sscanf(line, "%q %x", &input, &snapshot); err != nil {
				t.Fatal(err)
			}
			got, err := Restore(snapshot)
			if err != nil {
				t.Fatalf("version %d of %q: %v", version, input, err)
			}
			want := drawn(t, 10, 4, input)
			if !reflect.DeepEqual(viewOf(got), viewOf(want)) || replies(got, rest) != replies(want, rest) || !reflect.DeepEqual(viewOf(got), viewOf(want)) {
				t.Errorf("version %d of %q\n got %+v\nwant %+v", version, input, viewOf(got), viewOf(want))
			}
			for i := range len(snapshot) - crc32.Size {
				torn := slices.Clone(snapshot[:len(snapshot)-crc32.Size])
				torn[i]++
				checkGarbage(t, torn)
			}
		}
	}
}
