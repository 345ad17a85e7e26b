package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"tty7/e2e/browser"
)

// TestWebInChromium shares one browser, whose start costs more than any of the cases.
func TestWebInChromium(t *testing.T) {
	t.Parallel()
	needs(t, browser.Program)
	b, err := browser.Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := b.Stop(); err != nil {
			t.Error(err)
		}
	}()
	for name, test := range map[string]func(*testing.T, *browser.Browser){
		"typing": webTyping, "vim": webVim, "arranging": webArranging, "phone": webPhone,
		"selecting": webSelecting, "colours": webColours, "phone terminal": webPhoneTerminal,
		"questions": webQuestions, "messages": webMessages, "task on a desk": webTask(false), "task on a phone": webTask(true),
		"hard diffs": webHardDiffs, "crowd": webCrowd,
		"reconnecting": webReconnecting, "output is text": webOutputIsText, "refusals": webRefusals, "linked": webLinked,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func (s *server) size(pane string) string {
	s.t.Helper()
	return s.field("cols", "capture", pane, "--screen") + "x" + s.field("rows", "capture", pane, "--screen")
}

func (p webPage) paste(text string) {
	p.t.Helper()
	p.eval(`text => {
		const clipboardData = new DataTransfer()
		clipboardData.setData("text/plain", text)
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))
	}`, text)
}

func webTyping(t *testing.T, b *browser.Browser) {
	s := newServer(t)
	pane := s.pane()
	p := openPage(t, b, s.web(), pane, false)
	p.shows(".row", `^\$`)
	p.types("echo $((6*7))x")
	p.must(p.Keyboard.Type(input.Backspace))
	p.must(proto.InputImeSetComposition{Text: "にほ", SelectionStart: 2, SelectionEnd: 2}.Call(p))
	p.must(p.InsertText("日本"))
	p.paste(" pasted")
	p.types("\n")
	p.shows(".row", `^42日本 pasted$`)

	p.types("cat\n")
	s.ok("wait", pane, "--until", "input")
	p.must(p.KeyActions().Press(input.ControlLeft).Type('c').Do())
	s.ok("wait", pane, "--until", "free")

	// The browser zooms with Ctrl+-. Of the ⌘ keys, a pane gets only those that edit a line.
	p.must(proto.EmulationSetUserAgentOverride{UserAgent: "Macintosh"}.Call(p))
	p.reload()
	p.shows(".row", `^\^C`)
	p.types("wrong")
	p.command("Backspace")
	p.types("cho a")
	p.command("ArrowLeft")
	p.types("e")
	p.command("ArrowRight")
	p.command("c")
	p.command("d")
	p.chord(input.ControlLeft, '-')
	p.types("z\n")
	p.shows(".row", `^az$`)

	// With no more history than fits, the wheel leaves the picture live.
	p.click(".scroller")
	p.must(p.Mouse.Scroll(0, -200, 1))
	s.ok("exec", pane, "--", "echo still live")
	p.shows(".row", `^still live$`)

	s.ok("exec", pane, "--", "seq 700")
	p.shows(".row", `^700$`)
	p.click(".scroller")
	p.must(p.Mouse.Scroll(0, -200, 1))
	p.shows(".row", `^300$`)
	p.eval(`() => document.querySelector(".scroller").scrollTop = 0`)
	p.shows(".row", `^42日本`)
	p.types(":")
	p.until(`() => document.querySelector(".to-live").hidden`)

	p.must(p.KeyActions().Press(input.ShiftLeft).Type(input.F6).Do())
	p.until(`() => document.activeElement.matches("#tabs a")`)
}

func webVim(t *testing.T, b *browser.Browser) {
	needs(t, "vim")
	s := newServer(t)
	file := s.write("note.txt", "one\ntwo words\nthree\n")
	pane := s.pane("--", "vim", "-u", "NONE", "-N", "-c", "set mouse=a ttymouse=sgr ttimeoutlen=0", file)
	p := openPage(t, b, s.web(), pane, false)
	p.shows(".row", `^two words`)
	p.must(p.Keyboard.Press(input.ShiftLeft))
	p.drag(p.before(`^one`, 1), p.before(`^two`, 3))
	p.must(p.Keyboard.Release(input.ShiftLeft))
	p.copies("ne\ntwo")
	p.clickAt(p.before(`^two`, 4), 1)
	p.types("imore ")
	p.must(p.Keyboard.Type(input.Escape, input.ArrowDown))
	p.types("dd:w\n")
	p.shows(".row", `written`)
	if saved, _ := os.ReadFile(file); string(saved) != "one\ntwo more words\n" {
		t.Errorf("vim saved %q", saved)
	}
}

func webArranging(t *testing.T, b *browser.Browser) {
	s := newServer(t)
	link, address := newTunnel(t, s.web())
	p := openPage(t, b, address, "", false)
	p.click(".new-workspace")
	p.shows(`[data-pane="1"] .row`, `^\$`)

	// What is typed before the new pane has come goes to it, whole.
	link.stall.Lock()
	p.click("#split-right")
	p.types("echo in $TTY7")
	link.stall.Unlock()
	p.types("_PANE\n")
	p.shows(`.current[data-pane="2"] .row`, `^in %?2$`)

	p.clickAt(p.middle("#new-tab"), 2)
	p.shows(`[data-pane="3"] .row`, `^\$`)
	p.eval(`() => { confirm = () => false }`)
	p.click("#close")
	p.types("echo still $TTY7_PANE\n")
	p.shows(`[data-pane="3"] .row`, `^still %?3$`)

	// A tab opens on the pane that was last used in it.
	p.click("#tabs a:first-child")
	p.click(`[data-pane="1"] .scroller`)
	p.click("#tabs a:last-child")
	p.click("#tabs a:first-child")
	p.types("echo back in $TTY7_PANE\n")
	p.shows(`[data-pane="1"] .row`, `^back in %?1$`)
	if count := s.field("panes.len", "pane", "ls"); count != "3" {
		t.Errorf("there are %s panes", count)
	}

	// The pane beside one that is closed gets its room.
	p.eval(`() => { confirm = () => true }`)
	p.shows(`[data-pane="2"] .size`, `^6\d×`)
	p.click("#close")
	p.shows(`[data-pane="2"] .size`, `^1\d\d×`)

	// When a pane is closed by someone else, keys go to no other.
	p.click("#split-down")
	p.shows(`.current[data-pane="4"] .row`, `^\$`)
	s.ok("pane", "close", "%4")
	p.shows("#gone", "%4 has closed")
	p.types("echo astray\n")
	p.click(`[data-pane="2"] .scroller`)
	p.types("echo cho$((0))sen\n")
	p.shows(`[data-pane="2"] .row`, `^cho0sen$`)
	p.is(`$("#panes").textContent.includes("astray")`, "false")

	s.ok("pane", "respawn", "%2", "--", "sh", "-c", "echo anew; cat")
	p.shows(`[data-pane="2"] .row`, `anew$`)

	s.ok("ws", "stop", s.field("workspaces.0.id", "ls"))
	p.shows(".pane .badge", "stopped")
	p.click("#start")
	p.shows(`[data-pane="2"] .row`, `^\$\s*$`)
}

func webPhone(t *testing.T, b *browser.Browser) {
	s := newAgentServer(t)
	pane := s.pane("--", "claude")
	s.ok("split", pane, "--h")
	size := s.size(pane)
	p := openPage(t, b, s.web(), "", true)
	p.shows(".agent", "idle")
	s.ok("prompt", pane, "TOOL")
	p.shows(".agent.waiting", "claude.*rm -r x")
	p.until(`() => document.title.startsWith("(1) claude") && notified.length >= 1 && notified[0].includes("claude is waiting")`)

	p.click(".agent .title")
	p.shows("#question", "rm -r x")
	p.shows(".row", "❯")
	p.until(`() => $$(".pane").length === 1 && document.documentElement.scrollWidth === 390 && parseFloat(getComputedStyle($(".row")).fontSize) >= 11`)
	p.click("#enter")
	p.shows(".pane .badge", "working")
	p.fill(".scroller", "f")
	p.shows(".pane .badge", "done")

	// Enter starts a second line, and only the button sends.
	p.fill(".message", "LONG")
	p.types("\nplease")
	p.click(".send")
	p.until(`() => $(".message").value === ""`)
	s.awaitTurn(pane, 2)
	for range 2 {
		p.click("#more")
		p.click("#show-reply")
		p.shows("#reply[open]", "Finding 60")
		p.is(`$("#reply").scrollTop`, "0")
		p.eval(`() => { $("#reply").scrollTop = 500 }`)
		p.click("#reply .dismiss")
	}
	if got := s.received(pane); got != "TOOL\napproved\nLONG\nplease\n" {
		t.Errorf("the agent got %q", got)
	}

	if now := s.size(pane); now != size {
		t.Errorf("looking changed the size from %s to %s", size, now)
	}
	p.click("#more")
	p.click("#fit")
	p.shows(".size", `^[45]\d×\d\d$`)
}

func webReconnecting(t *testing.T, b *browser.Browser) {
	s := newServer(t)
	pane := s.pane("--", "sh", "-c", "stty raw -echo; printf '>'; cat")
	link, address := newTunnel(t, s.web())
	p := openPage(t, b, address, pane, false)
	p.shows(".row", `^>`)
	p.types("a")
	s.crashServer()
	p.types("b")
	p.shows(".row", `^>ab $`)

	// This key arrives, and the page never hears that it did.
	link.set(true, false)
	p.types("c")
	s.ok("wait", pane, "--screen", "--text", ">abc")
	link.set(false, true)
	p.shows("#offline", "Offline")
	p.types("x")
	p.shows("#notice", "Not typed")
	link.set(false, false)
	p.until(`() => document.querySelector("#offline").hidden`)

	// This one is lost on its way.
	p.eval(`() => {
		const send = WebSocket.prototype.send
		WebSocket.prototype.send = function (text) {
			if (!text.includes("change")) return send.call(this, text)
			WebSocket.prototype.send = send
			this.close()
		}
	}`)
	p.types("d")
	p.shows(".row", `d`)
	p.types("e")
	p.shows(".row", `^>abcde $`)
}

func webOutputIsText(t *testing.T, b *browser.Browser) {
	const markup = `<img src=x onerror=faults.push(1)>`
	s := newServer(t)
	pane := s.pane("--", "sh", "-c", `printf '\033]0;%s\a%s\n' "$0" "$0"
		for to in 'javascript:faults.push(2)' file:///note data:text/html,x https://a.invalid/ mailto:a@a.invalid; do printf '\033]8;;%s\aL\033]8;;\a ' $to; done
		echo '(see http://b.invalid/x).'; cat`, markup)
	s.ok("ws", "rename", s.field("workspaces.0.id", "ls"), markup)
	s.ok("tab", "rename", s.field("panes.0.tab", "pane", "ls"), markup)
	p := openPage(t, b, s.web(), pane, false)
	for _, where := range []string{".row", ".pane .detail", "#workspace", "#tabs a", "h3"} {
		p.shows(where, "<img src=x")
	}
	p.shows(".row", "b.invalid")
	got := p.eval(`() => [document.images.length, ...[...document.querySelectorAll(".rows a")].map(a => a.href + " " + a.rel)].join()`)
	if want := "0,https://a.invalid/ noopener noreferrer,mailto:a@a.invalid noopener noreferrer,http://b.invalid/x noopener noreferrer"; got != want {
		t.Errorf("images and links: %s", got)
	}
	if kept := p.eval(`() => location.search + document.cookie + document.referrer`); kept != "" {
		t.Errorf("a script can read %q", kept)
	}
	// Even a mistake in the page's own code could not make markup.
	p.eval(`markup => { try { document.body.innerHTML = markup } catch {} }`, markup)
	p.until(`() => faults.join() === "require-trusted-types-for" && faults.pop()`)
}

func webRefusals(t *testing.T, b *browser.Browser) {
	s := newServer(t)
	pane := s.pane()
	address := s.web("--read-only")
	p := openPage(t, b, address, pane, false)
	p.shows(".row", `^\$`)
	p.until(`() => ![...document.querySelectorAll(".changes")].some(control => control.checkVisibility())`)
	answer := p.eval(`() => new Promise(resolve => {
		const socket = new WebSocket("ws://" + location.host + "/ws", ["tty7", localStorage.secret])
		socket.onopen = () => socket.send(JSON.stringify({id: 1, change: {pane: 1, verb: "close"}}))
		socket.onmessage = ({data}) => JSON.parse(data).results && resolve(JSON.parse(data).results[0].error)
	})`)
	if !strings.Contains(answer, "read-only") {
		t.Errorf("a change was answered with %q", answer)
	}

	// Another server of the same host is sent nothing, and its page can read nothing.
	sent := make(chan http.Header, 8)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent <- r.Header
		_, _ = w.Write([]byte("<html>"))
	}))
	defer other.Close()
	p.must(p.Navigate(other.URL))
	if header, kept := <-sent, p.eval(`() => localStorage.length + document.cookie`); header.Get("Cookie")+header.Get("Authorization") != "" || kept != "0" {
		t.Errorf("another server got %v, and its page %q", header, kept)
	}

	// The page needs the secret in its address only once.
	p.must(p.Navigate("http://" + address.Host + "/#//1"))
	p.shows(".row", `^\$`)
	p.eval(`() => localStorage.clear()`)
	p.must(p.Navigate("http://" + address.Host))
	p.shows("#offline", "Open the URL that tty7 web printed")
}
