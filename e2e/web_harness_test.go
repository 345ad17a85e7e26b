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
window.confirm = () => true`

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
	p := webPage{page.Timeout(rig.CommandTimeout), t}
	t.Cleanup(func() {
		if faults, err := page.Eval(`() => faults.join()`); err != nil || faults.Value.Str() != "" {
			t.Errorf("the page's faults: %v, %v", faults, err)
		}
		_ = page.Close()
	})
	_, err = p.EvalOnNewDocument(recordFaults)
	p.must(err)
	p.must(p.Navigate(address.String() + "#//" + strings.TrimPrefix(pane, "%")))
	p.shows("#lists", "Needs you")
	return p
}

func (p webPage) must(err error) {
	p.t.Helper()
	if err != nil {
		text, _ := p.CancelTimeout().Eval(`() => document.body.innerText`)
		p.t.Fatalf("%v; the page shows:\n%v", err, text)
	}
}

func (p webPage) eval(function string, args ...any) string {
	p.t.Helper()
	result, err := p.Eval(function, args...)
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

func (p webPage) click(selector string) {
	p.t.Helper()
	element, err := p.Element(selector)
	p.must(err)
	p.must(element.Click(proto.InputMouseButtonLeft, 1))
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
			go func() { _, _ = io.Copy(far, near); far.Close() }()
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
