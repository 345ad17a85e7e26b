package git

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tty7/messages"
)

// A merge is made in a trial checkout, by git's own commands with the user's hooks and signing. Only
// then does the target move, in one step. So a merge that fails, or is cut off, has changed nothing.

// trialSuffix follows a worktree's name in that of its trial checkout. No branch's name has a tilde.
const trialSuffix = "~merge"

// ErrTargetMoved says that the target is no longer the commit on which a merge was made.
var ErrTargetMoved = errors.New("the target moved during the merge")

func (w Worktree) isTrial() bool { return strings.HasSuffix(w.Name, trialSuffix) }

// A Merge is one attempt to land a worktree's content on its target.
type Merge struct {
	// Name and ID are the worktree's, and Head is its last commit. Work is Head, or the commit of Tree on it.
	Name, ID, Head, Tree, Work string
	// Result is what Target is to become, and Old what it is.
	Target, Old, Result string
}

// PlanMerge checks that a worktree is fit to be merged, and fixes the content that will be.
func (r *Repo) PlanMerge(ctx context.Context, w Worktree, request messages.MergeWorktree) (m Merge, err error) {
	m = Merge{Name: w.Name, ID: w.ID, Head: w.head, Work: w.head, Target: cmp.Or(request.Into, r.Target(w))}
	switch m.Old = r.tip(ctx, m.Target); {
	case w.Stage != Ready || w.head == "":
		return m, fmt.Errorf("worktree %q is unfinished, so it cannot be merged", w.Name)
	case m.Target == "" || m.Target == w.Branch:
		return m, fmt.Errorf("worktree %q began from no other branch; name one with --into", w.Name)
	case m.Old == "":
		return m, fmt.Errorf("there is no branch %q to merge into; name one with --into", m.Target)
	case w.rebasing || !isEmpty(filepath.Join(adminOf(w.Path), "MERGE_HEAD")):
		return m, fmt.Errorf("worktree %q is in the middle of a merge or a rebase; finish that first", w.Name)
	}
	var changes string
	if !w.missing {
		if changes, err = r.status(ctx, w.Path); err != nil {
			return m, err
		}
	}
	tree, omitted, err := r.content(ctx, w)
	if err := cmp.Or(err, omitted); err != nil {
		return m, err
	}
	switch m.Tree = tree; {
	case request.Tree != "" && r.resolve(ctx, r.Root, request.Tree+"^{tree}") != tree:
		return m, fmt.Errorf("worktree %q has changed since that review; `tty7 worktree diff %[1]s --since %s` shows how", w.Name, request.Tree)
	case changes != "" && !request.Commit:
		return m, fmt.Errorf("worktree %q has uncommitted work; commit it, or pass --commit", w.Name)
	case changes != "":
		err = r.checkCommittable(ctx, w)
	}
	if tree != r.resolve(ctx, r.Root, w.head+"^{tree}") {
		m.Work = ""
	} else if r.contains(ctx, w, w.head, m.Old) {
		m.Result = m.Old
	}
	return m, err
}

// checkCommittable refuses conflicts that are not resolved, and work that a commit of the worktree would not hold.
func (r *Repo) checkCommittable(ctx context.Context, w Worktree) error {
	entries, err := r.git(ctx, w.Path, "--no-optional-locks", "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none")
	for _, entry := range splitZ(entries) {
		switch parts := strings.SplitN(entry, " ", 9); {
		case parts[0] == "u":
			return fmt.Errorf("worktree %q has conflicts that are not resolved", w.Name)
		case parts[0] == "1" && parts[2][0] == 'S' && parts[2][2:] != "..":
			return fmt.Errorf("submodule %q of worktree %q has uncommitted work; commit it there first", parts[8], w.Name)
		}
	}
	return err
}

// contains reports that the target has all the work of tip, under whichever ids.
func (r *Repo) contains(ctx context.Context, w Worktree, tip, target string) bool {
	if r.isAncestor(ctx, tip, target) {
		return true
	}
	fork, _ := r.git(ctx, r.Root, "merge-base", tip, target)
	if r.resolve(ctx, r.Root, fork+"^{tree}") == r.resolve(ctx, r.Root, tip+"^{tree}") {
		return false // Any target would seem to have commits that change nothing.
	}
	trial, err := r.tryMerge(ctx, target, tip)
	return err == nil && r.rewritten(ctx, w, tip, target, trial)
}

// Trial describes the checkout in which a worktree is merged and checked. Erase deletes it.
func (r *Repo) Trial(w Worktree) Worktree {
	return Worktree{Managed: true, Record: Record{
		Name: w.Name + trialSuffix, Path: w.Path + trialSuffix, ID: rand.Text(), Stage: Adding, Created: time.Now(), Root: r.Root, From: r.Root,
	}}
}

// FindTrial gives a worktree's trial checkout, if it has one.
func (r *Repo) FindTrial(w Worktree) (Worktree, bool) {
	trial := r.at(w.Path + trialSuffix)
	return trial, trial.Managed
}

// Try makes a merge's Result in a new trial checkout, or gives the paths that conflict.
func (r *Repo) Try(ctx context.Context, w, trial Worktree, m *Merge, request messages.MergeWorktree) (conflicts []string, err error) {
	// A relative core.hooksPath often names files that are ignored, and so not in the trial.
	hooks, err := r.git(ctx, r.Root, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	run := func(hooks string, args ...string) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = r.change(ctx, trial.Path, append([]string{"-c", "core.hooksPath=" + hooks, "-c", "submodule.recurse=false"}, args...)...)
		}
	}
	if err == nil {
		err = r.change(ctx, r.Root, "worktree", "add", "--quiet", "--detach", "--no-checkout", trial.Path, m.Head)
	}
	message, committing := cmp.Or(request.Message, w.Task, w.Name), m.Work == ""
	if committing {
		run(os.DevNull, "read-tree", "-u", "--reset", m.Tree)
		run(hooks, "commit", "--quiet", "--message", message)
		m.Work = r.resolve(ctx, trial.Path, "HEAD")
		if err == nil && request.Tree != "" && r.resolve(ctx, r.Root, m.Work+"^{tree}") != m.Tree {
			err = errors.New("a hook changed the content as it was committed, so it is not what was reviewed; commit it in the worktree")
		}
	}
	if request.Strategy == messages.MergeRebase {
		run(os.DevNull, "reset", "--quiet", "--hard", m.Work)
		run(hooks, "rebase", "--quiet", "--no-update-refs", "--no-autosquash", m.Old)
	} else {
		run(os.DevNull, "reset", "--quiet", "--hard", m.Old)
		switch {
		case request.Strategy == messages.MergeSquash:
			run(os.DevNull, "merge", "--quiet", "--ff", "--squash", m.Work)
			run(hooks, "commit", "--quiet", "--allow-empty", "--message", message)
		case request.Message != "" && !committing:
			run(hooks, "merge", "--quiet", "--no-edit", "--no-ff", "-m", message, m.Work)
		default:
			run(hooks, "merge", "--quiet", "--no-edit", "-m", fmt.Sprintf("Merge branch '%s' into %s", cmp.Or(w.Branch, w.Name), m.Target), m.Work)
		}
	}
	if err == nil {
		m.Result = r.resolve(ctx, trial.Path, "HEAD")
		return nil, ctx.Err()
	}
	if unmerged, _ := r.git(ctx, trial.Path, "--git-dir=.git", "diff-files", "-z", "--name-only", "--diff-filter=U"); unmerged != "" {
		return splitZ(unmerged), nil
	}
	return nil, err
}

// Land moves the target to a merge's Result, with the files of the checkout that has it.
func (r *Repo) Land(ctx context.Context, m Merge) error {
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	if r.tip(ctx, m.Target) != m.Old {
		return cmp.Or(ctx.Err(), ErrTargetMoved)
	}
	holder := r.first(func(w Worktree) bool { return w.Branch == m.Target && !w.missing })
	var err error
	switch {
	case holder.rebasing:
		return fmt.Errorf("%s is being rebased in %s; finish that first", m.Target, holder.Path)
	case holder.Path == "":
		err = r.change(ctx, r.Root, "update-ref", "-m", "merge "+m.Name, heads+m.Target, m.Result, m.Old)
	default:
		// git refuses to touch a file that has uncommitted changes, or that it does not track.
		err = r.change(ctx, holder.Path, "-c", "branch."+m.Target+".mergeOptions=", "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", m.Result)
	}
	switch ctx = context.WithoutCancel(ctx); {
	case err == nil || r.Landed(ctx, m):
		return nil
	case r.tip(ctx, m.Target) != m.Old:
		return ErrTargetMoved
	}
	return fmt.Errorf("%s was left as it is: %w", m.Target, err)
}

// Landed reports that the target has a merge's Result.
func (r *Repo) Landed(ctx context.Context, m Merge) bool {
	return m.Result != "" && r.isAncestor(ctx, m.Result, heads+m.Target)
}

// Conclude notes a merge that has landed, and gives the worktree's branch the commit that was made for it.
func (r *Repo) Conclude(ctx context.Context, m Merge) error {
	w := r.first(func(w Worktree) bool { return w.Managed && w.ID == m.ID })
	if w.Path == "" {
		return nil
	}
	w.MergedHead, w.MergedAs = m.Work, m.Result
	err := r.Save(w)
	if err == nil && m.Work != m.Head && w.head == m.Head {
		err = r.change(ctx, w.Path, "reset", "--quiet", "--mixed", m.Work)
	}
	return err
}
