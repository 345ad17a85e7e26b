package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	repositoryFiles = 20_000
	worktreeCount   = 20
	worktreeRounds  = 7
)

// sameDiff is the git that gives what `worktree diff` does, and leaves the index alone too.
const sameDiff = `cp -p "$(git rev-parse --git-path index)" ~/index && export GIT_INDEX_FILE=~/index && git add --all &&
	git diff --binary --full-index $(git merge-base main HEAD) $(git write-tree)`

func init() {
	register(measure{130, "worktrees", "`worktree ls` and `diff` among 20 worktrees of 20,000 files, beside git", measureWorktrees})
}

func measureWorktrees(s *session) ([]row, error) {
	ours, err := s.startTty7()
	if err != nil {
		return nil, err
	}
	repo, files, count := filepath.Join(ours.rig.Dir, "repo"), s.scaled(repositoryFiles, 100), s.scaled(worktreeCount, 2)
	shell := func(script string) *exec.Cmd {
		cmd := exec.CommandContext(s.ctx, "sh", "-ec", script)
		cmd.Dir, cmd.Env = repo, ours.rig.Env
		return cmd
	}
	for i := range files {
		path := filepath.Join(repo, fmt.Sprintf("d%d/f%d", i/50, i))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(strings.Repeat(fmt.Sprintln("a line of file", i), 20)), 0o600); err != nil {
			return nil, err
		}
	}
	// Each worktree has a commit, an edit and a new file, and the target has moved on. The last status, a second
	// after the checkout, spares git from reading every file that is as new as the index.
	_, err = s.output(shell(fmt.Sprintf(`git config --global user.name t; git config --global user.email t@example.com; git config --global gc.auto 0
		git init -q -b main; git add .; git commit -qm first
		for n in $(seq %d); do
			tty7 worktree new w$n
			(cd .tty7/worktrees/w$n; echo $n >>d0/f$n; git commit -qam work; echo $n >>d1/f50; seq 100 >new$n)
		done
		echo later >>d0/f0; git commit -qam later
		sleep 1; for w in .tty7/worktrees/*; do git -C $w status; done`, count)))
	if err != nil {
		return nil, err
	}
	// onceEach is a trial that fails unless the command prints a word once for each worktree.
	onceEach := func(word string, command func() *exec.Cmd) func() (float64, error) {
		return func() (float64, error) {
			elapsed, text, err := s.timed(command())
			if err == nil && strings.Count(text, word) != count {
				err = fmt.Errorf("%q is not there %d times in %.500s", word, count, text)
			}
			return elapsed, err
		}
	}
	list := onceEach("uncommitted", func() *exec.Cmd { return ours.command("worktree", "ls", "--repo", repo) })
	listAfterEditing := func(worktrees string) func() (float64, error) {
		return func() (float64, error) {
			if _, err := s.output(shell(`for w in .tty7/worktrees/` + worktrees + `; do echo more >>$w/d1/f50; done; sleep 0.05`)); err != nil {
				return 0, err
			}
			return list()
		}
	}
	statuses := onceEach("?? new", func() *exec.Cmd {
		return shell(fmt.Sprintf(`printf '%%s\n' .tty7/worktrees/* | xargs -P %d -I @ git -C @ status --porcelain`, runtime.NumCPU()))
	})
	lists, err := interleave(s, worktreeRounds, listAfterEditing("*"), listAfterEditing("w1"), list, statuses)
	if err != nil {
		return nil, err
	}
	theirDiff := func() *exec.Cmd { return shell("cd .tty7/worktrees/w1; " + sameDiff) }
	patch, err := s.output(theirDiff())
	if err != nil {
		return nil, err
	}
	diffs, err := interleave(s, worktreeRounds,
		s.timedCall(func() *exec.Cmd { return ours.command("worktree", "diff", "w1", "--repo", repo) }, patch), s.timedCall(theirDiff, patch))
	if err == nil {
		err = s.awaitRest(ours.processes())
	}
	if err != nil {
		return nil, err
	}
	idle, err := s.cpuShare(ours.processes(), 3*time.Second)
	const peer = "`git status` in each"
	listed := fmt.Sprintf("`worktree ls`, %d worktrees of %s files", count, grouped(files))
	return []row{
		versusSelf(listed, seconds, lists[2], peer, lists[3], target{ratioToOther, atMost, 1.2}),
		versusSelf("The same, after an edit in one", seconds, lists[1], peer, lists[3], target{ratioToOther, atMost, 1.2}),
		versusSelf("The same, after an edit in each", seconds, lists[0], peer, lists[3], target{ratioToOther, atMost, 1.2}),
		versusSelf("`worktree diff`", seconds, diffs[0], "git", diffs[1], target{ratioToOther, atMost, 1.5}),
		versusSelf("CPU with those worktrees idle", percent, []float64{100 * idle}, "none", []float64{0}, target{ownFigure, under, 0.1}),
	}, err
}
