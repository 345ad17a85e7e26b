package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tty7/internal/project"
)

const (
	home  = ".tty7/worktrees"
	heads = "refs/heads/"
)

// Repo is a git repository, as seen from one of its checkouts at the last Refresh.
type Repo struct {
	// GitDir is shared by all the checkouts. Root is the main one, or GitDir if there is none.
	GitDir, Root string
	// checkout is the caller's, or else Root.
	checkout string
	bare     bool
	all      []Worktree
	env      []string
}

// Worktree is a checkout. One that tty7 does not manage has only a Name and a Path in its Record.
type Worktree struct {
	Record
	Main, Managed bool
	// Branch is empty if its HEAD is detached, other than by a paused rebase.
	Branch string
	// head is empty before the first commit.
	head             string
	locked, rebasing bool
	// missing says that its directory is gone, and unknown that git has no record of it.
	missing, unknown bool
}

// GitDir finds the shared git directory of the repository that holds dir.
func GitDir(ctx context.Context, dir string, env []string) (string, error) {
	gitDir, err := (&Repo{env: cleanEnv(env)}).git(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return "", fmt.Errorf("no git checkout at %s; run this inside one or pass --repo (%w)", dir, err)
	}
	return gitDir, nil
}

// Open reads the repository of a GitDir, as seen from dir. git runs with env.
func Open(ctx context.Context, gitDir, dir string, env []string) (*Repo, error) {
	r := &Repo{GitDir: gitDir, checkout: project.CheckoutOf(dir), env: cleanEnv(env)}
	return r, r.Refresh(ctx)
}

// OpenSettled is Open for a change. It first waits for any command that a dead server has left running.
func OpenSettled(ctx context.Context, gitDir, dir string, env []string) (*Repo, error) {
	lock, err := (&Repo{GitDir: gitDir}).lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	return Open(ctx, gitDir, dir, env)
}

// Refresh reads the checkouts again.
func (r *Repo) Refresh(ctx context.Context) error {
	list := func() (string, error) {
		return r.git(ctx, r.GitDir, "--git-dir=.", "worktree", "list", "--porcelain", "-z")
	}
	listing, err := list()
	if err != nil { // git fails if it reads a worktree's files just as another git writes them.
		time.Sleep(busyPause)
		listing, err = list()
	}
	if err != nil {
		return err
	}
	r.all, r.bare = nil, false
	for block := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00\x00"), "\x00\x00") {
		facts := fields(block, " ")
		w := Worktree{Branch: strings.TrimPrefix(facts["branch"], heads), Main: r.all == nil && !r.bare}
		if _, bare := facts["bare"]; bare {
			r.bare = true
			continue
		}
		if w.Path, w.Name = facts["worktree"], filepath.Base(facts["worktree"]); strings.Trim(facts["HEAD"], "0") != "" {
			w.head = facts["HEAD"]
		}
		_, w.locked = facts["locked"]
		_, w.missing = facts["prunable"]
		r.all = append(r.all, w)
	}
	r.findRoot(ctx)
	for i := range r.all {
		r.all[i].findRebase()
	}
	return r.readRecords(ctx)
}

// findRoot picks the main checkout. In a bare clone that is the one which has the default branch.
func (r *Repo) findRoot(ctx context.Context) {
	switch {
	case r.bare:
		branch, _ := r.git(ctx, r.GitDir, "--git-dir=.", "symbolic-ref", "--quiet", "HEAD")
		if at := slices.IndexFunc(r.all, func(w Worktree) bool { return heads+w.Branch == branch && !w.missing }); at >= 0 {
			r.all[at].Main = true
		}
	case r.all[0].Path == r.GitDir: // A submodule keeps its git directory apart from its files.
		if adminOf(r.checkout) == r.GitDir {
			r.all[0].Path = r.checkout
		} else if top, err := r.git(ctx, r.GitDir, "rev-parse", "--show-toplevel"); err == nil {
			r.all[0].Path = top
		}
		r.all[0].Name = filepath.Base(r.all[0].Path)
	}
	r.Root = cmp.Or(r.main().Path, r.GitDir)
	if r.at(r.checkout).Path == "" {
		r.checkout = r.Root
	}
}

// findRebase gives a worktree with a paused rebase its branch, as `git status` does.
func (w *Worktree) findRebase() {
	if w.Branch != "" {
		return
	}
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if name, err := os.ReadFile(filepath.Join(adminOf(w.Path), state, "head-name")); err == nil {
			branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(name)), heads)
			if w.rebasing = true; onBranch {
				w.Branch = branch
			}
		}
	}
}

// fields reads the entries of a -z listing that each hold a key, a separator and a value.
func fields(text, separator string) map[string]string {
	found := map[string]string{}
	for _, entry := range splitZ(text) {
		key, value, _ := strings.Cut(entry, separator)
		found[key] = value
	}
	return found
}

// first is the zero Worktree if none matches.
func (r *Repo) first(matches func(Worktree) bool) Worktree {
	if at := slices.IndexFunc(r.all, matches); at >= 0 {
		return r.all[at]
	}
	return Worktree{}
}

func (r *Repo) main() Worktree { return r.first(func(w Worktree) bool { return w.Main }) }

func (r *Repo) at(path string) Worktree {
	return r.first(func(w Worktree) bool { return w.Path == path })
}

// Here is the caller's checkout.
func (r *Repo) Here() (Worktree, error) {
	if w := r.at(r.checkout); w.Path != "" {
		return w, nil
	}
	return Worktree{}, fmt.Errorf("%s is a bare repository; name one of its worktrees", r.GitDir)
}

// List gives tty7's worktrees by name. With all, the main checkout and the others come first.
func (r *Repo) List(all bool) []Worktree {
	var managed, others []Worktree
	for _, w := range r.all {
		switch {
		case w.isTrial():
		case w.Managed:
			managed = append(managed, w)
		case all:
			others = append(others, w)
		}
	}
	slices.SortFunc(managed, func(a, b Worktree) int { return strings.Compare(a.Name, b.Name) })
	return append(others, managed...)
}

// Find gives one of tty7's worktrees by its name or its absolute path. With all it may be any checkout.
func (r *Repo) Find(name string, all bool) (Worktree, error) {
	path := name
	if resolved, err := filepath.EvalSymlinks(name); err == nil && filepath.IsAbs(name) {
		path = resolved
	}
	for _, w := range slices.Backward(r.List(all)) {
		if w.Name == name || w.Path == path {
			return w, nil
		}
	}
	return Worktree{}, fmt.Errorf("no worktree %q in %s; `tty7 worktree ls` lists them", name, r.Root)
}

// home is the directory that holds new worktrees. A bare clone has them beside its other checkouts.
func (r *Repo) home() string {
	if r.bare {
		return filepath.Dir(r.Root)
	}
	return filepath.Join(r.Root, home)
}

// Target is the branch that a checkout's work is for. The main checkout has none.
func (r *Repo) Target(w Worktree) string {
	if w.Main {
		return ""
	}
	return cmp.Or(w.Target, r.main().Branch)
}

// Holds reports that a path is in the worktree.
func (w Worktree) Holds(path string) bool { return strings.HasPrefix(path+"/", w.Path+"/") }
