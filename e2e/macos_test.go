package e2e

import (
	"encoding/xml"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tty7/internal/host"
)

// These tests put the programs where macOS would, so that Linux runs that path too.

func TestTheLaunchdAgentStartsAServerWithTheLoginsPath(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	for _, profile := range []string{".bash_profile", ".zprofile"} {
		s.write("home/"+profile, "export PATH="+s.Dir+"/brew:$PATH\n")
	}
	s.write("home/.config/fish/config.fish", "set -x PATH "+s.Dir+"/brew $PATH\n")
	s.write("brew/brewed", "#!/bin/sh\necho poured\n")
	var agent struct {
		Words []string `xml:"dict>array>string"`
	}
	s.must(xml.Unmarshal([]byte(strings.ReplaceAll(string(s.read("../packaging/tty7.plist")), "@BINDIR@", s.Bin)), &agent))
	s.Env = append(s.Env, "PATH=/usr/bin:/bin:/usr/sbin:/sbin")
	launchd := exec.Command(agent.Words[0], agent.Words[1:]...)
	launchd.Env = s.Env
	s.must(launchd.Start())
	s.eventually("the server answers", func() bool { return s.Run("status").Code == 0 })
	if got := s.ok("run", "--plain", "--", "brewed"); strings.TrimSpace(got) != "poured" {
		t.Errorf("it printed %q", got)
	}
	s.signal(launchd.Process.Pid, syscall.SIGTERM)
	s.must(launchd.Wait())
}

// macOS refuses a connection when the socket's queue is full, as Linux does when nobody listens.
func TestARefusedConnectionToALiveServerIsNotNoServer(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	dir := host.Dir(s.ConfigDir)
	s.must(dir.Prepare())
	lock, err := os.Create(dir.Lock())
	s.must(err)
	defer lock.Close()
	s.must(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: dir.Socket()})
	s.must(err)
	listener.SetUnlinkOnClose(false)
	s.must(listener.Close())
	console{server: s}.mentions(s.exits(124, "wait", "%1", "--timeout=0").Stderr, "not answering")
}

// Node gives a child sockets for pipes. Their end shows as a hangup, as a pipe's does on macOS.
func TestAStreamEndsWithItsReadersHangup(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	s.must(err)
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	writer := os.NewFile(uintptr(ends[1]), "writer")
	defer writer.Close()
	events := s.CommandContext(t.Context(), "events")
	events.Stdout = writer
	s.must(events.Start())
	s.must(syscall.Close(ends[0]))
	hung := time.AfterFunc(time.Minute, func() { _ = events.Process.Kill() })
	if err := events.Wait(); !hung.Stop() || !strings.Contains(err.Error(), "broken pipe") {
		t.Errorf("it ended with %v", err)
	}
}

func TestTheFormulaNamesEachArchive(t *testing.T) {
	t.Parallel()
	formula := exec.Command(filepath.Join("..", "packaging", "formula"), "1.2", "https://example.invalid/v1.2/")
	formula.Stdin = strings.NewReader("aa  tty7_1.2_darwin_arm64.tar.gz\nbb  tty7_1.2_linux_amd64.deb\ncc  tty7_1.2_linux_amd64.tar.gz\n")
	output, err := formula.Output()
	const want = `on_macos do on_arm do url "https://example.invalid/v1.2/tty7_1.2_darwin_arm64.tar.gz" sha256 "aa" end end ` +
		`on_linux do on_intel do url "https://example.invalid/v1.2/tty7_1.2_linux_amd64.tar.gz" sha256 "cc" end end def install`
	if err != nil || !strings.Contains(strings.Join(strings.Fields(string(output)), " "), want) {
		t.Errorf("%v\n%s", err, output)
	}
}
