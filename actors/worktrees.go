package actors

import (
	"errors"

	"tty7/actors/pane"
	"tty7/internal/agent"
	"tty7/internal/host/environment"
	"tty7/internal/layout/worktree"
	"tty7/messages"
)

// maxTask is the kernel's limit on one argument, less room for a flag joined to it.
const maxTask = 127 << 10

func init() {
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

func newWorktree(c *call, request messages.NewWorktree) (made messages.WorktreeMade, err error) {
	argv, err := workerCommand(request)
	if err != nil {
		return made, err
	}
	repo, err := c.openRepo(request.Repo, request.Env)
	if err != nil {
		return made, err
	}
	w, err := repo.Add(c.ctx, request.Name, request.Base)
	if err != nil {
		return made, err
	}
	if request.Setup {
		err = repo.Setup(c.ctx, w, unbuffered{c})
	}
	var workspace messages.WorkspaceMade
	if err == nil {
		workspace, err = do(c.ctx, c, messages.NewWorkspace{Name: w.Name, Launch: &messages.Launch{Dir: w.Path, Argv: argv, Env: request.Env}})
	}
	if err != nil {
		return made, errors.Join(err, repo.Abandon(c.ctx, w))
	}
	made = messages.WorktreeMade{Name: w.Name, Path: w.Path, Branch: w.Branch, Workspace: workspace.ID, Pane: workspace.Pane}
	return made, repo.SetWorkspace(c.ctx, w, workspace.ID)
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
	if !c.hasWorkspace(w) {
		return
	}
	row.Workspace = &w.Workspace
	stored, _ := c.Store.Panes(w.Workspace)
	ids := make([]uint64, len(stored))
	for i, p := range stored {
		ids[i] = p.ID
	}
	entries, _ := c.describe(ids...)
	for i, known := range entries {
		if i == 0 || known.Agent.Present() {
			row.Pane, row.Agent, row.Status = &ids[i], messages.OrNull(agent.Variant(known.Agent.Agent)), messages.OrNull(string(known.Agent.Status))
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
	left, err := repo.Remove(c.ctx, w, request.Force, func() (err error) {
		if c.hasWorkspace(w) {
			_, err = do(c.ctx, c, messages.RemoveWorkspace{Workspace: w.Workspace})
		}
		return err
	})
	return messages.WorktreeRemoved{Removed: w.Name, BranchKept: left.BranchKept, Saved: messages.OrNull(left.Saved)}, err
}
