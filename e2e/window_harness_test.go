package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"tty7/e2e/rig"
	"tty7/vtgrid"
)

const prefix = "\x02"

// A desk is a server, and a second one whose panes are the terminals that its windows run in.
type desk struct {
	*server
	outer *server
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	return desk{newServer(t), newServer(t)}
}

// A window is tty7 in a terminal.
type window struct {
	*rig.Terminal
	t       *testing.T
	address string
}

// terminal runs a shell command in a terminal of that size.
func (d desk) terminal(cols, rows int, command string) window {
	d.t.Helper()
	terminal, err := d.outer.OpenTerminal(d.Rig, cols, rows, "sh", "-c", command)
	if err != nil {
		d.t.Fatal(err)
	}
	return window{terminal, d.t, fmt.Sprintf("%%%d", terminal.Pane)}
}

// window runs tty7 in a terminal of 80 by 24, and returns once it is drawn.
func (d desk) window(args string) window {
	d.t.Helper()
	w := d.terminal(80, 24, "tty7 "+args+"; echo exit $?; exec sleep 600")
	w.shows(`\? help`)
	return w
}

func (w window) types(text string) {
	w.t.Helper()
	if err := w.Type(text); err != nil {
		w.t.Fatal(err)
	}
}

func (w window) until(what string, holds func(*vtgrid.Terminal) bool) *vtgrid.Terminal {
	w.t.Helper()
	screen, err := w.Await(holds)
	if err != nil {
		w.t.Fatalf("waiting for %s: %v", what, err)
	}
	return screen
}

// shows waits for a screen that matches every pattern, in which ^ and $ are a row's ends.
func (w window) shows(patterns ...string) *vtgrid.Terminal {
	w.t.Helper()
	return w.until(strings.Join(patterns, " and "), func(screen *vtgrid.Terminal) bool {
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)" + pattern).MatchString(rig.Text(screen)) {
				return false
			}
		}
		return true
	})
}

func (w window) lacks(text string) {
	w.t.Helper()
	w.until("no "+text, func(screen *vtgrid.Terminal) bool { return !strings.Contains(rig.Text(screen), text) })
}

// mouse is an SGR report at a cell that counts from 0. Its end is M, or m for a release.
func mouse(button, col, row int, end rune) string {
	return fmt.Sprintf("\x1b[<%d;%d;%d%c", button, col+1, row+1, end)
}

func clickAt(col, row int) string { return mouse(0, col, row, 'M') + mouse(0, col, row, 'm') }

func dragOver(col, row, toCol, toRow int) string {
	return mouse(0, col, row, 'M') + mouse(32, toCol, toRow, 'M') + mouse(0, toCol, toRow, 'm')
}

// sent is every byte that the window has written to its terminal.
func (d desk) sent(w window) string { return d.outer.ok("capture", w.address, "--scrollback") }

// echoer is a pane that sets modes and then shows each byte that it is given, as cat -v does.
func (d desk) echoer(modes string) string {
	return d.pane("--", "sh", "-c", `stty raw -echo; printf '`+modes+`ready\r\n'; exec cat -v`)
}

func (d desk) expect(path, want string, args ...string) {
	d.t.Helper()
	if got := d.field(path, args...); got != want {
		d.t.Errorf("%s of tty7 %q is %s, want %s", path, args, got, want)
	}
}
