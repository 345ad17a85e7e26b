package proc

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// start runs argv on a terminal until it prints "ready".
func start(t *testing.T, argv ...string) (pid int, master *os.File) {
	t.Helper()
	if _, err := exec.LookPath(argv[0]); err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs %s", argv[0])
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	master, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		for _, p := range Tree(cmd.Process.Pid, master) {
			_ = syscall.Kill(p.Pid, syscall.SIGKILL)
		}
		master.Close()
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(master); lines.Scan(); {
		if strings.Contains(lines.Text(), "ready") {
			return cmd.Process.Pid, master
		}
	}
	t.Fatalf("%q never got ready", argv)
	return 0, nil
}

// eventually samples, since the kernel announces none of these facts.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	tick, limit := time.Tick(2*time.Millisecond), time.After(20*time.Second)
	for !holds() {
		select {
		case <-tick:
		case <-limit:
			t.Fatalf("never: %s", what)
		}
	}
}

func TestTreeAndForeground(t *testing.T) {
	pid, master := start(t, "bash", "-mc", "cd /usr; sleep 100 & echo ready; true | tail -f /dev/null; :")
	want := []Process{{Name: "bash"}, {Name: "sleep", Depth: 1}, {Name: "tail", Depth: 1, Foreground: true}}
	eventually(t, "the tree", func() bool {
		return cmp.Equal(Tree(pid, master), want, cmpopts.IgnoreFields(Process{}, "Pid"))
	})
	eventually(t, "the foreground of a pipeline whose head has ended", func() bool {
		got, _ := ForegroundOf(master)
		return slices.Equal(got.Argv, []string{"tail", "-f", "/dev/null"})
	})
	if dir, err := Cwd(pid); dir != "/usr" {
		t.Errorf("directory %q, %v", dir, err)
	}
	if Alone(pid) || !Alone(Tree(pid, master)[1].Pid) {
		t.Error("only sleep should be alone")
	}
	if members, err := Sessions(func(s int) bool { return s == pid }); len(members[pid]) != 3 {
		t.Errorf("session %v, %v", members, err)
	}
}

func TestANameWithParentheses(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "a) Z (b")
	if err := os.Symlink("/bin/sh", odd); err != nil {
		t.Fatal(err)
	}
	_, master := start(t, odd, "-c", "echo ready; read line")
	if got, err := ForegroundOf(master); got.Name != "a) Z (b" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUnreadAndDiscard(t *testing.T) {
	_, master := start(t, "sh", "-c", "stty raw -echo; echo ready; exec sleep 100")
	if LineMode(master) {
		t.Error("a raw terminal is in line mode")
	}
	if _, err := master.WriteString("hello"); err != nil {
		t.Fatal(err)
	}
	if n, err := Unread(master); n != 5 {
		t.Errorf("unread %d, %v", n, err)
	}
	if err := Discard(master); err != nil {
		t.Fatal(err)
	}
	if n, err := Unread(master); n != 0 || err != nil {
		t.Errorf("unread after a discard: %d, %v", n, err)
	}
}

func TestAwaitsInput(t *testing.T) {
	for wait, want := range map[string]bool{
		"os.read(0, 1)":              true,
		"select.select([0], [], [])": true,
		"p = select.poll(); p.register(os.open('/dev/tty', 0), select.POLLIN); p.poll()": true,
		"p = select.epoll(); p.register(0, select.EPOLLIN); p.poll()":                    true,
		"tty.setraw(0); time.sleep(100)":                                                 false,
		"select.select([os.pipe()[0]], [], [])":                                          false,
	} {
		t.Run(wait, func(t *testing.T) {
			pid, master := start(t, "python3", "-c", "import os, select, time, tty; print('ready', flush=True); "+wait)
			eventually(t, "the right answer while asleep", func() bool { return Asleep(pid) && AwaitsInput(master) == want })
		})
	}
}

func TestPorts(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	want := []Port{{Port: listener.Addr().(*net.TCPAddr).Port, Pid: os.Getpid(), Name: "first", Addr: "127.0.0.1"}}
	if diff := cmp.Diff(want, Ports([]Process{{Pid: os.Getpid(), Name: "first"}, {Pid: os.Getpid(), Name: "second"}})); diff != "" {
		t.Error(diff)
	}
	if at, _ := parseAddress("00000000000000000000000001000000:1F90"); at.String() != "[::1]:8080" {
		t.Errorf("an IPv6 address read as %v", at)
	}
}

func TestPeer(t *testing.T) {
	address := &net.UnixAddr{Name: filepath.Join(t.TempDir(), "s")}
	listener, err := net.ListenUnix("unix", address)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	conn, err := net.DialUnix("unix", nil, address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if pid, uid, err := Peer(conn); pid != os.Getpid() || uid != os.Geteuid() {
		t.Errorf("got %d, %d, %v", pid, uid, err)
	}
}
