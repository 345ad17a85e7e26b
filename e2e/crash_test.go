package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tty7/internal/daemon"
	"tty7/internal/host"
	"tty7/messages"
)

func (s *server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) dir() host.Dir { return host.Dir(s.ConfigDir) }

func (s *server) status() (status messages.Status) {
	s.t.Helper()
	s.decode(&status, "status")
	return status
}

func (s *server) signal(pid int, signal syscall.Signal) {
	s.t.Helper()
	if pid <= 1 {
		s.t.Fatalf("%d is not a pid", pid)
	}
	s.must(syscall.Kill(pid, signal))
}

// crashServer and crashKeeper return once the successor has taken over.
func (s *server) crashServer() {
	s.t.Helper()
	old := s.status().Pid
	for s.signal(old, syscall.SIGKILL); s.status().Pid == old; {
	}
}

func (s *server) crashKeeper() {
	s.t.Helper()
	old := s.status().KeeperPid
	for s.signal(old, syscall.SIGKILL); s.status().KeeperPid == old; {
	}
}

// mishaps are all that may befall a server without a pane noticing. They expect a pane %1 in a tab.
var mishaps = map[string]func(*server){
	"server killed":     (*server).crashServer,
	"keeper killed":     (*server).crashKeeper,
	"each in turn":      func(s *server) { s.crashKeeper(); s.crashServer(); s.crashKeeper() },
	"server restarted":  func(s *server) { s.ok("server", "restart") },
	"actors that panic": (*server).crashActors,
}

// crashActors goes past the ten panics after which protoactor would by default give an actor up.
func (s *server) crashActors() {
	s.t.Helper()
	workspace := s.field("workspaces.0.id", "ls")
	c := s.client()
	for range 12 {
		for kind, id := range map[string]string{"pane": "1", "tab": "1", "workspace": workspace, "events": "", "holders": "", "panes": "", "root": ""} {
			request[messages.Done](s, c, messages.CrashActor{Kind: kind, ID: id})
		}
	}
}

func acrossMishaps(t *testing.T, test func(c console, mishap func())) {
	t.Parallel()
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			c := bashConsole(t)
			test(c, func() { mishap(c.server) })
		})
	}
}

func TestAPaneIsAsItWas(t *testing.T) {
	acrossMishaps(t, func(c console, mishap func()) {
		c.exec(0, "KEPT=yes; cd /usr; seq 30000")
		c.ok("pane", "resize", c.address, "--cols=70", "--rows=20")
		c.exec(3, "(exit 3)")
		c.ok("tab", "rename", "@1", "first")
		painter := c.programConsole("sh", "-c", `printf 'under\033[?1049h\033[?1h\033[5;9H\033[2mpainted'; exec cat`)
		painter.wait(0, "--text=painted")
		ended := c.programConsole("sh", "-c", "echo last words; exit 9")
		ended.wait(0, "--until=exit")
		c.enter("true")
		c.wait(0, "--until=free", "--changed")
		c.wait(0, "--settled=100")

		looks := [][]string{
			{"ls"}, {"ws", "tree", c.field("workspaces.0.id", "ls")}, {"pane", "ls", "--all"}, {"history", c.address},
			{"capture", c.address, "--scrollback"}, {"capture", c.address, "--plain", "--scrollback"},
			{"capture", painter.address, "--screen"}, {"capture", ended.address, "--plain"},
		}
		var before []string
		for _, look := range looks {
			before = append(before, c.json(0, look...))
		}
		mishap()
		for i, look := range looks {
			if after := c.json(0, look...); after != before[i] {
				c.t.Errorf("%q was %.1500s\nand is %.1500s", look, before[i], after)
			}
		}

		// The mark is where it was: a change that was reported is not news, and one that was not still is.
		c.json(124, "wait", c.address, "--until=free", "--changed", "--timeout=0")
		c.enter("echo $KEPT > $HOME/../kept")
		c.wait(0, "--settled=50")
		mishap()
		c.finished()
		c.holds("kept", "yes\n")
		c.mentions(c.ok("run", "--", "echo", "new"), "new")
	})
}

func TestCallsInFlightCarryOn(t *testing.T) {
	const lines = 200_000
	acrossMishaps(t, func(c console, mishap func()) {
		gate, open := c.gate("gate")
		events := c.background("events", "--json", "--since=0")
		events.until("workspace_created")
		exec := c.background("exec", c.address, "--", "echo once >> count; echo BEGUN; "+gate+"; echo over; (exit 7)")
		c.wait(0, "--text=BEGUN")
		waiter := c.background("wait", c.address, "--until=free")
		// This run is held up by its reader, far from its end.
		run := c.background("run", "--", "sh", "-c", fmt.Sprint("echo once >> runs; seq ", lines))
		run.until("1")

		mishap()
		c.ok("tab", "rename", "@1", "afterwards")
		open()

		if got := exec.finish(); got.Code != 7 || got.Stdout != "BEGUN\nover\n" {
			c.t.Errorf("exec: %+v", got)
		}
		if got := waiter.finish(); got.Code != 0 {
			c.t.Errorf("wait: %+v", got)
		}
		// A keeper's death costs the exit code on a kernel that does not keep it.
		if got := run.finish(); "1\r\n"+got.Stdout != seqOutput(lines) {
			c.t.Errorf("run gave %d bytes, exit %d: %s", len(got.Stdout), got.Code, got.Stderr)
		}
		c.holds("count", "once\n")
		c.holds("runs", "once\n")
		events.until("afterwards")
	})
}

func TestStandardInputCarriesOn(t *testing.T) {
	t.Parallel()
	c := console{server: newServer(t)}
	gate, open := c.gate("gate")
	input := strings.ReplaceAll(seqOutput(100_000), "\r", "")
	source, feed, err := os.Pipe()
	c.must(err)
	defer source.Close()
	run := c.CommandContext(t.Context(), "run", "--stdin", "--", "sh", "-c", "read first; echo $first > copy; echo BEGUN; "+gate+"; cat >> copy")
	run.Stdin = source
	printed, err := run.StdoutPipe()
	c.must(err)
	c.must(run.Start())
	go func() {
		_, _ = io.WriteString(feed, input)
		feed.Close()
	}()
	_, err = printed.Read(make([]byte, 1))
	c.must(err)
	c.address = "%1"
	c.crashServer()
	open()
	c.must(run.Wait())
	c.holds("copy", input)
}

func TestWhatHappensWithNoServerIsNotMissed(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.programConsole("sh", "-c", `pass-gate gate; echo unseen; exit 5`)
	_, open := c.gate("gate")
	pid := s.field("panes.0.pid", "pane", "ls")
	old := s.status()
	s.signal(old.Pid, syscall.SIGSTOP)
	open()
	s.shell("while kill -0 " + pid + " 2>/dev/null; do sleep 0.01; done")
	s.signal(old.Pid, syscall.SIGKILL)
	c.has(c.wait(0, "--until=exit"), "exit_code", "5")
	c.mentions(c.capture("--plain"), "unseen")
}

func TestAChangeThatWasAcknowledgedSurvivesTheDeathOfBoth(t *testing.T) {
	c := bashConsole(t)
	c.ok("split", c.address, "--v", "--ratio=0.3")
	c.exec(0, "cd /usr")
	c.ok("run", "--", "true")
	workspace := c.field("workspaces.0.id", "ls")
	c.ok("tab", "rename", "@1", "last")
	tree := c.field("tabs.0", "ws", "tree", workspace)
	status := c.status()
	c.signal(status.KeeperPid, syscall.SIGSTOP)
	c.signal(status.Pid, syscall.SIGSTOP)
	c.signal(status.KeeperPid, syscall.SIGKILL)
	_ = syscall.Kill(status.Pid, syscall.SIGKILL) // The kernel may have hung it up already.
	c.must(daemon.AwaitExit(c.dir()))

	c.mentions(c.exits(1, "ls").Stderr, "server start")
	c.ok("server", "start")
	c.has(c.json(0, "ws", "tree", workspace), "tabs.0", tree)
	c.ok("ws", "start", workspace)
	c.prints("pwd", "/usr")
	if next := c.pane(); next != "%4" {
		t.Errorf("the next pane is %s", next)
	}
}

func TestAPaneThatWasBeingClosedDoesNotComeBack(t *testing.T) {
	c := bashConsole(t)
	doomed := c.programConsole("cat")
	pid := c.field("panes.1.pid", "pane", "ls")
	// This is the state between a tab's leaving the database and its panes' being closed.
	c.editDatabase(`DELETE FROM panes WHERE id = 2; DELETE FROM tabs WHERE id NOT IN (SELECT tab FROM panes)`)
	c.crashServer()
	c.has(c.json(0, "pane", "ls", "--all"), "panes.len", "1")
	c.exits(1, "capture", doomed.address)
	c.shell("while kill -0 " + pid + " 2>/dev/null; do sleep 0.01; done")
}

func TestEventNumbersKeepRisingAfterAStop(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.ok("ws", "new", "one")
	seq := field(t, s.background("events", "--json", "--since=0").until("one"), "layout.seq")
	s.ok("server", "restart", "--hard")
	s.ok("ws", "new", "two")
	events := s.background("events", "--json", "--since", seq)
	events.until("layout_resync")
	before, _ := strconv.Atoi(seq)
	if after, _ := strconv.Atoi(field(t, events.until("two"), "layout.seq")); after <= before {
		t.Errorf("event %d came after %d", after, before)
	}
}

func TestAMistakeInTheSettingsDoesNotKeepACrashedServerDown(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.write(filepath.Join("config", "config.toml"), "cols = 'wide'\n")
	s.crashServer()
	if notices := s.status().Notices; len(notices) != 1 || !strings.Contains(notices[0], "cols") {
		t.Errorf("notices: %q", notices)
	}
	s.ok("run", "--", "true")
}
