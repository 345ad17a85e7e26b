package client

import (
	"cmp"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"tty7/internal/wire"
	"tty7/messages"
)

// In this file's options, Repo is any directory of the repository, by default the caller's. A worktree's
// name may also be its path, which is absolute or starts with a dot.

// WorktreeOptions are the arguments of worktree new.
type WorktreeOptions struct {
	Repo string
	// Name is that of the branch and the worktree. Base is where the branch starts.
	Name, Base string
	// Branch names the branch otherwise, and may exist. Workspace opens a tab there, in place of a new workspace.
	Branch, Workspace string
	// PR starts the branch at the head of that pull request.
	PR int
	// Agent is a slug, such as claude. Without one the pane runs a shell.
	Agent, Task string
	AgentArgs   []string
	// .tty7/setup runs if it is the same as the main checkout's. Setup runs any, and NoSetup none.
	Setup, NoSetup bool
	SetupOutput    io.Writer
	// Up brings the worktree's project up.
	Up bool
}

func consent(always, never bool) messages.Consent {
	switch {
	case never:
		return messages.Never
	case always:
		return messages.Always
	}
	return messages.IfTrusted
}

// inRepo gives a repository's directory and a worktree's name as the server takes them.
func (c *Client) inRepo(repo, name string) (_, _ string, err error) {
	if repo, err = wire.Path(c, cmp.Or(repo, ".")); err == nil && strings.HasPrefix(name, ".") {
		name, err = wire.Path(c, name)
	}
	return repo, name, err
}

func scriptOutput(out io.Writer) func(messages.Message) error {
	return newSink(cmp.Or(out, io.Discard)).take
}

// NewWorktree makes a branch, a worktree and a workspace, and starts an agent there. One that takes
// no task on its command line is given it as a queued message.
func (c *Client) NewWorktree(ctx context.Context, options WorktreeOptions) (messages.WorktreeMade, error) {
	repo, _, err := c.inRepo(options.Repo, "")
	if err != nil {
		return messages.WorktreeMade{}, err
	}
	request := messages.NewWorktree{
		Repo: repo, Name: options.Name, Base: options.Base, Branch: options.Branch, Workspace: options.Workspace, PR: options.PR,
		Agent: options.Agent, Task: options.Task, AgentArgs: options.AgentArgs, Setup: consent(options.Setup, options.NoSetup), Up: options.Up, Env: wire.Env(c),
	}
	return wire.Stream(ctx, c, request, scriptOutput(options.SetupOutput))
}

// Worktrees lists those that tty7 has made of the repository that holds the directory repo, by default the caller's.
func (c *Client) Worktrees(ctx context.Context, repo string) (messages.Worktrees, error) {
	return c.listWorktrees(ctx, repo, false)
}

// AllWorktrees is Worktrees with the main checkout and those that plain git has made.
func (c *Client) AllWorktrees(ctx context.Context, repo string) (messages.Worktrees, error) {
	return c.listWorktrees(ctx, repo, true)
}

func (c *Client) listWorktrees(ctx context.Context, repo string, all bool) (messages.Worktrees, error) {
	repo, _, err := c.inRepo(repo, "")
	if err != nil {
		return messages.Worktrees{}, err
	}
	return wire.Ask(ctx, c, messages.ListWorktrees{Repo: repo, All: all, Env: wire.Env(c)})
}

// Checkout gives the repository, the branch and the amount of work of the checkout that holds dir. Its Path is
// empty if none does. It costs about one `git status`, so ask when a turn or a command ends, and do not poll.
func (c *Client) Checkout(ctx context.Context, dir string) (messages.Checkout, error) {
	dir, _, err := c.inRepo(dir, "")
	if err != nil {
		return messages.Checkout{}, err
	}
	return wire.Ask(ctx, c, messages.GetCheckout{Dir: dir, Env: wire.Env(c)})
}

// DiffOptions are the flags of worktree diff.
type DiffOptions struct {
	Repo string
	// Since is the Tree of an earlier diff, or a commit. Paths are git's pathspecs, from the checkout's top.
	Since string
	Paths []string
	// Stat leaves the patch out.
	Stat bool
	// Output, if set, receives the patch in place of the result.
	Output io.Writer
}

// DiffResult has the patch also in Base64 if it is not UTF-8, which JSON cannot hold.
type DiffResult struct {
	messages.Diff
	Patch  string `json:"patch"`
	Base64 []byte `json:"base64,omitempty"`
}

// DiffWorktree gives all that differs from where a worktree left its target, committed or not. With no name it
// is of whichever checkout holds Repo. For a main checkout that is what is not committed.
func (c *Client) DiffWorktree(ctx context.Context, name string, options DiffOptions) (result DiffResult, err error) {
	request := messages.DiffWorktree{Since: options.Since, Paths: options.Paths, Stat: options.Stat, Env: wire.Env(c)}
	if request.Repo, request.Name, err = c.inRepo(options.Repo, name); err != nil {
		return result, err
	}
	sink := newSink(options.Output)
	err = wire.Retry(ctx, c, func() error {
		if sink.written > 0 && options.Output != nil { // The files may have changed since.
			return messages.Failf("the server was cut off in the middle of the patch; run this again")
		}
		sink.held.Reset()
		result.Diff, err = wire.Stream(ctx, c, request, sink.take)
		return err
	})
	if result.Patch = sink.held.String(); !utf8.ValidString(result.Patch) {
		result.Base64 = []byte(result.Patch)
	}
	return result, err
}

// MergeOptions are the flags of worktree merge.
type MergeOptions struct {
	Repo string
	// Into is a branch to take the place of the worktree's target.
	Into     string
	Strategy messages.MergeStrategy
	Message  string
	// Commit takes uncommitted work too. Tree, if set, refuses any content but that of the diff which gave it.
	Commit bool
	Tree   string
	// Resolve gives a conflict or a failed check to the worktree's agent. Remove removes a worktree that has landed.
	Resolve, Remove bool
	// Output receives what .tty7/check prints.
	Output io.Writer
}

// MergeWorktree lands a worktree on its target, whole or not at all. After a conflict or a failed check there
// is an error, and the result has the details and no Commit.
func (c *Client) MergeWorktree(ctx context.Context, name string, options MergeOptions) (merged messages.WorktreeMerged, err error) {
	request := messages.MergeWorktree{
		Into: options.Into, Strategy: options.Strategy, Message: options.Message, Commit: options.Commit, Tree: options.Tree,
		Resolve: options.Resolve, Remove: options.Remove, Env: wire.Env(c),
	}
	if request.Repo, request.Name, err = c.inRepo(options.Repo, name); err != nil {
		return merged, err
	}
	if merged, err = wire.Stream(ctx, c, request, scriptOutput(options.Output)); err == nil && merged.Problem != "" {
		err = messages.Failf("%s", merged.Problem)
	}
	return merged, err
}

// RemoveWorktreeOptions are the flags of worktree rm.
type RemoveWorktreeOptions struct {
	Repo string
	// Force saves uncommitted work under refs/tty7/trash and goes ahead. Discard also moves a branch that is not merged there.
	Force, Discard bool
	// ClosePanes closes every pane that is in its directory, whatever runs there.
	ClosePanes bool
	// Teardown and NoTeardown are for .tty7/teardown as Setup and NoSetup are for .tty7/setup.
	Teardown, NoTeardown bool
	Output               io.Writer
}

// RemoveWorktree closes a worktree's panes and takes it away. It loses no commit and no file.
func (c *Client) RemoveWorktree(ctx context.Context, name string, options RemoveWorktreeOptions) (removed messages.WorktreeRemoved, err error) {
	request := messages.RemoveWorktree{
		Force: options.Force, Discard: options.Discard, ClosePanes: options.ClosePanes, Teardown: consent(options.Teardown, options.NoTeardown), Env: wire.Env(c),
	}
	if request.Repo, request.Name, err = c.inRepo(options.Repo, name); err != nil {
		return removed, err
	}
	return wire.Stream(ctx, c, request, scriptOutput(options.Output))
}
