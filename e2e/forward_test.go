package e2e

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"tty7/e2e/rig"
	"tty7/internal/deadline"
	"tty7/messages"
)

// dev-server [PORT] serves devSite on 127.0.0.1 until a line is typed.
func init() {
	programs["dev-server"] = func() {
		listener, err := net.Listen("tcp", "127.0.0.1:"+strings.Join(os.Args[1:], ""))
		if err == nil {
			go http.Serve(listener, devSite(nil)) //nolint:errcheck // It ends with the process.
			_, _ = fmt.Scanln()
		}
	}
}

// devSite closes abandoned when the reader of /endless has gone.
func devSite(abandoned chan<- struct{}) http.Handler {
	site := http.NewServeMux()
	site.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") })
	site.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for block, err := make([]byte, 64<<10), error(nil); err == nil; {
			_, err = w.Write(block)
		}
		close(abandoned)
	})
	site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			echo := websocket.NetConn(r.Context(), conn, websocket.MessageText)
			_, _ = io.Copy(echo, echo)
		}
	})
	return site
}

func loopbackPort(t *testing.T, host string) (net.Listener, string) {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		t.Skipf("cannot listen on %s: %v", host, err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// eventually is for what no event announces.
func (s *server) eventually(what string, holds func() bool) {
	s.t.Helper()
	if held, _ := deadline.Poll(s.t.Context(), rig.CommandTimeout, holds); !held {
		s.t.Fatal("it never came true that " + what)
	}
}

func (s *server) forwards() []messages.Forward {
	list, _ := s.client().Forwards(s.t.Context())
	return list.Forwards
}

func servesHello(url string) bool {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body) == "hello"
}

// overEachCarrier runs a test with a link named box, through sshd and through --via. cut breaks that link.
func overEachCarrier(t *testing.T, test func(near, far *server, cut func())) {
	t.Parallel()
	t.Run("ssh", func(t *testing.T) {
		t.Parallel()
		near, far := newLinked(t)
		test(near, far.server, func() { far.sshd.Signal(syscall.SIGKILL) })
	})
	t.Run("via", func(t *testing.T) {
		t.Parallel()
		near, far := newServer(t), newServer(t)
		near.ok("machine", "connect", "--name", "box", "--via", "echo $$ >carrier; exec env HOME="+far.Home+" TTY7_CONFIG_DIR="+far.ConfigDir)
		test(near, far, func() {
			text, _ := os.ReadFile(near.Dir + "/carrier")
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			near.must(err)
			near.must(syscall.Kill(pid, syscall.SIGKILL))
		})
	})
}

func TestAForwardCarriesConnections(t *testing.T) {
	overEachCarrier(t, func(near, far *server, cut func()) {
		t, ctx := near.t, near.t.Context()
		shell := "box:" + far.shellConsole("bash").address
		for _, host := range []string{"127.0.0.1", "::1"} {
			site, port := loopbackPort(t, host)
			abandoned := make(chan struct{})
			go http.Serve(site, devSite(abandoned)) //nolint:errcheck // It ends with the listener.
			url := near.field("forwards.0.url", "forward", "box:"+port)
			if !servesHello(url) || near.field("forwards.0.url", "-m", "box", "forward", port) != url {
				t.Fatalf("%s does not lead to %s", url, site.Addr())
			}

			socket, _, err := websocket.Dial(ctx, url+"/socket", nil)
			near.must(err)
			near.must(socket.Write(ctx, websocket.MessageText, []byte("ping")))
			if _, echoed, err := socket.Read(ctx); string(echoed) != "ping" {
				t.Errorf("the WebSocket gave %q, %v", echoed, err)
			}

			// Nobody reads this download. It holds up no key, and its server hears when it is given up.
			download, err := http.Get(url + "/endless")
			near.must(err)
			console{near, shell}.prints("echo typed", "typed")
			download.Body.Close()
			<-abandoned

			// This server answers only once it has heard the end of the request.
			counter, port := loopbackPort(t, host)
			go func() {
				for conn, err := counter.Accept(); err == nil; conn, err = counter.Accept() {
					_, _ = io.WriteString(conn, "+")
					size, _ := io.Copy(io.Discard, conn)
					_, _ = fmt.Fprint(conn, size)
					conn.Close()
				}
			}()
			local := "localhost:" + near.field("forwards.0.local", "forward", "box:"+port)
			conn, err := net.Dial("tcp", local)
			near.must(err)
			_, _ = conn.Write(make([]byte, 3_000_000))
			near.must(conn.(*net.TCPConn).CloseWrite())
			if answer, err := io.ReadAll(conn); string(answer) != "+3000000" || err != nil {
				t.Errorf("the half-closed connection gave %q, %v", answer, err)
			}
			conn.Close()

			// A connection that is cut off must not look as if it had ended.
			conn, err = net.Dial("tcp", local)
			near.must(err)
			_, _ = conn.Read(make([]byte, 1))
			cut()
			if _, err := io.ReadAll(conn); !errors.Is(err, syscall.ECONNRESET) {
				t.Errorf("a cut link gave %v", err)
			}
			conn.Close()
			_ = socket.CloseNow()
			if !servesHello(url) {
				t.Error("the forward is not back after the link was cut")
			}
		}
	})
}

func TestAPanesForwardFollowsIt(t *testing.T) {
	t.Parallel()
	near, far := newServer(t), newServer(t)
	near.linkTo("box", far)
	there := far.shellConsole("bash")
	pane := "box:" + there.address
	if got := near.ok("forward", pane); !strings.Contains(got, "no port yet") {
		t.Errorf("forward printed %q", got)
	}
	listening := func() bool { rows := near.forwards(); return len(rows) == 1 && rows[0].URL != nil }
	there.enter("dev-server")
	near.eventually("the port is forwarded", listening)
	first := near.forwards()[0]

	for _, mishap := range []func(){
		func() {},
		near.crashServer,
		far.crashServer,
		func() { near.ok("debug", "crash", "link", "box") },
		func() { request(near, near.client(), messages.CrashActor{Kind: "links"}) },
		func() { near.ok("server", "stop"); near.ok("server", "start") },
		func() {
			there.send("--enter")
			near.eventually("the port has gone", func() bool { return !listening() })
			there.enter(fmt.Sprint("dev-server ", *first.Port))
		},
	} {
		mishap()
		near.eventually("the forward is back at the same URL", func() bool { return listening() && servesHello(*first.URL) })
	}

	far.ok("pane", "close", there.address)
	near.eventually("the forward has ended", func() bool { return len(near.forwards()) == 0 })
	near.refuses("no pane", "forward", pane)
}

func TestForwardsRefuseClearlyAndLeaveNothing(t *testing.T) {
	t.Parallel()
	near, far := newServer(t), newServer(t)
	near.linkTo("box", far)
	site, port := loopbackPort(t, "127.0.0.1")
	go http.Serve(site, devSite(nil)) //nolint:errcheck // It ends with the listener.
	_, taken := loopbackPort(t, "::1")
	near.refuses("is in use", "forward", "box:"+port, "--to", taken)
	near.refuses("would lead to itself", "forward", "box:"+port, "--to", port)
	near.refuses("no machine", "forward", "bx:"+port)
	near.refuses("no such forward", "forward", "rm", "box:"+port)
	for _, target := range []string{port, "%1", "box:0", "box:70000", "box:http", "all:80", "local:80"} {
		near.exits(2, "forward", target)
	}
	if left := near.forwards(); len(left) > 0 {
		t.Errorf("left %+v", left)
	}

	unused, free := loopbackPort(t, "127.0.0.1")
	unused.Close()
	url := near.field("forwards.0.url", "forward", "box:"+port, "--to", free)
	near.linkTo("box", far)
	if url != "http://localhost:"+free || !servesHello(url) {
		t.Errorf("%s does not serve", url)
	}
	near.ok("forward", "rm", "box:"+port)
	if near.crashServer(); servesHello(url) || len(near.forwards()) > 0 {
		t.Error("the forward outlived its removal")
	}
	url = near.field("forwards.0.url", "forward", "box:"+port)
	if near.ok("machine", "disconnect", "box"); servesHello(url) {
		t.Error("the forward outlived its link")
	}
}
