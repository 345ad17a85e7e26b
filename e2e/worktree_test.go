package e2e

import (
	"fmt"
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
