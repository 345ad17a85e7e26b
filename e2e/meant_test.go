package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestSendToANameThatNoPaneHas(t *testing.T) {
	c := bashConsole(t)
	for _, flag := range []string{"--enter", "--key C-c", "--stdin </dev/null"} {
		c.mentions(field(t, c.exec(1, "tty7 send %web --json "+flag), "output"), "no_pane")
	}
	c.prints(`tty7 send --enter -- %web; read line; echo "<$line>"`, "%web\n<%web>")
}

func TestCloseExitedKeepsToTheCallersWorkspace(t *testing.T) {
	c := bashConsole(t)
	near, far := "%"+c.field("pane", "split", c.address, "--v", "--", "true"), c.pane("--", "true")
	c.ok("wait", near, "--until=exit")
	c.ok("wait", far, "--until=exit")
	c.has(field(t, c.exec(0, "tty7 pane close --exited --json"), "output"), "closed.len", "1", "closed.0", near[1:])
	c.has(field(t, c.exec(0, "tty7 pane close --exited --all --json"), "output"), "closed.len", "1", "closed.0", far[1:])
}

func TestUpStartsNothingAfterItsTimeout(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.write("tty7.toml", "[[pane]]\nname = \"late\"\nrun = \"touch ran; sleep 99\"\n")
	keeper := s.status().KeeperPid
	s.signal(keeper, syscall.SIGSTOP)
	result := s.Run("up", "--timeout=0.2")
	s.signal(keeper, syscall.SIGCONT)
	if result.Code != 124 {
		t.Errorf("got %+v", result)
	}
	s.ok("run", "--", "true") // The keeper takes requests in order.
	if _, err := os.Stat(filepath.Join(s.Dir, "ran")); err == nil || s.field("panes.len", "pane", "ls") != "0" {
		t.Errorf("the pane began late: %s", s.ok("pane", "ls"))
	}
}
