package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestWindowPopups(t *testing.T) {
	d := newDesk(t)
	d.echoer("")
	w := d.window("")
	w.types(prefix + ":pop\t-- sh -c 'stty size; read -r line; echo got $line; exit 3'\rhello\r")
	w.shows(`│20 78 `, `│got hello`, `exited 3`, `any key closes it`)
	w.types("xy")
	w.shows(`^y$`)
	w.types(prefix + ":run -- sh -c 'printf \"\\033[?1049hfull\"; read -r _; printf \"\\033[?1049l\"'\r")
	w.shows(`│full`)
	w.types("\r")
	w.lacks("full")
	w.types(prefix + ":popup -- cat\r")
	w.shows(`╭─ cat `)
	w.types(prefix + "d")
	w.shows(`^exit 0`)
	d.expect("panes.len", "1", "pane", "ls", "--all")
}

func TestWindowCompletesVerbs(t *testing.T) {
	d := newDesk(t)
	d.pane()
	w := d.window("")
	w.types(prefix + ":pane re\t")
	w.shows(`rename +resize`, `: +pane re$`)
	w.types("n\t")
	w.shows(`: +pane rename$`)
}

func TestWindowRootKeysAndChangedSettings(t *testing.T) {
	d := newDesk(t)
	d.echoer("")
	d.ok("split", "%1", "--h")
	w := d.window("")
	w.types("\x1bl")
	w.shows(`^\^\[l `)
	d.write("config/config.toml", "[window.root_keys]\n\"M-l\" = \"focus-right\"\n\"M-h\" = \"focus-left\"\n")
	w.types("\x1blecho right\r\x1bha")
	w.shows(`^\^\[la `, `│right$`)
	d.write("config/config.toml", "[window]\npass_to = [\"cat\"]\n[window.root_keys]\n\"M-l\" = \"focus-right\"\n")
	w.shows(`%1 cat`)
	w.types("\x1bl")
	w.shows(`^\^\[la\^\[l `)
	d.write("config/config.toml", "[window.keys]\na = \"zoom\"\nb = \"zom\"\n")
	w.types("b")
	w.shows(`lb `, `settings stay as they were`, `"b"`)

	d.expect("pane", "2", "pane", "focus", "%1", "--right")
	d.expect("pane", "2", "pane", "focus", "%2", "--right")
	d.expect("pane", "1", "pane", "focus", "%2", "--left")
}

func TestWindowCopiesTabsAndOpensTheScrollbackInAnEditor(t *testing.T) {
	d := newDesk(t)
	d.pane("--", "sh", "-c", `printf 'a\tb,c,d\n'; seq 50; printf 'e\tf\n'; exec cat`)
	w := d.terminal(80, 24, `EDITOR="sed -n 1,2l" exec tty7`)
	w.shows(`^e +f$`)
	copies := func(keys, want string) {
		t.Helper()
		w.types(prefix + "[" + keys)
		w.shows(`copied `)
		if sent := d.sent(w); !strings.Contains(sent, "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(want))) {
			t.Errorf("%q did not copy %q", keys, want)
		}
		w.types(prefix + "r")
		w.lacks("copied")
	}
	copies("kVy", "e\tf\n")
	copies("g0vt,;y", "a\tb,c")
	w.types(prefix + "[e")
	w.shows(`│a\\tb,c,d\$`, `│1\$`)
}

func TestWindowInACyrillicLayout(t *testing.T) {
	d := newDesk(t)
	d.echoer("")
	w := d.window("")
	w.types("с\x1b[27;5;1092~\x1b[1092;5u")
	w.shows(`^M-QM-\^A\^A\^A$`)
	w.types(prefix + "с")
	w.shows(` 1 \S+ +2 \S+`)
}

func TestWindowLetsOnlyThePaneInFocusCopy(t *testing.T) {
	d := newDesk(t)
	copier := func(text string) []string {
		return []string{"--", "sh", "-c", `read -r _; printf '\033]52;c;` + base64.StdEncoding.EncodeToString([]byte(text)) + `\007done ` + text + `'; exec cat`}
	}
	d.pane(copier("mine")...)
	d.ok(append([]string{"split", "%1", "--h"}, copier("other")...)...)
	w := d.window("")
	w.types("x")
	w.shows(`^x `)
	w.types("\r")
	w.shows(`done mine`, `a program copied 4`)
	d.ok("send", "%2", "--key", "enter")
	w.shows(`done other`)
	if sent := d.sent(w); strings.Count(sent, "\x1b]52;") != 1 {
		t.Errorf("the window sent %q", sent)
	}
}
