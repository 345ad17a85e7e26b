package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Progress is how a checkout's work, committed or not, stands against its target.
type Progress struct {
	// Stamp names all that the rest was worked out from. It is empty if that could change unnoticed.
	Stamp string
	// Commits names all that Fork, Ahead and Behind were worked out from.
	Commits, Fork                 string
	Dirty, Merged                 bool
	Added, Removed, Ahead, Behind int
	// Paths are those that it changes, and Conflicts those that a merge would stop at.
	Paths, Conflicts []string
}

// Targets gives the commit of each checkout's target, or nothing for one that has none.
func (r *Repo) Targets(ctx context.Context, all ...Worktree) []string {
	tips, known := make([]string, len(all)), map[string]string{"": ""}
	for _, w := range r.all {
		if w.Branch != "" && !w.rebasing {
			known[w.Branch] = w.head
		}
	}
	for i, w := range all {
		target := r.Target(w)
		if _, found := known[target]; !found {
			// The work of a branch that was deleted has most likely gone into the main one.
			known[target] = cmp.Or(r.tip(ctx, target), r.main().head)
		}
		if tips[i] = known[target]; target == "" && !w.Main {
			tips[i] = r.main().head
		}
	}
	return tips
}

// status takes no lock on the index, which would make an agent's own commit fail.
func (r *Repo) status(ctx context.Context, dir string) (string, error) {
	return r.git(ctx, dir, "--git-dir=.git", "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
}

// Progress costs one `git status` if nothing has changed since it gave last. target is one of Targets.
func (r *Repo) Progress(ctx context.Context, w Worktree, target string, last Progress) (p Progress, err error) {
	var changes string
	if w.unknown {
		return p, nil
	} else if !w.missing {
		if changes, err = r.status(ctx, w.Path); err != nil {
			return p, err
		}
	}
	tip := w.head
	if w.rebasing && w.Branch != "" {
		tip = r.tip(ctx, w.Branch)
	}
	if p.Stamp = stamp(w, changes, target, tip); p.Stamp != "" && p.Stamp == last.Stamp {
		return last, nil
	}
	if p.Commits = stamp(w, "", target, tip); p.Commits == last.Commits {
		p.Fork, p.Ahead, p.Behind = last.Fork, last.Ahead, last.Behind
	} else if p.Fork, err = r.fork(ctx, w, target); err == nil && target != "" && tip != "" && tip != target {
		p.Ahead, p.Behind, err = r.countCommits(ctx, tip, target, w.Base)
	}
	tree := cmp.Or(w.head, p.Fork)
	if p.Dirty = changes != ""; p.Dirty && err == nil {
		tree, _, err = r.content(ctx, w)
	}
	if err == nil && tree != p.Fork {
		err = r.countLines(ctx, r.dirOf(w), p.Fork, tree, &p)
	}
	if err != nil || target == "" || tip == "" {
		return p, err
	}
	// Work that has every commit of the target cannot conflict with it, nor be in it under other ids.
	var trial mergeResult
	if p.Behind > 0 && len(p.Paths) > 0 {
		work := tip
		if p.Dirty && !w.rebasing {
			work, err = r.commitTree(ctx, "Uncommitted work", tree, w.head)
		}
		if err == nil {
			trial, err = r.tryMerge(ctx, target, work)
		}
	}
	p.Merged = !p.Dirty && !w.rebasing && tip != w.Base && (p.Ahead == 0 || trial.tree != "" && r.rewritten(ctx, w, tip, target, trial))
	if p.Merged {
		p.Paths = nil
	} else {
		p.Conflicts = trial.conflicts
	}
	return p, cmp.Or(err, ctx.Err())
}

// stamp covers the commits, and the size and time of each changed file.
func stamp(w Worktree, changes string, commits ...string) string {
	sum := sha256.New()
	fmt.Fprint(sum, w.head, w.Base, w.MergedAs, w.rebasing, commits, changes)
	for _, entry := range splitZ(changes) {
		info, err := os.Lstat(filepath.Join(w.Path, entry[len("XY "):]))
		if err != nil {
			continue
		}
		// A second write within one tick of the file system's clock would leave the time as it is.
		tick := 20 * time.Millisecond
		if info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		if info.IsDir() || time.Since(info.ModTime()) < tick {
			return ""
		}
		fmt.Fprint(sum, info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func (r *Repo) countLines(ctx context.Context, dir, from, to string, p *Progress) error {
	files, err := r.compare(ctx, dir, from, to, nil, nil)
	for _, file := range files {
		p.Added, p.Removed, p.Paths = p.Added+file.Added, p.Removed+file.Removed, append(p.Paths, file.Path)
		if file.From != "" {
			p.Paths = append(p.Paths, file.From)
		}
	}
	return err
}

// countCommits leaves out of ahead the commits that the worktree started with.
func (r *Repo) countCommits(ctx context.Context, tip, target, base string) (ahead, behind int, err error) {
	counts, err := r.git(ctx, r.Root, "rev-list", "--count", "--left-right", tip+"..."+target, "--")
	if err == nil {
		_, err = fmt.Sscan(counts, &ahead, &behind)
	}
	if err == nil && ahead > 0 && base != "" && base != target {
		if counts, err = r.git(ctx, r.Root, "rev-list", "--count", "--ignore-missing", tip, "--not", target, base, "--"); err == nil {
			ahead, err = strconv.Atoi(counts)
		}
	}
	return ahead, behind, err
}

// A mergeResult is the tree that a merge would give, with markers in the files that conflict.
type mergeResult struct {
	tree      string
	conflicts []string
}

// tryMerge changes no checkout and no ref.
func (r *Repo) tryMerge(ctx context.Context, target, work string) (mergeResult, error) {
	cmd := r.command(ctx, r.Root, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories", target, work)
	printed, err := output(cmd)
	if found := splitZ(printed); len(found) > 0 && cmd.ProcessState.ExitCode() <= 1 { // 1 means conflicts
		return mergeResult{found[0], found[1:]}, nil
	}
	return mergeResult{}, err
}

// rewritten reports that the target has the work of tip under other ids, as after a squash or a rebase.
func (r *Repo) rewritten(ctx context.Context, w Worktree, tip, target string, trial mergeResult) bool {
	if w.MergedHead == tip && r.isAncestor(ctx, w.MergedAs, target) {
		return true
	}
	if len(trial.conflicts) == 0 {
		return trial.tree == r.resolve(ctx, r.Root, target+"^{tree}")
	}
	// The target may have changed the same lines again since. It then has the same patches, apart or as one.
	has := func(commit string) bool {
		lacking, err := r.git(ctx, r.Root, "rev-list", "-1", "--cherry-pick", "--right-only", target+"..."+commit, "--")
		return err == nil && lacking == ""
	}
	fork, _ := r.git(ctx, r.Root, "merge-base", tip, target)
	squashed, err := r.commitTree(ctx, "Squashed", tip+"^{tree}", fork)
	return has(tip) || err == nil && has(squashed)
}
