package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// askRemoteTime is how long a remote gets to list its tags.
const askRemoteTime = 15 * time.Second

// A proof checks that the repositories inside a worktree hold nothing that is not also elsewhere.
// A commit of the worktree keeps only their ids, so what they alone hold cannot be saved.
type proof struct {
	*Repo
	// doomed are the directories that go: the worktree, and git's own for it, which holds its submodules.
	doomed []string
}

// proveNested looks at every directory, since git's own listings pass over ignored ones.
func (r *Repo) proveNested(ctx context.Context, w Worktree, admin string) error {
	p := proof{r, []string{w.Path, filepath.Join(admin, "modules")}}
	for _, top := range p.doomed {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case entry.Name() == ".git" && filepath.Dir(path) != w.Path && !isEmpty(path):
				err = p.checkout(ctx, filepath.Dir(path))
			}
			if err == nil && entry.IsDir() && isGitDir(path) {
				err = p.history(ctx, path)
			}
			return cmp.Or(err, ctx.Err())
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func isEmpty(path string) bool {
	info, err := os.Lstat(path)
	if err == nil && info.IsDir() {
		entries, err := os.ReadDir(path)
		return err == nil && len(entries) == 0
	}
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}

func isGitDir(dir string) bool {
	return !slices.ContainsFunc([]string{"HEAD", "objects", "refs"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
}

func nowhereElse(dir, what string) error {
	return fmt.Errorf("the repository at %s holds work that is nowhere else (%s); push it, or move it away", dir, what)
}

// checkout proves that a nested checkout's files are all committed.
func (p proof) checkout(ctx context.Context, dir string) error {
	// Naming the repository keeps git from settling for an outer one.
	gitDir, err := p.git(ctx, dir, "--git-dir=.git", "rev-parse", "--absolute-git-dir")
	if err != nil {
		return fmt.Errorf("cannot tell what the repository at %s holds (%w); move it away", dir, err)
	}
	if changes, err := p.status(ctx, dir); err != nil || changes != "" {
		return cmp.Or(err, nowhereElse(dir, "uncommitted changes"))
	}
	listed, err := p.git(ctx, dir, "ls-files", "-z", "-v")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listed, "\x00") {
		if tag, name, _ := strings.Cut(entry, " "); tag != "H" && name != "" && !isEmpty(filepath.Join(dir, name)) {
			return nowhereElse(dir, "git is told to overlook changes to "+name)
		}
	}
	entries, err := p.git(ctx, dir, "ls-files", "-z", "--stage")
	if err := cmp.Or(err, checkUnseen(dir, entries)); err != nil {
		return err
	}
	// One that is a worktree of a repository elsewhere leaves that repository's refs behind.
	if head, unborn := p.git(ctx, dir, "rev-parse", "--verify", "--quiet", "HEAD"); unborn == nil && !isGitDir(gitDir) {
		if holder, err := p.git(ctx, dir, "for-each-ref", "--count=1", "--contains", head); holder == "" {
			return cmp.Or(err, nowhereElse(dir, "commit "+head))
		}
	}
	return nil
}

// checkUnseen refuses files in the directory of a submodule that is not checked out, which git never lists.
func checkUnseen(top, entries string) error {
	const gitlink = "160000 "
	for entry := range strings.SplitSeq(entries, "\x00") {
		_, name, _ := strings.Cut(entry, "\t")
		if dir := filepath.Join(top, name); strings.HasPrefix(entry, gitlink) && isEmpty(filepath.Join(dir, ".git")) && !isEmpty(dir) {
			return fmt.Errorf("%s holds files that are nowhere else, and git overlooks them as its submodule is not checked out; move them away", dir)
		}
	}
	return nil
}

// history proves that a remote has every commit of a repository.
func (p proof) history(ctx context.Context, gitDir string) error {
	git := p.inGitDir(ctx, gitDir)
	stashes, _ := git("rev-list", "--walk-reflogs", "refs/stash", "--") // fails if there are none
	wanted := slices.Concat([]string{"rev-list", "-1", "--ignore-missing", "--all"}, strings.Fields(stashes), p.anchors(ctx, gitDir), []string{"--not"})
	names, err := git("remote")
	if err != nil {
		return fmt.Errorf("cannot tell what the repository at %s holds (%w); move it away", gitDir, err)
	}
	remotes := slices.DeleteFunc(strings.Fields(names), func(name string) bool {
		url, _ := git("remote", "get-url", name)
		return !p.lasts(url, filepath.Dir(gitDir))
	})
	for _, name := range remotes {
		wanted = append(wanted, "--remotes="+name)
	}
	unpushed, err := git(wanted...)
	// Only a remote can say which tags it has, so one is asked only if that could matter.
	if untagged, _ := git(append(wanted, "--tags")...); unpushed != "" && untagged == "" {
		asking, cancel := context.WithTimeout(ctx, askRemoteTime)
		defer cancel()
		for _, name := range remotes {
			tags, _ := p.inGitDir(asking, gitDir)("ls-remote", "--tags", name)
			for line := range strings.Lines(tags) {
				wanted = append(wanted, strings.Fields(line)[0])
			}
		}
		unpushed, err = git(wanted...)
	}
	if unpushed != "" {
		return nowhereElse(strings.TrimSuffix(gitDir, "/.git"), "commit "+unpushed)
	}
	return err
}

// lasts reports that a remote is on another machine, or is a directory that exists and will stay.
func (p proof) lasts(url, from string) bool {
	path := strings.TrimPrefix(url, "file://")
	if before, _, _ := strings.Cut(path, "/"); strings.Contains(before, ":") {
		return true
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	path, err := filepath.EvalSymlinks(path)
	return err == nil && !slices.ContainsFunc(p.doomed, func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") })
}

// inGitDir runs git in a repository whose checkout may have gone.
func (r *Repo) inGitDir(ctx context.Context, gitDir string) func(...string) (string, error) {
	return func(args ...string) (string, error) {
		return r.git(ctx, gitDir, append([]string{"--git-dir=.", "--work-tree=."}, args...)...)
	}
}

// anchors lists the commits that one checkout holds by other means than a shared ref: those of a
// paused rebase or merge, its private refs, and each detached HEAD that it has left behind.
func (r *Repo) anchors(ctx context.Context, gitDir string) []string {
	git := r.inGitDir(ctx, gitDir)
	found, _ := git("for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/bisect", "refs/rewritten")
	for _, name := range []string{"rebase-merge/orig-head", "rebase-merge/autostash", "rebase-apply/orig-head", "rebase-apply/autostash", "MERGE_HEAD", "MERGE_AUTOSTASH"} {
		ids, _ := os.ReadFile(filepath.Join(gitDir, name))
		found += "\n" + string(ids)
	}
	moves, _ := git("reflog", "--format=%gs")
	for _, left := range regexp.MustCompile(`(?m)^checkout: moving from ([0-9a-f]{40,}) `).FindAllStringSubmatch(moves, -1) {
		found += "\n" + left[1]
	}
	return strings.Fields(found)
}

// adminDir is where git keeps a worktree's HEAD, index and submodules.
func (r *Repo) adminDir(w Worktree) (string, error) {
	all := filepath.Join(r.GitDir, "worktrees")
	entries, err := os.ReadDir(all)
	for _, entry := range entries {
		dir := filepath.Join(all, entry.Name())
		written, _ := os.ReadFile(filepath.Join(dir, "gitdir"))
		if path := filepath.Dir(strings.TrimSpace(string(written))); path == w.Path || filepath.Join(dir, path) == w.Path {
			return dir, nil
		}
	}
	return "", cmp.Or(err, errors.New("git has no record of it"))
}
