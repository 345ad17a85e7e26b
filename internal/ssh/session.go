package ssh

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"

	"tty7/internal/host"
	"tty7/messages"
)

// installDir is where --install puts the programs, from the far home. It is searched first.
const installDir = ".local/bin"

// A Session is a link that is up, or was.
type Session struct {
	mux  *yamux.Session
	wire *pipe
	far  *shell
	// users counts the relays, and the owner until it retires the session.
	users atomic.Int64
}

// Dial links to the target's server, which is started if none runs. With no env the carrier gets
// this process's. The session outlives ctx.
func Dial(ctx context.Context, target Target, env []string) (*Session, error) {
	far, greeting, err := runScript(ctx, target, env, bridgeScript(target.RemoteBin))
	if err != nil {
		return nil, err
	}
	// Closing the pipes leaves the carrier its moment to say why it ended.
	s := &Session{far: far, wire: &pipe{Reader: far.reader, Writer: far.in, hangUp: func() { far.in.Close(); far.out.Close() }}}
	if err = checkGreeting(target, greeting); err == nil {
		s.mux, err = s.wire.multiplex(yamux.Client)
	}
	if err != nil {
		far.close()
		return nil, err
	}
	s.users.Store(1)
	ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, s.Close)()
	if err := s.checkServer(ctx, target); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// bridgeScript looks beyond PATH, which under ssh lacks what the user's rc files add to it.
func bridgeScript(remoteBin string) string {
	places := farPath(installDir+"/tty7") + ` "$(command -v tty7)" "$HOME/go/bin/tty7" /usr/local/bin/tty7 /opt/homebrew/bin/tty7`
	if remoteBin != "" {
		places = farPath(remoteBin)
	}
	return `for tty7 in ` + places + `; do test -f "$tty7" && test -x "$tty7" && exec "$tty7" bridge; done` + "\n" + say(reportMissing, "")
}

func checkGreeting(target Target, greeting report) error {
	name := target.Label()
	version, farBuild, _ := strings.Cut(greeting.detail, " ")
	switch {
	case greeting.word == reportMissing && target.RemoteBin != "":
		return refusef("%s has no program at %s; correct --remote-bin, or add --install to put one there", name, target.RemoteBin)
	case greeting.word == reportMissing:
		return refusef("tty7 is not installed on %s; add --install to copy it there, or give its path with --remote-bin", name)
	case greeting.word != reportReady:
		return fmt.Errorf("the server on %s cannot start: %s", name, greeting.detail)
	case version != strconv.Itoa(messages.Framing):
		return refusef("tty7 %s on %s speaks protocol %s, and %s here speaks %d; connect with --install, or upgrade the older one",
			farBuild, name, version, host.Version(), messages.Framing)
	}
	return nil
}

// checkServer shuts the far side out, and tries its server, which may be older than its bridge.
func (s *Session) checkServer(ctx context.Context, target Target) error {
	err := s.mux.GoAway()
	if err == nil {
		_, err = s.Call(ctx, messages.GetStatus{}, nil)
	}
	switch {
	case err == nil:
		return nil
	case messages.CauseOf(err) == messages.CauseVersion:
		return refusef("the server on %s speaks another protocol (%s); run `tty7 server restart` there", target.Label(), summary(err.Error()))
	}
	return fmt.Errorf("the server on %s does not answer (%s); run `tty7 doctor` there", target.Label(), summary(err.Error()))
}

func relayed(origin string) messages.Hello {
	return messages.Hello{Version: messages.Framing, Build: host.Version(), Relayed: true, Origin: origin}
}

// Call makes one request of the far server and returns its reply. For a request that streams, each
// is given every message and reports whether it was the reply. The far side waits while each runs.
func (s *Session) Call(ctx context.Context, request messages.Message, each func(messages.Message) (last bool)) (messages.Message, error) {
	stream, err := s.mux.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { _ = stream.SetDeadline(time.Unix(1, 0)) })()
	if err := messages.Write(stream, relayed(""), request); err != nil {
		return nil, err
	}
	for {
		reply, err := messages.Read(stream)
		if failure, failed := reply.(messages.Failure); failed {
			return nil, failure
		}
		if _, newer := errors.AsType[messages.UnknownKindError](err); newer && each != nil {
			continue
		}
		if err != nil || each == nil || each(reply) {
			return reply, err
		}
	}
}

// Relay hands the rest of a client's connection, after its Hello, to the far server, and returns
// when either has closed it. After an error the connection is still open and nothing was read.
func (s *Session) Relay(client io.ReadWriteCloser, origin string) error {
	s.users.Add(1)
	defer s.Retire()
	var hello bytes.Buffer
	if err := messages.Write(&hello, relayed(origin)); err != nil {
		return err
	}
	stream, err := s.mux.Open()
	if err == nil {
		splice(&prefixed{client, hello.Bytes()}, stream)
	}
	return err
}

// prefixed puts a few bytes before the first read, so that they travel with it.
type prefixed struct {
	io.ReadWriteCloser
	prefix []byte
}

func (p *prefixed) Read(buffer []byte) (int, error) {
	size := copy(buffer, p.prefix)
	p.prefix = p.prefix[size:]
	n, err := p.ReadWriteCloser.Read(buffer[size:])
	return size + n, err
}

// Retire closes the session once its relays have ended.
func (s *Session) Retire() {
	if s.users.Add(-1) == 0 {
		s.Close()
	}
}

// Lost tells whether the link has ended.
func (s *Session) Lost() bool { return s.mux.IsClosed() }

// Wait returns, with the reason, when the link and its carrier have ended.
func (s *Session) Wait() error {
	<-s.mux.CloseChan()
	if s.wire.silent.Load() {
		s.far.close()
		return fmt.Errorf("nothing came from it for %v", silenceLimit)
	}
	if said := summary(s.far.finish().stderr); said != "" {
		return fmt.Errorf("the connection ended (%s)", said)
	}
	return errors.New("the connection ended")
}

// Close ends the link. The far server and its panes go on.
func (s *Session) Close() { s.far.close() }
