package repository

import (
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/git"
	"tty7/internal/project"
	"tty7/messages"
)

// The requests that change nothing, and so wait in no queue.

func (s *Services) listWorktrees(ctx context.Context, request messages.ListWorktrees) (list messages.Worktrees, err error) {
	v, err := s.visit(ctx, request.Repo, request.Env)
	if err != nil {
		return list, err
	}
	all := v.repo.List(request.All)
	list.Worktrees = make([]messages.Worktree, len(all))
	var panes errgroup.Group
	panes.Go(func() error {
		residents, err := v.residents(ctx, all...)
		for i, w := range all {
			v.describePanes(ctx, w, residents[i], &list.Worktrees[i])
		}
		return err
	})
	progress, failures := v.measure(ctx, all...)
	if err := panes.Wait(); err != nil {
		return list, err
	}
	changers := map[string][]string{}
	for i, w := range all {
		for _, path := range progress[i].Paths {
			changers[path] = append(changers[path], w.Name)
		}
	}
	for i, w := range all {
		row := &list.Worktrees[i]
		if row.Checkout = v.describe(w, progress[i]); row.Created != nil {
			row.Age = new(int64(time.Since(w.Created).Seconds()))
		}
		if failures[i] != nil && w.Stage == git.Ready {
			if err := git.CheckVersion(ctx, v.Env); err != nil {
				return list, err
			}
			row.Problem = failures[i].Error()
		}
		overlaps := map[string]bool{w.Name: true}
		for _, path := range progress[i].Paths {
			for _, name := range changers[path] {
				if !overlaps[name] {
					overlaps[name], row.Overlaps = true, append(row.Overlaps, name)
				}
			}
		}
		slices.Sort(row.Overlaps)
	}
	return list, nil
}

// measure works out the checkouts' progress on all cores, from what the repository's actor remembers.
func (v visit) measure(ctx context.Context, all ...git.Worktree) ([]git.Progress, []error) {
	progress, failures := make([]git.Progress, len(all)), make([]error, len(all))
	known, _ := supervise.AskWithin[map[string]git.Progress](ctx, v.owner, recall{})
	targets := v.repo.Targets(ctx, all...)
	var measuring errgroup.Group
	measuring.SetLimit(runtime.NumCPU() + 1) // One more covers the time in which a process starts.
	for i, w := range all {
		measuring.Go(func() error {
			progress[i], failures[i] = v.repo.Progress(ctx, w, targets[i], known[w.Path])
			return nil
		})
	}
	_ = measuring.Wait()
	news := learn{Progress: map[string]git.Progress{}}
	for i, w := range all {
		if failures[i] == nil && (progress[i].Stamp == "" || progress[i].Stamp != known[w.Path].Stamp) {
			news.Progress[w.Path] = progress[i]
		}
	}
	for _, w := range v.repo.List(true) {
		news.All = append(news.All, w.Path)
	}
	v.owner.Tell(news)
	return progress, failures
}

func (v visit) describe(w git.Worktree, p git.Progress) messages.Checkout {
	checkout := messages.Checkout{
		Name: w.Name, Path: w.Path, Repo: v.repo.Root, Main: w.Main, Managed: w.Managed, Branch: messages.OrNull(w.Branch),
		Target: messages.OrNull(v.repo.Target(w)), Task: messages.OrNull(w.Task), Port: messages.OrNull(w.Port),
		Added: p.Added, Removed: p.Removed, Ahead: p.Ahead, Behind: p.Behind, Dirty: p.Dirty, Merged: p.Merged, Conflicts: p.Conflicts,
	}
	if !w.Created.IsZero() {
		checkout.Created = new(w.Created.Unix())
	}
	return checkout
}

func (v visit) describePanes(ctx context.Context, w git.Worktree, residents []resident, row *messages.Worktree) {
	for _, r := range residents {
		row.Panes = append(row.Panes, r.id())
		running, _ := v.processes(ctx, r) // It may have been closed meanwhile.
		for _, port := range running.Ports {
			row.Ports = append(row.Ports, port.Port)
		}
	}
	slices.Sort(row.Ports)
	row.Ports = slices.Compact(row.Ports)
	if r, found := worker(residents); found {
		row.Pane, row.Workspace = new(r.id()), messages.OrNull(r.Workspace)
		row.Agent, row.Status, row.Outcome = messages.OrNull(agent.Variant(r.Agent.Agent)), messages.OrNull(string(r.Agent.Status)), string(r.Agent.Outcome)
		if !r.Agent.Present() && !r.Facts.Live {
			row.Status = new(string(messages.StateExit))
		}
	} else if home, err := v.Index.Workspace(ctx, w.Workspace); err == nil {
		row.Workspace = &home.ID
	}
	if w.Stage != git.Ready {
		row.Status = new(string(w.Stage))
	}
}

func (s *Services) getCheckout(ctx context.Context, request messages.GetCheckout) (none messages.Checkout, err error) {
	if dir, err := pane.Directory(request.Dir); err != nil || project.CheckoutOf(dir) == "" {
		return none, nil
	}
	v, err := s.visit(ctx, request.Dir, request.Env)
	if err != nil {
		return none, err
	}
	w, bare := v.repo.Here()
	if bare != nil {
		return none, nil
	}
	progress, failures := v.measure(ctx, w)
	return v.describe(w, progress[0]), v.explain(ctx, failures[0])
}

func (s *Services) diffWorktree(ctx context.Context, request messages.DiffWorktree) (diff messages.Diff, err error) {
	v, err := s.visit(ctx, request.Repo, request.Env)
	if err != nil {
		return diff, err
	}
	w, err := v.repo.Here()
	if request.Name != "" {
		w, err = v.repo.Find(request.Name, true)
	}
	if err != nil {
		return diff, err
	}
	var patch io.Writer
	if !request.Stat {
		patch = supervise.OriginOf(ctx).Stream
	}
	return v.repo.Diff(ctx, w, request.Since, request.Paths, patch)
}
