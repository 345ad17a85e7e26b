package git

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxName leaves room for a suffix within a file name's 255 bytes.
const maxName = 200

// Wanted describes a new worktree. Branch is by default Name, and is made at Base unless it exists.
// PR is the number of a pull request, whose head is then the start.
type Wanted struct {
	Name, Branch, Base string
	PR                 int
}

// Plan checks what is wanted and gives the worktree that Add would make.
func (r *Repo) Plan(ctx context.Context, wanted Wanted) (w Worktree, err error) {
	w = Worktree{Managed: true, Branch: cmp.Or(wanted.Branch, wanted.Name), Record: Record{
		Name: wanted.Name, Path: filepath.Join(r.home(), wanted.Name), ID: rand.Text(), Stage: Adding, Created: time.Now(), Root: r.Root, From: r.checkout,
	}}
	for _, word := range []string{w.Name, w.Branch} {
		if checked, err := r.git(ctx, r.Root, "check-ref-format", "--branch", word); err != nil || checked != word || len(word) > maxName {
			return w, fmt.Errorf("%q cannot name a branch; use up to %d letters, digits, dashes and dots", word, maxName)
		}
	}
	if err := r.checkFree(w); err != nil {
		return w, err
	}
	base := r.resolve(ctx, r.checkout, cmp.Or(wanted.Base, "HEAD")+"^{commit}")
	switch w.head = r.tip(ctx, w.Branch); {
	case base == "" && wanted.Base == "":
		return w, errors.New("the repository has no commit to start from; make one first")
	case base == "":
		return w, fmt.Errorf("%q names no commit; pass a branch, a tag or a commit as --base", wanted.Base)
	case w.head != "" && (wanted.Branch == "" || wanted.PR != 0):
		return w, fmt.Errorf("branch %q already exists; choose another name, or carry on with it by --branch %[1]s", w.Branch)
	case wanted.PR != 0:
		w.OwnBranch = w.Branch
		w.head, err = r.fetchRequest(ctx, wanted.PR, w.ID)
	case w.head == "":
		w.OwnBranch, w.head = w.Branch, base
	}
	w.Target = r.branchOf(ctx, cmp.Or(wanted.Base, "HEAD"))
	w.Base, _ = r.git(ctx, r.Root, "merge-base", base, w.head)
	return w, err
}

func (r *Repo) checkFree(w Worktree) error {
	other := r.first(func(other Worktree) bool { return other.Managed && (other.Holds(w.Path) || w.Holds(other.Path)) })
	_, absent := os.Lstat(w.Path)
	switch {
	case other.Path == w.Path && other.Stage != Ready:
		return fmt.Errorf("worktree %q was left unfinished; remove it with `tty7 worktree rm`, or choose another name", w.Name)
	case other.Path != "":
		return fmt.Errorf("worktree %q already exists; choose another name, or remove it with `tty7 worktree rm`", other.Name)
	case absent == nil:
		return fmt.Errorf("%s already exists; choose another name", w.Path)
	}
	return nil
}

// Claim stores a new worktree's record, unless another has taken its place since it was planned.
// Two names can need one directory, as fix and fix/login do, and two servers can share a repository.
func (r *Repo) Claim(ctx context.Context, w Worktree) error {
	lock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err = r.Refresh(ctx); err == nil {
		err = r.checkFree(w)
	}
	if err != nil {
		return err
	}
	return r.Save(w)
}

// TakenNames lists those that a new worktree cannot have.
func (r *Repo) TakenNames(ctx context.Context) ([]string, error) {
	branches, err := r.git(ctx, r.Root, "for-each-ref", "--format=%(refname:lstrip=2)", heads)
	names := strings.Fields(branches)
	entries, _ := os.ReadDir(r.home())
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, w := range r.List(false) {
		names = append(names, w.Name)
	}
	return names, err
}

// branchOf is the local branch that a revision names or that tracks it, and else the caller's.
func (r *Repo) branchOf(ctx context.Context, revision string) string {
	ref, _ := r.git(ctx, r.checkout, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision)
	if branch, local := strings.CutPrefix(ref, heads); local {
		return branch
	}
	if remote, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
		if _, branch, _ := strings.Cut(remote, "/"); r.tip(ctx, branch) != "" {
			return branch
		}
	}
	return r.at(r.checkout).Branch
}

// fetchRequest gives the head of a pull request, under the names that GitHub, Gitea and GitLab have for it.
func (r *Repo) fetchRequest(ctx context.Context, number int, id string) (string, error) {
	names, _ := r.git(ctx, r.Root, "remote")
	remotes := strings.Fields(names)
	if len(remotes) == 0 {
		return "", errors.New("the repository has no remote to fetch a pull request from")
	}
	// A fork's requests are with its upstream.
	remote := remotes[max(0, slices.Index(remotes, "origin"))]
	if slices.Contains(remotes, "upstream") {
		remote = "upstream"
	}
	ref := "refs/tty7/fetched/" + id
	defer r.git(context.WithoutCancel(ctx), r.Root, "update-ref", "-d", ref) //nolint:errcheck // A ref that is left harms nothing.
	var first error
	for _, kind := range []string{"pull", "merge-requests"} {
		_, err := r.git(ctx, r.Root, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", remote, fmt.Sprintf("refs/%s/%d/head:%s", kind, number, ref))
		if err == nil {
			return r.resolve(ctx, r.Root, ref), nil
		}
		first = cmp.Or(first, err)
	}
	return "", fmt.Errorf("cannot fetch request %d from %s: %w", number, remote, first)
}

// Add makes a planned worktree, with its submodules and the ignored files that .worktreeinclude lists.
// If it fails it leaves nothing.
func (r *Repo) Add(ctx context.Context, w *Worktree) error {
	args := []string{"worktree", "add", "--quiet", w.Path, w.Branch}
	if w.OwnBranch != "" {
		args = []string{"worktree", "add", "--quiet", "--no-track", "-b", w.Branch, w.Path, w.head}
	}
	err := errors.Join(r.exclude(), r.Save(*w))
	if err == nil {
		err = r.change(ctx, r.Root, args...)
	}
	if err == nil {
		err = r.Furnish(ctx, w)
	}
	if w.Stage = SettingUp; err == nil {
		err = r.Save(*w)
	}
	if err != nil {
		return errors.Join(err, r.Erase(ctx, *w))
	}
	return nil
}

// Furnish checks a worktree's submodules out, and copies in the ignored files that .worktreeinclude lists.
func (r *Repo) Furnish(ctx context.Context, w *Worktree) error {
	if !isEmpty(filepath.Join(w.Path, ".gitmodules")) {
		if _, err := r.git(ctx, w.Path, "submodule", "--quiet", "update", "--init", "--recursive"); err != nil {
			w.Notes = append(w.Notes, fmt.Sprintf("not all submodules are checked out (%v)", err))
		}
	}
	if err := r.copyIncluded(ctx, w); err != nil {
		return fmt.Errorf("cannot copy the files that %s lists: %w", includeFile, err)
	}
	return ctx.Err()
}

// Erase deletes a worktree in which nobody has worked, with the branch that was made for it.
func (r *Repo) Erase(ctx context.Context, w Worktree) error {
	ctx = context.WithoutCancel(ctx)
	if err := errors.Join(removeAll(w.Path), r.unregister(ctx, w)); err != nil {
		return err
	}
	if w.OwnBranch != "" && w.head != "" {
		_ = r.change(ctx, r.Root, "update-ref", "-d", heads+w.OwnBranch, w.head) // It may not have been made.
	}
	return r.forget(w)
}

// exclude keeps the worktrees out of git status without changing a tracked file.
func (r *Repo) exclude() error {
	const rule = "/" + home + "/"
	path := filepath.Join(r.GitDir, "info", "exclude")
	lock, err := r.lock(context.Background())
	if err != nil {
		return err
	}
	defer lock.Close()
	rules, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil || r.bare || slices.Contains(strings.Fields(string(rules)), rule) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if len(rules) > 0 && !bytes.HasSuffix(rules, []byte("\n")) {
		_, err = file.WriteString("\n")
	}
	_, written := file.WriteString(rule + "\n")
	return errors.Join(err, written, file.Close())
}
