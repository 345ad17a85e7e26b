package cli

import (
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

func init() { register("worktree", newWorktree) }

func newWorktree(a *app) *cobra.Command {
	return group("worktree", "Give each worker a git worktree and a workspace of its own",
		`  tty7 worktree new fix-login --agent claude --task 'Fix the login test, then commit'`,
		newWorktreeNew(a), newWorktreeLs(a), newWorktreeRm(a))
}

// inRepo gives a verb --repo, and runs it with that directory as the server must be told it.
func inRepo(a *app, cmd *cobra.Command, run func(c *client.Client, repo string, args []string) error) *cobra.Command {
	dir := cmd.Flags().String("repo", ".", "any `DIR` of the repository")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		c, err := a.client()
		if err != nil {
			return err
		}
		repo, err := c.Path(*dir)
		if err != nil {
			return err
		}
		return run(c, repo, args)
	}
	return cmd
}

func newWorktreeNew(a *app) *cobra.Command {
	var request messages.NewWorktree
	cmd := &cobra.Command{
		Use:   "new [NAME] [-- AGENT_ARGS...]",
		Short: "Make a branch, a worktree and a workspace, and start an agent there",
		Long: `Make branch NAME, check it out in .tty7/worktrees/NAME, copy in the ignored files
that .worktreeinclude lists, and open a workspace on it. Its pane runs the agent,
or else a shell. Prints the pane.`,
		Example: `  tty7 worktree new docs --agent codex --task "$(cat task.md)" --setup
  tty7 worktree new --base origin/main --agent claude -- --model opus`,
		Args: mayTakeCommand(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Base, "base", "", "start the branch at `REF` (default HEAD)")
	flags.StringVar(&request.Agent, "agent", "", "start the agent with this `SLUG`, such as claude, codex or gemini")
	flags.StringVar(&request.Task, "task", "", "the `TEXT` of the agent's first message")
	flags.BoolVar(&request.Setup, "setup", false, "first run the repository's .tty7/setup in the worktree")
	a.completeFlag(cmd, "agent", func(string) (slugs []cobra.Completion) {
		for _, kind := range agent.Catalogue() {
			slugs = append(slugs, kind.Slug)
		}
		return slugs
	})
	return inRepo(a, cmd, func(c *client.Client, repo string, args []string) error {
		name, agentArgs := atDash(cmd, args)
		request.Repo, request.Name, request.AgentArgs, request.Env = repo, strings.Join(name, ""), agentArgs, c.Env()
		if flags.Changed("task") && strings.TrimSpace(request.Task) == "" {
			return usagef("the task is empty; give one, or leave out --task")
		}
		setupOutput := a.stderr
		if a.quiet {
			setupOutput = io.Discard
		}
		reply, err := c.NewWorktree(a.ctx, request, setupOutput)
		if err != nil {
			return err
		}
		return a.print(reply, paneAddress(reply.Pane))
	})
}

func newWorktreeLs(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls",
		Short:   "List the worktrees with their agents, unmerged commits and uncommitted work",
		Example: "  tty7 worktree ls",
		Args:    takes(0, 0),
	}
	return inRepo(a, cmd, func(c *client.Client, repo string, _ []string) error {
		return list(a, messages.ListWorktrees{Repo: repo, Env: c.Env()}, worktreeTable)
	})
}

func worktreeTable(reply messages.Worktrees) table {
	t := table{
		header:    []string{"NAME", "PANE", "AGENT", "STATUS", "AHEAD", "DIRTY", "PATH"},
		whenEmpty: "no worktrees; `tty7 worktree new` makes one",
	}
	for _, w := range reply.Worktrees {
		pane := "-"
		if w.Pane != nil {
			pane = paneAddress(*w.Pane)
		}
		t.add(w.Name, pane, strings.ToLower(orDash(w.Agent)), orDash(w.Status), strconv.Itoa(w.Ahead), yesNo(w.Dirty), w.Path)
	}
	return t
}

func newWorktreeRm(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rm NAME",
		Short: "Close a worktree's workspace and delete it, without losing work",
		Long: `Close the worktree's workspace and delete its directory, ignored files included.
Uncommitted work is refused. The branch is deleted only if it is merged.`,
		Example: "  git merge fix-login && tty7 worktree rm fix-login",
		Args:    takes(1, 1),
	}
	force := cmd.Flags().Bool("force", false, "save uncommitted work under refs/tty7/trash/NAME and go ahead")
	return inRepo(a, cmd, func(c *client.Client, repo string, args []string) error {
		reply, err := ask(a, messages.RemoveWorktree{Repo: repo, Name: args[0], Force: *force, Env: c.Env()})
		if err != nil {
			return err
		}
		var text string
		if reply.Saved != nil {
			text += "uncommitted work is saved as " + *reply.Saved + "\n"
		}
		if reply.BranchKept {
			text += "its branch is not merged, and was kept\n"
		}
		return a.print(reply, text)
	})
}
