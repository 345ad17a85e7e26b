package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tty7/e2e/rig"
	"tty7/messages"
)

// newInstallation is a stopped server with its own copy of the programs, in dir.
func newInstallation(t *testing.T, dir string) *server {
	t.Helper()
	bin := filepath.Join(dir, "bin")
	if err := os.CopyFS(bin, os.DirFS(binDir(t))); err != nil {
		t.Fatal(err)
	}
	r, err := rig.New(bin, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closeRig(t, r) })
	return &server{r, t}
}

// install puts a shell script in the place of the server's program, in which $REAL is the true one.
func (s *server) install(script string) {
	s.t.Helper()
	staged := s.write("staged", fmt.Sprintf("#!/bin/sh\nREAL='%s'\n%s\n", filepath.Join(binDir(s.t), "tty7-server"), script))
	s.must(os.Rename(staged, filepath.Join(s.Bin, "tty7-server")))
}

func TestRestartTakesOnlyABuildThatWorks(t *testing.T) {
	t.Parallel()
	s := newInstallation(t, t.TempDir())
	s.ok("server", "start")
	c := s.shellConsole("bash")
	c.exec(0, "KEPT=yes")
	waiter := s.background("wait", c.address, "--until=exit")

	pid := s.status().Pid
	for script, complaint := range map[string]string{
		`exit 3`:                         "exit status 3",
		`echo 'no, sorry' >&2; exit 1`:   "no, sorry",
		`echo hello`:                     "not a tty7 server",
		`echo '{"keeper":9,"memory":1}'`: "--hard",
		`echo '{"keeper":1,"memory":9}'`: "--hard",
	} {
		s.install(script)
		c.mentions(s.exits(1, "server", "restart").Stderr, "running server is kept", complaint)
	}
	if now := s.status().Pid; now != pid {
		t.Errorf("a refused restart replaced server %d with %d", pid, now)
	}

	// One that passes the check and then fails is found out, and no crash afterwards brings it in.
	s.install(`[ $1 = check ] && exec "$REAL" check; exit 4`)
	c.mentions(s.exits(1, "server", "restart").Stderr, "old build", "exit status 4")
	s.crashKeeper()
	s.crashServer()
	c.prints("echo $KEPT", "yes")

	s.install(`echo $1 >> "$HOME/../roles"; exec "$REAL" $1`)
	s.ok("server", "restart")
	c.holds("roles", "check\nserve\n")
	c.prints("echo $KEPT", "yes")
	c.enter("exit")
	if got := waiter.finish(); got.Code != 0 {
		t.Errorf("wait: %+v", got)
	}
}

func TestRestartFailsNoRequest(t *testing.T) {
	const callers, restarts = 3, 8
	c := bashConsole(t)
	over := make(chan struct{})
	var all sync.WaitGroup
	made := make([]int, callers)
	for i := range callers {
		all.Go(func() {
			for {
				select {
				case <-over:
					return
				default:
				}
				if _, err := c.Output("new", "--", "true"); err != nil {
					t.Error(err)
					return
				}
				made[i]++
			}
		})
	}
	for range restarts {
		if _, err := c.Output("server", "restart"); err != nil {
			t.Error(err)
		}
	}
	close(over)
	all.Wait()
	c.has(c.json(0, "pane", "ls", "--all"), "panes.len", fmt.Sprint(1+made[0]+made[1]+made[2]), "orphans", "0")
}

func TestAClientKeepsWorkingAcrossServers(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.client()
	request[messages.WorkspaceMade](s, c, messages.NewWorkspace{})
	s.crashServer()
	request[messages.WorkspaceMade](s, c, messages.NewWorkspace{})
	if count := s.field("workspaces.len", "ls"); count != "2" {
		t.Errorf("%s workspaces", count)
	}
}

func TestBuildsThatDisagreeSayWhy(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	type FromTheFuture struct{}
	for want, frames := range map[string][]messages.Message{
		"speaks protocol":           {messages.Hello{Version: messages.Framing + 1}, messages.GetStatus{}},
		"does not know the request": {messages.Hello{Version: messages.Framing}, FromTheFuture{}},
	} {
		conn := s.dial()
		s.must(messages.Write(conn, frames...))
		reply, err := messages.Read(conn)
		failure, _ := reply.(messages.Failure)
		if failure.Cause != messages.CauseVersion || !strings.Contains(failure.Message, want) || !strings.Contains(failure.Message, "server restart") {
			t.Errorf("got %+v, %v; want %q", reply, err, want)
		}
	}
}

func TestAShellStartsAtOnceAfterItsScriptsAreRemoved(t *testing.T) {
	c := bashConsole(t)
	c.prints("echo first", "first")
	c.must(os.RemoveAll(c.dir().Scripts()))
	c.shellConsole("bash").prints("echo second", "second")
}
