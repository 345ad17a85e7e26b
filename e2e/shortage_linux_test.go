package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"tty7/messages"
)

// Each shortage is made for one server alone: by a resource limit, or in a mount namespace.

func inNamespace(t *testing.T) []string {
	t.Helper()
	wrapper := []string{"unshare", "--map-root-user", "--mount"}
	if output, err := exec.Command(wrapper[0], append(wrapper[1:], "true")...).CombinedOutput(); err != nil {
		t.Skipf("needs user namespaces: %v: %s", err, output)
	}
	return wrapper
}

// exhaust makes panes until one is refused for the reason given, and expects no other harm.
func exhaust(s *server, reason string) {
	s.t.Helper()
	first := s.programConsole("cat")
	made := 1
	for ; s.Run("new", "--", "cat").Code == 0; made++ {
		if made > 50 {
			s.t.Fatal("the limit is never reached")
		}
	}
	s.refusedWith(reason, "new", "--", "cat")
	s.refusedWith(reason, "run", "--", "true")
	s.crashServer()
	first.has(first.json(0, "pane", "ls", "--all"), "panes.len", fmt.Sprint(made), "orphans", "0")
	first.has(first.json(0, "ls"), "workspaces.len", fmt.Sprint(made))
	first.enter("alive")
	first.wait(0, "--text=alive")
	s.ok("pane", "close", "%2", "%3", "%4")
	s.ok("run", "--", "true")
}

func TestOutOfTerminals(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.shell(`mount -t devpts -o newinstance,max=6,ptmxmode=666 devpts /dev/pts
		mount --bind /dev/pts/ptmx /dev/ptmx
		tty7 server start`, inNamespace(t)...)
	exhaust(s, "kernel.pty.max")
}

func TestOutOfDescriptors(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.shell("ulimit -n 64; tty7 server start")
	exhaust(s, "file limit")

	// Callers cannot take what a new keeper needs, and one too many is told so.
	inside := s.client()
	before := request[messages.Status](s, inside, messages.GetStatus{})
	for range 64 {
		s.dial()
	}
	s.refusedWith("file limit", "ls")
	s.signal(before.KeeperPid, 9)
	request[messages.PanesClosed](s, inside, messages.ClosePanes{Panes: []uint64{1}})
	if after := request[messages.Status](s, inside, messages.GetStatus{}); after.Pid != before.Pid || after.KeeperPid == before.KeeperPid {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
	request[messages.Done](s, inside, messages.StopServer{})
}

func TestOutOfProcesses(t *testing.T) {
	t.Parallel()
	// The limit does not bind root, and counts all of a user's processes, so a stranger runs this.
	s := newInstallation(t, openDirectory(t))
	user := fmt.Sprint(stranger + 1)
	got := s.shell(`
		chown -R ` + user + ` .
		as="setpriv --reuid=` + user + ` --regid=` + user + ` --clear-groups"
		trap '$as tty7 -q server stop' EXIT
		$as prlimit --nproc=80 tty7 -q server start
		before=$($as tty7 status --json | grep -o 'pid":[0-9]*')
		for n in $(seq 90); do $as tty7 -q new -- cat || break; done
		$as tty7 send %1 alive --enter
		$as tty7 -q wait %1 --text alive
		[ "$before" = "$($as tty7 status --json | grep -o 'pid":[0-9]*')" ]
		$as tty7 -q pane close $(seq 20)
		$as tty7 run -- true`)
	if !strings.Contains(got, "process limit") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestOutOfDisk(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	got := s.shell(`
		mount -t tmpfs -o size=1m tmpfs "$TTY7_CONFIG_DIR"
		trap 'tty7 -q server stop' EXIT
		tty7 -q server start
		tty7 -q new --name kept
		tty7 exec %1 -- KEPT=yes
		! cat /dev/zero > "$TTY7_CONFIG_DIR/filler" 2> /dev/null
		if tty7 ws rename kept lost; then exit 1; fi
		if tty7 new; then exit 1; fi
		kill -9 $(tty7 status --json | sed 's/^{"pid":\([0-9]*\).*/\1/')
		tty7 exec %1 -- 'cd /; echo $KEPT'
		tty7 -q ws tree kept
		rm "$TTY7_CONFIG_DIR/filler"
		tty7 tab new kept -- true
		tty7 -q exec $(tty7 tab new kept) -- true`, inNamespace(t)...)
	if strings.Count(got, "disk is full") != 2 || !strings.HasSuffix(got, "\nyes\n%2\n") {
		t.Errorf("got %q", got)
	}
}
