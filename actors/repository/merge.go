package repository

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/messages"
)

const (
	// maxAttempts is how often a merge is made again because someone has committed to the target meanwhile.
	maxAttempts = 5
	// maxNamed is how many paths that conflict are named in a line.
	maxNamed = 20
)

func (s *Services) mergeWorktree(ctx context.Context, request messages.MergeWorktree) (merged messages.WorktreeMerged, err error) {
	if !request.Remove && !request.Resolve {
		v, err := s.visit(ctx, request.Repo, request.Env)
		if err != nil {
			return merged, err
		}
		return ask(ctx, v, v.nameOf(request.Name), request)
	}
	// As a step, the merge itself has a receipt of its own, which outlasts the worktree.
	plain := request
	plain.Remove, plain.Resolve = false, false
	switch merged, err = index.Do(ctx, s.Index, plain); {
	case err != nil:
	case merged.Commit != nil && request.Remove:
		removed, err := index.Do(ctx, s.Index, messages.RemoveWorktree{Repo: request.Repo, Name: request.Name, Env: request.Env})
		if err != nil {
			merged.Problem = fmt.Sprintf("%s is merged, but was not removed: %v", merged.Name, err)
		} else {
			merged.Removal = &removed
		}
	case merged.Commit == nil && request.Resolve:
		if merged.Resolving, err = s.resolve(ctx, request, merged); err != nil {
			merged.Problem, err = fmt.Sprintf("%s; its agent was not told: %v", merged.Problem, err), nil
		} else {
			merged.Problem += fmt.Sprintf("; the agent in pane %%%d has been told", merged.Resolving)
		}
	}
	return merged, err
}

// resolve asks a worktree's agent to mend what stopped its merge.
func (s *Services) resolve(ctx context.Context, request messages.MergeWorktree, failed messages.WorktreeMerged) (pane uint64, _ error) {
	v, err := s.visit(ctx, request.Repo, request.Env)
	if err != nil {
		return 0, err
	}
	w, err := v.repo.Find(failed.Name, false)
	if err != nil {
		return 0, err
	}
	residents, err := v.residents(ctx, w)
	r, found := worker(residents[0])
	if err != nil || !found || !r.Agent.Present() {
		return 0, cmp.Or(err, errors.New("none is running there"))
	}
	_, err = index.Do(ctx, s.Index, messages.Prompt{Pane: r.id(), Text: instructions(failed, request.Strategy), Queue: true})
	return r.id(), err
}

func instructions(failed messages.WorktreeMerged, strategy messages.MergeStrategy) string {
	update := "git merge " + failed.Target
	if strategy == messages.MergeRebase {
		update = "git rebase " + failed.Target
	}
	if check := failed.Check; check != nil {
		return fmt.Sprintf("Your work was not merged into %s: %s exited with code %d on the merged result. Commit your work, run `%s` here, fix the cause and commit. Its output ended:\n\n%s",
			failed.Target, check.Script, check.Exit, update, check.Output)
	}
	return fmt.Sprintf("Your work conflicts with %s in %s. Commit your work, run `%s` here, resolve the conflicts so that both changes are kept, and commit.",
		failed.Target, listed(failed.Conflicts), update)
}

func listed(paths []string) string {
	var quoted []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		quoted = append(quoted, fmt.Sprintf("%q", path))
	}
	if len(paths) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(paths)-maxNamed)
	}
	return strings.Join(quoted, ", ")
}

func (v visit) merge(ctx context.Context, name string, request messages.MergeWorktree) (merged messages.WorktreeMerged, err error) {
	m, noted := git.Recall[git.Merge](v.repo, supervise.OriginOf(ctx).Key)
	if noted && v.repo.Landed(ctx, m) {
		return v.conclude(ctx, m)
	}
	for range maxAttempts {
		if merged, err = v.attempt(ctx, name, request); !errors.Is(err, git.ErrTargetMoved) {
			break
		}
	}
	return merged, err
}

// attempt merges a worktree in a trial checkout, checks the result there, and only then moves the target.
func (v visit) attempt(ctx context.Context, name string, request messages.MergeWorktree) (merged messages.WorktreeMerged, err error) {
	w, err := v.repo.Find(name, false)
	if err != nil {
		return merged, err
	}
	residents, err := v.residents(ctx, w)
	if err := cmp.Or(err, checkNoTurn(ctx, w, residents[0], messages.AdviceAwaitTurn)); err != nil {
		return merged, err
	}
	m, err := v.repo.PlanMerge(ctx, w, request)
	if err != nil {
		return merged, err
	}
	if m.Result != "" { // The target has it all already.
		return v.conclude(ctx, m)
	}
	trial := v.repo.Trial(w)
	if err = v.clearTrial(ctx, w); err == nil {
		err = v.enrol(ctx, &trial)
	}
	if err != nil {
		return merged, err
	}
	defer v.clearTrial(ctx, w) //nolint:errcheck // The next merge or the removal clears what is left.
	merged = messages.WorktreeMerged{Name: w.Name, Target: m.Target}
	if merged.Conflicts, err = v.repo.Try(ctx, w, trial, &m, request); merged.Conflicts != nil {
		merged.Problem = fmt.Sprintf("%s conflicts with %s in %s, so nothing was merged", w.Name, m.Target, listed(merged.Conflicts))
		return merged, nil
	}
	if err == nil {
		merged.Check, err = v.check(ctx, trial, m)
	}
	if check := merged.Check; check != nil {
		merged.Problem = fmt.Sprintf("%s failed with exit code %d on the merge of %s into %s, so nothing was merged", check.Script, check.Exit, w.Name, m.Target)
		return merged, nil
	}
	if err == nil {
		err = git.Note(v.repo, supervise.OriginOf(ctx).Key, m)
	}
	if err == nil {
		err = v.repo.Land(ctx, m)
	}
	if err != nil {
		return merged, err
	}
	return v.conclude(ctx, m)
}

// check runs the target's check, if it has one, in a checkout that is set up as a new worktree would be.
func (v visit) check(ctx context.Context, trial git.Worktree, m git.Merge) (*messages.FailedCheck, error) {
	if !v.repo.HasScript(ctx, m, git.Check) {
		return nil, ctx.Err()
	}
	if err := v.repo.Furnish(ctx, &trial); err != nil {
		return nil, err
	}
	run := func(ctx context.Context, name string) (*messages.FailedCheck, error) {
		if !v.repo.HasScript(ctx, m, name) {
			return nil, ctx.Err()
		}
		path, err := v.repo.Install(ctx, trial, m, name)
		if err != nil {
			return nil, err
		}
		return v.runScript(ctx, trial, name, path, func() error { return nil })
	}
	defer run(context.WithoutCancel(ctx), git.Teardown) //nolint:errcheck // Its output has been shown, and the verdict stands.
	if failed, err := run(ctx, git.Setup); failed != nil || err != nil {
		return failed, err
	}
	return run(ctx, git.Check)
}

// clearTrial deletes a worktree's trial checkout, also one that a crash has left.
func (v visit) clearTrial(ctx context.Context, w git.Worktree) error {
	ctx = context.WithoutCancel(ctx)
	if err := v.repo.Refresh(ctx); err != nil {
		return err
	}
	trial, found := v.repo.FindTrial(w)
	if !found {
		return nil
	}
	return cmp.Or(v.closeScripts(ctx, trial, git.Setup, git.Check, git.Teardown), v.repo.Erase(ctx, trial))
}

func (v visit) conclude(ctx context.Context, m git.Merge) (messages.WorktreeMerged, error) {
	merged := messages.WorktreeMerged{Name: m.Name, Target: m.Target, Commit: &m.Result}
	if err := v.repo.Conclude(context.WithoutCancel(ctx), m); err != nil {
		merged.Problem = fmt.Sprintf("%s is merged, but its own branch still lacks the commit %.12s: %v", m.Name, m.Work, err)
	}
	if w, err := v.repo.Find(m.Name, false); err == nil && supervise.OriginOf(ctx).Again {
		_ = v.clearTrial(ctx, w)
	}
	return merged, nil
}
