package e2e

import (
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"tty7/e2e/browser"
	"tty7/e2e/rig"
)

// web starts `tty7 web` and returns the URL that it printed. It must exit quietly when interrupted.
func (s *server) web(args ...string) *url.URL {
	s.t.Helper()
	b := s.background(append([]string{"web", "--json"}, args...)...)
	address, err := url.Parse(field(s.t, b.until("url"), "url"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		rest := b.finish()
		if secret := address.Query().Get("secret"); rest.Stdout+rest.Stderr != "" || strings.Contains(s.Log(), secret) {
			s.t.Errorf("tty7 web printed more than its URL, or its secret is in the log: %+v", rest)
		}
	})
	return address
}

// A webPage is a browser's tab, whose helpers fail the test.
type webPage struct {
	*rod.Page
	t *testing.T
}

// recordFaults keeps what the page's scripts throw and what its policy refuses, and stands in for notifications.
const recordFaults = `window.faults = []; window.notified = []
addEventListener("error", event => faults.push(event.message))
addEventListener("unhandledrejection", event => faults.push(String(event.reason)))
addEventListener("securitypolicyviolation", event => faults.push(event.violatedDirective))
window.Notification = class { static permission = "granted"; constructor(title, {body}) { notified.push(title + ": " + body) } close() {} }
window.confirm = () => true
window.$ = selector => document.querySelector(selector); window.$$ = selector => [...document.querySelectorAll(selector)]`

// openPage is 1440 pixels wide, or 390 for a phone. With a pane it opens on that.
func openPage(t *testing.T, b *browser.Browser, address *url.URL, pane string, phone bool) webPage {
	t.Helper()
	width, height := 1440, 900
	if phone {
		width, height = 390, 844
	}
	page, err := b.Open(width, height, phone)
	if err != nil {
		t.Fatal(err)
	}
	p := webPage{page, t}
	t.Cleanup(func() {
		if faults, err := page.Eval(`() => faults.join()`); err != nil || faults.Value.Str() != "" {
			t.Errorf("the page's faults: %v, %v", faults, err)
		}
		_ = page.Close()
	})
	_, err = p.EvalOnNewDocument(recordFaults)
	p.must(err)
	p.must(proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{"clipboardReadWrite", "clipboardSanitizedWrite"}}.Call(b))
	p.must(p.Navigate(address.String() + "#//" + strings.TrimPrefix(pane, "%")))
	p.shows("#lists", "New workspace")
	return p
}

func (p webPage) must(err error) {
	p.t.Helper()
	if err != nil {
		text, _ := p.Timeout(rig.CommandTimeout).Eval(`() => faults + document.body.innerText.slice(0, 3000).replaceAll("\n", " | ")`)
		p.t.Fatalf("%v; the page shows:\n%v", err, text)
	}
}

func (p webPage) eval(function string, args ...any) string {
	p.t.Helper()
	result, err := p.Timeout(rig.CommandTimeout).Eval(function, args...)
	p.must(err)
	return result.Value.String()
}

// until looks once a frame.
func (p webPage) until(condition string, args ...any) {
	p.t.Helper()
	p.eval(`async (...args) => { while (!(`+condition+`)(...args)) await new Promise(requestAnimationFrame) }`, args...)
}

// shows waits for an element whose text matches.
func (p webPage) shows(selector, pattern string) {
	p.t.Helper()
	p.until(`(selector, pattern) => [...document.querySelectorAll(selector)].some(e => new RegExp(pattern).test(e.textContent))`, selector, pattern)
}

// middle waits until the element can be pressed, and brings it into view.
func (p webPage) middle(selector string) proto.Point {
	p.t.Helper()
	return p.point(`async selector => {
		for (;; await new Promise(requestAnimationFrame)) {
			const element = $$(selector).find(element => element.checkVisibility() && !element.disabled)
			element?.scrollIntoView({block: "nearest"})
			const box = element?.getBoundingClientRect(), x = box?.x + box?.width / 2, y = box?.y + box?.height / 2
			if (element?.contains(document.elementFromPoint(x, y))) return {x, y}
		}
	}`, selector)
}

func (p webPage) point(function string, args ...any) (at proto.Point) {
	p.t.Helper()
	result, err := p.Timeout(rig.CommandTimeout).Eval(function, args...)
	p.must(err)
	p.must(result.Value.Unmarshal(&at))
	return at
}

// before is the point at the left edge of a character, in the last row of a terminal that matches.
func (p webPage) before(pattern string, offset int) proto.Point {
	p.t.Helper()
	p.shows(".row", pattern)
	return p.point(`(pattern, offset) => {
		const row = $$(".row").findLast(row => new RegExp(pattern).test(row.textContent)), range = new Range()
		const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT)
		while (texts.nextNode().length < offset) offset -= texts.currentNode.length
		range.setStart(texts.currentNode, offset); range.collapse(true)
		const {x, y, height} = range.getBoundingClientRect()
		return {x: x + 1, y: y + height / 2}
	}`, pattern, offset)
}

func (p webPage) click(selector string) {
	p.t.Helper()
	p.clickAt(p.middle(selector), 1)
}

// clickAt makes each click of a single, double or triple one.
func (p webPage) clickAt(at proto.Point, clicks int) {
	p.t.Helper()
	p.must(p.Mouse.MoveTo(at))
	for count := range clicks {
		p.must(p.Mouse.Click(proto.InputMouseButtonLeft, count+1))
	}
}

// fill types into a text field.
func (p webPage) fill(selector, text string) {
	p.t.Helper()
	p.click(selector)
	p.must(p.InsertText(text))
}

// chord presses a key with a modifier held.
func (p webPage) chord(modifier, key input.Key) {
	p.t.Helper()
	p.must(p.KeyActions().Press(modifier).Type(key).Do())
}

// command presses a key with ⌘, which on a Mac types no text.
func (p webPage) command(key string) {
	p.t.Helper()
	const meta = 4
	p.must(proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeRawKeyDown, Key: key, Modifiers: meta}.Call(p))
}

// is fails the test unless the expression has that value now.
func (p webPage) is(expression, want string) {
	p.t.Helper()
	if got := p.eval(`async () => String(await (` + expression + `))`); got != want {
		p.t.Errorf("%s is %.300q, want %.300q", expression, got, want)
	}
}

func (p webPage) reload() {
	p.t.Helper()
	p.is(`faults`, "")
	loaded := p.WaitNavigation(proto.PageLifecycleEventNameLoad)
	p.must(p.Reload())
	loaded()
}

// types presses each character's key, and Enter for a newline.
func (p webPage) types(text string) {
	p.t.Helper()
	for _, r := range strings.ReplaceAll(text, "\n", "\r") {
		p.must(p.Keyboard.Type(input.Key(r)))
	}
}

// photograph saves the page, light and dark, if TTY7_SCREENSHOTS names a directory.
func (p webPage) photograph(name string) {
	p.t.Helper()
	dir := os.Getenv("TTY7_SCREENSHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"light", "dark"} {
		p.must(proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(p))
		picture, err := p.Screenshot(false, nil)
		p.must(err)
		p.must(os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), picture, 0o600))
	}
}

// A tunnel stands between a browser and tty7 web, as ssh -L does, and can fail as a network does.
type tunnel struct {
	lock        sync.Mutex
	connections []net.Conn
	// While mute nothing reaches the browser, and while down nothing passes at all.
	mute, down bool
	// stall is locked to hold back what the browser sends.
	stall sync.RWMutex
}

// newTunnel also gives the URL by which it is reached.
func newTunnel(t *testing.T, to *url.URL) (*tunnel, *url.URL) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	tn := &tunnel{}
	t.Cleanup(func() { listener.Close(); tn.set(false, true) })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", to.Host)
			if err != nil {
				near.Close()
				continue
			}
			tn.lock.Lock()
			tn.connections = append(tn.connections, near, far)
			if tn.down {
				near.Close()
			}
			tn.lock.Unlock()
			go func() { _, _ = io.Copy(stallable{tn, far}, near); far.Close() }()
			go func() { _, _ = io.Copy(mutable{tn, near}, far); near.Close() }()
		}
	}()
	through := *to
	through.Host = listener.Addr().String()
	return tn, &through
}

func (tn *tunnel) set(mute, down bool) {
	tn.lock.Lock()
	defer tn.lock.Unlock()
	tn.mute, tn.down = mute, down
	for _, connection := range tn.connections {
		if down {
			connection.Close()
		}
	}
}

type stallable struct {
	*tunnel
	to io.Writer
}

func (s stallable) Write(data []byte) (int, error) {
	s.stall.RLock()
	defer s.stall.RUnlock()
	return s.to.Write(data)
}

type mutable struct {
	*tunnel
	to io.Writer
}

func (m mutable) Write(data []byte) (int, error) {
	m.lock.Lock()
	mute := m.mute
	m.lock.Unlock()
	if mute {
		return len(data), nil
	}
	return m.to.Write(data)
}
