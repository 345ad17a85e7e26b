package mcp

import (
	"context"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "new_worktree", does: runs,
		description: "Start an agent (such as claude) on a task in a new worktree. Repeat if it times out."}, newWorktree)
	register(tool{name: "list_worktrees", does: reads, description: "List worktrees and conflicts."}, listWorktrees)
	register(tool{name: "diff_worktree", does: reads,
		description: "Show all of a worktree's work, or since a tree."}, diffWorktree)
	register(tool{name: "merge_worktree", does: runs,
		description: "Check and land the reviewed tree. resolve hands a conflict to its agent."}, mergeWorktree)
	register(tool{name: "remove_worktree", does: ends,
		description: "Remove a worktree. force saves uncommitted work to a ref."}, removeWorktree)
}

// repoInput names any directory of a repository, by default this server's.
type repoInput struct {
	Repo string `json:"repo,omitempty"`
}

type newWorktreeInput struct {
	repoInput
	Name  string `json:"name,omitempty"`
	Base  string `json:"base,omitempty"`
	Agent string `json:"agent,omitempty"`
	Task  string `json:"task,omitempty"`
	Setup bool   `json:"setup,omitempty"`
	Up    bool   `json:"up,omitempty"`
}

// newWorktree goes on when its call is abandoned, and the same call made again gets its result.
func newWorktree(ctx context.Context, s *session, in newWorktreeInput) (messages.WorktreeMade, error) {
	work, err := s.setups.join(ctx, in)
	if err != nil {
		return messages.WorktreeMade{}, err
	}
	if work != nil && work.removedSince(ctx, s.client) {
		s.setups.forget(work)
		work = nil
	}
	if work == nil {
		work = s.setups.add(ctx, in)
		go work.run(s)
	}
	select {
	case <-work.done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return messages.WorktreeMade{}, context.Cause(ctx)
	}
	s.setups.forget(work)
	return work.made, work.err
}

// A setup is a worktree that is being made, or whose result nobody has had yet.
type setup struct {
	in newWorktreeInput
	// callEnded is closed once the call that is to have the result has gone. The list's lock guards it.
	callEnded <-chan struct{}

	done chan struct{}
	made messages.WorktreeMade
	err  error
}

func (w *setup) run(s *session) {
	defer close(w.done)
	var printed output
	w.made, w.err = s.client.NewWorktree(s.lasting, client.WorktreeOptions{
		Repo: w.in.Repo, Name: w.in.Name, Base: w.in.Base, Agent: w.in.Agent, Task: w.in.Task, Setup: w.in.Setup, Up: w.in.Up, SetupOutput: &printed,
	})
	s.made.Store(w.made.Pane, true)
	if w.err != nil && printed.written > 0 {
		w.err = withOutput{w.err, printed.String()}
	}
}

// removedSince reports a worktree that was made for an abandoned call, and has gone again.
func (w *setup) removedSince(ctx context.Context, c *client.Client) bool {
	select {
	case <-w.done:
		_, err := c.Tree(ctx, w.made.Workspace)
		return client.CodeOf(err) == messages.CauseNoWorkspace
	default:
		return false
	}
}

func listWorktrees(ctx context.Context, s *session, in repoInput) (messages.Worktrees, error) {
	return s.client.Worktrees(ctx, in.Repo)
}

type diffWorktreeInput struct {
	repoInput
	Name  string   `json:"name,omitempty"`
	Since string   `json:"since,omitempty"`
	Paths []string `json:"paths,omitempty"`
}

func diffWorktree(ctx context.Context, s *session, in diffWorktreeInput) (client.DiffResult, error) {
	var patch output
	diff, err := s.client.DiffWorktree(ctx, in.Name, client.DiffOptions{Repo: in.Repo, Since: in.Since, Paths: in.Paths, Output: &patch})
	diff.Patch = s.clip(patch.String())
	return diff, err
}

type mergeWorktreeInput struct {
	repoInput
	Name    string `json:"name"`
	Tree    string `json:"tree,omitempty"`
	Commit  bool   `json:"commit,omitempty"`
	Squash  bool   `json:"squash,omitempty"`
	Resolve bool   `json:"resolve,omitempty"`
}

// mergeWorktree gives a conflict or a failed check as a result, since its details are what the caller needs.
func mergeWorktree(ctx context.Context, s *session, in mergeWorktreeInput) (messages.WorktreeMerged, error) {
	options := client.MergeOptions{Repo: in.Repo, Tree: in.Tree, Commit: in.Commit, Resolve: in.Resolve}
	if in.Squash {
		options.Strategy = messages.MergeSquash
	}
	merged, err := s.client.MergeWorktree(ctx, in.Name, options)
	if merged.Problem != "" {
		err = nil
	}
	return merged, err
}

type removeWorktreeInput struct {
	repoInput
	Name       string `json:"name"`
	Force      bool   `json:"force,omitempty"`
	ClosePanes bool   `json:"close_panes,omitempty"`
}

func removeWorktree(ctx context.Context, s *session, in removeWorktreeInput) (messages.WorktreeRemoved, error) {
	return s.client.RemoveWorktree(ctx, in.Name, client.RemoveWorktreeOptions{Repo: in.Repo, Force: in.Force, ClosePanes: in.ClosePanes})
}
