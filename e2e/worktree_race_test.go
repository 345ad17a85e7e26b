package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"tty7/messages"
)

var (
	raceSeed  = flag.Uint64("worktree-seed", 1, "the seed of the race of worktree verbs")
	raceSteps = flag.Int("worktree-steps", 14, "how many steps each caller in that race takes")
)

// refusals are what a verb may say when another caller has got there first.
var refusals = regexp.MustCompile(`already exists|no worktree|uncommitted work|nothing was merged|taken down|being removed|was closed|` +
	`no such file|is a directory|cannot start in|no tty7.toml|before it was ready|is unfinished|left unfinished`)

// A worktreeRace is three callers who work on two worktrees while the server is killed under them.
type worktreeRace struct {
	*server
	repo string
	lock sync.Mutex
	// written holds the text of each file that has been put in a worktree.
	written []string
	// made counts, by name, the worktrees that were said to be made less those that were said to be removed.
	made map[string]int
	// cutOff counts, by name, the kills during a `new`. Each may leave an unfinished worktree, which an `rm` can
	// remove before the `new` comes again.
	cutOff map[string]int
	kills  atomic.Int64
}

func TestWorktreeVerbsRaceWithServerKills(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	r := &worktreeRace{server: s, repo: s.newRepository(), made: map[string]int{}, cutOff: map[string]int{}}
	s.write("repo/.tty7/check", "#!/bin/sh\n! ls | grep bad && git rev-parse HEAD >>\"$HOME/checked\"\n")
	s.write("repo/.tty7/setup", "#!/bin/sh\n")
	s.write("repo/tty7.toml", `pane = [{ name = "web", run = "echo up; exec cat", ready.text = "up" }]`)
	s.write("repo/.gitignore", "*.log\n")
	s.bash(r.repo, "git add .; git commit -qm scripts; git rev-list HEAD >~/checked")

	var callers sync.WaitGroup
	for caller := range uint64(3) {
		callers.Go(func() {
			random := rand.New(rand.NewPCG(*raceSeed, caller))
			for step := range *raceSteps {
				r.step(random, fmt.Sprintf("text-%d-%d", caller, step))
			}
		})
	}
	callers.Wait()

	var left messages.Worktrees
	s.decode(&left, "worktree", "ls", "--repo", r.repo)
	for _, w := range left.Worktrees {
		r.call(w.Name, "worktree", "rm", w.Name, "--discard", "--repo", r.repo)
	}
	for name, made := range r.made {
		if made > 0 || -made > r.cutOff[name] {
			t.Errorf("the answers do not add up: %v, with %v cut off", r.made, r.cutOff)
		}
	}
	if rest := s.bash(r.repo, `git status --porcelain; git worktree list | tail -n +2; ls .tty7/worktrees; tty7 pane ls --all --json; tty7 ls --json`); rest != `{"panes":[],"orphans":0}`+"\n"+`{"workspaces":[]}`+"\n" {
		t.Errorf("left\n%s", rest)
	}
	if unchecked := s.bash(r.repo, "git reflog --format=%H main | grep -vxFf ~/checked || true"); unchecked != "" {
		t.Errorf("main moved to commits that were not checked:\n%s", unchecked)
	}
	found := s.bash(r.repo, "git log --all --patch -m; find .git/tty7 -type f -path '*/kept/*' -exec cat {} +")
	for _, text := range r.written {
		if !strings.Contains(found, text) {
			t.Errorf("%q is lost", text)
		}
	}
}

func (r *worktreeRace) step(random *rand.Rand, word string) {
	name := []string{"a", "b"}[random.IntN(2)]
	path := filepath.Join(r.repo, ".tty7/worktrees", name)
	// The link puts a whole file there, or fails.
	file := word + []string{".txt", ".txt", ".txt", ".txt", ".log", ".bad"}[random.IntN(6)]
	if source := r.write(file, word+"\n"); os.Link(source, filepath.Join(path, file)) == nil {
		r.lock.Lock()
		r.written = append(r.written, word+"\n")
		r.lock.Unlock()
	}
	if random.IntN(5) == 0 {
		var status messages.Status
		r.decode(&status, "status")
		_ = syscall.Kill(status.Pid, syscall.SIGKILL) // Another caller may just have done so.
		r.kills.Add(1)
	}
	switch strategy := []string{"--squash", "--rebase", "--commit"}[random.IntN(3)]; random.IntN(8) {
	case 0, 1:
		r.call(name, "worktree", "new", name, "--repo", r.repo)
	case 2, 3:
		r.call(name, "worktree", "merge", name, "--commit", strategy, "--repo", r.repo)
	case 4:
		r.call(name, "worktree", "rm", name, "--discard", "--repo", r.repo)
	case 5, 6:
		r.call(name, "up", path)
	default:
		r.call(name, "down", path)
	}
}

// call runs a verb. One that hung would be killed, and so fail for its exit code.
func (r *worktreeRace) call(name string, args ...string) {
	kills := r.kills.Load()
	result := r.Run(args...)
	r.t.Logf("%s: %d %s", args[:min(3, len(args))], result.Code, result.Stderr)
	if result.Code != 0 && (result.Code != 1 || !refusals.MatchString(result.Stderr)) {
		r.t.Errorf("%q: %+v", args, result)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	if args[1] == "new" {
		r.cutOff[name] += int(r.kills.Load() - kills)
	}
	if result.Code == 0 || strings.Contains(result.Stderr, "is left unfinished") {
		r.made[name] += map[string]int{"new": 1, "rm": -1}[args[1]]
	}
}
