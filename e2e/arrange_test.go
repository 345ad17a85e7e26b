package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tty7/client"
	"tty7/e2e/rig"
)

func TestMovesAreWholeAcrossCrashes(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	shell, c := console{s, s.pane("--name=one")}, s.client()
	cats := []client.Address{client.Address(s.pane("--name=two", "--", "cat")), client.Address(s.pane("--name=three", "--", "cat"))}
	shell.exec(0, "KEPT=yes")
	var mover sync.WaitGroup
	moved, stop := make(chan struct{}), make(chan struct{})
	mover.Go(func() {
		for step := 0; ; step++ {
			options := client.MoveOptions{Beside: cats[step%2]}
			if step%3 == 0 {
				options = client.MoveOptions{Workspace: "one"}
			}
			if _, err := c.MovePane(t.Context(), client.Address(shell.address), options); err != nil {
				continue
			}
			select {
			case moved <- struct{}{}:
			case <-stop:
				return
			default:
			}
		}
	})
	for range 5 {
		<-moved
		s.crashServer()
	}
	close(stop)
	mover.Wait()
	s.checkLayout(c)
	pane, err := c.Pane(t.Context(), client.Address(shell.address))
	s.must(err)
	shell.prints(`echo $KEPT; tty7 tab ls --json | cut -d '"' -f 4`, "yes\n"+*pane.Workspace)
}

func TestRestartsGoOnAcrossACrash(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.Env = append(s.Env, "SECRET=hunter2")
	c := console{s, s.pane("--restart=on-failure", "--", "sh", "-c", `echo >>runs; echo "run $(grep -c '' runs) ${#SECRET}"; exec cat`)}
	s.Env = s.Env[:len(s.Env)-1]
	for run := 1; run <= 3; run++ {
		c.wait(0, "--text", fmt.Sprintf("run %d 7", run))
		pid, err := strconv.Atoi(s.field("panes.0.pid", "pane", "ls"))
		s.must(err)
		// The first dies while no server watches, and the second just before its server does.
		if run == 1 {
			s.signal(s.status().Pid, syscall.SIGKILL)
		}
		s.signal(pid, syscall.SIGKILL)
		if run == 2 {
			s.crashServer()
		}
	}
	c.wait(0, "--regex", `run [45] 7`)
	s.ok("server", "stop")
	files, _ := filepath.Glob(filepath.Join(s.ConfigDir, "*"))
	for _, path := range files {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "hunter2") {
			t.Errorf("%s holds the pane's environment", path)
		}
	}
}

// Release deb02db knows nothing of names or restarts, and must be able to take the database back.
func TestArrangingBesideTheRelease(t *testing.T) {
	t.Parallel()
	old, ours := buildsOf(t, rig.FirstRelease)
	old.ok("server", "start")
	pane := old.pane("--name=shop", "--", "cat")
	ours.ok("server", "restart")
	events := old.background("events", "--since=0")
	console{server: ours}.mentions(ours.exits(1, "pane", "respawn", pane).Stderr, "was not kept")
	ours.ok("pane", "respawn", pane, "--", "sh", "-c", "echo again; exec cat")
	ours.ok("split", pane, "--v", "--name=web", "--", "cat")
	ours.ok("pane", "zoom", "%web")
	ours.ok("ws", "new", "other")
	ours.ok("pane", "move", "%web", "--new-tab", "--ws=other")
	for line := ""; !strings.Contains(line, "tab_created") || !strings.Contains(line, "%2"); {
		if line = events.until(" "); strings.Contains(line, "unknown") {
			t.Errorf("the release's reader got %q", line)
		}
	}
	ours.ok("server", "stop")
	old.ok("server", "start")
	old.ok("pane", "close", pane)
	ours.ok("server", "restart")
	ours.ok("ws", "start", "other")
	ours.ok("send", "%web", "still here", "--enter")
}
