package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const trash = "refs/tty7/trash/"

var identity = []string{"GIT_AUTHOR_NAME=tty7", "GIT_AUTHOR_EMAIL=tty7@localhost", "GIT_COMMITTER_NAME=tty7", "GIT_COMMITTER_EMAIL=tty7@localhost"}

// Removed says what is left of a worktree.
type Removed struct {
	BranchKept bool   // it holds commits that are not merged
	Saved      string // the ref that holds its uncommitted work, if there was any
}

// Remove deletes a worktree and, if it is merged, its branch. Uncommitted work is
// refused or, with force, saved first. vacate must stop whatever works in the
// directory. It is called only once the removal is expected to succeed.
func (r *Repo) Remove(ctx context.Context, w Worktree, force bool, vacate func() error) (removed Removed, err error) {
	if _, err := r.rescue(ctx, w, force); err != nil {
		return removed, err
	}
	// The caller may itself be in the workspace that is about to close.
	ctx = context.WithoutCancel(ctx)
	if err := vacate(); err != nil {
		return removed, err
	}
	// A worker can write, or commit, until the moment it is stopped.
	if w, err = r.Find(ctx, w.Name); err != nil {
		return removed, err
	}
	work, err := r.rescue(ctx, w, force)
	if err != nil {
		return removed, err
	}
	if work != "" {
		removed.Saved = trash + w.Name
		if err := r.keep(ctx, removed.Saved, work); err != nil {
			return removed, err
		}
	}
	removed.BranchKept, err = r.drop(ctx, w)
	return removed, err
}

// Abandon undoes an Add in which no worker has run.
func (r *Repo) Abandon(ctx context.Context, w Worktree) error {
	defer w.Ready()
	_, err := r.drop(context.WithoutCancel(ctx), w)
	return err
}

func (r *Repo) drop(ctx context.Context, w Worktree) (branchKept bool, err error) {
	unlock, err := r.lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	if _, err := r.git(ctx, r.root, "worktree", "remove", "--force", w.Path); err != nil {
		return false, err
	}
	// A name with slashes leaves empty directories.
	for dir := filepath.Dir(w.Name); dir != "."; dir = filepath.Dir(dir) {
		_ = os.Remove(filepath.Join(r.root, home, dir))
	}
	_, _ = r.git(ctx, r.root, "config", "--local", "--remove-section", "tty7."+w.Name) // absent for one that plain git made
	tip, err := r.git(ctx, r.root, "rev-parse", "--verify", "--quiet", "refs/heads/"+w.ownBranch)
	if err != nil {
		return w.Branch != "", nil // the worker renamed it
	}
	_, notMerged := r.git(ctx, r.root, "merge-base", "--is-ancestor", tip, "HEAD")
	if notMerged != nil && (tip != w.base || r.holders(ctx, tip) < 2) {
		return true, nil
	}
	_, inUse := r.git(ctx, r.root, "branch", "--quiet", "-D", w.ownBranch)
	return inUse != nil, nil
}

// holders counts the refs from which a commit can be reached, up to two.
func (r *Repo) holders(ctx context.Context, commit string) int {
	refs, _ := r.git(ctx, r.root, "for-each-ref", "--count=2", "--format=%(refname)", "--contains", commit)
	return len(strings.Fields(refs))
}

// keep points a ref at a commit. What it held before moves to a name of its own.
func (r *Repo) keep(ctx context.Context, ref, commit string) error {
	if old, err := r.git(ctx, r.root, "rev-parse", "--verify", "--quiet", "--short", ref); err == nil {
		if _, err := r.git(ctx, r.root, "update-ref", ref+"-"+old, ref); err != nil {
			return err
		}
	}
	_, err := r.git(ctx, r.root, "update-ref", ref, commit)
	return err
}

// rescue gives a commit of all that would be lost with the worktree, or nothing.
// It fails if there is any and force is not set, or if no commit can hold it.
func (r *Repo) rescue(ctx context.Context, w Worktree, force bool) (commit string, err error) {
	if w.locked {
		return "", fmt.Errorf("worktree %q is locked; unlock it with `git worktree unlock`", w.Name)
	}
	commit, stranded, err := r.gather(ctx, w)
	switch {
	case err != nil:
		return "", fmt.Errorf("worktree %q was left as it is: %w", w.Name, err)
	case commit == w.head && len(stranded) == 0:
		return "", nil
	case !force && commit == w.head:
		return "", fmt.Errorf("worktree %q has commits on no branch, such as %.12s; put them on one, or pass --force to save them under %s", w.Name, stranded[0], trash+w.Name)
	case !force:
		return "", fmt.Errorf("worktree %q has uncommitted work; commit it, or pass --force to save it under %s", w.Name, trash+w.Name)
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Commits on no branch in worktree " + w.Name, commit + "^{tree}", "-p", commit}
	if stranded = slices.DeleteFunc(stranded, func(id string) bool { return id == w.head }); len(stranded) == 0 {
		return commit, nil
	}
	for _, id := range stranded {
		args = append(args, "-p", id)
	}
	cmd := r.command(ctx, r.root, args...)
	cmd.Env = append(cmd.Env, identity...)
	return output(cmd)
}

// gather gives a snapshot of the worktree, and the commits that only it holds.
func (r *Repo) gather(ctx context.Context, w Worktree) (commit string, stranded []string, err error) {
	admin, err := r.adminDir(w)
	if err == nil {
		err = r.proveNested(ctx, w, admin)
	}
	if err != nil {
		return "", nil, err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(append(r.anchors(ctx, admin), w.head)))) {
		if _, gone := r.git(ctx, r.root, "cat-file", "-e", id+"^{commit}"); gone == nil && r.holders(ctx, id) == 0 {
			stranded = append(stranded, id)
		}
	}
	if w.missing && isEmpty(w.Path) {
		return w.head, stranded, ctx.Err()
	}
	commit, err = r.snapshot(ctx, w)
	return commit, stranded, err
}

// snapshot commits the files as they are, on top of HEAD, and changes nothing in
// the worktree. As in a stash, a second parent holds what was staged. With nothing to add it gives HEAD.
func (r *Repo) snapshot(ctx context.Context, w Worktree) (string, error) {
	scratch, err := os.MkdirTemp(r.gitDir, "tty7-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	// A fresh index also sees the files that the worktree's own is told to overlook.
	git := func(args ...string) string {
		if err != nil {
			return ""
		}
		cmd := r.command(ctx, w.Path, append([]string{"--git-dir=.git"}, args...)...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
		cmd.Env = append(cmd.Env, identity...)
		var printed string
		printed, err = output(cmd)
		return printed
	}
	committed := git("rev-parse", w.head+"^{tree}")
	staged, conflicted := r.git(ctx, w.Path, "write-tree")
	if conflicted != nil {
		staged = committed // the files hold both sides
	}
	git("read-tree", staged)
	git("add", "--all")
	files, entries := git("write-tree"), git("ls-files", "-z", "--stage")
	if err := cmp.Or(err, checkUnseen(w.Path, entries)); err != nil || files == committed && staged == committed {
		return w.head, err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Uncommitted work in worktree " + w.Name, "-p", w.head}
	if staged != committed && staged != files {
		args = append(args, "-p", git("commit-tree", "--no-gpg-sign", "-m", "Staged in worktree "+w.Name, "-p", w.head, staged))
	}
	commit := git(append(args, files)...)
	return commit, err
}
