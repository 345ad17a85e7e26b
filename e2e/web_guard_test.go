package e2e

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"tty7/e2e/rig"
)

// A visitor talks to the test's own tty7 web without a browser.
type visitor struct {
	t       *testing.T
	ctx     context.Context
	address *url.URL
	http    *http.Client
}

func visit(t *testing.T, address *url.URL, trusted *x509.CertPool) *visitor {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.CommandTimeout)
	t.Cleanup(cancel)
	v := &visitor{t: t, ctx: ctx, address: address, http: &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: trusted}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if answer := v.get(address.RequestURI()); answer.StatusCode != http.StatusOK || len(answer.Cookies()) > 0 {
		t.Fatalf("the secret was answered with %+v", answer)
	}
	return v
}

// get takes headers as names and values in turn. It sends no secret of itself.
func (v *visitor) get(path string, headers ...string) *http.Response {
	v.t.Helper()
	request, _ := http.NewRequestWithContext(v.ctx, http.MethodGet, v.address.Scheme+"://"+v.address.Host+path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := v.http.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	answer.Body.Close()
	return answer
}

func (v *visitor) credentials() string { return "Bearer " + v.address.Query().Get("secret") }

type webSocket struct {
	*websocket.Conn
	*visitor
}

func (v *visitor) dial() webSocket {
	v.t.Helper()
	socket, _, err := websocket.Dial(v.ctx, v.address.Scheme+"://"+v.address.Host+"/ws",
		&websocket.DialOptions{HTTPClient: v.http, Subprotocols: []string{"tty7", v.address.Query().Get("secret")}})
	if err != nil {
		v.t.Fatal(err)
	}
	socket.SetReadLimit(-1)
	v.t.Cleanup(func() { _ = socket.CloseNow() })
	return webSocket{socket, v}
}

func (w webSocket) say(text string) {
	w.t.Helper()
	if err := w.Write(w.ctx, websocket.MessageText, []byte(text)); err != nil {
		w.t.Fatal(err)
	}
}

// until acknowledges updates up to the first that holds the text, and counts them.
func (w webSocket) until(text string) (count int) {
	w.t.Helper()
	for {
		_, update, err := w.Read(w.ctx)
		if err != nil {
			w.t.Fatalf("no update held %q: %v", text, err)
		}
		w.say(`{"drawn":true}`)
		count++
		if strings.Contains(string(update), text) {
			return count
		}
	}
}

func (w webSocket) closedWith(want websocket.StatusCode) {
	w.t.Helper()
	var err error
	for err == nil {
		_, _, err = w.Read(w.ctx)
	}
	if websocket.CloseStatus(err) != want {
		w.t.Errorf("the socket ended with %v, and not %v", err, want)
	}
}

func TestWebRefusesStrangers(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	address := s.web()
	v, secret := visit(t, address, nil), address.Query().Get("secret")
	if address.Hostname() != "127.0.0.1" || len(secret) < 32 {
		t.Errorf("the URL is %s", address)
	}
	mine := v.credentials()
	for _, c := range []struct {
		want    int
		path    string
		headers []string
	}{
		{200, "/", nil},
		{200, "/main.js", []string{"Host", "localhost:1"}},
		{401, "/ws", nil},
		{401, "/anything", nil},
		{401, "/../web.go", nil},
		{401, "/?secret=", nil},
		{401, "/?secret=" + secret[1:], nil},
		{401, "/?" + s.web().RawQuery, nil},
		{401, "/ws", []string{"Authorization", mine + "x"}},
		{401, "/ws", []string{"Authorization", "Bearer "}},
		{401, "/ws", []string{"Cookie", "tty7-" + address.Port() + "=" + secret}},
		{401, "/ws", []string{"Sec-WebSocket-Protocol", "tty7, " + secret[1:]}},
		{404, "/anything", []string{"Authorization", mine}},
		{426, "/ws", []string{"Authorization", mine, "Origin", "http://" + address.Host}},
		{403, "/ws", []string{"Authorization", mine, "Origin", "http://other.invalid"}},
		{403, "/ws", []string{"Authorization", mine, "Origin", "http://127.0.0.1:1"}},
		{403, "/ws", []string{"Authorization", mine, "Origin", "null"}},
		{403, "/ws", []string{"Authorization", mine, "Host", "other.invalid", "Origin", "http://other.invalid"}},
		{403, address.RequestURI(), []string{"Host", "localhost.other.invalid:" + address.Port()}},
	} {
		answer := v.get(c.path, c.headers...)
		if answer.StatusCode != c.want || len(answer.Cookies()) > 0 || answer.Header.Get("Referrer-Policy") != "no-referrer" ||
			!strings.HasPrefix(answer.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s with %q: want %d, got %d with %v", c.path, c.headers, c.want, answer.StatusCode, answer.Header)
		}
	}

	garbled, large := v.dial(), v.dial()
	garbled.say("{")
	garbled.closedWith(websocket.StatusInvalidFramePayloadData)
	large.say(strings.Repeat(" ", 2<<20+1))
	large.closedWith(websocket.StatusMessageTooBig)

	crowded := visit(t, s.web(), nil)
	for range 32 {
		crowded.dial()
	}
	if answer := crowded.get("/ws", "Authorization", crowded.credentials()); answer.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("the 33rd page got %s", answer.Status)
	}

	var last net.Conn
	host := s.web().Host
	for range 257 {
		var err error
		if last, err = net.Dial("tcp", host); err != nil {
			t.Fatal(err)
		}
		defer last.Close()
	}
	_, _ = fmt.Fprintf(last, "GET / HTTP/1.0\r\nHost: %s\r\n\r\n", host) // It may have been closed already.
	if n, _ := last.Read(make([]byte, 1)); n > 0 {
		t.Error("the 257th connection was answered")
	}
}

func TestWebReadOnlyChangesNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane("--", "sh", "-c", "echo ready; exec cat")
	s.ok("wait", pane, "--text", "ready")
	state := func() string {
		return s.field("panes.len", "pane", "ls") + s.size(pane) + s.ok("capture", pane)
	}
	before := state()
	v := visit(t, s.web("--read-only"), nil)
	upload, _ := http.NewRequestWithContext(v.ctx, http.MethodPost, "http://"+v.address.Host+"/upload?pane=1&name=a", strings.NewReader("a"))
	upload.Header.Set("Authorization", v.credentials())
	if answer, err := v.http.Do(upload); err != nil || answer.Body.Close() != nil || answer.StatusCode != http.StatusForbidden {
		t.Errorf("an upload got %+v, %v", answer, err)
	}
	socket := v.dial()
	socket.until(`"overview"`)
	changes := []string{`"input":{"text":"x"}`, `"input":{"key":"C-d"}`, `"input":{"paste":"x"}`}
	for verb := range strings.FieldsSeq("prompt cancel answer seen comment merge task forward workspace tab right down close fit start resume") {
		changes = append(changes, `"text":"x","cols":9,"verb":"`+verb+`"`)
	}
	for i, change := range changes {
		socket.say(fmt.Sprintf(`{"id":%d,"change":{"pane":1,%s}}`, i+1, change))
		socket.until("this page is read-only")
	}
	socket.say(`{"id":99,"read":{"what":"recent","pane":1}}`)
	socket.until(`"text":"ready"`)
	if after := state(); after != before {
		t.Errorf("%q became %q", before, after)
	}
}

func TestWebSlowPageGetsFewerFramesAndSlowsNoPane(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane()
	socket := visit(t, s.web(), nil).dial()
	socket.say(`{"show":{"panes":[1]}}`)
	socket.until(`"frames"`)
	// The page reads nothing while the pane draws for thirty frames' time, and floods.
	s.ok("exec", pane, "--tail", "1", "--", "for i in {1..30}; do echo $i; sleep 0.02; done; seq 200000; echo fini$((0))shed")
	if count := socket.until("fini0shed"); count > 15 {
		t.Errorf("%d updates were queued", count)
	}
}

func TestWebNeedsTLSBeyondLoopback(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	if refusal := s.exits(1, "web", "--listen", ":0").Stderr; !strings.Contains(refusal, "--tls-cert") {
		t.Error(refusal)
	}
	s.exits(2, "web", "--tls-cert", "alone.crt")
	s.exits(1, "web", "-m", "nowhere")

	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"desk.invalid"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err1 := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, err2 := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificatePEM)
	v := visit(t, s.web("--tls-cert", s.write("desk.crt", string(certificatePEM)),
		"--tls-key", s.write("desk.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))), trusted)
	v.dial().until("hello")
	if own, other := v.get("/", "Host", "desk.invalid"), v.get("/", "Host", "other.invalid"); own.StatusCode != 200 || other.StatusCode != 403 {
		t.Errorf("the certificate's name got %s, and another %s", own.Status, other.Status)
	}
}

func TestWebTypesARepeatedChangeOnce(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane("--", "cat")
	socket := visit(t, s.web(), nil).dial()
	for _, id := range []int{1, 2, 1, 2, 3} {
		socket.say(fmt.Sprintf(`{"id":%d,"change":{"pane":1,"input":{"text":"<%[1]d>"}}}`, id))
	}
	s.ok("wait", pane, "--screen", "--text", "<3>")
	if got := s.ok("capture", pane, "--screen"); got != "<1><2><3>\n" {
		t.Errorf("the pane shows %q", got)
	}
}
