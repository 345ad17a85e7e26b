package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"tty7/internal/agent"
	"tty7/internal/wire"
	"tty7/messages"
)

// WorktreeOptions are the arguments of worktree new.
type WorktreeOptions struct {
	// Repo is any directory of the repository, by default the caller's.
	Repo string
	// Name is that of the branch and the worktree. Base is where the branch starts.
	Name, Base string
	// Branch names the branch otherwise. Workspace opens a tab there, in place of a new workspace.
	Branch, Workspace string
	// Agent is a slug, such as claude. Without one the pane runs a shell.
	Agent, Task string
	AgentArgs   []string
	// Setup first runs the repository's .tty7/setup, whose output goes to SetupOutput.
	Setup       bool
	SetupOutput io.Writer
}

// NewWorktree makes a branch, a worktree and a workspace, and starts an agent there. One that takes
// no task on its command line is given it as a message.
func (c *Client) NewWorktree(ctx context.Context, options WorktreeOptions) (messages.WorktreeMade, error) {
	repo, err := wire.Path(c, cmp.Or(options.Repo, "."))
	if err != nil {
		return messages.WorktreeMade{}, err
	}
	request := messages.NewWorktree{
		Repo: repo, Name: options.Name, Base: options.Base, Agent: options.Agent, Task: options.Task,
		Branch: options.Branch, Workspace: options.Workspace, AgentArgs: options.AgentArgs, Setup: options.Setup, Env: wire.Env(c),
	}
	kind, _ := agent.Lookup(options.Agent)
	typed := options.Task != "" && kind.TaskFlag == "" && kind.SilentAtStart
	if typed {
		request.Task = ""
	}
	made, err := wire.Stream(ctx, c, request, newSink(cmp.Or(options.SetupOutput, io.Discard)).take)
	if err != nil || !typed {
		return made, err
	}
	if _, err := c.Prompt(ctx, Pane(made.Pane), options.Task, PromptOptions{}); err != nil {
		return made, fmt.Errorf("the worktree %s is made, but its task is still to be given with `tty7 prompt %s`: %w", made.Name, Pane(made.Pane), err)
	}
	return made, nil
}

// Worktrees lists those of the repository that holds the directory repo, by default the caller's.
func (c *Client) Worktrees(ctx context.Context, repo string) (messages.Worktrees, error) {
	repo, err := wire.Path(c, cmp.Or(repo, "."))
	if err != nil {
		return messages.Worktrees{}, err
	}
	return wire.Ask(ctx, c, messages.ListWorktrees{Repo: repo, Env: wire.Env(c)})
}

// RemoveWorktreeOptions are the flags of worktree rm.
type RemoveWorktreeOptions struct {
	// Repo is any directory of the repository, by default the caller's.
	Repo string
	// Force saves uncommitted work under refs/tty7/trash and goes ahead.
	Force bool
	// ClosePanes also closes every other pane that is in its directory.
	ClosePanes bool
}

// RemoveWorktree closes a worktree's workspace and deletes it. Uncommitted work is refused.
// name may also be its path, which is absolute or starts with a dot.
func (c *Client) RemoveWorktree(ctx context.Context, name string, options RemoveWorktreeOptions) (messages.WorktreeRemoved, error) {
	repo, err := wire.Path(c, cmp.Or(options.Repo, "."))
	if err != nil {
		return messages.WorktreeRemoved{}, err
	}
	if strings.HasPrefix(name, ".") {
		if name, err = wire.Path(c, name); err != nil {
			return messages.WorktreeRemoved{}, err
		}
	}
	return wire.Ask(ctx, c, messages.RemoveWorktree{Repo: repo, Name: name, Force: options.Force, ClosePanes: options.ClosePanes, Env: wire.Env(c)})
}
