package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tty7/actors/pane"
	"tty7/internal/agent"
	"tty7/internal/host/environment"
	"tty7/internal/layout/store"
	"tty7/internal/layout/worktree"
	"tty7/messages"
)

// maxTask is the kernel's limit on one argument, less room for a flag joined to it.
const maxTask = 127 << 10

func init() {
	handle(func(c *call, request messages.NewWorktree) (messages.WorktreeMade, error) {
		return newWorktree(c, messages.NewWorktreeAt{Worktree: request})
	})
	handle(newWorktree)
	handle(listWorktrees)
	handle(removeWorktree)
}

func (c *call) openRepo(dir string, env []string) (*worktree.Repo, error) {
	dir, err := pane.Directory(dir)
	if err != nil {
		return nil, err
	}
	return worktree.Open(c.ctx, dir, environment.Inherit(callerEnv(env)))
}

func newWorktree(c *call, at messages.NewWorktreeAt) (made messages.WorktreeMade, err error) {
	request := at.Worktree
	argv, err := workerCommand(request)
	if err != nil {
		return made, err
	}
	repo, err := c.openRepo(request.Repo, request.Env)
	if err != nil {
		return made, err
	}
	var host store.Workspace
	if at.Workspace != "" {
		if host, err = c.Store.Workspace(at.Workspace); err != nil {
			return made, err
		}
	}
	// A server that is leaving cannot wait for a setup, so it undoes the whole.
	ctx, cancel := context.WithCancelCause(c.ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.serving, func() {
		cancel(messages.Failf("the server was stopped or restarted meanwhile, so the worktree was not made; run this again"))
	})()
	w, err := repo.Add(ctx, request.Name, at.Branch, request.Base)
	if err != nil {
		return made, cmp.Or(context.Cause(ctx), err)
	}
	if request.Setup {
		err = repo.Setup(ctx, w, unbuffered{c})
	}
	made = messages.WorktreeMade{Name: w.Name, Path: w.Path, Branch: w.Branch}
	if err == nil {
		w.Ready()
		made.Pane, err = c.openWorker(&w, host.ID, messages.Launch{Dir: w.Path, Argv: argv, Env: request.Env})
	}
	if err != nil {
		return made, errors.Join(err, repo.Abandon(ctx, w))
	}
	made.Workspace = w.Workspace
	return made, repo.SetPlace(ctx, w)
}

// openWorker opens a worktree's pane, in a tab of the host or else in a new workspace, and notes which.
func (c *call) openWorker(w *worktree.Worktree, host string, launch messages.Launch) (uint64, error) {
	ctx := context.WithoutCancel(c.ctx)
	if host != "" {
		made, err := do(ctx, c, messages.NewTab{Workspace: host, Launch: launch})
		w.Workspace, w.Tab = host, made.Tab
		return made.Pane, err
	}
	made, err := do(ctx, c, messages.NewWorkspace{Name: w.Name, Launch: &launch})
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

func listWorktrees(c *call, request messages.ListWorktrees) (list messages.Worktrees, err error) {
	repo, err := c.openRepo(request.Repo, request.Env)
	if err != nil {
		return list, err
	}
	all, err := repo.List(c.ctx)
	for _, w := range all {
		row := messages.Worktree{Name: w.Name, Path: w.Path, Branch: messages.OrNull(w.Branch)}
		var failure error
		if row.Ahead, row.Dirty, failure = repo.Progress(c.ctx, w); failure != nil {
			// One that was being removed is no reason to fail.
			if _, gone := repo.Find(c.ctx, w.Name); gone != nil {
				continue
			}
			return list, failure
		}
		c.describeWorker(w, &row)
		list.Worktrees = append(list.Worktrees, row)
	}
	return list, err
}

// describeWorker fills in what runs in a worktree's workspace, if this server has that.
func (c *call) describeWorker(w worktree.Worktree, row *messages.Worktree) {
	var tabs []store.Tab
	if tab, err := c.Store.Tab(w.Tab); err == nil {
		w.Workspace, tabs = tab.Workspace, []store.Tab{tab}
	} else if c.hasWorkspace(w) {
		tabs, _ = c.Store.Tabs(w.Workspace)
	} else {
		return
	}
	row.Workspace = &w.Workspace
	ids := slices.Sorted(slices.Values(panesOf(tabs)))
	entries, _ := c.describe(ids...)
	for i, known := range entries {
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

func (s *server) hasWorkspace(w worktree.Worktree) bool {
	found, err := s.Store.Workspace(w.Workspace)
	return err == nil && found.ID == w.Workspace
}

func removeWorktree(c *call, request messages.RemoveWorktree) (reply messages.WorktreeRemoved, err error) {
	repo, err := c.openRepo(request.Repo, request.Env)
	if err != nil {
		return reply, err
	}
	w, err := repo.Find(c.ctx, request.Name)
	if err != nil {
		return reply, err
	}
	left, err := repo.Remove(c.ctx, w, request.Force, func() error { return c.vacate(w, request.ClosePanes) })
	return messages.WorktreeRemoved{Removed: w.Name, BranchKept: left.BranchKept, Saved: messages.OrNull(left.Saved)}, err
}

// vacate closes what was opened on a worktree and, if asked, every other pane that is in its directory.
func (c *call) vacate(w worktree.Worktree, others bool) (err error) {
	ctx := context.WithoutCancel(c.ctx) // The caller may be in one of them.
	if _, gone := c.Store.Tab(w.Tab); gone == nil {
		_, err = do(ctx, c, messages.CloseTab{Tab: w.Tab})
	} else if c.hasWorkspace(w) {
		_, err = do(ctx, c, messages.RemoveWorkspace{Workspace: w.Workspace})
	}
	if err != nil || !others {
		return err
	}
	entries, err := c.Directory.All(ctx)
	for _, entry := range entries {
		if err == nil && strings.HasPrefix(entry.Facts.Cwd+"/", w.Path+"/") {
			_, err = do(ctx, c, messages.ClosePane{Pane: entry.Row.ID})
		}
	}
	return err
}
