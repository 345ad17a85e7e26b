package e2e

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tty7/e2e/rig"
	"tty7/internal/deadline"
	"tty7/messages"
)

// These are races and stalls that only an owner of the work prevents.

func TestStartingAWorkspaceThatIsBeingRemovedLeavesNoOrphan(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.client()
	launch := messages.Launch{Argv: []string{"true"}, Shell: "/bin/cat", Env: s.Env}
	for range 4 {
		id := request[messages.WorkspaceMade](s, c, messages.NewWorkspace{}).ID
		for range 12 {
			request[messages.TabMade](s, c, messages.NewTab{Workspace: id, Launch: launch})
		}
		s.ok("ws", "stop", id)
		racing := []*background{s.background("ws", "start", id), s.background("tab", "new", id, "--", "cat")}
		s.ok("ws", "rm", id)
		for _, b := range racing {
			if got := b.finish(); got.Code != 0 && !strings.Contains(got.Stderr, "no workspace") {
				t.Errorf("%q: %+v", b.Args, got)
			}
		}
		if left := s.status().Panes; left != 0 {
			t.Fatalf("%d panes live on", left)
		}
	}
}

func TestListsDoNotWaitForAWrite(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.pane("--name=a")
	db, err := sql.Open("sqlite", s.dir().Database()+"?_pragma=busy_timeout(60000)")
	s.must(err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	_, err = db.Exec("BEGIN IMMEDIATE")
	s.must(err)
	renaming := s.background("ws", "rename", "a", "x")
	for _, list := range [][]string{{"ls"}, {"pane", "ls"}, {"tab", "ls", "a"}, {"ws", "tree", "a"}, {"agents"}} {
		s.ok(list...)
	}
	_, err = db.Exec("ROLLBACK")
	s.must(err)
	// A list that had waited for the write would have done so until the write gave up.
	if got := renaming.finish(); got.Code != 0 {
		t.Errorf("rename: %+v", got)
	}
}

func TestAPaneThatIsSlowToParseHoldsUpNobody(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	// Each of these repaints a million cells, so parsing them all would take minutes.
	s.write("slow", strings.Repeat("\x1b#8", 300_000)+"parsed")
	slow := s.pane(s.Dir, "--cols=1000", "--rows=1000", "--", "sh", "-c", "cat slow; cat")
	s.exits(124, "wait", slow, "--text=parsed", "--timeout=0.2")
	s.ok("pane", "ls")
	s.ok("agents")
	s.exits(124, "wait", slow, "--text=parsed", "--timeout=0")
	s.ok("send", slow, "--key=C-c")
	s.ok("pane", "close", slow)
}

func TestRemovedFilesAreMadeAgain(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"socket", "lock", "state.db", "state.db-wal", ""} {
		t.Run(name, func(t *testing.T) {
			c := bashConsole(t)
			c.exec(0, "KEPT=yes")
			c.ok("ws", "new", "second")
			old, err := os.FindProcess(c.status().Pid)
			c.must(err)
			c.must(os.RemoveAll(filepath.Join(c.dir().Private(), name)))
			gone, _ := deadline.Poll(t.Context(), rig.CommandTimeout, func() bool {
				return old.Signal(syscall.Signal(0)) != nil && c.Run("status").Code == 0
			})
			if !gone {
				t.Fatal("nothing was made again")
			}
			c.prints("echo $KEPT", "yes")
			c.shellConsole("bash").prints("echo new", "new")
			c.has(c.json(0, "server", "stop"), "stopped", "true")
			c.ok("server", "start")
			c.has(c.json(0, "ls"), "workspaces.len", "3")
		})
	}
}

func TestACallerWaitsForARemovedSocket(t *testing.T) {
	c := bashConsole(t)
	c.must(os.Remove(c.dir().Socket()))
	c.prints("echo here", "here")
}

func TestAKeeperRemovesOnlyItsOwnSocket(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	old := s.status()
	oldLock, err := os.Open(s.dir().Lock())
	s.must(err)
	defer oldLock.Close()
	s.signal(old.Pid, syscall.SIGSTOP) // so that it cannot take the new directory first
	s.must(os.RemoveAll(s.ConfigDir))
	s.ok("server", "start")
	s.signal(old.Pid, syscall.SIGCONT)
	s.signal(old.KeeperPid, syscall.SIGTERM)
	s.must(syscall.Flock(int(oldLock.Fd()), syscall.LOCK_SH))
	if _, err := os.Stat(s.dir().Socket()); err != nil {
		t.Error(err)
	}
}

func TestStopEndsAServerThatIsFrozen(t *testing.T) {
	t.Parallel()
	for _, frozen := range []string{"pid", "keeper_pid"} {
		t.Run(frozen, func(t *testing.T) {
			c := bashConsole(t)
			pid, _ := strconv.Atoi(c.field(frozen, "status"))
			c.signal(pid, syscall.SIGSTOP)
			c.has(c.json(0, "server", "stop"), "stopped", "true")
			c.has(c.json(0, "server", "start"), "started", "true")
		})
	}
}

func TestADirectoryOfAnotherMachineIsRefused(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/server/host", "elsewhere")
	s.refuses("give this machine its own", "server", "start")
}

func TestOneGuardCoversEveryRequest(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", "guard = true\n")
	s.ok("server", "start")
	other, inside := s.shellConsole("bash"), s.shellConsole("bash")
	s.ok("ws", "rename", s.field("workspaces.0.id", "ls"), "theirs")
	s.ok("machine", "connect", "--name=self", "--via=env")
	// A mistake in the file must not turn the guard off at the next crash.
	s.write("config/config.toml", "guard = true\ncolour = 1\n")
	s.crashServer()
	other.enter("true")
	for _, verb := range []string{"split %1 --h", "ws detach theirs", "tab rename @1 x", "ws rename theirs x", "-m self send %1 x"} {
		inside.mentions(inside.exec(1, "tty7 "+verb), "guard is on")
	}
	inside.mentions(inside.exec(0, "setsid -f sh -c 'sleep 0.1; tty7 send %1 x' 2>&1 | cat"), "guard is on")
	inside.exec(0, "tty7 wait %1 --until=free --changed && tty7 capture %1 && tty7 split --h -- true")
	other.finished()
}

func TestInputWaitsForAMessageToBeEntered(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	c := console{s, s.pane("--env=FAKE_ECHO=1", "--", "codex")} // Its Enter comes a while after the text.
	s.turn("idle", "wait", c.address, "--until", "idle")
	prompt := s.background("prompt", c.address, "first", "--wait", longEnough)
	c.wait(0, "--screen", "--text=first")
	c.send(" STRAY")
	if got := prompt.finish(); got.Code != 0 {
		t.Errorf("prompt: %+v", got)
	}
	if got := string(s.read(s.Home + "/messages-1")); strings.TrimSpace(got) != "first" {
		t.Errorf("the agent was given %q", got)
	}
}

func TestASendFailsBehindInputThatARunNeverRead(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	run := s.Command("run", "--stdin", "--", "sh", "-c", "echo ready; exec sleep 200")
	run.Stdin = strings.NewReader(strings.Repeat("unread\n", 300_000))
	printed, err := run.StdoutPipe()
	s.must(errors.Join(err, run.Start()))
	_, _ = printed.Read(make([]byte, 1))
	s.must(run.Process.Kill())
	_ = run.Wait()
	s.exits(1, "send", "%1", strings.Repeat("more\n", 20_000))
}
