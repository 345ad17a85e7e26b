package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestWindowStartsAServerAndDetachStopsNothing(t *testing.T) {
	t.Parallel()
	d := desk{newStoppedServer(t), newServer(t)}
	w := d.window("")
	w.types("stty size\r")
	w.shows(`^21 80$`, `^─ %1 bash`)
	w.types("echo last > note\r" + prefix + "d")
	w.shows(`^\[detached from \w+\]\nexit 0`)
	if got := d.ok("exec", "%1", "--", "cat note"); got != "last\n" {
		t.Errorf("the line typed before the detach left %q", got)
	}
	d.expect("workspaces.0.attached", "null", "ls")
}

func TestWindowOpensATabAtAPath(t *testing.T) {
	d := newDesk(t)
	d.pane()
	d.write("deep/file", "")
	d.window("deep").shows(` 2 deep`, `^─ %2 bash`)
	d.expect("panes.1.cwd", d.Dir+"/deep", "pane", "ls")
	d.exits(2, "nonesuch")
	if help := d.ok("deep"); !strings.Contains(help, "Usage:") {
		t.Errorf("with no terminal: %q", help)
	}
	d.terminal(80, 24, "tty7 attach nonesuch; echo exit $?").shows(`^tty7: .*nonesuch`, `^exit 1`)
}

// Each line is typed in one write with the command before it, so nothing may depend on a pause.
func TestWindowTabsAndPanes(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.types(prefix + "%echo $TTY7_PANE $(stty size)\r")
	w.shows(`│2 21 39$`)
	w.types(prefix + "\"echo $TTY7_PANE $(stty size)\r")
	w.shows(`│3 10 39$`, `├─ %3`)
	w.types(prefix + "\x1b[D" + prefix + "\x1b[1;5C\x1b[1;5Cecho $TTY7_PANE $(stty size)\r")
	w.shows(`^1 21 44 +│`)
	w.types(prefix + "zstty size\r")
	w.shows(`^21 80$`, `zoomed`)
	w.types(prefix + "c" + prefix + ",logs\recho in $TTY7_PANE\r")
	w.shows(` 2 logs`, `^in 4$`)
	w.types(prefix + "1" + prefix + "oecho at $TTY7_PANE\r")
	w.shows(`│at 2$`)
	w.types(prefix + "xn" + prefix + "x")
	w.shows(`close %2 \(bash\)\? y/n`)
	w.types("y")
	w.lacks("%2")
	w.types(prefix + "n" + prefix + "<")
	w.shows(` 1 logs`)
	w.types(prefix + "&y")
	w.lacks("logs")
	d.expect("panes.len", "2", "pane", "ls")
}

func TestWindowClosesOnlyAShellThatThePersonExits(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.types(prefix + "%echo hello\r" + prefix + `"`)
	w.shows(`│hello$`, `%3`)
	w.types("exit 1\r")
	w.lacks("%3")
	d.exits(3, "exec", "%2", "--", "exit 3")
	w.shows(`%2 .*exited 3`)
	w.types("x")
	w.shows(`%2 is not running; C-b x closes it`)
	d.ok("pane", "close", "%2")
	w.lacks("%2")
	w.types("\x04")
	w.shows(`has ended\]\nexit 0`)
	d.expect("panes.len", "0", "pane", "ls", "--all")
}

func TestWindowShowsWhatScriptsChange(t *testing.T) {
	d := newDesk(t)
	d.pane("--name", "api")
	w := d.terminal(120, 30, "exec tty7")
	w.shows(`▸ api`)
	d.ok("split", "%1", "--v", "--", "sh", "-c", "echo from a script; exec cat")
	w.shows(`│from a script`)
	d.ok("tab", "new", "api")
	d.ok("tab", "rename", "@2", "\x1b]0;x\a")
	w.shows(` 2 \?\]0;x\?`)
	w.types("echo still $TTY7_PANE\r")
	w.shows(`│still 1$`)

	d.background("run", "--", "sh", "-c", "echo building; exec cat")
	w.shows(`─ runs`, `%4`)
	w.types(prefix + "s%4\r")
	w.shows(`│building$`)
	w.types("\x04")
	w.shows(`│still 1$`)

	d.expect("opened", "true", "new", "--name", "web", "--open")
	w.shows(`▸ web`, `%5`)
	d.ok("ws", "rm", "web")
	w.shows(`▸ api`)
}

func TestWindowJumpsToTheAgentThatWaitedLongest(t *testing.T) {
	d := newDesk(t)
	d.pane("--name", "home")
	w := d.terminal(120, 30, "exec tty7")
	w.shows(`▸ home`)
	for _, agent := range []struct{ name, state, until string }{
		{"gemini", "working", "working"}, {"codex", "blocked", "waiting"}, {"claude", "blocked", "waiting"},
	} {
		report := `printf '\033]7501;state=` + agent.state + `:app=` + agent.name + `:msg=` + base64.StdEncoding.EncodeToString([]byte("May I?")) + `\007'`
		d.ok("wait", d.pane("--", "sh", "-c", report+"; echo I am "+agent.name+"; exec cat"), "--until", agent.until)
	}
	w.shows(`2 waiting`, `codex.*\n +waiting May I\?.*\n.*claude.*\n.*\n.*gemini.*\n +working`)
	w.types(prefix + "a")
	w.shows(`│I am codex`)
	w.types(prefix + "a")
	w.shows(`│I am claude`)
	if sent := d.sent(w); strings.Count(sent, "\x1b]9;tty7: codex in %3 is waiting: May I?") != 1 || strings.Contains(sent, "\x1b]9;tty7: gemini") {
		t.Errorf("the notifications are wrong in %q", sent)
	}
}

func TestWindowMouse(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.types(prefix + "%")
	w.shows(`┬─ %2`)
	w.types(dragOver(40, 10, 30, 10) + clickAt(5, 10) + "echo $TTY7_PANE $(stty size)\r")
	w.shows(`^1 21 30 +│`)
	w.types(dragOver(2, 3, 6, 3))
	w.shows(`copied 5 characters`)
	if want := "\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte("21 30")); !strings.Contains(d.sent(w), want) {
		t.Errorf("no %q was sent", want)
	}
	w.types("clear; seq 100\r")
	w.shows(`^100 `)
	w.types(strings.Repeat(mouse(64, 5, 10, 'M'), 10))
	w.shows(`^51 `, ` 30/\d+ `)
	w.types(strings.Repeat(mouse(65, 5, 10, 'M'), 10) + prefix + "c")
	w.shows(`^─ %3`)
	w.types(clickAt(12, 0))
	w.shows(`^100 `, `C-b then`)
}

func TestWindowScrollbackSearchAndCopy(t *testing.T) {
	d := newDesk(t)
	d.ok("exec", d.pane(), "--", `printf '\e[31m%0100d\e[m needle\n' 7; seq 90000`)
	w := d.window("")
	w.types(prefix + "\x1b[5~")
	w.shows(` 21/\d+ .*\n89960$`)
	w.types("/NEEDLE\r")
	w.shows(`no match for NEEDLE`, ` 21/899\d\d .*\n89960$`)
	w.types("?7 needle\r")
	screen := w.shows(`^0{80}\n0{19}7 needle$`)
	if cursor := screen.Cursor(); screen.Cell(0, cursor.Row).Style.Fg.String() != "1" || cursor.Col != 19 {
		t.Errorf("the cursor is at %+v, in a row of %+v", cursor, screen.Cell(0, cursor.Row).Style)
	}
	w.types("Vy")
	w.shows(`copied 108 characters`, `^90000$`)
	w.types("wc -c <<'END'\r" + prefix + "]END\r")
	w.shows(`^108$`)
}

func TestWindowKeysFromTheConfiguration(t *testing.T) {
	d := newDesk(t)
	d.write("config/config.toml", "[window]\nprefix = \"C-a\"\n[window.keys]\n\"|\" = \"split-right\"\nd = \"none\"\n")
	d.echoer("")
	w := d.window("")
	w.types("\x02\x01\x01\x01d\x01|")
	w.shows(`^\^B\^A +│`, `C-a then .*\| split`)
	w.types("\x01?")
	w.shows(`\| " +split right, down`)
	d.write("config/config.toml", "[window.keys]\nz = \"zom\"\n")
	d.terminal(200, 24, "tty7; echo exit $?").shows(`line 2: "z" in window.keys: unknown action "zom"`, `^exit 1`)
}
