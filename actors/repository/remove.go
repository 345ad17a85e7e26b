package repository

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/actors/workspace"
	"tty7/internal/git"
	"tty7/internal/project"
	"tty7/messages"
)

func (s *Services) removeWorktree(ctx context.Context, request messages.RemoveWorktree) (removed messages.WorktreeRemoved, err error) {
	v, err := s.visit(ctx, request.Repo, request.Env)
	if err != nil {
		return removed, err
	}
	request.Force = request.Force || request.Discard
	noted, _ := git.Recall[git.Record](v.repo, supervise.OriginOf(ctx).Key)
	return ask(ctx, v, cmp.Or(noted.Name, v.nameOf(request.Name)), request)
}

// remove stops nothing until the removal is expected to succeed.
func (v visit) remove(ctx context.Context, name string, request messages.RemoveWorktree) (none messages.WorktreeRemoved, err error) {
	v.repo.SweepKept()
	key := supervise.OriginOf(ctx).Key
	w, err := v.repo.Find(name, false)
	if noted, begun := git.Recall[git.Record](v.repo, key); begun && noted.ID != w.ID {
		return report(noted), nil // It is gone, and another may have its name by now.
	} else if err != nil {
		return none, err
	}
	if err := v.repo.CheckRemovable(ctx, w, request.Force); err != nil {
		return none, err
	}
	if _, err := v.closable(ctx, w, request.ClosePanes); err != nil {
		return none, err
	}
	if err := v.tearDown(ctx, &w, request.Teardown); err != nil {
		return none, err
	}
	// The caller may itself be in a pane that is about to close.
	ctx, stage := context.WithoutCancel(ctx), w.Stage
	w.Stage = git.Removing
	if err := cmp.Or(git.Note(v.repo, key, w.Record), v.repo.Save(w)); err != nil {
		return none, err
	}
	if err = v.vacate(ctx, &w, request.ClosePanes); err == nil {
		err = v.repo.Remove(ctx, &w, request.Force, request.Discard)
	}
	if err != nil {
		if w.Present() {
			w.Stage, w.Removal = stage, git.Removal{}
			err = errors.Join(err, v.repo.Save(w))
		}
		return none, err
	}
	return report(w.Record), cmp.Or(git.Note(v.repo, key, w.Record), v.repo.Forget(ctx, w))
}

func report(r git.Record) messages.WorktreeRemoved {
	saved := messages.OrNull(r.Removal.Saved)
	return messages.WorktreeRemoved{
		Removed: r.Name, Path: r.Path, Branch: messages.OrNull(r.Removal.Branch), BranchKept: r.Removal.BranchKept,
		Saved: saved, Snapshot: saved, Kept: messages.OrNull(r.Removal.Kept), ClosedPanes: r.Removal.Closed,
	}
}

func (v visit) tearDown(ctx context.Context, w *git.Worktree, consent messages.Consent) error {
	if w.Removal.TornDown || !w.Present() || w.Stage == git.Adding {
		return nil
	}
	path, err := v.chooseScript(*w, git.Teardown, consent, "teardown")
	if err != nil || path == "" {
		return err
	}
	failed, err := v.runScript(ctx, *w, git.Teardown, path, func() error {
		w.Removal.TornDown = true
		return v.repo.Save(*w)
	})
	if failed != nil {
		return messages.Failf("%s failed with exit code %d, so worktree %q stays; mend it, or pass --no-teardown", git.Teardown, failed.Exit, w.Name)
	}
	return err
}

// closable lists the panes that a removal closes, with the caller's own last. Unless all are to be closed, it
// refuses if one is in use, and leaves alone a shell that someone has brought here from elsewhere.
func (v visit) closable(ctx context.Context, w git.Worktree, all bool) (ids []uint64, _ error) {
	found, err := v.residents(ctx, w)
	if err == nil && !all {
		err = checkNoTurn(ctx, w, found[0], messages.AdviceClosePanes)
	}
	if err != nil {
		return nil, err
	}
	caller := supervise.OriginOf(ctx).Pane()
	for _, r := range found[0] {
		ours := r.made || w.Holds(project.OriginOf(r.Launch.Revision).Path)
		// An agent that is resumed runs in a shell.
		expected := ours && (r.Life.Command || r.made && w.Agent != "" && r.Agent.Present())
		if !all && !expected && r.id() != caller {
			if program, err := v.programIn(ctx, r); err != nil || program != "" {
				return nil, cmp.Or(err, error(messages.Failf("%s is running in pane %%%d, in worktree %q", program, r.id(), w.Name).Advise(messages.AdviceClosePanes, r.id())))
			}
		}
		if all || ours || w.Tab == "" && r.Workspace == w.Workspace && r.Tab != "" && r.Life.StartedIn == "" {
			ids = append(ids, r.id())
		}
	}
	if at := slices.Index(ids, caller); at >= 0 {
		ids = append(slices.Delete(ids, at, at+1), caller)
	}
	return ids, nil
}

// programIn names what a pane runs, in the foreground or not, other than a shell at its prompt.
func (v visit) programIn(ctx context.Context, r resident) (string, error) {
	running, err := v.processes(ctx, r)
	for _, p := range running.Procs {
		// A shell's prompt may keep a copy of the shell at work in the background.
		if r.Life.Command || p.Depth > 0 && (p.Foreground || p.Name != running.Procs[0].Name) {
			return p.Name, nil
		}
	}
	if messages.CauseOf(err) == messages.CauseNoPane {
		err = nil
	}
	return "", err
}

// vacate closes a worktree's panes and its workspace, and reads again what they have left.
func (v visit) vacate(ctx context.Context, w *git.Worktree, all bool) error {
	// A turn may have begun during the teardown.
	if _, err := v.closable(ctx, *w, all); err != nil {
		return err
	}
	projects, err := v.Store.Projects()
	for _, up := range projects {
		if w.Holds(up.Path) && !up.Remote && err == nil {
			var downed messages.Downed
			downed, err = index.Do(index.WithPart(ctx, fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(up.Path)))), v.Index, messages.Down{ProjectFile: messages.ProjectFile{File: up.Path}})
			w.Removal.Closed = append(w.Removal.Closed, downed.Closed...)
		}
	}
	if err != nil {
		return err
	}
	ids, err := v.closable(ctx, *w, all)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := index.Do(ctx, v.Index, messages.ClosePane{Pane: id}); err != nil && messages.CauseOf(err) != messages.CauseNoPane {
			return fmt.Errorf("worktree %q stays: %w", w.Name, err)
		}
		w.Removal.Closed = append(w.Removal.Closed, id)
	}
	if owner, err := v.Index.Owner(ctx, w.Workspace); err == nil && w.Tab == "" {
		_, _ = supervise.Ask[messages.Done](owner, workspace.RemoveIfEmpty{})
	}
	// An agent can write, or commit, until the moment it is stopped.
	if err := cmp.Or(v.repo.Save(*w), v.clearTrial(ctx, *w)); err != nil {
		return err
	}
	fresh, err := v.repo.Find(w.Name, false)
	if err == nil {
		*w = fresh
	}
	return err
}
