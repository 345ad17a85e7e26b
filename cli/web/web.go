// Package web serves the page of `tty7 web`, and feeds it over a WebSocket.
//
// The page has no emulator. It says which panes it shows, and is sent the rows that have changed, as
// styled text. It acknowledges each update, so a slow browser gets fewer of them and nothing queues.
//
// A connection is one socket, with its own mirror and screens. A page outlives its connections, and
// numbers its changes, so that one which is sent again after a reconnect is not made twice.
package web

import (
	"context"
	"crypto/tls"
	"embed"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"path"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"tty7/client"
)

const (
	// maxPages is how many may be connected at once. Each follows every machine.
	maxPages = 32
	// maxConnections counts those that have shown no secret too. A browser opens up to six.
	maxConnections = 256
	// maxMessage bounds what a page sends at once, which is at most a paste. static/socket.js has the same figure.
	maxMessage = 2 << 20
	// maxHeader leaves room for the cookies of other programs on the same host.
	maxHeader = 64 << 10
	// httpPatience ends a connection that is neither a socket nor in use.
	httpPatience = 15 * time.Second
)

//go:embed static
var static embed.FS

// contentTypes does not depend on the machine's mime.types, since a module of the wrong type is not run.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// Options are the flags of web.
type Options struct {
	Listen            string
	ReadOnly          bool
	CertFile, KeyFile string
}

// A Server listens, and has a secret of its own.
type Server struct {
	client   *client.Client
	readOnly bool
	listener net.Listener
	guard    guard
	pages    pages
	reviews  reviews

	connections, sockets atomic.Int32
}

// Listen opens the port. The page reaches every machine, or only the client's if that is a linked one.
func Listen(c *client.Client, options Options) (*Server, error) {
	address, err := net.ResolveTCPAddr("tcp", options.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT: %w", err)
	}
	var certificate tls.Certificate
	if options.CertFile != "" {
		if certificate, err = tls.LoadX509KeyPair(options.CertFile, options.KeyFile); err != nil {
			return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
	} else if !address.IP.IsLoopback() {
		return nil, fmt.Errorf("%s can be reached from other machines, so it needs --tls-cert and --tls-key; or listen on 127.0.0.1 and use ssh -L", options.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	s := &Server{client: c, readOnly: options.ReadOnly, listener: listener, guard: newGuard(listener.Addr().(*net.TCPAddr), certificate.Leaf)}
	if certificate.Leaf != nil {
		s.listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	return s, nil
}

// URL holds the secret.
func (s *Server) URL() string { return s.guard.url() }

// Serve returns nil once ctx has ended.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:        http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.route(ctx, w, r) }),
		MaxHeaderBytes: maxHeader,
		ReadTimeout:    httpPatience,
		WriteTimeout:   httpPatience,
		ConnState:      s.count,
		// Strangers' failed handshakes would scroll the URL away.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) count(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		if s.connections.Add(1) > maxConnections {
			conn.Close()
		}
	case http.StateHijacked, http.StateClosed:
		s.connections.Add(-1)
	}
}

func (s *Server) route(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	if !s.guard.screen(w, r) {
		return
	}
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	file, err := static.ReadFile("static" + name)
	switch {
	case err == nil && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
		_, _ = w.Write(file) // The browser has gone.
	case !s.guard.admits(r):
		refuseStranger(w)
	case name == "/ws":
		s.connect(ctx, w, r)
	case name == "/upload" && r.Method == http.MethodPost:
		s.upload(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) connect(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	defer s.sockets.Add(-1)
	if s.sockets.Add(1) > maxPages {
		http.Error(w, fmt.Sprintf("%d pages are open already; close one.", maxPages), http.StatusServiceUnavailable)
		return
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{socketProtocol}})
	if err != nil {
		return // Accept has answered.
	}
	defer socket.CloseNow() //nolint:errcheck // nothing is left to say
	socket.SetReadLimit(maxMessage)
	runConnection(ctx, s, socket, r.URL.Query().Get("page"))
}

// reaches reports whether pages may see the machine.
func (s *Server) reaches(machine string) bool {
	return s.client.Machine == "" || machine == s.client.Machine
}

// on is the client of a machine that a page has named.
func (s *Server) on(machine string) (*client.Client, error) {
	if !s.reaches(machine) {
		return nil, fmt.Errorf("this page is only for %s", s.client.Machine)
	}
	return s.client.On(machine), nil
}
