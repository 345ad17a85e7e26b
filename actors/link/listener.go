package link

import (
	"context"
	"errors"
	"net"
	"runtime"
	"syscall"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/deadline"
	"tty7/internal/ssh"
	"tty7/messages"
)

const (
	// carryPatience is how long a connection waits for a link that is down.
	carryPatience = 5 * time.Second
	// maxPicks bounds the search for a number that is free on both loopbacks.
	maxPicks = 8
)

// A listener has one port on each loopback address, so that localhost means the forward whichever it resolves to.
type listener struct {
	port    int
	sockets []*net.TCPListener
	// to is where its connections go. life ends those that are open.
	to     messages.OpenPort
	cancel context.CancelFunc
}

// listen picks the number if it is given 0.
func listen(port int) (l *listener, err error) {
	for range maxPicks {
		if l, err = listenOnBoth(port); err == nil || port != 0 {
			break
		}
	}
	return l, err
}

func listenOnBoth(port int) (*listener, error) {
	l := &listener{port: port, cancel: func() {}}
	for _, address := range []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback} {
		at := &net.TCPAddr{IP: address, Port: l.port}
		socket, err := listenAlone(at)
		if err == nil {
			l.sockets, l.port = append(l.sockets, socket), socket.Addr().(*net.TCPAddr).Port
		} else if len(l.sockets) == 0 || errors.Is(err, syscall.EADDRINUSE) { // Not every machine has IPv6.
			l.close()
			return nil, err
		}
	}
	return l, nil
}

func listenAlone(at *net.TCPAddr) (*net.TCPListener, error) {
	// macOS would let it take the loopback from a program that listens on every address.
	if runtime.GOOS == "darwin" && at.Port != 0 {
		if other, err := net.DialTimeout("tcp", at.String(), time.Second); err == nil {
			other.Close()
			return nil, syscall.EADDRINUSE
		}
	}
	return net.ListenTCP("tcp", at)
}

// serve has the link carry each connection.
func (l *listener) serve(life context.Context, link *supervise.Ref, to messages.OpenPort) {
	life, l.cancel = context.WithCancel(life)
	l.to = to
	for _, socket := range l.sockets {
		link.Job(func(context.Context) { accept(life, socket, link, to) })
	}
}

func accept(life context.Context, from *net.TCPListener, link *supervise.Ref, to messages.OpenPort) {
	for pauses := new(backoff); ; {
		conn, err := from.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // The server is out of descriptors.
			_ = deadline.Sleep(life, time.Now().Add(pauses.next(0, err)))
			continue
		}
		*pauses = backoff{}
		link.Job(func(context.Context) {
			defer context.AfterFunc(life, func() { ssh.Reset(conn) })()
			ctx, cancel := context.WithTimeout(into(life, socket{conn}), carryPatience)
			defer cancel()
			if _, err := supervise.Await[messages.Done](ctx, link, carry{to}); err != nil {
				ssh.Reset(conn)
			}
		})
	}
}

// stopListening lets the connections that are open run to their end, as a server's own do.
func (l *listener) stopListening() {
	for _, socket := range l.sockets {
		socket.Close()
	}
}

func (l *listener) close() {
	l.stopListening()
	l.cancel()
}
