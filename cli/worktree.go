package cli

import (
	"context"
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

// inRepo gives a verb --repo, and runs it with that directory.
func inRepo(cmd *cobra.Command, run func(repo string, args []string) error) *cobra.Command {
	dir := cmd.Flags().String("repo", ".", "any `DIR` of the repository")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return run(*dir, args) }
	return cmd
}

func newWorktreeNew(a *app) *cobra.Command {
	var options client.WorktreeOptions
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
	flags.StringVar(&options.Base, "base", "", "start the branch at `REF` (default HEAD)")
	flags.StringVar(&options.Agent, "agent", "", "start the agent with this `SLUG`, such as claude, codex or gemini")
	flags.StringVar(&options.Task, "task", "", "the `TEXT` of the agent's first message")
	flags.BoolVar(&options.Setup, "setup", false, "first run the repository's .tty7/setup in the worktree")
	flags.StringVar(&options.Base, "from", "", "the same as --base `REF`")
	flags.StringVar(&options.Branch, "branch", "", "call the branch `B` (default NAME)")
	flags.StringVar(&options.Workspace, "ws", "", "open a tab in workspace `WS`, in place of a new workspace")
	noSetup := flags.Bool("no-setup", false, "do not run .tty7/setup, which is the default")
	a.completeFlag(cmd, "agent", func(string) (slugs []cobra.Completion) {
		for _, kind := range agent.Catalogue() {
			slugs = append(slugs, kind.Slug)
		}
		return slugs
	})
	return inRepo(cmd, func(repo string, args []string) error {
		name, agentArgs := atDash(cmd, args)
		options.Repo, options.Name, options.AgentArgs = repo, strings.Join(name, ""), agentArgs
		if flags.Changed("task") && strings.TrimSpace(options.Task) == "" {
			return usagef("the task is empty; give one, or leave out --task")
		}
		options.Setup = options.Setup && !*noSetup
		if !a.quiet {
			options.SetupOutput = a.stderr
		}
		reply, err := a.client().NewWorktree(a.ctx, options)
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
	return inRepo(cmd, func(repo string, _ []string) error {
		return list(a, func(c *client.Client, ctx context.Context) (messages.Worktrees, error) { return c.Worktrees(ctx, repo) }, worktreeTable)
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
		t.add(w.Name, pane, strings.ToLower(orDash(w.Agent)), messages.StatusText(orDash(w.Status), w.Outcome), strconv.Itoa(w.Ahead), yesNo(w.Dirty), w.Path)
	}
	return t
}

func newWorktreeRm(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rm NAME|PATH",
		Short: "Close a worktree's workspace and delete it, without losing work",
		Long: `Close the worktree's workspace and delete its directory, ignored files included.
Uncommitted work is refused. The branch is deleted only if it is merged.`,
		Example: "  git merge fix-login && tty7 worktree rm fix-login",
		Args:    takes(1, 1),
	}
	force := cmd.Flags().Bool("force", false, "save uncommitted work under refs/tty7/trash/NAME and go ahead")
	closePanes := cmd.Flags().Bool("close-panes", false, "also close every other pane that is in its directory")
	return inRepo(cmd, func(repo string, args []string) error {
		reply, err := a.client().RemoveWorktree(a.ctx, args[0], client.RemoveWorktreeOptions{Repo: repo, Force: *force, ClosePanes: *closePanes})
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
