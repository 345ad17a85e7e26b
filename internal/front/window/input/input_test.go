package input

import (
	"fmt"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/vtgrid"
)

func decodeAll(pieces ...string) []uv.Event {
	var d Decoder
	var events []uv.Event
	for _, piece := range pieces {
		events = append(events, d.Feed([]byte(piece))...)
	}
	return append(events, d.Flush()...)
}

func TestKeysAreNamedAndEncodedForThePane(t *testing.T) {
	application := vtgrid.Modes{CursorKeys: true}
	for _, c := range []struct{ raw, name, sent string }{
		{"a", "a", "a"}, {"A", "A", "A"}, {"%", "%", "%"}, {" ", "space", " "}, {"語", "語", "語"},
		{"\x02", "C-b", "\x02"}, {"\x00", "C-space", "\x00"}, {"\r", "enter", "\r"}, {"\n", "C-j", "\n"},
		{"\x7f", "backspace", "\x7f"}, {"\x1b", "escape", "\x1b"}, {"\x1bF", "M-F", "\x1bF"}, {"\x1b[", "M-[", "\x1b["},
		{"\x1b[A", "up", "\x1bOA"}, {"\x1b[1~", "home", "\x1bOH"}, {"\x1b[7~", "home", "\x1bOH"}, {"\x1b[1;5D", "C-left", "\x1b[1;5D"},
		{"\x1b[5~", "pageup", "\x1b[5~"}, {"\x1b[Z", "backtab", "\x1b[Z"}, {"\x1b[1;2R", "S-f3", "\x1b[1;2R"},
		{"\x1bOM", "enter", "\x1bOM"}, {"\x1b[13;2u", "", "\x1b[13;2u"}, {"\xff", "", "\xff"},
	} {
		events := decodeAll(c.raw)
		key, _ := events[0].(Key)
		if sent := string(key.Bytes(application)); len(events) != 1 || key.Name != c.name || sent != c.sent {
			t.Errorf("%q is %#v, sent as %q; want %q, sent as %q", c.raw, events, sent, c.name, c.sent)
		}
	}
}

func TestWhereTheStreamIsCutDoesNotMatter(t *testing.T) {
	const stream = "a語\x1b[1;5A\x1bOP\x1b[<0;3;4M\x1b[200~x\x1b[Ay\r\xff\x1b[201~\x1bé\x1b[Iz"
	want := fmt.Sprintf("%#v", decodeAll(stream))
	for cut := range len(stream) {
		if got := fmt.Sprintf("%#v", decodeAll(stream[:cut], stream[cut:])); got != want {
			t.Errorf("cut at %d:\n%s\nwant\n%s", cut, got, want)
		}
	}
}

func TestPaste(t *testing.T) {
	paste := decodeAll("\x1b[200~a\x02d\r\x1b[1m")[0].(Paste)
	if got := string(paste.Bytes(vtgrid.Modes{})); got != "a\x02d\r\x1b[1m" {
		t.Errorf("plain: %q", got)
	}
	if got := string(paste.Bytes(vtgrid.Modes{BracketedPaste: true})); got != "\x1b[200~a\x02d\r[1m\x1b[201~" {
		t.Errorf("bracketed: %q", got)
	}
}

func TestMouseFollowsThePanesModes(t *testing.T) {
	const press, release, drag, hover, wheel = "\x1b[<0;9;9M", "\x1b[<0;9;9m", "\x1b[<32;9;9M", "\x1b[<35;9;9M", "\x1b[<65;9;9M"
	for _, c := range []struct {
		raw   string
		level vtgrid.Mouse
		sgr   bool
		want  string
	}{
		{press, vtgrid.MouseOff, true, ""}, {release, vtgrid.MousePress, true, ""},
		{drag, vtgrid.MouseClick, true, ""}, {hover, vtgrid.MouseDrag, true, ""},
		{release, vtgrid.MouseClick, true, "\x1b[<0;151;3m"}, {drag, vtgrid.MouseDrag, true, "\x1b[<32;151;3M"},
		{hover, vtgrid.MouseMotion, true, "\x1b[<35;151;3M"}, {wheel, vtgrid.MouseClick, true, "\x1b[<65;151;3M"},
		{press, vtgrid.MouseClick, false, "\x1b[M \xb7#"}, {release, vtgrid.MouseClick, false, "\x1b[M#\xb7#"},
	} {
		event := decodeAll(c.raw)[0].(uv.MouseEvent)
		if got := string(Mouse(event, uv.Pos(150, 2), vtgrid.Modes{Mouse: c.level, MouseSGR: c.sgr})); got != c.want {
			t.Errorf("%q at level %d: %q, want %q", c.raw, c.level, got, c.want)
		}
	}
}
