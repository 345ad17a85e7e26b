package scrollback

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tty7/vtgrid"
)

// view prints the text on a screen of 10 by 3, which is then resized to cols.
func view(text string, cols int) *Viewer {
	history, screen := NewHistory(cols), vtgrid.New(10, 3)
	screen.OnScrollOff = history.Add
	screen.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	screen.Resize(cols, 3)
	return Open(history, screen)
}

func press(v *Viewer, keys string) {
	for key := range strings.FieldsSeq(keys) {
		v.Move(key)
	}
}

func TestEverythingCopiesBackAtAnyWidth(t *testing.T) {
	const text = "one two three four five\n\na日本語テストの文章\ne\u0301 👨‍👩‍👧 \x1b[31mred\x1b[m\nx\ny\nz"
	for cols := 2; cols < 30; cols++ {
		v := view(text, cols)
		v.Select(Lines)
		press(v, "g")
		if got, want := v.Selection(), strings.NewReplacer("\x1b[31m", "", "\x1b[m", "").Replace(text)+"\n"; got != want {
			t.Errorf("at %d columns: %q", cols, got)
		}
	}
}

func TestMotionsAndSelection(t *testing.T) {
	for _, c := range []struct{ to, over, want string }{
		{"g", "E", "alpha"}, {"g w", "E", "beta-gamma"}, {"g w w", "l", "日本"}, {"g w w w", "b", "日本語 e"},
		{"g j j", "$", "日本語 end"}, {"G k", "j $", "x\ny"},
	} {
		v := view("alpha beta-gamma\n日本語 end\nx\ny", 10)
		press(v, c.to)
		v.Select(Characters)
		press(v, c.over)
		if got := v.Selection(); got != c.want {
			t.Errorf("%s, then %s: %q, want %q", c.to, c.over, got, c.want)
		}
	}
}

func TestSearchCrossesWrapsAndLaps(t *testing.T) {
	v := view("12345678Needle\na\nb\n語needle\nc\nd\ne", 10)
	var visited []image.Point
	for found := v.Find("needle", true); found && len(visited) < 3; found = v.FindNext(false) {
		visited = append(visited, v.cursor)
	}
	if want := []image.Point{{2, 4}, {8, 0}, {2, 4}}; !slices.Equal(visited, want) {
		t.Errorf("visited %v, want %v", visited, want)
	}
	if !v.Find("Needle", false) || !slices.Equal(v.Found(), []Highlight{{0, 8, 10}, {1, 0, 4}}) {
		t.Errorf("with a capital: %v", v.Found())
	}
}

func TestSearchTakesTextAndRegularExpressions(t *testing.T) {
	v := view("f(a[0])\nerror 42\nx", 10)
	for text, want := range map[string]image.Point{"a[0]": {2, 0}, "f(": {0, 0}, `\d\d$`: {6, 1}, "^x|^y": {0, 2}} {
		if !v.Find(text, true) || v.cursor != want {
			t.Errorf("%s: at %v, want %v", text, v.cursor, want)
		}
	}
}

func TestFindLineTellsLikeLinesApart(t *testing.T) {
	v := view("a   bug\nb\na   bug\nc", 10)
	if !v.FindLine("a\tbug", 1, "bug") || v.cursor != image.Pt(4, 0) || v.FindLine("bug", 0, "bug") {
		t.Errorf("at %v", v.cursor)
	}
}

func TestOnlyTheNewestRowsAreKept(t *testing.T) {
	var text strings.Builder
	for n := range 2*maxRows + 10 {
		fmt.Fprintln(&text, n)
	}
	v := view(text.String(), 10)
	if _, most := v.Position(); most != maxRows || v.rows[0].text != fmt.Sprint(maxRows+8) {
		t.Errorf("%d rows, from %q", most, v.rows[0].text)
	}
}

func TestTheCursorStaysInView(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	keys := strings.Fields("h j k l w e b 0 ^ $ g G H M L pageup pagedown C-u C-d C-y C-e")
	v := view("a日本語テストの文章\n\n  b c\nlong line of several words\n\nabcdefgh語", 10)
	for range 5000 {
		v.Move(keys[random.IntN(len(keys))])
		if random.IntN(20) == 0 {
			v.Resize(image.Pt(2+random.IntN(15), 1+random.IntN(15)))
			v.SelectWord()
		}
		if !v.Cursor().In(image.Rectangle{Max: v.size}) || strings.ContainsRune(v.Selection(), '\ufffd') {
			t.Fatalf("cursor %v in %v, selection %q", v.Cursor(), v.size, v.Selection())
		}
	}
}
