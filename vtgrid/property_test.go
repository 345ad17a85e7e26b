package vtgrid

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// checkIntegrity tests what the rest of the package takes for granted.
func checkIntegrity(t *testing.T, term *Terminal) {
	t.Helper()
	for _, c := range []cursor{term.cursor, term.main.saved.cursor, term.alt.saved.cursor} {
		if c.x < 0 || c.x >= term.cols || c.y < 0 || c.y >= term.rows {
			t.Fatalf("cursor %+v on a screen of %d by %d", c, term.cols, term.rows)
		}
	}
	if term.top < 0 || term.top > term.bottom || term.bottom >= term.rows {
		t.Fatalf("region %d to %d of %d rows", term.top, term.bottom, term.rows)
	}
	if term.left < 0 || term.left >= term.right || term.right >= term.cols {
		t.Fatalf("margins %d to %d of %d columns", term.left, term.right, term.cols)
	}
	if len(term.main.rows) != term.rows || len(term.screen.rows) != term.rows || term.renditionOf(term.pen) != term.cursor.style {
		t.Fatal("a screen's height or the pen is out of step")
	}
	storage := map[*cell]bool{}
	for y, r := range slices.Concat(term.main.rows, term.alt.rows) {
		if r.cells == nil {
			continue
		}
		first := &r.cells[:1][0]
		if cap(r.cells) != term.cols || storage[first] {
			t.Fatalf("row %d has the wrong storage, or shares it", y)
		}
		storage[first] = true
		for x, c := range r.cells {
			afterWide := x > 0 && r.cells[x-1]&cellWide != 0
			if afterWide != (c&cellTail != 0) || c&cellWide != 0 && x == len(r.cells)-1 {
				t.Fatalf("half a wide character at column %d of row %d", x, y)
			}
			if text := term.export(c).Text; !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Fatalf("%q at column %d of row %d", text, x, y)
			}
		}
	}
}

// A view is all that the package shows of a terminal.
type view struct {
	Lines   []string
	Spans   []Span
	Wrapped []bool
	Cursor  Cursor
	Modes   Modes
	Title   string
	Offset  int64
	Tabbed  []string
}

func viewOf(term *Terminal) view {
	v := view{term.ScreenLines(), term.Spans(), nil, term.Cursor(), term.Modes(), term.Title(), term.Offset(), nil}
	for y := range term.rows {
		v.Wrapped = append(v.Wrapped, term.Wrapped(y))
		v.Tabbed = append(v.Tabbed, string(term.appendTabbed(nil, term.screen.rows[y].written())))
	}
	return v
}

var (
	someText = []string{"a", "word ", "  ", "0123456789abcdef", "日本", "é", "e\u0301", "🇯🇵", family, "❤\ufe0f", "👍🏽"}
	oddBytes = []string{
		"\r\n", "\r\n", "\n", "\r", "\b", "\t", "\x0e", "\x0f", "\x18", "\x7f", "\xff", "\xe6\x97", "\u0301", "\u200d", "\ufe0f", "\u0085",
		"\x1b", "\x1b[", "\x1b[1;", "\x1b7", "\x1b8", "\x1bM", "\x1bD", "\x1bE", "\x1bH", "\x1bN", "\x1bc", "\x1b#8", "\x1b(0", "\x1b)0", "\x1b(B",
		"\x1b]2;日\a", "\x1b]11;?\x1b\\", "\x1b]0;cut", "\x1bPq\x1b\\", "\x1b[22t", "\x1b[23t", "\x1b[!p", "\x1b[6n", "\x1b[4h", "\x1b[4l",
		"\x1b[m", "\x1b[1;44m", "\x1b[4:3m", "\x1b[48;2;1;2;3m", "\x1b[38:2::4:5:6m", "\x1b[ @", "\x1b[ A", "\x1b['}", "\x1b['~", "\x1b[3 q",
		"\x1b[?69h\x1b[2;5s", "\x1b[?69h\x1b[3s", "\x1b6", "\x1b9", "\x1bV", "\x1bW", "\x1b[1\"q", "\x1b[\"q", "\x1b[?J", "\x1b[?1K", "\x1b[2*x",
		"\x1b]8;;http://a\a", "\x1b]8;id=1;b\x1b\\", "\x1b]8;;\a", "\x1b]4;1;#123\a", "\x1b]4;1;?\a", "\x1b]11;#fff\a", "\x1b]104\a",
		"\x1b[>5u", "\x1b[<u", "\x1b[=2;2u", "\x1b[?u", "\x1b[>4;2m", "\x1bP$qm\x1b\\", "\x1bP$qs\x1b\\", "\x1bP+q544e\x1b\\", "क", "ि", "्",
	}
	someModes = []int{1, 6, 7, 25, 41, 45, 47, 69, 1002, 1047, 1048, 1049, 2027}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func randomInput(random *rand.Rand) []byte {
	var input []byte
	for range random.IntN(60) {
		switch random.IntN(9) {
		case 0, 1, 2:
			input = append(input, pick(random, someText)...)
		case 3, 4:
			input = append(input, pick(random, oddBytes)...)
		case 5:
			input = fmt.Appendf(input, "\x1b[%d%c", random.IntN(4), pick(random, []byte("@ABCDEFGIJKLMPSTXZbdg")))
		case 6:
			input = fmt.Appendf(input, "\x1b[%d;%d%c", random.IntN(6), random.IntN(14), pick(random, []byte("HHr")))
		case 7:
			input = fmt.Appendf(input, "\x1b[?%d%c", pick(random, someModes), pick(random, []byte("hhllsr")))
		case 8:
			operation := pick(random, []string{"%s$z", "%s${", "65;%s$x", "%s;1;2;3$v", "%s;1;1;1$v", "%s;1;4$r", "%s;7$t"})
			area := fmt.Sprintf("%d;%d;%d;%d", random.IntN(3), random.IntN(6), random.IntN(6), random.IntN(14))
			input = fmt.Appendf(input, "\x1b["+operation, area)
		}
	}
	return input
}

// listen logs the replies and OSCs of a terminal.
func listen(term *Terminal, log *[]byte) {
	term.OnReply = func(reply []byte) { *log = append(*log, reply...) }
	term.OnOSC = func(body []byte, start int64) { *log = fmt.Appendf(*log, "%q %d %d", body, start, term.Offset()) }
}

// checkStream gives each input to one terminal whole, to another a byte at a
// time, and to a third that is restored from its snapshot at every byte. After
// each input it resizes them all. They must always agree.
func checkStream(t *testing.T, random *rand.Rand, inputs ...[]byte) {
	t.Helper()
	size := func() (int, int) { return 2 + random.IntN(18), 1 + random.IntN(6) }
	cols, rows := size()
	whole, split, restored := New(cols, rows), New(cols, rows), New(cols, rows)
	scope := Scope(random.IntN(3))
	wholeText, splitText := record(whole, scope), record(split, scope)
	var wholeLog, restoredLog []byte
	listen(whole, &wholeLog)
	for _, input := range inputs {
		whole.Write(input)
		for i := range input {
			split.Write(input[i : i+1])
			var err error
			if restored, err = Restore(restored.AppendSnapshot(nil)); err != nil {
				t.Fatalf("at byte %d of %q: %v", i, input, err)
			}
			listen(restored, &restoredLog)
			restored.Write(input[i : i+1])
		}
		for range 2 {
			for _, term := range []*Terminal{whole, split, restored} {
				checkIntegrity(t, term)
				if got, want := viewOf(term), viewOf(whole); !reflect.DeepEqual(got, want) {
					t.Fatalf("%q\n got %+v\nwant %+v", inputs, got, want)
				}
			}
			if got, want := splitText.whole(split), wholeText.whole(whole); got != want || !bytes.Equal(restoredLog, wholeLog) {
				t.Fatalf("%q\n got %q, %q\nwant %q, %q", inputs, got, restoredLog, want, wholeLog)
			}
			cols, rows = size()
			whole.Resize(cols, rows)
			split.Resize(cols, rows)
			restored.Resize(cols, rows)
		}
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func TestSplitsAndSnapshotsChangeNothing(t *testing.T) {
	for seed := range uint64(400) {
		random := seeded(seed)
		checkStream(t, random, randomInput(random), randomInput(random))
	}
}

func TestResizingNeitherLosesNorDoublesText(t *testing.T) {
	for seed := range uint64(1500) {
		random := seeded(seed)
		term := New(10, 4)
		term.KeepTabs = true
		scope := Scope(random.IntN(3))
		printed := "start"
		if scope == Output {
			term.Write([]byte("old\r\na prompt $ "))
		}
		r := record(term, scope)
		term.Write([]byte(printed))
		for range 60 {
			next := pick(random, someText)
			switch random.IntN(6) {
			case 0:
				term.Resize(2+random.IntN(30), 1+random.IntN(8))
			case 1:
				next = "\r\n"
			case 2:
				next = "\t"
			}
			term.Write([]byte(next))
			printed += next
		}
		lines := strings.Split(printed, "\r\n")
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], " ")
		}
		if got, want := r.whole(term), strings.TrimRight(strings.Join(lines, "|"), "|"); got != want {
			t.Fatalf("seed %d\n got %q\nwant %q", seed, got, want)
		}
	}
}

func TestResizingKeepsTheTextOfAnyScreen(t *testing.T) {
	for seed := range uint64(3000) {
		random := seeded(seed)
		term := New(10, 4)
		term.KeepTabs = true
		r := record(term, Everything)
		term.Write(append(randomInput(random), "\x18\x1b[?47l"...))
		want := r.whole(term)
		for range 3 {
			term.Resize(2+random.IntN(30), 1+random.IntN(8))
			if got := r.whole(term); got != want {
				t.Fatalf("seed %d\n got %q\nwant %q", seed, got, want)
			}
		}
	}
}

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func unsealedSnapshot(random *rand.Rand) []byte {
	term := New(10, 4)
	term.Write(randomInput(random))
	snapshot := term.AppendSnapshot(nil)
	return snapshot[:len(snapshot)-crc32.Size]
}

// checkGarbage gives Restore bytes with a good checksum. Whatever it accepts
// must be a sound terminal.
func checkGarbage(t *testing.T, body []byte) {
	t.Helper()
	term, err := Restore(sealed(body))
	if err != nil {
		return
	}
	checkIntegrity(t, term)
	r := record(term, Everything)
	term.Write([]byte("m\u0301日\x1b[b\x1b8\x1b[L\r\nx"))
	term.Resize(7, 3)
	r.whole(term)
	checkIntegrity(t, term)
}

func TestRestoreRefusesDamage(t *testing.T) {
	for seed := range uint64(40) {
		random := seeded(seed)
		body := unsealedSnapshot(random)
		for i := range body {
			torn := sealed(body)
			torn[i] ^= byte(1 + random.IntN(255))
			for _, damaged := range [][]byte{torn, sealed(body)[:i]} {
				if _, err := Restore(damaged); err == nil {
					t.Fatalf("seed %d: damage at byte %d went unnoticed", seed, i)
				}
			}
			checkGarbage(t, torn[:len(body)])
			checkGarbage(t, body[:i])
		}
	}
}

func TestRestoreNamesAnUnknownVersion(t *testing.T) {
	if _, err := Restore(sealed([]byte{99})); err == nil || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("got %v", err)
	}
}

func FuzzWrite(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed, randomInput(seeded(seed)), randomInput(seeded(^seed)))
	}
	f.Fuzz(func(t *testing.T, seed uint64, first, second []byte) { checkStream(t, seeded(seed), first, second) })
}

func FuzzRestore(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(unsealedSnapshot(seeded(seed)))
	}
	f.Fuzz(checkGarbage)
}
