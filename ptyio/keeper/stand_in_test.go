package keeper

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tty7/internal/daemon"
	"tty7/internal/host"
)

// The test binary is also the keeper, and a server that offers its Client over net/rpc.
func TestMain(m *testing.M) {
	dir := host.Dir(os.Getenv(host.DirVariable))
	var err error
	switch os.Args[len(os.Args)-1] {
	case "keeper":
		err = Main(dir)
	case "serve":
		err = serveStandIn(dir)
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// refusalFile holds the reason, if there is one, for which the stand-in fails to start.
func refusalFile(dir host.Dir) string { return filepath.Join(string(dir), "refusal") }

type StandIn struct {
	client    *Client
	mu        sync.Mutex
	processes map[uint64]Process
	exits     map[uint64]chan Exit
}

func serveStandIn(dir host.Dir) error {
	client, err := Connect(dir)
	if err != nil {
		return err
	}
	if reason, err := os.ReadFile(refusalFile(dir)); err == nil {
		client.Fail(errors.New(string(reason)))
		return errors.New("refused")
	}
	s := &StandIn{client: client, processes: map[uint64]Process{}, exits: map[uint64]chan Exit{}}
	for _, p := range client.Processes() {
		s.processes[p.Pane] = p
		if p.Exit != nil {
			s.exit(p.Pane) <- *p.Exit
		}
	}
	client.OnExit(func(pane uint64, exit Exit) { s.exit(pane) <- exit })
	if err := rpc.Register(s); err != nil {
		return err
	}
	client.Ready()
	rpc.Accept(client.Listener())
	return nil
}

func (s *StandIn) exit(pane uint64) chan Exit {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.exits[pane] == nil {
		s.exits[pane] = make(chan Exit, 1)
	}
	return s.exits[pane]
}

func (s *StandIn) master(pane uint64) *os.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.processes[pane].Master
}

type Pids struct{ Server, Keeper int }

func (s *StandIn) Pids(_ bool, pids *Pids) error {
	*pids = Pids{Server: os.Getpid(), Keeper: s.client.KeeperPid()}
	return nil
}

func (s *StandIn) Spawn(spec Spec, pid *int) error {
	p, err := s.client.Spawn(spec)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.processes[spec.Pane], *pid = p, p.Pid
	return err
}

func (s *StandIn) ReadLine(pane uint64, line *string) error {
	for !strings.HasSuffix(*line, "\r\n") {
		var b [1]byte
		if _, err := s.master(pane).Read(b[:]); err != nil {
			return err
		}
		*line += string(b[:])
	}
	*line = strings.TrimSpace(*line)
	return nil
}

func (s *StandIn) Enter(pane uint64, n *int) (err error) {
	*n, err = s.master(pane).WriteString("\r")
	return err
}

func (s *StandIn) Wait(pane uint64, exit *Exit) error { *exit = <-s.exit(pane); return nil }
func (s *StandIn) Close(pane uint64, _ *bool) error   { return s.client.Close(pane) }
func (s *StandIn) Restart(path string, _ *bool) error { return s.client.Restart(path) }
func (s *StandIn) PaneOf(pid int, pane *uint64) error { *pane, _ = s.client.PaneOf(pid); return nil }

// subject is a keeper under test.
type subject struct {
	*testing.T
	dir     host.Dir
	program string
}

// prepare puts a copy of the test binary on PATH as the server's program.
func prepare(t *testing.T) *subject {
	s := &subject{T: t, dir: host.Dir(t.TempDir()), program: filepath.Join(t.TempDir(), "tty7-server")}
	image, err := os.ReadFile(os.Args[0])
	s.must(err)
	s.must(os.WriteFile(s.program, image, 0o700))
	t.Setenv("PATH", filepath.Dir(s.program)+":"+os.Getenv("PATH"))
	t.Cleanup(func() {
		var pids Pids
		if s.try("Pids", true, &pids) == nil {
			s.must(syscall.Kill(pids.Keeper, syscall.SIGTERM))
		}
		s.must(daemon.AwaitExit(s.dir))
	})
	return s
}

func started(t *testing.T) *subject {
	s := prepare(t)
	_, err := daemon.Start(s.dir)
	s.must(err)
	return s
}

func (s *subject) must(err error) {
	s.Helper()
	if err != nil {
		log, _ := os.ReadFile(s.dir.Log())
		s.Fatalf("%v\n%s", err, log)
	}
}

func (s *subject) try(method string, argument, reply any) error {
	conn, err := net.Dial("unix", s.dir.Socket())
	if err != nil {
		return err
	}
	client := rpc.NewClient(conn)
	defer client.Close()
	return client.Call("StandIn."+method, argument, reply)
}

func ask[Reply any](s *subject, method string, argument any) (reply Reply) {
	s.Helper()
	s.must(s.try(method, argument, &reply))
	return reply
}

func script(pane uint64, text string) Spec {
	return Spec{Pane: pane, Argv: []string{"sh", "-c", text}, Cols: 80, Rows: 24}
}

func (s *subject) pids() Pids { return ask[Pids](s, "Pids", true) }

// killServer returns once another answers.
func (s *subject) killServer() {
	old := s.pids()
	s.must(syscall.Kill(old.Server, syscall.SIGKILL))
	for now := old; now.Server == old.Server; {
		if err := s.try("Pids", true, &now); errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
			s.must(err)
		}
	}
}

// killKeeper returns once another answers.
func (s *subject) killKeeper() {
	old := s.pids()
	s.must(syscall.Kill(old.Keeper, syscall.SIGKILL))
	for s.pids().Keeper == old.Keeper {
		ask[bool](s, "Close", uint64(0))
	}
	ask[bool](s, "Close", uint64(0))
}
