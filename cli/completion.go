package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tty7/client"
)

// completionTimeout keeps a stuck server or link from freezing the user's prompt.
const completionTimeout = 2 * time.Second

func init() { register("completion", newCompletion) }

func newCompletion(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print the script that completes tty7's verbs, panes, tabs and keys",
		Example: `  source <(tty7 completion bash)
  tty7 completion fish > ~/.config/fish/completions/tty7.fish`,
		ValidArgs: shellNames(),
		Args:      cobra.MatchAll(takes(1, 1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch args[0] {
			case "bash":
				return cmd.Root().GenBashCompletionV2(a.stdout, true)
			case "zsh":
				return cmd.Root().GenZshCompletion(a.stdout)
			}
			return cmd.Root().GenFishCompletion(a.stdout, true)
		},
	}
}

// candidates are the words that may complete typed. If the server cannot say, there are none.
type candidates func(typed string) []cobra.Completion

// completeEach offers candidates for a flag's value, or for every argument.
func (a *app) completeEach(offer candidates) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var cancel context.CancelFunc
		a.ctx, cancel = context.WithTimeout(a.ctx, completionTimeout)
		defer cancel()
		return offer(typed), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFirst offers candidates for the first argument, and nothing for the others.
func (a *app) completeFirst(offer candidates) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeEach(offer)(cmd, args, typed)
	}
}

// completeFlag offers candidates for the value of one of cmd's flags.
func (a *app) completeFlag(cmd *cobra.Command, name string, offer candidates) {
	if a.job != nil {
		return // cobra would keep the flag for ever, in a table of its own
	}
	_ = cmd.RegisterFlagCompletionFunc(name, a.completeEach(offer)) // fails only for a flag that cmd lacks
}

func (a *app) paneCandidates(string) (words []cobra.Completion) {
	reply, _ := a.client().Panes(a.ctx, client.PanesOptions{All: true})
	for _, pane := range reply.Panes {
		words = append(words, described(paneAddress(pane.Pane), pane.Title+" "+pane.Cwd))
		if pane.Name != nil {
			words = append(words, described("%"+*pane.Name, paneAddress(pane.Pane)+" "+pane.Title))
		}
	}
	return words
}

func (a *app) workspaceCandidates(typed string) (words []cobra.Completion) {
	reply, _ := a.client().Workspaces(a.ctx)
	for _, workspace := range reply.Workspaces {
		id := shortID(workspace.ID)
		if name := workspace.Name; name != nil && strings.HasPrefix(*name, typed) && *name == printable(*name) {
			words = append(words, described(*name, id))
		} else {
			words = append(words, described(id, orDash(name)))
		}
	}
	return words
}

func (a *app) tabCandidates(string) (words []cobra.Completion) {
	workspaces, _ := a.client().Workspaces(a.ctx)
	for _, workspace := range workspaces.Workspaces {
		reply, _ := a.client().Tabs(a.ctx, workspace.ID)
		for _, tab := range reply.Tabs {
			words = append(words, described(tabAddress(tab.Ordinal), tab.Label))
		}
	}
	return words
}

func described(word, description string) cobra.Completion {
	return cobra.CompletionWithDesc(word, printable(description))
}
