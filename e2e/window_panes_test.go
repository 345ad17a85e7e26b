package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tty7/bench/workload"
	"tty7/e2e/rig"
	"tty7/vtgrid"
)

func TestWindowDrawsAPaneFaithfully(t *testing.T) {
	d := newDesk(t)
	const picture = "\x1b[38;2;1;2;3;48;5;200mtrue\x1b[m \x1b[1;3;9mbold\x1b[m \x1b[2;4:3;58;5;9mcurl\x1b[m \x1b[7;94m日本語\x1b[m e\u0301 👨‍👩‍👧\r\n" +
		"\x1b[42m\x1b[K\x1b[m\x1b[3;79H語\x1b[21;77Hlast\x1b[5 q\x1b[7;9H"
	const hostile = "\x1b]52;c;?\a\x1b]1337;File=x\a\x1b_Gi=1\x1b\\\x1b[3;0;0t\x1b]2;a\u009b31mtitle\a"
	d.pane("--", "sh", "-c", `read -r _; clear; cat "$0"; exec cat`, d.write("picture", hostile+picture))
	w := d.window("")
	w.types("\r")
	want := vtgrid.New(80, 21)
	want.Write([]byte(picture))
	screen := w.until("the picture", func(screen *vtgrid.Terminal) bool {
		return screen.Cursor() == vtgrid.Cursor{Col: 8, Row: 8, Visible: true, Shape: vtgrid.CursorBlinkingBar}
	})
	sameCells(t, want, screen)
	for _, leak := range []string{"]52", "1337", "_G", "3;0;0t", "\u009b"} {
		if strings.Contains(d.sent(w), leak) {
			t.Errorf("%q reached the outer terminal", leak)
		}
	}
}

func TestWindowDropsATitlesPadding(t *testing.T) {
	d := newDesk(t)
	d.pane("--", "sh", "-c", `printf '\033]2;%-100s\a' ' Ready'; exec cat`)
	d.window("").shows(`%1 \w+ Ready ─`)
}

func TestWindowEncodesInputForThePanesModes(t *testing.T) {
	d := newDesk(t)
	plain, modal := d.echoer(""), d.echoer(`\033[?1;1002;1004;1006;2004h`)
	input := "\x1b[A\x1b[200~p\x02d\x1b[201~\x1b[O" + clickAt(4, 5) + "\x1bx."
	w := d.window("attach " + plain)
	w.shows("ready")
	w.types(input)
	w.shows(`^\^\[\[Ap\^Bd\^\[x\.$`)
	w = d.window("attach " + modal)
	w.shows("ready")
	w.types(input)
	w.shows(`^\^\[OA\^\[\[200~p\^Bd\^\[\[201~\^\[\[O\^\[\[<0;5;5M\^\[\[<0;5;5m\^\[x\.$`)
}

func TestWindowRunsVim(t *testing.T) {
	needs(t, "vim")
	d := newDesk(t)
	w := d.window("")
	w.types("vim -u NONE -N -c 'set mouse=a ttymouse=sgr noesckeys' file\r")
	w.shows(`^~$`)
	w.types("ione\rtwo 日本\rthree\x1b")
	w.until("normal mode", func(screen *vtgrid.Terminal) bool { return screen.Cursor().Col == 4 && screen.Cursor().Row == 4 })
	w.types(clickAt(4, 3) + "x\x1b[Add:wq\r")
	w.shows(`^\$$`)
	if got, _ := os.ReadFile(filepath.Join(d.Dir, "file")); string(got) != "two 本\nthree\n" {
		t.Errorf("vim wrote %q", got)
	}
}

func TestWindowDeliversALargePasteWhileAnotherPaneIsStalled(t *testing.T) {
	d := newDesk(t)
	var text strings.Builder
	for n := range 100_000 {
		fmt.Fprintln(&text, n)
	}
	paste := "\x1b[200~" + text.String() + "\x1b[201~"
	d.pane("--", "sh", "-c", "stty raw -echo; echo deaf; exec sleep 600")
	d.ok("split", "%1", "--h", "--", "sh", "-c", fmt.Sprintf("stty raw -echo; echo reading; head -c %d > out; echo got it", text.Len()))
	w := d.window("")
	w.shows("deaf.*reading")
	w.types(paste + prefix + "o" + paste)
	w.shows("got it")
	if got, _ := os.ReadFile(filepath.Join(d.Dir, "out")); string(got) != text.String() {
		t.Errorf("%d bytes arrived, of %d", len(got), text.Len())
	}
}

func TestWindowKeepsUpWithAFlood(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.types("seq 3000000; echo over\r")
	w.shows(`^2999999\n3000000\nover$`)
	if sent := len(d.sent(w)); sent > 2<<20 {
		t.Errorf("23 MB of output took %d bytes to draw", sent)
	}
}

func TestWindowDrawsOnlyWhatChanged(t *testing.T) {
	d := newDesk(t)
	d.echoer("")
	w := d.window("")
	w.shows(`^─ %1 cat`, `^ready$`)
	before := len(d.sent(w))
	w.types("x")
	w.shows(`^x$`)
	// The layout may be listed again meanwhile, which makes a frame but changes no cell.
	unframed := strings.NewReplacer("\x1b[?2026h\x1b[?25l", "", "\x1b[?25h\x1b[?2026l", "")
	if echo := d.sent(w)[before:]; unframed.Replace(echo) != "x" {
		t.Errorf("one key was drawn as %q", echo)
	}
}

func TestWindowTypingCountsAsInput(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.shows(`^\$$`)
	w.types("half")
	w.shows(`^\$ half$`)
	if refused := field(t, d.exits(1, "--json", "exec", "%1", "--", "true").Stdout, "refused"); refused != "typed" {
		t.Errorf("exec over a half-typed line: %s", refused)
	}
	w.types("\x15echo asking; read -r _\r")
	w.shows(`^asking$`)
	d.exits(124, "wait", "%1", "--until", "free", "--timeout", "0.05")
	w.types("\r")
	d.ok("wait", "%1", "--until", "free")
}

// The renderer patches and scrolls the outer screen, where a slip would stay until the next redraw.
func TestWindowMatchesThePaneAfterAnyOutput(t *testing.T) {
	d := newDesk(t)
	pane, err := d.OpenTerminal(d.Rig, 80, 21, "sh", "-c", "stty raw -echo onlcr opost; echo ready; exec cat")
	if err != nil {
		t.Fatal(err)
	}
	inner, w := window{Terminal: pane, t: t}, d.window("")
	w.shows("ready")
	random := rand.New(rand.NewPCG(8, 8))
	for _, load := range workload.All() {
		lines := strings.SplitAfter(string(load.Generate(64<<10)), "\n")
		for step := 0; step < 12 && len(lines) > 0; step++ {
			count, title := min(len(lines), 1+random.IntN(8)), fmt.Sprintf("<%s %d>", load.Name, step)
			inner.types(strings.Join(lines[:count], "") + "\x1b[?2026l\x1b]2;" + title + "\a")
			lines = lines[count:]
			want := inner.until(title, func(screen *vtgrid.Terminal) bool { return screen.Title() == title })
			sameCells(t, want, w.shows(regexp.QuoteMeta(title)))
		}
	}
}

// sameCells compares a pane with a window that shows only it.
func sameCells(t *testing.T, pane, window *vtgrid.Terminal) {
	t.Helper()
	cols, rows := pane.Size()
	for y := range rows {
		for x := range cols {
			if want, got := pane.Cell(x, y), window.Cell(x, y+2); got != want {
				t.Fatalf("column %d, row %d is %+v, want %+v, in\n%s", x, y, got, want, rig.Text(window))
			}
		}
	}
}

func TestWindowRecoversFromAKilledFullScreenProgram(t *testing.T) {
	d := newDesk(t)
	w := d.window("")
	w.types(`echo before; sh -c 'printf "\033[?1049;1000hfull screen"; read -r _; kill -9 $$'` + "\r")
	w.shows(`^full screen`)
	w.types("\r")
	w.shows(`^before$`)
	w.types("seq 100\r")
	w.shows(`^100$`)
	w.types(prefix + "[g")
	w.shows(`^before$`, `^5$`)
}
