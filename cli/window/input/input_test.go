package input

import (
	"reflect"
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
		{"\x1bOM", "enter", "\x1bOM"}, {"\xff", "", "\xff"},
		{"\x1b[13;2u", "enter", "\r"}, {"\x1b[98;5u", "C-b", "\x02"}, {"\x1b[27;5;98~", "C-b", "\x02"}, {"\x1b[27u", "escape", "\x1b"},
		{"\x1b[53:37;2;37u", "%", "%"}, {"\x1b[27;2;88~", "X", "X"}, {"\x1b[1;129A", "up", "\x1bOA"}, {"\x1b[32;5u", "C-space", "\x00"},
	} {
		events := decodeAll(c.raw)
		key, _ := events[0].(Key)
		if sent := string(key.Bytes(application)); len(events) != 1 || key.Name != c.name || sent != c.sent {
			t.Errorf("%q is %#v, sent as %q; want %q, sent as %q", c.raw, events, sent, c.name, c.sent)
		}
	}
}

func TestKeysAreTranslatedForAPaneWithAProtocol(t *testing.T) {
	for raw, want := range map[string]string{
		"a": "a", "\r": "\r", "\x1b": "\x1b[27u", "\x03": "\x1b[99;5u", "\x1bF": "\x1b[102;4u", "\x1b\x1b": "\x1b\x1b", "\x1b[27;2;13~": "\x1b[13;2u",
	} {
		if got := string(decodeAll(raw)[0].(Key).Bytes(vtgrid.Modes{KeyFlags: vtgrid.KeysUnambiguous})); got != want {
			t.Errorf("%q is sent as %q, want %q", raw, got, want)
		}
	}
}

func TestReleasesAndShiftItselfAreNoKeysToTheWindow(t *testing.T) {
	for _, raw := range []string{"\x1b[98;5:3u", "\x1b[1;1:3A", "\x1b[57441;2u"} {
		aside, ok := decodeAll(raw)[0].(Aside)
		if !ok || string(aside.Bytes(vtgrid.Modes{KeyFlags: 31})) != raw || len(aside.Bytes(vtgrid.Modes{})) > 0 {
			t.Errorf("%q is %#v", raw, decodeAll(raw))
		}
	}
}

func TestWhereTheStreamIsCutDoesNotMatter(t *testing.T) {
	const stream = "a語\x1b[1;5A\x1bOP\x1b[<0;3;4M\x1b[200~x\x1b[Ay\r\xff\x1b[201~\x1bé\x1b[Iz\x1b]4;1;rgb:1/2/3\x1b\\y"
	want := decodeAll(stream)
	for cut := range len(stream) {
		if got := decodeAll(stream[:cut], stream[cut:]); !reflect.DeepEqual(got, want) {
			t.Errorf("cut at %d:\n%#v\nwant\n%#v", cut, got, want)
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

func TestAReportThatIsCutIsWaitedFor(t *testing.T) {
	const reports = "\x1b[<0;3;4M\x1b[<0;3;4m\x1b]11;rgb:1/2/3\x1b\\\x1b]4;1;rgb:1/2/3\a\x1b[?62;4c"
	for cut := 2; cut < len(reports); cut++ {
		var d Decoder
		var answers Answers
		if d.Feed([]byte(reports[:cut])); d.Patience() != 0 && d.Patience() != sequencePatience {
			t.Errorf("%q is given %v", reports[:cut], d.Patience())
		}
		answers.Feed([]byte(reports[:cut]))
		if answers.Feed([]byte(reports[cut:] + "c\x1b[?1uc")); answers.Count() != 1 {
			t.Errorf("cut at %d: %d answers", cut, answers.Count())
		}
	}
	var d Decoder
	if d.Feed([]byte("a\x1b")); d.Patience() != escapePatience {
		t.Errorf("Escape is given %v", d.Patience())
	}
}
