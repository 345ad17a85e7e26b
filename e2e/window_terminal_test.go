package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"tty7/internal/wire"
	"tty7/messages"
	"tty7/vtgrid"
)

func TestSendFollowsTheKeyboardProtocol(t *testing.T) {
	d := newDesk(t)
	for modes, want := range map[string]string{
		`\033[>1u`:   "^[[13;2ux^[[47;5u^[[27u^[[99;5u",
		`\033[>4;2m`: "^[[27;2;13~x^[[27;5;47~^[^[[27;5;99~",
	} {
		pane := d.echoer(modes)
		d.ok("wait", pane, "--text=ready")
		d.ok("send", pane, "--key=S-enter", "--key=x", "--key=C-/", "--key=escape", "--gap=0")
		d.ok("send", pane, "--key=C-c")
		d.ok("send", pane, "\x01")
		d.ok("wait", pane, "--text=^A", "--timeout=30")
		if got := strings.TrimSpace(d.ok("capture", pane, "--screen")); got != "ready\n"+want+"^A" {
			t.Errorf("under %s the program read %q, want %q", modes, got, want)
		}
	}
	plain := d.echoer("")
	d.ok("wait", plain, "--text=ready")
	if got := d.exits(2, "send", plain, "lost", "--key=S-enter"); !strings.Contains(got.Stderr, "S-enter") {
		t.Errorf("the refusal is %q", got.Stderr)
	}
	d.ok("send", plain, "\x01")
	d.ok("wait", plain, "--text=^A", "--timeout=30")
	if got := d.ok("capture", plain, "--screen"); strings.Contains(got, "lost") {
		t.Errorf("a refused send typed its text: %q", got)
	}

	hung := d.pane("--", "sh", "-c", `printf '\033[>1uready'; exec sleep 600`)
	d.ok("wait", hung, "--text=ready")
	d.ok("send", hung, "--key=C-c")
	d.ok("wait", hung, "--until=exit")
}

func TestWindowTranslatesKeys(t *testing.T) {
	d := newDesk(t)
	const shiftEnter, kittyPrefix, release = "\x1b[13;2u", "\x1b[98;5u", "\x1b[98;5:3u"
	for modes, want := range map[string]string{"": `\^Mx`, `\033[>4;2m`: `\^\[\[27;2;13~x`, `\033[>3u`: `\^\[\[13;2ux`} {
		w := d.window("attach " + d.echoer(modes))
		w.shows("ready")
		flags := vtgrid.KeysUnambiguous | vtgrid.KeysWithAlternate
		if strings.HasSuffix(modes, "3u") {
			flags |= vtgrid.KeysWithEvents
		}
		w.until("the protocols", func(outer *vtgrid.Terminal) bool {
			return outer.Modes().KeyFlags == flags && outer.Modes().OtherKeys == 2
		})
		w.types(shiftEnter + "x")
		w.shows(want)
		w.types(kittyPrefix + release + "d")
		if left := w.shows("exit 0").Modes(); left != (vtgrid.Modes{}) {
			t.Errorf("the window left %+v", left)
		}
	}
}

func TestWindowPassesOnLinksColoursAndCopies(t *testing.T) {
	d := newDesk(t)
	long := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("long", 50_000)))
	d.write("copies", "\x1b]52;c;?\a\x1b]52;c;"+long+"\a"+strings.Repeat("flood\r", 50_000)+"done\x1b[K")
	pane := d.pane("--", "sh", "-c", `printf '\033]8;;http://h.invalid/\a\033[4:3;58;5;9mlink\033[m\033]8;;\a\033]11;#102030\a\033]12;#ff0000\a\033[6 q\n'
		while read -r _; do cat copies; done`)
	w := d.window("attach " + pane)
	outer := w.until("a red bar", func(outer *vtgrid.Terminal) bool {
		return outer.Cursor().Shape == vtgrid.CursorBar && outer.CursorColor() == vtgrid.RGB(255, 0, 0)
	})
	var linked []string
	for _, span := range outer.Spans() {
		if style := span.Style; style.Link != "" {
			linked = append(linked, fmt.Sprint(span.Text, " ", style.Link, " ", style.Underline == vtgrid.UnderlineCurly, " ", style.Bg != 0))
		}
	}
	if got := strings.Join(linked, "|"); got != "link http://h.invalid/ true true" {
		t.Errorf("the links are %q", got)
	}
	d.expect("spans.0.link", "http://h.invalid/", "capture", pane, "--screen")
	d.expect("spans.0.underline_style", "curly", "capture", pane, "--screen")
	d.expect("caret.shape", "bar", "capture", pane, "--screen")
	w.types("\r")
	w.shows("done", "copied 200000 characters")
	if sent := d.sent(w); !strings.Contains(sent, "\x1b]52;c;"+long) || strings.Contains(sent, "52;c;?") {
		t.Error("the copy was lost, or the read was passed on")
	}
	w.types(prefix + "d")
	if left := w.shows("exit 0"); left.CursorColor() != 0 {
		t.Errorf("the cursor is left %v", left.CursorColor())
	}

	d.write("config/config.toml", "[window]\nclipboard = false\n")
	w = d.window("attach " + pane)
	w.shows("link")
	w.types("\r")
	w.shows(`done(?s:.*)done`)
	if strings.Contains(d.sent(w), "\x1b]52") {
		t.Error("a copy was passed on with the clipboard off")
	}
}

func TestPanesAreToldTheOuterTerminalsColours(t *testing.T) {
	d := newDesk(t)
	pane := d.echoer(`\033[?2031h`)
	d.ok("wait", pane, "--text=ready")
	w := d.terminal(80, 24, `printf '\033]11;#ffffee\a\033]4;2;#010203\a'; exec tty7 attach `+pane)
	w.shows(`\^\[\[\?997;2n`)

	later := d.pane("--", "sh", "-c", `stty raw -echo; printf '\033]11;?\a\033]4;2;?\a'; exec cat -v`)
	d.ok("wait", later, "--text=11;rgb:ffff/ffff/eeee^G^[]4;2;rgb:0101/0202/0303", "--timeout=30")

	changed := messages.Theme{Foreground: uint32(vtgrid.RGB(9, 9, 9))}
	outer := d.outer.client()
	defer outer.Close()
	// The outer terminal reports this change, so the window asks again and the pane hears of it.
	if _, err := wire.Call(t.Context(), outer, messages.SetTheme{Pane: w.Pane, Theme: changed}); err != nil {
		t.Fatal(err)
	}
	w.shows(`997;2n.*997;2n`)
}

func TestAKilledProgramsKeyboardProtocolIsDropped(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	shell := s.shellConsole("bash")
	shell.exec(1, `printf '\e[>1u\e[>4;2m'; false`)
	s.exits(2, "send", shell.address, "--key=S-enter")
}
