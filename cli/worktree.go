package cli

import (
	"context"
	"fmt"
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
	return group("worktree", "Give each task a git worktree, review it and merge it",
		`  tty7 worktree new fix-login --agent claude --task 'Fix the login test'
  tty7 worktree diff fix-login
  tty7 worktree merge fix-login --commit --rm`,
		newWorktreeNew(a), newWorktreeLs(a), newWorktreeDiff(a), newWorktreeMerge(a), newWorktreeRm(a))
}

// inRepo gives a verb --repo, and runs it with that directory.
func inRepo(cmd *cobra.Command, run func(repo string, args []string) error) *cobra.Command {
	dir := cmd.Flags().String("repo", ".", "any `DIR` of the repository")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return run(*dir, args) }
	return cmd
}

// scriptOutput is where the output of a repository's scripts goes.
func (a *app) scriptOutput() io.Writer {
	if a.quiet {
		return nil
	}
	return a.stderr
}

func (a *app) completeWorktree(cmd *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if repo, _ := cmd.Flags().GetString("repo"); len(args) == 0 {
		list, _ := a.client().Worktrees(a.ctx, repo)
		for _, w := range list.Worktrees {
			names = append(names, w.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func newWorktreeNew(a *app) *cobra.Command {
	var options client.WorktreeOptions
	cmd := &cobra.Command{
		Use:   "new [NAME] [-- AGENT_ARGS...]",
		Short: "Make a branch, a worktree and a workspace, and start an agent there",
		Long: `Make branch NAME, check it out in .tty7/worktrees/NAME, copy in the ignored files
that .worktreeinclude lists, run .tty7/setup, and open a workspace on it. Its pane,
%NAME, runs the agent or else a shell. Prints the pane.`,
		Example: `  tty7 worktree new docs --agent codex --task "$(cat task.md)" --up
  tty7 worktree new --pr 42 --no-setup --agent claude -- --model opus`,
		Args: mayTakeCommand(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "start the branch at `REF`, and merge it back there (default HEAD)")
	flags.StringVar(&options.Base, "from", "", "the same as --base `REF`")
	flags.StringVar(&options.Branch, "branch", "", "use branch `B`, which may exist (default NAME)")
	flags.IntVar(&options.PR, "pr", 0, "fetch pull request `N` and start the branch at its head")
	flags.StringVar(&options.Agent, "agent", "", "start the agent with this `SLUG`, such as claude, codex or gemini")
	flags.StringVar(&options.Task, "task", "", "the `TEXT` of the agent's first message")
	flags.BoolVar(&options.Setup, "setup", false, "run .tty7/setup even if it differs from the main checkout's")
	flags.BoolVar(&options.NoSetup, "no-setup", false, "do not run .tty7/setup")
	flags.BoolVar(&options.Up, "up", false, "bring its tty7.toml up, and say the URLs")
	flags.StringVar(&options.Workspace, "ws", "", "open a tab in workspace `WS`, in place of a new workspace")
	a.completeFlag(cmd, "agent", func(string) (slugs []cobra.Completion) {
		for _, kind := range agent.Catalogue() {
			slugs = append(slugs, kind.Slug)
		}
		return slugs
	})
	return inRepo(cmd, func(repo string, args []string) error {
		name, agentArgs := atDash(cmd, args)
		options.Repo, options.Name, options.AgentArgs, options.SetupOutput = repo, strings.Join(name, ""), agentArgs, a.scriptOutput()
		switch {
		case flags.Changed("task") && strings.TrimSpace(options.Task) == "":
			return usagef("the task is empty; give one, or leave out --task")
		case flags.Changed("pr") && options.PR < 1:
			return usagef("--pr takes the number of a pull request")
		}
		made, err := a.client().NewWorktree(a.ctx, options)
		if err != nil {
			return err
		}
		for _, note := range made.Notes {
			a.note("%s", note)
		}
		for _, url := range made.URLs {
			a.note("%s is at %s", made.Name, url)
		}
		return a.print(made, paneAddress(made.Pane))
	})
}

func newWorktreeLs(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ls",
		Short:   "List the worktrees with their agents, their work and what would conflict",
		Example: "  tty7 worktree ls",
		Args:    takes(0, 0),
	}
	all := cmd.Flags().Bool("all", false, "also list the main checkout, and worktrees that tty7 did not make")
	return inRepo(cmd, func(repo string, _ []string) error {
		return list(a, func(c *client.Client, ctx context.Context) (messages.Worktrees, error) {
			if *all {
				return c.AllWorktrees(ctx, repo)
			}
			return c.Worktrees(ctx, repo)
		}, worktreeTable)
	})
}

func worktreeTable(reply messages.Worktrees) table {
	t := table{
		header:    []string{"NAME", "PANE", "AGENT", "STATUS", "AGE", "LINES", "AHEAD", "BEHIND", "WORK", "PORTS", "TASK"},
		whenEmpty: "no worktrees; `tty7 worktree new` makes one",
	}
	for _, w := range reply.Worktrees {
		pane, work, ports := "-", "-", "-"
		if w.Pane != nil {
			pane = paneAddress(*w.Pane)
		}
		switch {
		case w.Problem != "":
			work, t.footer = "unknown", append(t.footer, w.Name+" cannot be read: "+w.Problem)
		case len(w.Conflicts) > 0:
			work, t.footer = "conflicts", append(t.footer, fmt.Sprintf("%s conflicts with %s in %s", w.Name, orDash(w.Target), strings.Join(w.Conflicts, ", ")))
		case w.Merged:
			work = "merged"
		case w.Dirty:
			work = "uncommitted"
		case w.Ahead > 0:
			work = "committed"
		}
		if len(w.Overlaps) > 0 {
			t.footer = append(t.footer, w.Name+" changes the same files as "+strings.Join(w.Overlaps, ", "))
		}
		if len(w.Ports) > 0 {
			ports = strings.ReplaceAll(strings.Trim(fmt.Sprint(w.Ports), "[]"), " ", ",")
		}
		t.add(w.Name, pane, strings.ToLower(orDash(w.Agent)), messages.StatusText(orDash(w.Status), w.Outcome), worktreeAge(w.Age),
			fmt.Sprintf("+%d -%d", w.Added, w.Removed), strconv.Itoa(w.Ahead), strconv.Itoa(w.Behind), work, ports, orDash(w.Task))
	}
	return t
}

func worktreeAge(seconds *int64) string {
	const minute, hour, day = 60, 3600, 86400
	switch {
	case seconds == nil:
		return "-"
	case *seconds >= day:
		return fmt.Sprint(*seconds/day, "d")
	case *seconds >= hour:
		return fmt.Sprint(*seconds/hour, "h")
	}
	return fmt.Sprint(*seconds/minute, "m")
}

func newWorktreeDiff(a *app) *cobra.Command {
	var options client.DiffOptions
	cmd := &cobra.Command{
		Use:   "diff [NAME] [-- PATH...]",
		Short: "Show all of a worktree's work as a patch, committed or not",
		Long: `Show all that differs from where the worktree left its target: committed, staged,
unstaged and untracked. With no NAME it is the checkout that you are in. The JSON's
"tree" names this content, for --since and for merge --tree.`,
		Example:           "  tty7 worktree diff fix-login --stat\n  tty7 worktree diff fix-login --since \"$tree\" -- src",
		Args:              mayTakeCommand(1),
		ValidArgsFunction: a.completeWorktree,
	}
	cmd.Flags().BoolVar(&options.Stat, "stat", false, "list the files and the tree, in place of the patch")
	cmd.Flags().StringVar(&options.Since, "since", "", "show what has changed since the diff that gave this `TREE`")
	return inRepo(cmd, func(repo string, args []string) error {
		name, paths := atDash(cmd, args)
		options.Repo, options.Paths, options.Output = repo, paths, a.paneText()
		diff, err := a.client().DiffWorktree(a.ctx, strings.Join(name, ""), options)
		if err != nil {
			return err
		}
		for _, note := range diff.Notes {
			a.note("%s", note)
		}
		if !options.Stat {
			return a.print(diff, "")
		}
		return a.print(diff.Diff, statTable(diff.Diff).String())
	})
}

func statTable(diff messages.Diff) table {
	t := table{whenEmpty: "no changes", footer: []string{"tree " + diff.Tree}}
	for _, file := range diff.Files {
		lines, path := fmt.Sprintf("+%d -%d", file.Added, file.Removed), file.Path
		if file.Binary {
			lines = "binary"
		}
		if file.From != "" {
			path = file.From + " => " + path
		}
		t.add(file.Status, lines, path)
	}
	return t
}

func newWorktreeMerge(a *app) *cobra.Command {
	var options client.MergeOptions
	cmd := &cobra.Command{
		Use:   "merge NAME",
		Short: "Land a worktree on the branch that it began from, whole or not at all",
		Long: `Merge the worktree into its target in a checkout of its own, run the target's
.tty7/check there, and only then move the target. A conflict or a failed check
changes nothing, and exits 1. Merges of one repository queue.`,
		Example:           "  tty7 worktree merge fix-login --commit --squash --resolve --rm",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeWorktree,
	}
	flags := cmd.Flags()
	squash := flags.Bool("squash", false, "land it as one commit")
	rebase := flags.Bool("rebase", false, "land its commits one by one, with no merge commit")
	flags.StringVar(&options.Message, "message", "", "the `TEXT` of the commit that is made (default the task)")
	flags.BoolVar(&options.Commit, "commit", false, "commit its uncommitted work first")
	flags.StringVar(&options.Tree, "tree", "", "refuse unless its content is still this `TREE`, from diff")
	flags.StringVar(&options.Into, "into", "", "merge into `BRANCH` in place of its target")
	flags.BoolVar(&options.Resolve, "resolve", false, "give a conflict or a failed check to its agent")
	flags.BoolVar(&options.Remove, "rm", false, "remove the worktree once it has landed")
	return inRepo(cmd, func(repo string, args []string) error {
		switch options.Repo, options.Output = repo, a.scriptOutput(); {
		case *squash && *rebase:
			return usagef("give --squash or --rebase, not both")
		case flags.Changed("tree") && options.Tree == "":
			return usagef("the tree is empty; give the one from `tty7 worktree diff`, or leave out --tree")
		case *squash:
			options.Strategy = messages.MergeSquash
		case *rebase:
			options.Strategy = messages.MergeRebase
		}
		merged, err := a.client().MergeWorktree(a.ctx, args[0], options)
		if merged.Name == "" {
			return err
		}
		var text string
		if merged.Commit != nil {
			text = fmt.Sprintf("merged %s into %s, which is now %.12s\n", merged.Name, merged.Target, *merged.Commit)
		}
		if merged.Removal != nil {
			text += remains(*merged.Removal)
		}
		return a.printFailing(merged, text, err)
	})
}

func newWorktreeRm(a *app) *cobra.Command {
	var options client.RemoveWorktreeOptions
	cmd := &cobra.Command{
		Use:   "rm NAME|PATH",
		Short: "Close a worktree's panes and remove it, without losing anything",
		Long: `Run .tty7/teardown, take the worktree's project down, close its panes and remove it.
Uncommitted work, an agent in its turn and a program of yours there are refused.
Ignored files are kept for 14 days. The branch is deleted only if it is merged.`,
		Example:           "  tty7 worktree rm fix-login\n  tty7 worktree rm bad-idea --discard",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeWorktree,
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Force, "force", false, "save uncommitted work under refs/tty7/trash/NAME and go ahead")
	flags.BoolVar(&options.Discard, "discard", false, "as --force, and move its branch there too if that is not merged")
	flags.BoolVar(&options.ClosePanes, "close-panes", false, "close every pane that is in its directory, whatever runs there")
	flags.BoolVar(&options.Teardown, "teardown", false, "run .tty7/teardown even if it differs from the main checkout's")
	flags.BoolVar(&options.NoTeardown, "no-teardown", false, "do not run .tty7/teardown")
	return inRepo(cmd, func(repo string, args []string) error {
		options.Repo, options.Output = repo, a.scriptOutput()
		removed, err := a.client().RemoveWorktree(a.ctx, args[0], options)
		if err != nil {
			return err
		}
		return a.print(removed, remains(removed))
	})
}

// remains says what is left of a worktree.
func remains(removed messages.WorktreeRemoved) (text string) {
	if removed.Saved != nil {
		text += "its work is saved as " + *removed.Saved + "\n"
	}
	if removed.Kept != nil {
		text += "its ignored files are kept for 14 days in " + printable(*removed.Kept) + "\n"
	}
	if removed.BranchKept {
		text += "branch " + orDash(removed.Branch) + " was kept\n"
	}
	return text
}
