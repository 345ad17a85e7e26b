package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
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

	// A line that wraps is copied as one.
	s.ok("exec", pane, "--", "printf 'a%0150d\\nb\\n' 7")
	p.shows(".row", `^b$`)
	copied := p.eval(`() => {
		const rows = [...document.querySelectorAll(".row")], last = rows.findIndex(row => row.textContent === "b")
		getSelection().setBaseAndExtent(rows[last - 2], 0, rows[last], 1)
		const clipboardData = new DataTransfer()
		rows[last].dispatchEvent(new ClipboardEvent("copy", {clipboardData, bubbles: true}))
		getSelection().removeAllRanges()
		return clipboardData.getData("text/plain")
	}`)
	if want := "a" + strings.Repeat("0", 149) + "7\nb"; copied != want {
		t.Errorf("copied %q", copied)
	}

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
	var at proto.Point
	p.must(json.Unmarshal([]byte(p.eval(`() => {
		const text = document.querySelectorAll(".row")[1].firstChild, range = new Range()
		range.setStart(text, 4); range.setEnd(text, 5)
		const {x, y, width, height} = range.getBoundingClientRect()
		return JSON.stringify({x: x + width / 2, y: y + height / 2})
	}`)), &at))
	p.must(p.Mouse.MoveTo(at))
	p.must(p.Mouse.Click(proto.InputMouseButtonLeft, 1))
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
	p := openPage(t, b, s.web(), "", false)
	p.click(`[data-verb="workspace"]`)
	p.shows(`[data-pane="1"] .row`, `^\$`)
	p.click("#split-right")
	p.shows(`.current[data-pane="2"] .row`, `^\$`)
	p.types("echo in $TTY7_PANE\n")
	p.shows(`[data-pane="2"] .row`, `^in %?2$`)
	p.click("#new-tab")
	p.shows(`[data-pane="3"] .row`, `^\$`)
	p.click("#close")
	p.until(`() => document.querySelectorAll(".pane").length === 2 && document.querySelectorAll("#tabs a").length === 1`)
	if left := s.field("panes.len", "pane", "ls"); left != "2" {
		t.Errorf("%s panes are left", left)
	}
	s.ok("pane", "respawn", "%2", "--", "sh", "-c", "echo anew; cat")
	p.shows(`[data-pane="2"] .row`, `anew$`)

	s.ok("ws", "stop", s.field("workspaces.0.id", "ls"))
	p.shows(".current .badge", "stopped")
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
	p.shows("#waiting .agent", "claude.*rm -r x")
	p.until(`() => document.title.startsWith("(1) claude") && notified.length === 1 && notified[0].includes("claude is waiting")`)

	p.click("#waiting .agent")
	p.shows("#question", "rm -r x")
	p.shows(".row", "❯")
	p.until(`() => document.querySelectorAll(".pane").length === 1 && document.documentElement.scrollWidth === 390 &&
		parseFloat(getComputedStyle(document.querySelector(".row")).fontSize) >= 11`)
	p.click(`#question [data-key="enter"]`)
	p.shows(".pane .badge", "working")
	p.click(".scroller")
	p.must(p.InsertText("f"))
	p.shows(".pane .badge", "done")

	p.click("#message")
	p.must(p.InsertText("SLOW please"))
	p.click("#send")
	p.shows(".pane .badge", "working")
	p.until(`() => document.querySelector("#message").value === ""`)
	p.click("#more")
	p.click("#show-reply")
	p.shows("#reply-text", "^bye$")
	p.click(`#reply [type="submit"]`)
	p.click(`#keys [data-key="escape"]`)
	p.shows(".pane .badge", "interrupted")
	if got, _ := os.ReadFile(filepath.Join(s.Home, "messages-"+strings.TrimPrefix(pane, "%"))); string(got) != "TOOL\napproved\nSLOW please\n" {
		t.Errorf("the agent got %q", got)
	}

	if now := s.size(pane); now != size {
		t.Errorf("looking changed the size from %s to %s", size, now)
	}
	p.click("#more")
	p.click("#fit")
	p.shows(".size", `^[45]\d×\d\d$`)

	p.click("#tabs a:last-child")
	p.click("#message")
	p.must(p.InsertText("echo re$((0))dy; cat"))
	p.click("#send")
	p.shows(".row", `^re0dy`)
	p.click("#ctrl")
	p.must(p.InsertText("c"))
	p.shows(".row", `\^C`)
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

func webLinked(t *testing.T, b *browser.Browser) {
	here, far := newServer(t), newServer(t)
	here.pane("--", "cat")
	far.pane("--", "sh", "-c", "echo far away; cat")
	here.linkTo("box", far)
	p := openPage(t, b, here.web(), "", false)
	p.click(`a[href="#/box/1"]`)
	p.shows(".row", "far away")
	p.types("there\n")
	far.ok("wait", "%1", "--text", "there")

	only := visit(t, here.web("-m", "box"), nil).dial()
	only.until(`"machines":[{"name":"box"`)
	only.say(`{"id":1,"change":{"machine":"","pane":1,"verb":"close"}}`)
	only.until("only for box")
}
