package e2e

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
)

func request[Reply any](s *server, c *client.Client, message messages.Request[Reply]) Reply {
	s.t.Helper()
	reply, err := wire.Call(s.t.Context(), c, message)
	s.must(err)
	return reply
}

func (s *server) dial() net.Conn {
	s.t.Helper()
	conn, err := wire.Dial(s.t.Context(), s.dir())
	s.must(err)
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

// greeted is the bytes with which a client would make these requests.
func greeted(requests ...messages.Message) []byte {
	var frames bytes.Buffer
	_ = messages.Write(&frames, append([]messages.Message{messages.Hello{Version: messages.Framing}}, requests...)...)
	return frames.Bytes()
}

func TestGarbageHarmsNobody(t *testing.T) {
	c := bashConsole(t)
	pid := c.status().Pid
	random := rand.NewChaCha8([32]byte{})
	garbage := [][]byte{
		[]byte("GET / HTTP/1.1\r\n\r\n"), {0xff, 0xff, 0xff, 0xff}, {0, 0, 0, 0}, {0, 0, 0, 9, 0x92},
		greeted(messages.Done{}), greeted(messages.Hello{}), greeted(messages.GetStatus{})[:20],
	}
	for i := range 50 {
		noise := make([]byte, i*i)
		_, _ = random.Read(noise)
		garbage = append(garbage, noise, append(greeted(), noise...))
	}
	// Well-formed requests whose values no verb would send.
	huge, negative := strings.Repeat("k", 1<<20), int64(-5)
	for _, odd := range []messages.Message{
		messages.Capture{Pane: 1, Tail: -1}, messages.Capture{Pane: 1, Since: &negative}, messages.Capture{Pane: 1, Command: -9},
		messages.Capture{Pane: 1 << 63}, messages.ResizePane{Pane: 1, Cols: -1, Rows: 1 << 40},
		messages.Wait{Pane: 1, Until: []messages.State{"nonsense"}, Regex: "("}, messages.MoveMark{Pane: 99},
		messages.Send{Pane: 1, Keys: []string{"nonsense"}}, messages.Feed{Pane: 1, Offset: -1},
		messages.Exec{Pane: 1, Key: huge, Line: "true"}, messages.Exec{Pane: 1, Line: "true"},
		messages.Run{Key: huge, Launch: messages.Launch{Argv: []string{"true"}}},
		messages.Run{Key: "k", From: -9, Launch: messages.Launch{Argv: []string{"true"}}},
		messages.SplitPane{Pane: 1, Axis: "nonsense"}, messages.SetRatio{Tab: "1", Path: "zz"}, messages.MoveTab{Tab: "1", To: -1 << 62},
		messages.NewWorkspace{Launch: &messages.Launch{Dir: huge}}, messages.NewWorkspace{Launch: &messages.Launch{Shell: huge}},
	} {
		conn := c.dial()
		_, _ = conn.Write(greeted(odd))
		if _, err := messages.Read(conn); err != nil {
			t.Errorf("%.200v got no answer: %v", odd, err)
		}
		conn.Close()
	}
	for _, data := range garbage {
		conn := c.dial().(*net.UnixConn)
		_, _ = conn.Write(data)
		_ = conn.CloseWrite()
		_, _ = io.Copy(io.Discard, conn)
	}
	c.wait(0, "--until=free")
	c.prints("echo fine", "fine")
	if now := c.status().Pid; now != pid {
		t.Errorf("server %d was replaced by %d", pid, now)
	}
}

func TestClientsThatStallHarmNobody(t *testing.T) {
	c := bashConsole(t)
	c.exec(0, "seq 300000")
	for _, data := range [][]byte{
		nil,
		append(greeted(), 0, 0xff, 0, 0, 0x92),
		greeted(messages.Capture{Pane: 1, Scrollback: true}),
		greeted(messages.Capture{Pane: 1, Plain: true, Scrollback: true}),
		greeted(messages.Subscribe{Since: new(uint64)}),
		greeted(messages.Run{Key: "k", Launch: messages.Launch{Argv: []string{"yes"}, Env: c.Env}}),
	} {
		_, err := c.dial().Write(data)
		c.must(err)
	}
	renamer := c.client()
	for range 1000 {
		request[messages.TabNamed](c.server, renamer, messages.RenameTab{Tab: "1", Name: strings.Repeat("n", 256)})
	}
	c.prints("seq 300000 | tail -1", "300000")
	c.ok("server", "restart")
	c.ok("pane", "close", c.address)
}

func TestAnotherUserCannotConnect(t *testing.T) {
	t.Parallel()
	s := newInstallation(t, openDirectory(t))
	s.ok("server", "start")
	asStranger := func() string {
		cmd := s.Command("ls")
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: stranger, Gid: stranger}}
		output, err := cmd.CombinedOutput()
		if err == nil {
			t.Fatalf("another user was served: %s", output)
		}
		return string(output)
	}
	s.must(os.Chmod(s.ConfigDir, 0o755))
	console{server: s}.mentions(asStranger(), "permission denied")
	s.must(os.Chmod(s.dir().Private(), 0o755))
	s.must(os.Chmod(s.dir().Socket(), 0o666))
	console{server: s}.mentions(asStranger(), "another user")
}

// stranger is a user id that is nobody's.
const stranger = 54321

// openDirectory is one that another user can enter, for a test that acts as one.
func openDirectory(t *testing.T) string {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	dir, err := os.MkdirTemp("", "tty7-test")
	if err == nil {
		t.Cleanup(func() { os.RemoveAll(dir) })
		err = os.Chmod(dir, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
