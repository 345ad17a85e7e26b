// Package git gives each worker its own checkout, through the real git.
//
// Worktree NAME is by default on branch NAME, in .tty7/worktrees/NAME of the main checkout.
// What tty7 remembers of it is in the repository's git config, under tty7.NAME.
// Removing one never loses a commit, or a file that git would track.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	home = ".tty7/worktrees"
	// lockRetry is how often a caller tries again while another changes the repository.
	lockRetry = 20 * time.Millisecond
	// pipeGrace is how long a child's output is awaited after it exits, in case it left a daemon holding the pipe.
	pipeGrace = time.Second
)

// Repo is a git repository, as seen from one of its checkouts.
type Repo struct {
	checkout string // the one that the caller is in
	root     string // the main one
	gitDir   string // shared by all of them
	env      []string
}

// Worktree is one of tty7's worktrees.
type Worktree struct {
	Name, Path string
	Branch     string // empty if its HEAD is detached
	Workspace  string // the id of the workspace that was opened on it
	Tab        string // or the id of the tab, if it was opened in a workspace that is not its own
	head, base string
	ownBranch  string // the one that was made for it
	pending    *flock.Flock
	locked     bool
	missing    bool // its directory was deleted behind git's back
}

// Open finds the repository that dir is in. git and the setup script run with env.
func Open(ctx context.Context, dir string, env []string) (*Repo, error) {
	// A caller inside a git hook has these set for its own checkout.
	r := &Repo{env: slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})}
	found, err := r.git(ctx, dir, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--git-dir")
	places := strings.Split(found, "\n")
	if err != nil || len(places) != 3 {
		return nil, fmt.Errorf("no git checkout at %s; run this inside one or pass --repo (%w)", dir, cmp.Or(err, errors.New("git 2.31 or later is needed")))
	}
	r.checkout, r.root, r.gitDir = places[0], places[0], places[1]
	if linked := places[2] != r.gitDir; linked {
		listing, err := r.git(ctx, dir, "worktree", "list", "--porcelain")
		if err != nil {
			return nil, err
		}
		first, _, _ := strings.Cut(listing, "\n")
		r.root = strings.TrimPrefix(first, "worktree ")
	}
	return r, nil
}

// List gives tty7's worktrees, by name.
func (r *Repo) List(ctx context.Context) ([]Worktree, error) {
	listing, err := r.git(ctx, r.root, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	config, _ := r.git(ctx, r.root, "config", "--local", "--get-regexp", `^tty7\.`) // fails if there are none
	settings := fields(config)
	var all []Worktree
	for block := range strings.SplitSeq(listing, "\n\n") {
		facts := fields(block)
		name, ours := strings.CutPrefix(facts["worktree"], filepath.Join(r.root, home)+"/")
		if !ours {
			continue
		}
		w := Worktree{
			Name: name, Path: facts["worktree"], Branch: strings.TrimPrefix(facts["branch"], "refs/heads/"), head: facts["HEAD"],
			Workspace: settings["tty7."+name+".workspace"], base: settings["tty7."+name+".base"],
			Tab: settings["tty7."+name+".tab"], ownBranch: cmp.Or(settings["tty7."+name+".branch"], name),
		}
		_, w.locked = facts["locked"]
		_, w.missing = facts["prunable"]
		all = append(all, w)
	}
	slices.SortFunc(all, func(a, b Worktree) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

// fields reads lines that each hold a key, a space and a value.
func fields(text string) map[string]string {
	found := map[string]string{}
	for line := range strings.SplitSeq(text, "\n") {
		key, value, _ := strings.Cut(line, " ")
		found[key] = value
	}
	return found
}

// Find gives one worktree, by its name or its absolute path.
func (r *Repo) Find(ctx context.Context, name string) (Worktree, error) {
	all, err := r.List(ctx)
	path, _ := filepath.EvalSymlinks(name)
	if at := slices.IndexFunc(all, func(w Worktree) bool { return w.Name == name || w.Path == cmp.Or(path, name) }); at >= 0 {
		return all[at], nil
	}
	return Worktree{}, cmp.Or(err, fmt.Errorf("no worktree %q in %s; `tty7 worktree ls` lists them", name, r.root))
}

// Progress counts the commits that the main checkout lacks, and says whether anything is uncommitted.
func (r *Repo) Progress(ctx context.Context, w Worktree) (ahead int, dirty bool, err error) {
	count, err := r.git(ctx, r.root, "rev-list", "--count", "--ignore-missing", w.head, "--not", "HEAD", cmp.Or(w.base, "HEAD"), "--")
	if err != nil {
		return 0, false, err
	}
	if ahead, err = strconv.Atoi(count); err != nil || w.missing {
		return ahead, false, err
	}
	dirty, err = r.dirty(ctx, w.Path)
	return ahead, dirty, err
}

// dirty takes no lock on the index, which would make a worker's own commit fail.
func (r *Repo) dirty(ctx context.Context, dir string) (bool, error) {
	changes, err := r.git(ctx, dir, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return changes != "", err
}

// SetPlace remembers the worktree's Tab or, if it has none, its Workspace.
func (r *Repo) SetPlace(ctx context.Context, w Worktree) error {
	key, id := "workspace", w.Workspace
	if w.Tab != "" {
		key, id = "tab", w.Tab
	}
	ctx = context.WithoutCancel(ctx) // the worker is running by now
	unlock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_, err = r.git(ctx, r.root, "config", "--local", "tty7."+w.Name+"."+key, id)
	return err
}

// lock makes changes to the repository take turns, since git fails where it finds another at work.
func (r *Repo) lock(ctx context.Context) (unlock func(), err error) {
	file := flock.New(filepath.Join(r.gitDir, "tty7.lock"))
	if _, err := file.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}

func (r *Repo) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	cmd.Env, cmd.WaitDelay = slices.Clone(r.env), pipeGrace
	return cmd
}

func (r *Repo) git(ctx context.Context, dir string, args ...string) (string, error) {
	return output(r.command(ctx, dir, args...))
}

// output runs git and gives what it printed, or its complaint as the error.
func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		err = fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(failed.Stderr), []byte("fatal: ")))
	} else if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return strings.TrimSuffix(string(printed), "\n"), err
}
