package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"tty7/messages"
)

func TestARestartDuringASetupLeavesNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	repo := s.newRepository()
	s.write("repo/.tty7/setup", "#!/bin/sh\necho $TTY7_WORKTREE_NAME >\"$HOME/begun\"; exec sleep 100\n")
	s.must(syscall.Mkfifo(s.Home+"/begun", 0o600))
	making := s.background("worktree", "new", "w", "--setup", "--repo", repo)
	if name := string(s.read(s.Home + "/begun")); name != "w\n" {
		t.Errorf("the setup had the name %q", name)
	}
	s.ok("server", "restart")
	if got := making.finish(); got.Code != 1 || !strings.Contains(got.Stderr, "was not made") {
		t.Errorf("worktree new: %+v", got)
	}
	if left := s.bash(repo, "git branch --list w; ls .tty7/worktrees"); left != "" {
		t.Errorf("left %q", left)
	}
	s.ok("worktree", "new", "w", "--repo", repo)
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
