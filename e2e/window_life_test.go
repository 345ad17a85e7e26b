package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tty7/vtgrid"
)

func TestWindowTakeOver(t *testing.T) {
	d := newDesk(t)
	d.pane("--name", "api")
	first := d.window("")
	first.types("echo one\r")
	first.shows(`^one$`)
	holder := d.field("workspaces.0.attached", "ls")

	second := d.terminal(100, 30, "tty7 attach api; echo exit $?")
	second.shows("took this workspace over from " + holder)
	first.shows(`taken over by \S+ .*C-b T`)
	first.types("echo ignored\r")
	second.types("stty size\r")
	first.shows(`^27 100$`, `100×27`)

	first.types(prefix + "Tstty size\r")
	second.shows(`taken over by `+holder, `^21 80$`)
	if screen := d.ok("capture", "%1", "--plain"); strings.Contains(screen, "ignored") {
		t.Errorf("a window that was taken over typed:\n%s", screen)
	}
	d.ok("ws", "detach", "api")
	first.shows(`\[detached from api\]`)

	second.types(prefix + "T")
	second.shows(`C-b then`)
	second.types("echo again\r")
	second.shows(`^again$`)
	if from := d.field("took_over_from", "ws", "attach", "api"); from == "null" || from == holder {
		t.Errorf("ws attach took over from %s", from)
	}
	second.shows(`taken over by`)
	d.expect("opened", "false", "new", "--open")
}

func TestWindowReadOnly(t *testing.T) {
	d := newDesk(t)
	pane := d.pane("--name", "api")
	w := d.window("attach api --read-only")
	w.types("echo typed\r" + prefix + "c" + prefix + "%" + prefix + "xy" + prefix + "T")
	w.shows(`this window is read-only`)
	d.ok("exec", pane, "--", "seq 40")
	w.shows(`^40\n\$$`, `120×30`)
	d.expect("workspaces.0.attached", "null", "ls")
	d.expect("panes.len", "1", "pane", "ls")
	d.expect("commands.len", "1", "history", pane)
}

func TestWindowOnOnePane(t *testing.T) {
	d := newDesk(t)
	d.ok("split", d.pane(), "--h")
	w := d.window("attach %2")
	w.types("stty size\r")
	w.shows(`\A─ %2 bash[^┬]*\n`, `^22 80$`)
	d.expect("workspaces.0.attached", "null", "ls")
	d.ok("pane", "close", "%2")
	w.shows(`\[%2 has closed\]\nexit 0`)
}

func TestWindowInsideItsOwnServerDoesNotShowItself(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	terminal, err := s.OpenTerminal(s.Rig, 80, 24, "tty7")
	if err != nil {
		t.Fatal(err)
	}
	w := window{Terminal: terminal, t: t}
	w.shows(`^─ %2 bash`)
	w.types(prefix + ")")
	w.shows(`this window runs in this pane`)
	desk{server: s}.expect("panes.0.rows", "24", "pane", "ls")
}

func TestWindowStartsAStoppedWorkspace(t *testing.T) {
	d := newDesk(t)
	d.pane("--name", "api")
	d.ok("ws", "stop", "api")
	w := d.window("attach api")
	w.types("echo up $TTY7_PANE\r")
	w.shows(`^up 1$`)
	d.ok("ws", "stop", "api")
	w.shows(`stopped; enter starts it`)
	w.types("\rstty size\r")
	w.shows(`^21 80$`)
}

func TestWindowRidesOutARestartAndACrash(t *testing.T) {
	d := newDesk(t)
	d.echoer("")
	w := d.window("")
	w.types("a")
	w.shows(`^a$`)
	d.ok("server", "restart")
	w.shows(`reconnected`)
	w.types("b")
	w.shows(`^ab$`)
	pid, _ := strconv.Atoi(d.field("pid", "status"))
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	w.types("c")
	w.shows(`^abc$`)
	d.ok("debug", "crash", "pane", "%1")
	w.types("d")
	w.shows(`^abcd$`)
	d.ok("server", "stop")
	w.shows(`^tty7: the server has stopped`, `^exit 1`)
}

func TestWindowRestoresTheTerminalOnASignal(t *testing.T) {
	d := newDesk(t)
	d.echoer(`\033[?1003h\033=\033[6 q`)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT} {
		w := d.terminal(80, 24, `echo before; was=$(stty -g); sh -c 'echo $$ > pid; exec tty7'; [ $was = $(stty -g) ] && echo same; exec cat`)
		w.until("the pane's modes", func(screen *vtgrid.Terminal) bool {
			return screen.Modes().Keypad && screen.Modes().Mouse == vtgrid.MouseMotion
		})
		written, _ := os.ReadFile(filepath.Join(d.Dir, "pid"))
		pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
		if err != nil || syscall.Kill(pid, signal) != nil {
			t.Fatalf("no window has the pid %q", written)
		}
		screen := w.shows(`^before$`, `^same$`)
		if cursor := screen.Cursor(); screen.Modes() != (vtgrid.Modes{}) || !cursor.Visible || cursor.Shape != vtgrid.CursorDefault {
			t.Errorf("after %v: %+v, %+v", signal, screen.Modes(), cursor)
		}
	}
}

func TestWindowInATinyTerminal(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.types(prefix + "%" + prefix + `"`)
	w.shows(`%3`)
	for _, size := range [][2]int{{2, 1}, {3, 2}, {9, 5}, {30, 3}, {2, 30}, {12, 7}} {
		d.outer.ok("pane", "resize", w.address, "--cols", strconv.Itoa(size[0]), "--rows", strconv.Itoa(size[1]))
		for _, keys := range []string{prefix + "?", "q" + prefix + "s", "\x03" + prefix + "[", "/日本", "\rq" + prefix + "b"} {
			w.types(keys)
			d.outer.ok("wait", w.address, "--settled", "25")
		}
	}
	d.outer.ok("pane", "resize", w.address, "--cols", "101", "--rows", "30")
	w.shows(`\A(.*\n){29} C-b then`)
	w.types("clear; stty size\r")
	w.shows(`│13 (50|36)$`)
}

func TestWindowRidesOutALostLink(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	d := desk{near, newServer(t)}
	w := d.window("-m box")
	w.types("pwd\r")
	w.shows(` on box `, `^`+far.Home+`$`)
	far.sshd.Refuse(true)
	far.sshd.Signal(syscall.SIGKILL)
	w.shows(`reconnecting`)
	w.types("echo kept >> note; cat note\r")
	far.sshd.Refuse(false)
	w.shows(`^kept\n\$$`)
	w.lacks("reconnecting")
	w.types(prefix + "%stty size\r")
	w.shows(`│21 39$`)
	d.ok("machine", "disconnect", "box")
	w.shows(`reconnecting .*no machine "box"`)
	w.types(prefix + "d")
	w.shows(`^exit 0`)
	far.ok("exec", "%1", "--", "true")
}

func TestWindowTypesAPasteOnceWhateverCutsItOff(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	d := desk{near, newServer(t)}
	var text strings.Builder
	for n := range 120_000 {
		fmt.Fprintln(&text, n)
	}
	cuts := []func(){
		func() {
			pid, _ := strconv.Atoi(far.field("pid", "status"))
			_ = syscall.Kill(pid, syscall.SIGKILL)
		},
		func() { far.ok("server", "restart") },
		func() { far.ok("debug", "crash", "pane", "%1") },
		func() { far.sshd.Signal(syscall.SIGKILL) },
	}
	// The reader stops before each cut, so each comes in the middle of the paste, with the terminal full.
	const step = 100_000
	far.pane("--", "sh", "-c", fmt.Sprintf(`stty raw -echo; echo reading
		for n in 0 1 2 3; do mkfifo go$n; head -c %d >> out; echo "at $n"; cat go$n; done
		head -c %d >> out; echo got it; exec sleep 600`, step, text.Len()-len(cuts)*step))
	w := d.window("-m box")
	w.shows("reading")
	w.types("\x1b[200~" + text.String() + "\x1b[201~")
	for n, cut := range cuts {
		w.shows(fmt.Sprint("at ", n))
		cut()
		if err := os.WriteFile(filepath.Join(far.Dir, fmt.Sprint("go", n)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w.shows("got it")
	if got, _ := os.ReadFile(filepath.Join(far.Dir, "out")); string(got) != text.String() {
		t.Errorf("what arrived differs: %d bytes of %d", len(got), text.Len())
	}
}
