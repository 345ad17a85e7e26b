package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tty7/client"
	"tty7/messages"
)

func addAgentTools(t toolbox) {
	add(t, "list_agents", reads, "List the coding agents in panes: idle, working, waiting (for a permission or an answer) or done, with their message.", listAgents)
	add(t, "prompt", alters, "Give a message to the coding agent in a pane that you created. It succeeds only once the agent has started on it, "+
		"and never types into a dialog: answer that with send.", prompt)
	add(t, "new_worktree", adds, "Start another coding agent on a task, in a new git branch and worktree made from the last commit. "+
		"Tell it to commit. Then wait on its pane with changed set, read its branch with git, and call remove_worktree.", newWorktree)
	add(t, "list_worktrees", reads, "List a repository's worktrees with their agent's status, unmerged commits and uncommitted work.", listWorktrees)
	add(t, "remove_worktree", alters, "Close a worker and delete its worktree. Uncommitted work is refused, and a branch that is not merged is kept.", removeWorktree)
}

func listAgents(ctx context.Context, c *client.Client, _ struct{}) (messages.Agents, error) {
	return client.Ask(ctx, c, messages.ListAgents{Env: c.Env()})
}

type promptInput struct {
	paneInput
	Text string `json:"text" jsonschema:"the message; it may have several lines"`
	Wait bool   `json:"wait,omitempty" jsonschema:"also wait until the turn ends or needs an answer"`
	timeoutInput
}

type promptOutput struct {
	Pane uint64      `json:"pane"`
	Turn *waitOutput `json:"turn,omitempty" jsonschema:"with wait, how the turn stands; if it timed out, call wait"`
}

func prompt(ctx context.Context, c *client.Client, in promptInput) (promptOutput, error) {
	out := promptOutput{Pane: in.Pane}
	reply, err := c.Prompt(ctx, client.Pane(in.Pane), in.Text, client.PromptOptions{Wait: in.Wait, Timeout: in.timeout()})
	if reply.Problem != "" {
		err = errors.New(reply.Problem)
	} else if turn := reply.Turn; turn != nil {
		out.Turn = &waitOutput{turn.WaitReport, turn.Problem}
	}
	return out, err
}

// repoInput is the input that names a repository.
type repoInput struct {
	Repo string `json:"repo,omitempty" jsonschema:"any directory of the repository; by default this server's"`
}

func (r repoInput) path(c *client.Client) (string, error) { return c.Path(cmp.Or(r.Repo, ".")) }

type newWorktreeInput struct {
	repoInput
	Name  string `json:"name,omitempty" jsonschema:"of the branch and the worktree"`
	Base  string `json:"base,omitempty" jsonschema:"where the branch starts; HEAD by default"`
	Agent string `json:"agent,omitempty" jsonschema:"claude, codex, gemini, opencode or another; without one the pane runs a shell"`
	Task  string `json:"task,omitempty" jsonschema:"the agent's first message; it knows nothing else of your conversation"`
	Setup bool   `json:"setup,omitempty" jsonschema:"first run the repository's .tty7/setup there"`
}

func newWorktree(ctx context.Context, c *client.Client, in newWorktreeInput) (messages.WorktreeMade, error) {
	repo, err := in.path(c)
	if err != nil {
		return messages.WorktreeMade{}, err
	}
	var setup tail
	made, err := c.NewWorktree(ctx, client.WorktreeOptions{Repo: repo, Name: in.Name, Base: in.Base, Agent: in.Agent, Task: in.Task, Setup: in.Setup, SetupOutput: &setup})
	if err != nil && setup.written > 0 {
		err = fmt.Errorf("%w\n%s", err, &setup)
	}
	return made, err
}

func listWorktrees(ctx context.Context, c *client.Client, in repoInput) (messages.Worktrees, error) {
	repo, err := in.path(c)
	if err != nil {
		return messages.Worktrees{}, err
	}
	return client.Ask(ctx, c, messages.ListWorktrees{Repo: repo, Env: c.Env()})
}

type removeWorktreeInput struct {
	repoInput
	Name  string `json:"name"`
	Force bool   `json:"force,omitempty" jsonschema:"save uncommitted work under refs/tty7/trash/NAME and go ahead"`
}

func removeWorktree(ctx context.Context, c *client.Client, in removeWorktreeInput) (messages.WorktreeRemoved, error) {
	repo, err := in.path(c)
	if err != nil {
		return messages.WorktreeRemoved{}, err
	}
	return client.Call(ctx, c, messages.RemoveWorktree{Repo: repo, Name: in.Name, Force: in.Force, Env: c.Env()})
}
