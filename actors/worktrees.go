package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/git"
	"tty7/internal/host"
	"tty7/internal/layout"
	"tty7/messages"
)

// maxTask is the kernel's limit on one argument, less room for a flag joined to it.
const maxTask = 127 << 10

func openRepo(ctx context.Context, dir string, env []string) (*git.Repo, error) {
	dir, err := pane.Directory(dir)
	if err != nil {
		return nil, err
	}
	return git.Open(ctx, dir, host.InheritEnv(callerEnv(env)))
}

func (s *server) newWorktree(ctx context.Context, request messages.NewWorktree) (made messages.WorktreeMade, err error) {

	argv, err := workerCommand(request)
	if err != nil {
		return made, err
	}
	repo, err := openRepo(ctx, request.Repo, request.Env)
	if err != nil {
		return made, err
	}
	host := &layout.Workspace{}
	if request.Workspace != "" {
		if host, err = s.Index.Workspace(ctx, request.Workspace); err != nil {
			return made, err
		}
	}
	// A server that is leaving cannot wait for a setup, so it undoes the whole.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.serving, func() {
		cancel(messages.Failf("the server was stopped or restarted meanwhile, so the worktree was not made; run this again"))
	})()
	w, err := repo.Add(ctx, request.Name, request.Branch, request.Base)
	if err != nil {
		return made, cmp.Or(context.Cause(ctx), err)
	}
	if request.Setup {
		err = repo.Setup(ctx, w, supervise.Unbuffered(supervise.OriginOf(ctx).Stream))
	}
	made = messages.WorktreeMade{Name: w.Name, Path: w.Path, Branch: w.Branch}
	if err == nil {
		w.Ready()
		made.Pane, err = s.openWorker(ctx, &w, host.ID, messages.Launch{Dir: w.Path, Argv: argv, Env: request.Env})
	}
	if err != nil {
		return made, errors.Join(err, repo.Abandon(ctx, w))
	}
	made.Workspace = w.Workspace
	return made, repo.SetPlace(ctx, w)
}

// openWorker opens a worktree's pane, in a tab of the host or else in a new workspace, and notes which.
func (s *server) openWorker(ctx context.Context, w *git.Worktree, host string, launch messages.Launch) (uint64, error) {
	ctx = context.WithoutCancel(ctx)
	if host != "" {
		made, err := index.Do(ctx, s.Index, messages.NewTab{Workspace: host, Launch: launch})
		w.Workspace, w.Tab = host, made.Tab
		return made.Pane, err
	}
	made, err := index.Do(ctx, s.Index, messages.NewWorkspace{Name: w.Name, Launch: &launch})
	w.Workspace = made.ID
	return made.Pane, err
}

// workerCommand is what a worktree's pane runs in place of a shell, if anything. No shell reads it.
func workerCommand(request messages.NewWorktree) ([]string, error) {
	kind, known := agent.Lookup(request.Agent)
	switch {
	case request.Agent == "" && request.Task == "" && len(request.AgentArgs) == 0:
		return nil, nil
	case request.Agent == "":
		return nil, messages.CauseUsage.Failf("a task or arguments need an agent; name one with --agent")
	case !known:
		return nil, messages.CauseUsage.Failf("unknown agent %q; use a name such as claude, codex or gemini", request.Agent)
	case len(request.Task) > maxTask:
		return nil, messages.Failf("a task is at most %d KiB; put it in a file, and give the agent that file's path", maxTask>>10)
	}
	return kind.TaskCommand(request.Task, request.AgentArgs)
}

func (s *server) listWorktrees(ctx context.Context, request messages.ListWorktrees) (list messages.Worktrees, err error) {
	repo, err := openRepo(ctx, request.Repo, request.Env)
	if err != nil {
		return list, err
	}
	all, err := repo.List(ctx)
	for _, w := range all {
		row := messages.Worktree{Name: w.Name, Path: w.Path, Branch: messages.OrNull(w.Branch)}
		var failure error
		if row.Ahead, row.Dirty, failure = repo.Progress(ctx, w); failure != nil {
			// One that was being removed is no reason to fail.
			if _, gone := repo.Find(ctx, w.Name); gone != nil {
				continue
			}
			return list, failure
		}
		s.describeWorker(ctx, w, &row)
		list.Worktrees = append(list.Worktrees, row)
	}
	return list, err
}

// describeWorker fills in what runs in a worktree's workspace, if this server has that.
func (s *server) describeWorker(ctx context.Context, w git.Worktree, row *messages.Worktree) {
	var tabs []*layout.Tab
	if tab, err := s.Index.Tab(ctx, w.Tab); err == nil {
		w.Workspace, tabs = tab.Workspace, []*layout.Tab{tab}
	} else if home := s.workspaceOf(ctx, w); home != nil {
		tabs = home.Tabs
	} else {
		return
	}
	row.Workspace = &w.Workspace
	ids := slices.Sorted(slices.Values(layout.Panes(tabs...)))
	panes, _ := s.Index.Panes(ctx, ids...)
	for i, known := range index.Look(ctx, panes) {
		if known.Entry == nil {
			continue
		}
		if i == 0 || known.Agent.Present() {
			row.Pane, row.Agent, row.Status = &ids[i], messages.OrNull(agent.Variant(known.Agent.Agent)), messages.OrNull(string(known.Agent.Status))
			row.Outcome = string(known.Agent.Outcome)
		}
		if known.Agent.Present() {
			return
		}
		if i == 0 && !known.Facts.Live {
			row.Status = new(string(messages.StateExit))
		}
	}
}

// workspaceOf is nil if this server does not have the one that was opened on the worktree.
func (s *server) workspaceOf(ctx context.Context, w git.Worktree) *layout.Workspace {
	if found, err := s.Index.Workspace(ctx, w.Workspace); err == nil && found.ID == w.Workspace {
		return found
	}
	return nil
}

func (s *server) removeWorktree(ctx context.Context, request messages.RemoveWorktree) (reply messages.WorktreeRemoved, err error) {
	repo, err := openRepo(ctx, request.Repo, request.Env)
	if err != nil {
		return reply, err
	}
	w, err := repo.Find(ctx, request.Name)
	if err != nil {
		return reply, err
	}
	left, err := repo.Remove(ctx, w, request.Force, func() error { return s.vacate(ctx, w, request.ClosePanes) })
	return messages.WorktreeRemoved{Removed: w.Name, BranchKept: left.BranchKept, Saved: messages.OrNull(left.Saved)}, err
}

// vacate closes what was opened on a worktree and, if asked, every other pane that is in its directory.
func (s *server) vacate(ctx context.Context, w git.Worktree, others bool) (err error) {
	ctx = context.WithoutCancel(ctx) // The caller may be in one of them.
	if _, gone := s.Index.Tab(ctx, w.Tab); gone == nil {
		_, err = index.Do(ctx, s.Index, messages.CloseTab{Tab: w.Tab})
	} else if s.workspaceOf(ctx, w) != nil {
		_, err = index.Do(ctx, s.Index, messages.RemoveWorkspace{Workspace: w.Workspace})
	}
	if err != nil || !others {
		return err
	}
	entries, err := s.Index.Open(ctx)
	for _, entry := range index.Look(ctx, entries) {
		if err == nil && strings.HasPrefix(entry.Facts.Cwd+"/", w.Path+"/") {
			_, err = index.Do(ctx, s.Index, messages.ClosePane{Pane: entry.Row.ID})
		}
	}
	return err
}
