package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tty7/internal/daemon"
	"tty7/messages"
	"tty7/ptyio/proc"
)

// scriptLimit turns a script that hangs into a failure.
const scriptLimit = 90 * time.Second

// shell runs a bash script, which must succeed, under any wrapper that is given.
func (s *server) shell(script string, wrapper ...string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), scriptLimit)
	defer cancel()
	argv := append(wrapper, "bash", "-ec", script)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func TestFiveStartsAtOnceGiveOneServer(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	for range 3 {
		answers := make([]string, 5)
		var all sync.WaitGroup
		for i := range answers {
			all.Go(func() { answers[i] = s.Run("server", "start", "--json").Stdout })
		}
		all.Wait()
		pid, text := s.field("pid", "status"), strings.Join(answers, "")
		if strings.Count(text, `"pid":`+pid) != 5 || strings.Count(text, `"started":true`) != 1 {
			t.Errorf("server %s, and the starts said %q", pid, answers)
		}
		s.ok("server", "stop")
	}
}

func TestLongAndOddConfigDirectories(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	long := filepath.Join(s.Dir, "é ?#%41'$x"+strings.Repeat("d", 200))
	got := s.shell(`
		for n in 1 2; do export TTY7_CONFIG_DIR=$1$n; tty7 -q server start; tty7 -q new --name w$n; done
		for n in 1 2; do
			export TTY7_CONFIG_DIR=$1$n
			tty7 -q server restart
			tty7 exec %1 -- 'tty7 ls' | grep -o ' w[0-9] '
			tty7 -q server stop
		done`, "bash", "-c", `exec "$@" bash "$0"`, long)
	if got != " w1 \n w2 \n" {
		t.Errorf("got %q", got)
	}
}

func TestCtrlCWorksHoweverTheServerWasStarted(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.shell("nohup tty7 server start & wait")
	for range 2 {
		c := s.programConsole("sh", "-c", "echo ready; exec sleep 99")
		c.wait(0, "--text=ready")
		c.send("--key", "C-c")
		c.has(c.wait(0, "--until=exit"), "exit_code", "130")
		s.crashKeeper()
	}
}

func TestSIGTERMStopsAForegroundServerCleanly(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	foreground := s.background("server", "start", "--foreground")
	s.shell("until tty7 status; do sleep 0.01; done")
	s.exits(1, "server", "start", "--foreground")
	s.signal(foreground.Process.Pid, syscall.SIGHUP)
	c := s.shellConsole("bash")
	c.exec(0, "cd /usr; trap '' HUP")
	var listed messages.Panes
	s.decode(&listed, "pane", "ls")
	events := s.background("events", "--since=0")
	events.until("workspace_created")

	s.signal(foreground.Process.Pid, syscall.SIGTERM)
	if got := foreground.finish(); got.Code != 0 || proc.Alive(*listed.Panes[0].Pid) {
		t.Errorf("the shell is left, or else: %+v", got)
	}
	if got := events.finish(); got.Code != 1 || !strings.Contains(got.Stderr, "stopped") {
		t.Errorf("events: %+v", got)
	}
	s.must(daemon.AwaitExit(s.dir()))
	s.ok("server", "start")
	s.ok("ws", "start", *listed.Panes[0].Workspace)
	c.prints("pwd", "/usr")
}

func TestStoppingAndStartingAWorkspaceAtOnce(t *testing.T) {
	c := bashConsole(t)
	workspace := c.field("workspaces.0.id", "ls")
	for range 10 {
		stop := c.background("ws", "stop", workspace)
		c.ok("ws", "start", workspace)
		stop.finish()
		c.ok("ws", "start", workspace)
		c.prints("echo alive", "alive")
	}
}

func TestClosingAPaneThatNeverWas(t *testing.T) {
	c := bashConsole(t)
	c.has(c.json(1, "pane", "close", "%99999", c.address), "failed", "[99999]", "closed", "[1]")
}

func TestTheLogRotates(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.must(os.WriteFile(s.dir().Log(), []byte(strings.Repeat("old\n", 5<<20/4)), 0o600))
	s.crashServer()
	kept, _ := filepath.Glob(filepath.Join(s.dir().Private(), "server-*.log"))
	if log := s.Log(); len(kept) != 1 || strings.Contains(log, "old\n") || !strings.Contains(log, "serving") {
		t.Errorf("old logs: %q; the log has %d bytes", kept, len(log))
	}
}
