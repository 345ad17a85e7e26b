package ssh

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hashicorp/yamux"

	"tty7/messages"
)

// farMachine is an empty home with a tty7 that is this script, at a path that needs quoting.
func farMachine(t *testing.T, via, script string) (Target, []string) {
	home := t.TempDir()
	const program = `it's a $tty7`
	if err := os.WriteFile(filepath.Join(home, program), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	route := messages.Route{Name: "box", Via: via, RemoteBin: "~/" + program}
	return Target{Route: route, Key: "box"}, []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
}

func TestEachFailureHasItsOwnMessage(t *testing.T) {
	for _, c := range []struct{ via, script, want string }{
		{"env", say(reportReady, "99 v9"), "tty7 v9 on box speaks protocol 99"},
		{"sh -c", say(reportFailed, "disk full"), "the server on box cannot start: disk full"},
		{"printf 'no newline'; head -c 9000 /dev/zero; env", say(reportFailed, "late"), "cannot start: late"},
		{"env", `printf 'tty7-link ready 1 v\r\n'`, "leave -t out"},
		{"env", "yes", "quieten"},
		{"env", `printf 'no\033[2J\nbridge\n' >&2; exit 2`, "status 2 (no?[2J; bridge)"},
		{"env HOME=/nonexistent", "", "correct --remote-bin"},
		{"env </dev/null", "", "must pass its standard input"},
		{"no-such-carrier", "", "not found"},
		{"env", say(reportReady, "1 v") + "; echo this is not yamux", "does not answer"},
	} {
		target, env := farMachine(t, c.via, c.script)
		if err := new(Session).Dial(t.Context(), target, env); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q running %q gave %v, want %q", c.via, c.script, err, c.want)
		}
	}
}

func TestMissingSSH(t *testing.T) {
	_, err := Resolve(t.Context(), messages.Route{Destination: "box"}, []string{"PATH=/nonexistent"})
	if err == nil || !strings.Contains(err.Error(), "install the OpenSSH client") {
		t.Error(err)
	}
}

// linked returns a session and its far end, which answers the check of its server.
func linked(t *testing.T) (*Session, *yamux.Session) {
	nearPipe, farPipe := net.Pipe()
	near := &Session{wire: &pipe{Reader: nearPipe, Writer: nearPipe, hangUp: func() { nearPipe.Close() }}}
	near.users.Store(1)
	far, farErr := (&pipe{Reader: farPipe, Writer: farPipe, hangUp: func() { farPipe.Close() }}).multiplex(yamux.Server)
	var err error
	if near.mux, err = near.wire.multiplex(yamux.Client); err != nil || farErr != nil {
		t.Fatal(err, farErr)
	}
	t.Cleanup(func() { near.mux.Close(); far.Close() })
	go func() {
		stream, _ := far.Accept()
		_ = messages.Write(stream, messages.Status{})
		stream.Close()
	}()
	if err := near.checkServer(t.Context(), Target{}); err != nil {
		t.Fatal(err)
	}
	return near, far
}

func TestFarSideCanOpenNoStream(t *testing.T) {
	_, far := linked(t)
	if _, err := far.Open(); !errors.Is(err, yamux.ErrRemoteGoAway) {
		t.Errorf("opening gave %v", err)
	}
}

func TestStalledStreamHoldsUpNoOther(t *testing.T) {
	near, far := linked(t)
	stalled, _ := near.mux.Open()
	flood, _ := far.Accept()
	if _, err := flood.Write(make([]byte, 256<<10)); err != nil {
		t.Fatal(err)
	}
	go flood.Write(make([]byte, 4*streamWindow)) //nolint:errcheck // It stalls until the session closes.
	defer stalled.Close()

	client, socket := net.Pipe()
	go near.Relay(socket, "") //nolint:errcheck // The read below fails if this does.
	_, _ = io.WriteString(client, "request")
	stream, _ := far.Accept()
	if hello, err := messages.Read(stream); hello != relayed("") {
		t.Fatalf("the far side got %+v, %v", hello, err)
	}
	_, _ = io.WriteString(stream, "last words")
	stream.Close()
	if got, err := io.ReadAll(client); string(got) != "last words" {
		t.Errorf("the client got %q, %v", got, err)
	}
}

type writes chan int

func (w writes) Write(p []byte) (int, error) {
	w <- len(p)
	return len(p), nil
}

func TestHeadersTravelWithTheirData(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes := make(writes, 8)
		b := newBatcher(sizes)
		header := func(kind, flags byte) []byte { return append([]byte{0, kind, 0, flags}, make([]byte, 8)...) }
		open, data, window, end := header(1, 1), header(0, 0), header(1, 0), header(1, 4)
		for _, p := range [][]byte{open, data, make([]byte, 100), window, end} {
			_, _ = b.Write(p)
		}
		if got := [...]int{<-sizes, <-sizes, <-sizes}; got != [...]int{124, 12, 12} {
			t.Errorf("the writes were of %v bytes", got)
		}
	})
}
