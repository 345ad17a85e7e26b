package ssh

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"

	"tty7/internal/host"
	"tty7/messages"
)

// installDir is where --install puts the programs, from the far home. It is searched first.
const installDir = ".local/bin"

// A Session is one connection to a machine. No other method may be called until Dial has succeeded.
type Session struct {
	// OnQuiet, if set, is called whenever Quiet changes.
	OnQuiet func()

	mux  *yamux.Session
	wire *pipe
	far  *shell
	// identity and network are as the far side gave them. An older build gives neither.
	identity, network string
	// users counts the relays, and the owner until it retires the session.
	users   atomic.Int64
	traffic atomic.Uint64
	widened sync.Once
}

// Dial links to the target's server, which is started if none runs. With no env the carrier gets
// this process's. The session outlives ctx.
func (s *Session) Dial(ctx context.Context, target Target, env []string) error {
	far, greeting, err := runScript(ctx, target, env, bridgeScript(target.RemoteBin))
	if err != nil {
		return err
	}
	// Closing the pipes leaves the carrier its moment to say why it ended.
	s.far, s.wire = far, &pipe{Reader: far.reader, Writer: far.in, onQuiet: s.OnQuiet, hangUp: func() { far.in.Close(); far.out.Close() }}
	if err = s.takeGreeting(target, greeting); err == nil {
		s.mux, err = s.wire.multiplex(yamux.Client)
	}
	if err == nil {
		s.users.Store(1)
		ctx, cancel := context.WithTimeout(ctx, greetingTimeout)
		defer cancel()
		defer context.AfterFunc(ctx, s.Close)()
		err = s.checkServer(ctx, target)
	}
	if err != nil {
		s.Close()
	}
	return err
}

// bridgeScript looks beyond PATH, which under ssh lacks what the user's rc files add to it.
func bridgeScript(remoteBin string) string {
	places := farPath(installDir+"/tty7") + ` "$(command -v tty7)" "$HOME/go/bin/tty7" /usr/local/bin/tty7 /opt/homebrew/bin/tty7`
	if remoteBin != "" {
		places = farPath(remoteBin)
	}
	return `for tty7 in ` + places + `; do test -f "$tty7" && test -x "$tty7" && exec "$tty7" bridge; done` + "\n" + say(reportMissing, "")
}

func (s *Session) takeGreeting(target Target, greeting report) error {
	name := target.Label()
	var version, farBuild string
	_, _ = fmt.Sscan(greeting.detail, &version, &farBuild, &s.identity, &s.network)
	if s.identity == unknownIdentity || target.Via == "" {
		s.identity = ""
	}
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
	case target.Identity != "" && s.identity != "" && s.identity != target.Identity:
		return refusef("%s now leads to another machine than the one that was linked, as after a change of cluster or a new container; "+
			"to accept it, run `tty7 machine connect` again", target.trial())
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
// is given every message before Done. The far side waits while each runs.
func (s *Session) Call(ctx context.Context, request messages.Message, each func(messages.Message) error) (messages.Message, error) {
	stream, err := s.mux.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { _ = stream.SetDeadline(longAgo) })()
	frames := []messages.Message{relayed(""), messages.Header{Version: messages.Version}, request}
	if messages.Unversioned(request) {
		frames = slices.Delete(frames, 1, 2)
	}
	for err = messages.Write(stream, frames...); err == nil; {
		var reply messages.Message
		reply, err = messages.Read(stream)
		switch reply := reply.(type) {
		case nil:
			if _, newer := errors.AsType[messages.UnknownKindError](err); newer && each != nil {
				err = nil
			}
		case messages.Failure:
			return nil, reply
		case messages.Done:
			return reply, nil
		default:
			if each == nil {
				return reply, nil
			}
			err = each(reply)
		}
	}
	return nil, err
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
		splice(&relayedClient{client, hello.Bytes(), &s.traffic}, stream)
	}
	return err
}

// A relayedClient has its Hello before its first read, so that the two travel together.
type relayedClient struct {
	io.ReadWriteCloser
	hello   []byte
	traffic *atomic.Uint64
}

func (c *relayedClient) Read(buffer []byte) (int, error) {
	size := copy(buffer, c.hello)
	c.hello = c.hello[size:]
	n, err := c.ReadWriteCloser.Read(buffer[size:])
	return size + n, err
}

func (c *relayedClient) Write(data []byte) (int, error) {
	c.traffic.Add(1)
	return c.ReadWriteCloser.Write(data)
}

// Traffic rises before any client hears anything from the far server. While it stays the same, no client has
// been told of a change there, its own or another's.
func (s *Session) Traffic() uint64 { return s.traffic.Load() }

// Quiet tells that the far side's pings are late.
func (s *Session) Quiet() bool { return s.wire.quiet.Load() }

// Current tells that the session is open, and that the far side has been heard from a moment ago.
func (s *Session) Current() bool {
	return !s.Lost() && time.Since(time.Unix(0, s.wire.heard.Load())).Abs() < quietLimit
}

// Identity is the Target.Identity of the machine that answered.
func (s *Session) Identity() string { return s.identity }

// SharesLoopback tells that the far side's ports are this machine's, as for another account here.
func (s *Session) SharesLoopback() bool { return s.network == network() }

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
