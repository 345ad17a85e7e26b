package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"tty7/e2e/browser"
)

func (p webPage) press(at proto.Point) {
	p.t.Helper()
	p.must(p.Mouse.MoveTo(at))
	p.must(p.Mouse.Down(proto.InputMouseButtonLeft, 1))
}

func (p webPage) release(at proto.Point) {
	p.t.Helper()
	p.must(p.Mouse.MoveTo(at))
	p.must(p.Mouse.Up(proto.InputMouseButtonLeft, 1))
}

func (p webPage) drag(from, to proto.Point) {
	p.t.Helper()
	p.press(from)
	p.release(to)
}

// copies presses Ctrl+C, and checks the clipboard.
func (p webPage) copies(want string) {
	p.t.Helper()
	p.chord(input.ControlLeft, 'c')
	p.is(`navigator.clipboard.readText()`, want)
}

// reveal scrolls a row of the history into view.
func (p webPage) reveal(text string) {
	p.t.Helper()
	p.shows(".row", "^"+text+"$")
	p.eval(`text => $$(".row").findLast(row => row.textContent === text).scrollIntoView({block: "center"})`, text)
}

func numberLines(from, to int) string {
	var lines []string
	for n := from; n <= to; n++ {
		lines = append(lines, strconv.Itoa(n))
	}
	return strings.Join(lines, "\n")
}

func webSelecting(t *testing.T, b *browser.Browser) {
	s := newServer(t)
	pane := s.pane()
	s.ok("exec", pane, "--", "seq 5000")
	p := openPage(t, b, s.web(), pane, false)
	above, below := proto.Point{X: 600, Y: 1}, proto.Point{X: 600, Y: 899}

	// From the live screen upward, while more output comes.
	p.press(p.before(`^5000$`, 4))
	s.ok("exec", pane, "--", "seq 5001 5100")
	p.must(p.Mouse.MoveTo(above))
	p.shows(".row", `^100$`)
	p.must(p.Mouse.MoveTo(proto.Point{X: 600, Y: 400}))
	p.reveal("100")
	p.release(p.before(`^100$`, 0))
	p.copies(numberLines(100, 5000))

	// From the history to the end, which does not bring the live screen back under the selection.
	p.reveal("4800")
	p.press(p.before(`^4800$`, 0))
	p.must(p.Mouse.MoveTo(below))
	p.until(`() => $(".scroller").scrollHeight - $(".scroller").scrollTop - $(".scroller").clientHeight < 2`)
	p.release(p.before(`^5000$`, 4))
	p.copies(numberLines(4800, 5000))
	p.shows(".row", `^5100$`)

	// A line that wraps is one line, and a path is one word.
	s.ok("exec", pane, "--", `printf 'a%0150d\nsee http://a.invalid/x 日本 (b/c.go:7)\n' 7`)
	p.clickAt(p.before(`^a000`, 3), 3)
	p.copies(fmt.Sprintf("a%0150d", 7))
	p.clickAt(p.before(`^see`, 29), 2)
	p.command("c")
	p.is(`navigator.clipboard.readText()`, "b/c.go:7")
	p.drag(p.before(`^see`, 11), p.before(`^see`, 25))
	p.copies("a.invalid/x 日本")

	// Composed text is typed after a selection too.
	p.types("echo ")
	p.drag(p.before(`^see`, 0), p.before(`^see`, 3))
	p.must(proto.InputImeSetComposition{Text: "ご", SelectionStart: 1, SelectionEnd: 1}.Call(p))
	p.must(p.InsertText("語"))
	p.types("\n")
	p.shows(".row", `^語$`)
}

// webColours measures every pair of the sixteen colours, and some others, as the browser computes them.
func webColours(t *testing.T, b *browser.Browser) {
	s := newServer(t)
	pane := s.pane("--", "bash", "-c", `for bg in 49 {40..47} {100..107} '48;5;244' '48;2;0;0;255'; do
		for fg in 39 {30..37} {90..97} '38;5;16' '38;5;231' '38;2;90;90;90' 2 '2;34' '7;33'; do printf '\033[%s;%smx\033[m ' $bg $fg; done; echo
	done; echo end; cat`)
	p := openPage(t, b, s.web(), pane, false)
	p.shows(".row", `^end`)
	for _, scheme := range []string{"light", "dark"} {
		p.must(proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(p))
		p.is(`(() => {
			const light = color => color.match(/[\d.]+/g).slice(0, 3).map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
				.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05)
			const styles = $$(".row > span:not(.caret)").map(span => getComputedStyle(span))
			const ratios = styles.map(({color, backgroundColor: bg}) => light(color) / light(bg.startsWith("rgba") ? getComputedStyle($(".scroller")).backgroundColor : bg))
			return [ratios.length, ratios.filter(ratio => Math.max(ratio, 1 / ratio) < 4.5).length]
		})()`, "436,0")
	}
}

func (p webPage) touch(kind proto.InputDispatchTouchEventType, ys ...float64) {
	p.t.Helper()
	points := []*proto.InputTouchPoint{}
	for _, y := range ys {
		points = append(points, &proto.InputTouchPoint{X: 200, Y: y})
	}
	p.must(proto.InputDispatchTouchEvent{Type: kind, TouchPoints: points}.Call(p))
}

func webPhoneTerminal(t *testing.T, b *browser.Browser) {
	needs(t, "vim")
	s := newServer(t)
	pane := s.pane()
	other := "%" + s.field("pane", "split", pane, "--h", "--", "sh", "-c", "echo other; exec cat")
	p := openPage(t, b, s.web(), pane, true)
	line := func(text string) {
		t.Helper()
		p.fill(".message", text)
		p.click(".send")
	}

	// A line is keys, and may be empty.
	file := s.write("note.txt", "one\n")
	line("vim -u NONE -N " + file + `; read -p 'Go on? [Y/n] ' a; echo "got <$a>"`)
	p.shows(".row", `^~`)
	line(":wq")
	p.shows(".row", `^Go on\? `)
	p.click(".send")
	p.shows(".row", `^got <>`)
	if saved, _ := os.ReadFile(file); string(saved) != "one\n" {
		t.Errorf("vim saved %q", saved)
	}

	// A long press makes the browser's own selection.
	p.eval(`() => getSelection().selectAllChildren($$(".row").findLast(row => row.textContent.startsWith("got")))`)
	p.click(".copy")
	p.is(`navigator.clipboard.readText()`, "got <>")

	// Ctrl is armed for one key of one pane.
	p.click("#ctrl")
	p.click(".message")
	p.is(`$("#ctrl").ariaPressed`, "false")
	p.click("#ctrl")
	p.click("#tabs a:last-child")
	p.shows(".row", `^other`)
	p.fill(".scroller", "d")
	s.ok("wait", other, "--screen", "--regex", "(?m)^d$")
	p.click("#tabs a:first-child")

	// A swipe holds the picture while output runs, and Ctrl+C has a key.
	line(`seq 300; while sleep 0.02; do echo tick $((++n)); done`)
	p.shows(".row", `^tick 3$`)
	p.touch("touchStart", 200)
	for y := 240.; y <= 440; y += 40 {
		p.touch("touchMove", y)
	}
	p.until(`() => $$(".row").length > 200 && !$(".to-live").hidden`)
	p.touch("touchEnd")
	held := p.eval(`() => $(".rows").textContent`)
	s.ok("wait", pane, "--changed", "--regex", `tick \d*0`)
	p.is(`$(".rows").textContent`, held)
	p.click(`#keys [value="C-c"]`)
	s.ok("wait", pane, "--until", "free")

	// A full-screen program that redraws does not pull the view to its caret.
	s.ok("send", pane, `printf '\033[?1049h'; while sleep 0.02; do printf '\033[Hframe %s\033[9;115H.' $((++f)); done`, "--enter")
	p.shows(".row", `^frame \d{2}`)
	p.until(`() => ($(".scroller").scrollLeft = 40, /frame ([6-9]\d|\d{3})/.test($(".rows").textContent))`)
	frame := p.eval(`() => $(".row").textContent`)
	p.until(`frame => $(".row").textContent !== frame`, frame)
	p.is(`$(".scroller").scrollLeft`, "40")

	// On its side it is still a phone.
	p.must(p.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 844, Height: 390, DeviceScaleFactor: 1, Mobile: true}))
	p.until(`() => innerWidth === 844 && $$(".pane").length === 1 && !$("#sidebar").checkVisibility()`)
	p.is(`$(".scroller").clientHeight / $(".row").offsetHeight > 19`, "true")
	p.photograph("landscape")
}
