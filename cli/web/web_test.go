package web

import (
	"crypto/x509"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tty7/cli/mirror"
	"tty7/vtgrid"
)

func painted(cols, rows int, output string) []row {
	p := painter{screen: vtgrid.New(cols, rows)}
	p.screen.Write([]byte(output))
	return p.finish(true)
}

func TestRunsKeepStylesWidthsAndTheCaret(t *testing.T) {
	want := []row{
		{Runs: []run{{Text: "a "}, {Text: "bc", Fg: "1", Attrs: vtgrid.Bold}, {Text: "é", Cells: 1}, {Text: "日", Cells: 2}}},
		{Runs: []run{{Text: "  "}, {Text: " ", Cells: 1, Caret: true}}},
		{},
	}
	if diff := cmp.Diff(want, painted(20, 3, "a \x1b[1;31mbc\x1b[mé日   \r\n\x1b[2C")); diff != "" {
		t.Error(diff)
	}
	if got := painted(20, 2, "日\b")[0].Runs; len(got) != 1 || !got[0].Caret {
		t.Errorf("with the caret on a wide character's second half: %+v", got)
	}
}

func TestLinks(t *testing.T) {
	osc := func(to string) string { return "\x1b]8;;" + to + "\aL\x1b]8;;\a" }
	long := "https://a.invalid/" + strings.Repeat("x", 30)
	for output, want := range map[string][]string{
		"(see http://a.invalid/x).":     {"http://a.invalid/x"},
		"http://a.invalid/Go_(game)":    {"http://a.invalid/Go_(game)"},
		"(http://a.invalid/Go_(x)).":    {"http://a.invalid/Go_(x)"},
		"[http://a.b](http://c.d/e)":    {"http://a.b", "http://c.d/e"},
		"http://[::1]:80/?a[0]=1,":      {"http://[::1]:80/?a[0]=1"},
		"http://a.invalid/Köln│":        {"http://a.invalid/Köln"},
		"http://a.invalid/日本。":          {"http://a.invalid/日本"},
		"http://a.invalid/xx/日本語のページです": {"http://a.invalid/xx/日本語のページです"},
		"http://a.invalid/x/日本語のページです":  {"http://a.invalid/x/日本語のページです"},
		"http://localhost:3000を開く":      {"http://localhost:3000"},
		long:                            {long},
		"http:// and https://.":         nil,
		osc("mailto:a@a.invalid"):       {"mailto:a@a.invalid"},
		osc("JavaScript:x"):             nil,
		osc(" javascript:x"):            nil,
		osc("file:///note"):             nil,
		osc("/ws"):                      nil,
		osc("http:ws"):                  nil,
	} {
		var got []string
		for _, r := range painted(30, 3, output) {
			for _, run := range r.Runs {
				if run.Link != "" {
					got = append(got, run.Link)
				}
			}
		}
		if got = slices.Compact(got); !slices.Equal(got, want) {
			t.Errorf("%q has the links %q, want %q", output, got, want)
		}
	}
}

func TestAFrameHasOnlyWhatChanged(t *testing.T) {
	v := view{View: mirror.View{Screen: vtgrid.New(10, 3)}}
	for _, step := range []struct {
		output string
		rows   []int
		state  bool
	}{
		{"a\r\nb", []int{0, 1, 2}, true},
		{"c", []int{1}, false},
		{"\bc", nil, false},
		{"\x1b[?2004h", nil, true},
		{"\r\n", []int{1, 2}, false},
	} {
		v.apply(mirror.ScreenUpdate{Output: []byte(step.output)}, time.Now())
		f, changed := v.frame()
		if rows := slices.Sorted(maps.Keys(f.Rows)); !slices.Equal(rows, step.rows) || (f.State != nil) != step.state || changed != (step.state || rows != nil) {
			t.Errorf("after %q: rows %v, state %v, changed %v", step.output, rows, f.State, changed)
		}
	}
}

func TestTypedBytes(t *testing.T) {
	kitty := vtgrid.Modes{KeyFlags: vtgrid.KeysUnambiguous}
	clicks := vtgrid.Modes{Mouse: vtgrid.MouseClick, MouseSGR: true}
	for _, c := range []struct {
		input typed
		want  string
	}{
		{typed{Text: "enter"}, "enter"},
		{typed{Text: "C-c"}, "C-c"},
		{typed{Text: " "}, " "},
		{typed{Text: "É"}, "É"},
		{typed{Text: "a", Modes: vtgrid.Modes{KeyFlags: vtgrid.KeysAllEscaped}}, "\x1b[97u"},
		{typed{Key: "up", Modes: vtgrid.Modes{CursorKeys: true}}, "\x1bOA"},
		{typed{Key: "S-enter"}, "\r"},
		{typed{Key: "S-enter", Modes: kitty}, "\x1b[13;2u"},
		{typed{Key: "C-S-A"}, "\x01"},
		{typed{Key: "S-tab"}, "\x1b[Z"},
		{typed{Paste: "a\r\nb\n"}, "a\rb\r"},
		{typed{Paste: "a\x1b[201~b", Modes: vtgrid.Modes{BracketedPaste: true}}, "\x1b[200~a[201~b\x1b[201~"},
		{typed{Mouse: &mouse{Action: "press", Button: 1}}, ""},
		{typed{Mouse: &mouse{Action: "release", Button: 3, Col: 4, Row: 1}, Modes: clicks}, "\x1b[<2;5;2m"},
		{typed{Mouse: &mouse{Action: "press", Button: 5}, Modes: clicks}, "\x1b[<65;1;1M"},
		{typed{Mouse: &mouse{Action: "move", Button: 1}, Modes: clicks}, ""},
	} {
		if got, err := c.input.bytes(); string(got) != c.want || err != nil {
			t.Errorf("%+v gives %q, %v; want %q", c.input, got, err, c.want)
		}
	}
}

func TestTheURLNamesAHostThatTheGuardAccepts(t *testing.T) {
	named := &x509.Certificate{DNSNames: []string{"*.a.invalid", "desk.invalid"}}
	for _, c := range []struct {
		ip          string
		certificate *x509.Certificate
		want        string
	}{
		{"::1", nil, "http://[::1]:7/"},
		{"::", named, "https://desk.invalid:7/"},
		{"192.0.2.1", named, "https://desk.invalid:7/"},
		{"192.0.2.1", &x509.Certificate{}, "https://192.0.2.1:7/"},
	} {
		g := newGuard(&net.TCPAddr{IP: net.ParseIP(c.ip), Port: 7}, c.certificate)
		if !strings.HasPrefix(g.url(), c.want) || !g.ownHost(strings.Split(c.want, "/")[2]) || g.ownHost("") || g.ownHost("192.0.2.2:7") {
			t.Errorf("%s: %s", c.ip, g.url())
		}
	}
}
