package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	trash = "refs/tty7/trash/"
	// squashed holds the commits of branches that were merged under other ids.
	squashed = "refs/tty7/merged/"
)

// A Removal says what is left of a worktree, as far as its removal has come.
type Removal struct {
	// Branch is the one that it had. BranchKept says that this is not merged, or was not made for it.
	Branch     string
	BranchKept bool
	// Saved is the ref that holds the work that was on no branch, and Kept the directory of its ignored files.
	Saved, Kept string
	// Closed lists its panes, and TornDown says that its script has run.
	Closed   []uint64
	TornDown bool
}

// movedAside reports that a removal has passed the point after which it can only be finished.
func (w Worktree) movedAside() bool {
	_, err := os.Lstat(w.Removal.Kept)
	return w.Removal.Kept != "" && (err == nil || isEmpty(w.Path))
}

// Present reports that the worktree's files are in their place.
func (w Worktree) Present() bool { return !w.missing && !w.movedAside() }

// CheckRemovable fails if Remove would. Uncommitted work is refused unless it is to be saved, by force.
func (r *Repo) CheckRemovable(ctx context.Context, w Worktree, force bool) error {
	if w.movedAside() || w.unknown {
		return nil
	}
	_, err := r.rescue(ctx, w, force)
	return err
}

// Remove takes away a worktree in which nothing runs any more, and its branch if that is merged. With discard
// the branch goes in any case, and its commits are saved. A removal that was cut off is finished.
// The caller must then call Forget.
func (r *Repo) Remove(ctx context.Context, w *Worktree, force, discard bool) error {
	removal := &w.Removal
	w.Stage, removal.Branch = Removing, cmp.Or(w.Branch, removal.Branch, w.OwnBranch)
	var saved map[string]fs.FileInfo
	if !w.movedAside() && !w.unknown {
		var err error
		if !w.missing && w.head != "" {
			saved, err = r.savable(ctx, *w)
		}
		work, failure := r.rescue(ctx, *w, force)
		if err = cmp.Or(failure, err); err == nil && work != "" {
			removal.Saved, err = r.keep(ctx, trash, w.Name, work)
		}
		if err != nil {
			return err
		}
	}
	if !w.movedAside() && !isEmpty(w.Path) {
		if err := r.moveAside(w); err != nil {
			return err
		}
	}
	if err := errors.Join(r.Save(*w), r.unregister(ctx, *w)); err != nil {
		return err
	}
	if removal.Kept != "" && !thin(removal.Kept, w.From, saved) {
		removal.Kept = ""
	}
	return r.dropBranch(ctx, w, discard)
}

// unregister has git forget a worktree whose directory has gone, as `git worktree prune` does for all such.
func (r *Repo) unregister(ctx context.Context, w Worktree) error {
	lock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	for dir := w.Path; strings.HasPrefix(dir, r.home()+"/"); dir = filepath.Dir(dir) {
		_ = os.Remove(dir) // A name with slashes leaves empty directories.
	}
	admin, err := r.adminDir(w)
	if err != nil {
		return nil // git never had it, or has let it go.
	}
	// git passes over an entry with no gitdir file, so nobody sees half of one.
	return cmp.Or(os.Remove(filepath.Join(admin, "gitdir")), removeAll(admin))
}

// Forget deletes the record of a worktree that has been removed.
func (r *Repo) Forget(ctx context.Context, w Worktree) error {
	if w.ID == w.Path {
		_ = r.change(ctx, r.Root, "config", "--local", "--remove-section", "tty7."+w.Name) // An earlier release's record.
	}
	return r.forget(w)
}

func (r *Repo) forget(w Worktree) error {
	if err := os.Remove(r.RecordFile(w.Name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// dropBranch deletes the branch that was made for a worktree, under whichever name it has now.
func (r *Repo) dropBranch(ctx context.Context, w *Worktree, discard bool) (err error) {
	removal, branch := &w.Removal, w.OwnBranch
	tip := r.tip(ctx, branch)
	if tip == "" && branch != "" {
		if moves, _ := r.git(ctx, r.Root, "reflog", "show", "--format=%gs", heads+removal.Branch, "--"); strings.Contains(moves, "renamed "+heads+branch+" to ") {
			branch, tip = removal.Branch, r.tip(ctx, removal.Branch)
		}
	}
	if tip != "" {
		switch target := r.Targets(ctx, *w)[0]; {
		case r.isAncestor(ctx, tip, target), tip == w.Base && r.holders(ctx, tip) > 1:
		case r.contains(ctx, *w, tip, target):
			_, err = r.keep(ctx, squashed, w.Name, tip)
		case !discard:
			removal.BranchKept = true
			return nil
		case removal.Saved == "" || !r.isAncestor(ctx, tip, removal.Saved):
			removal.Saved, err = r.keep(ctx, trash, w.Name, tip)
		}
		if err = cmp.Or(err, r.Save(*w)); err != nil {
			return err
		}
		_ = r.change(ctx, r.Root, "branch", "--quiet", "-D", branch) // git refuses one that another checkout has.
	}
	removal.BranchKept = r.tip(ctx, removal.Branch) != ""
	return nil
}

// holders counts the refs from which a commit can be reached, up to two.
func (r *Repo) holders(ctx context.Context, commit string) int {
	refs, _ := r.git(ctx, r.Root, "for-each-ref", "--count=2", "--format=%(refname)", "--contains", commit)
	return len(strings.Fields(refs))
}

// keep points a ref at a commit, and gives its name. What that ref held before moves to a name of its own.
func (r *Repo) keep(ctx context.Context, under, name, commit string) (ref string, err error) {
	apart := func(commit string) string { return under + strings.ReplaceAll(name, "/", "-") + "-" + commit[:12] }
	if old := r.resolve(ctx, r.Root, under+name); old != "" && old != commit {
		if err := r.change(ctx, r.Root, "update-ref", apart(old), old); err != nil {
			return "", err
		}
	}
	// git cannot have both fix and fix/login.
	for _, ref = range []string{under + name, apart(commit)} {
		if err = r.change(ctx, r.Root, "update-ref", ref, commit); err == nil {
			break
		}
	}
	return ref, err
}

// rescue gives a commit of all that would be lost with the worktree, or nothing.
// It fails if there is any and force is not set, or if no commit can hold it.
func (r *Repo) rescue(ctx context.Context, w Worktree, force bool) (commit string, err error) {
	if w.locked && w.Stage != Adding { // git itself locks one that it is making.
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
	if stranded = slices.DeleteFunc(stranded, func(id string) bool { return id == w.head }); len(stranded) == 0 {
		return commit, nil
	}
	return r.commitTree(ctx, "Commits on no branch in worktree "+w.Name, commit+"^{tree}", append([]string{commit}, stranded...)...)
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
		if _, gone := r.git(ctx, r.Root, "cat-file", "-e", id+"^{commit}"); gone == nil && r.holders(ctx, id) == 0 {
			stranded = append(stranded, id)
		}
	}
	if w.missing || w.head == "" { // Whatever is in its directory is moved aside whole.
		return w.head, stranded, ctx.Err()
	}
	commit, err = r.snapshot(ctx, w)
	return commit, stranded, err
}

// snapshot commits the files as they are, on top of HEAD, and changes nothing in
// the worktree. As in a stash, a second parent holds what was staged. With nothing to add it gives HEAD.
func (r *Repo) snapshot(ctx context.Context, w Worktree) (string, error) {
	index := r.newScratchIndex(w)
	defer index.close()
	committed := index.run(ctx, "rev-parse", w.head+"^{tree}")
	staged, conflicted := r.git(ctx, w.Path, "write-tree")
	if conflicted != nil {
		staged = committed // the files hold both sides
	}
	// A fresh index also sees the files that the worktree's own is told to overlook.
	index.run(ctx, "read-tree", staged)
	index.run(ctx, "add", "--all")
	files, entries := index.run(ctx, "write-tree"), index.run(ctx, "ls-files", "-z", "--stage")
	if err := cmp.Or(index.err, checkUnseen(w.Path, entries)); err != nil || files == committed && staged == committed {
		return w.head, err
	}
	parents := []string{w.head}
	if staged != committed && staged != files {
		second, err := r.commitTree(ctx, "Staged in worktree "+w.Name, staged, w.head)
		if err != nil {
			return "", err
		}
		parents = append(parents, second)
	}
	return r.commitTree(ctx, "Uncommitted work in worktree "+w.Name, files, parents...)
}
