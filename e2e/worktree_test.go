package e2e

import (
	"fmt"
	"strings"
	"testing"

	"tty7/messages"
)

func TestASetupCarriesOnAcrossARestartAndACrash(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	repo := s.newRepository()
	s.write("repo/.tty7/setup", "#!/bin/sh\necho ran >>\"$HOME/runs\"; echo $TTY7_WORKTREE_NAME >\"$HOME/begun\"; read go <\"$HOME/go\"\n")
	s.bash(s.Home, "mkfifo begun go")
	making := s.background("worktree", "new", "--repo", repo)
	if name := string(s.read(s.Home + "/begun")); name != "worker-1\n" {
		t.Errorf("the setup had the name %q", name)
	}
	s.ok("server", "restart")
	s.crashServer()
	s.bash(s.Home, "echo >go")
	if got := making.finish(); got.Code != 0 || string(s.read(s.Home+"/runs")) != "ran\n" {
		t.Errorf("worktree new: %+v, after %q", got, s.read(s.Home+"/runs"))
	}
	c := console{server: s}
	c.has(c.json(0, "worktree", "ls", "--repo", repo), "worktrees.len", "1", "worktrees.0.status", "null", "worktrees.0.panes.len", "1")
}

func TestTheOriginalsWorktreeFlags(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	repo := s.newRepository()
	kept := s.pane("--name=host", "--", "cat")
	var made messages.WorktreeMade
	s.decode(&made, "worktree", "new", "w", "--branch=topic", "--from=HEAD", "--no-setup", "--ws=host", "--repo", repo)
	c := console{s, fmt.Sprint("%", made.Pane)}
	c.prints(`git branch --show-current; echo $TTY7_WORKTREE_NAME $((TTY7_PORT % 10)); test $TTY7_WORKTREE_PATH = "$PWD"`, "topic\nw 0")
	c.has(c.json(0, "worktree", "ls", "--repo", repo), "worktrees.0.pane", fmt.Sprint(made.Pane))
	s.pane(made.Path, "--", "cat")

	s.ok("worktree", "rm", made.Path, "--close-panes", "--repo", repo)
	c.has(c.json(0, "pane", "ls"), "panes.len", "1", "panes.0.pane", kept[1:])
	if left := s.bash(repo, "git branch --list topic"); left != "" {
		t.Errorf("left %q", left)
	}
}

// slowSetup has the next setup wait until finish is called. begun returns once it does.
func (s *server) slowSetup() (begun, finish func()) {
	s.write("repo/.tty7/setup", "#!/bin/sh\ncd; if mkdir once; then echo $$ >begun; read go <go; fi 2>/dev/null\n")
	s.bash(s.Home, "mkfifo begun go")
	return func() { s.write("setup.pid", string(s.read(s.Home+"/begun"))) }, func() { s.bash(s.Home, "echo >go") }
}

func TestARemovalWaitsForASetup(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	repo := s.newRepository()
	begun, finish := s.slowSetup()
	making := s.background("worktree", "new", "a", "--repo", repo)
	begun()
	removing := s.background("worktree", "rm", "a", "--repo", repo)
	s.ok("worktree", "new", "other", "--repo", repo)
	if status := s.field("worktrees.0.status", "worktree", "ls", "--repo", repo); status != "setting up" {
		t.Errorf("its status is %s", status)
	}
	s.write("repo/tty7.toml", `pane = [{ name = "web", run = "cat" }]`)
	s.refuses("is unfinished", "up", repo+"/.tty7/worktrees/a")
	finish()
	if made, removed := making.finish(), removing.finish(); made.Code != 0 || removed.Code != 0 {
		t.Fatalf("new: %+v\nrm: %+v", made, removed)
	}
	s.ok("worktree", "new", "a", "--repo", repo)
}

func TestAWorktreeThatACrashLeftUnfinishedIsKept(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	repo := s.newRepository()
	begun, _ := s.slowSetup()
	making := s.background("worktree", "new", "a", "--repo", repo)
	begun()
	s.suspend(making.Process.Pid)
	s.crashServer()
	s.must(making.Process.Kill())
	s.write("repo/.tty7/worktrees/a/work", "mine")
	s.ok("worktree", "new", "other", "--repo", repo)
	if got := s.exits(1, "worktree", "new", "a", "--repo", repo); !strings.Contains(got.Stderr, "unfinished") {
		t.Errorf("got %+v", got)
	}
	s.ok("worktree", "rm", "a", "--force", "--repo", repo)
	if got := s.bash(repo, `git show refs/tty7/trash/a:work; ! kill -0 $(cat ../setup.pid) 2>/dev/null`); got != "mine" {
		t.Errorf("saved %q", got)
	}
}

func TestDownEndsAnUpThatIsWaiting(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	file := s.write("tty7.toml", `pane = [
		{ name = "first" },
		{ name = "step", run = "trap 'exit 0' INT; echo begun; cat", ready.exit = 0 },
		{ name = "next", run = "cat", after = ["step"] }]`)
	up := s.background("up", file)
	up.until("first")
	s.ok("wait", "%step", "--text=begun", "--since=0", "--timeout=60")
	s.ok("down", file)
	if got := up.finish(); got.Code != 1 || !strings.Contains(got.Stderr, "taken down") || s.field("panes", "pane", "ls", "--all") != "[]" {
		t.Errorf("up: %+v, and it left %s", got, s.ok("pane", "ls", "--all"))
	}
}

func TestUpBeginsNothingAfterItsTimeout(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	file := s.write("tty7.toml", `pane = [{ name = "job", run = "echo ran >>runs", ready.exit = 0 }]`)
	resume := s.suspend(s.status().KeeperPid)
	s.exits(124, "up", file, "--timeout=0.3")
	resume()
	s.ok("down", file) // This waits for the start that was in progress.
	s.ok("up", file)
	if runs := string(s.read(s.Dir + "/runs")); runs != "ran\n" {
		t.Errorf("it left %q", runs)
	}
}
