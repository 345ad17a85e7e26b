package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// group is a verb that only holds others, such as ws.
func group(name, short, example string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Example: example, Args: noStrayVerb}
	cmd.RunE = func(*cobra.Command, []string) error {
		var names []string
		for _, member := range cmd.Commands() {
			if !member.Hidden {
				names = append(names, member.Name())
			}
		}
		return usagef("%s needs one of: %s", name, strings.Join(names, ", "))
	}
	cmd.AddCommand(members...)
	return cmd
}

// twin is a verb under a second name. It works, and the help shows only the first.
func twin(cmd *cobra.Command) *cobra.Command {
	cmd.Hidden = true
	return cmd
}

// noStrayVerb refuses a word that matched none of cmd's verbs.
func noStrayVerb(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if similar := similarVerbs(cmd, args[0]); len(similar) > 0 {
		return fmt.Errorf("unknown verb %q (did you mean %s?)", args[0], strings.Join(similar, " or "))
	}
	return fmt.Errorf("unknown verb %q", args[0])
}

// similarVerbs goes by spelling, except for the words that other programs have for ending something.
func similarVerbs(cmd *cobra.Command, word string) (similar []string) {
	endings := []string{"close", "rm", "stop", "kill", "delete", "remove"}
	if !slices.Contains(endings, word) {
		cmd.SuggestionsMinimumDistance = 2
		return cmd.SuggestionsFor(word)
	}
	if !cmd.HasParent() {
		return []string{"pane close", "ws rm", "server stop"}
	}
	for _, verb := range cmd.Commands() {
		if slices.Contains(endings, verb.Name()) {
			similar = append(similar, verb.Name())
		}
	}
	return similar
}

// takes accepts from least to most arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > most {
			return fmt.Errorf("unexpected argument %q", args[most])
		}
		if len(args) < least {
			return fmt.Errorf("an argument is missing from `%s %s`", cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}

// atDash divides args into those before -- and the command after it.
func atDash(cmd *cobra.Command, args []string) (own, command []string) {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}

// mayTakeCommand accepts up to most arguments, and then any command after --.
func mayTakeCommand(most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if own, _ := atDash(cmd, args); len(own) > most {
			return fmt.Errorf("unexpected argument %q (a command goes after --)", own[most])
		}
		return nil
	}
}

// takesCommand is mayTakeCommand where the command is required.
func takesCommand(most int) cobra.PositionalArgs {
	return cobra.MatchAll(mayTakeCommand(most), func(cmd *cobra.Command, args []string) error {
		if _, command := atDash(cmd, args); len(command) == 0 {
			return errors.New("no command to run (it goes after --)")
		}
		return nil
	})
}

// bounded is a whole-number flag. It stays 0 unless it is given.
type bounded struct{ value, least, most int }

func (b *bounded) Set(text string) error {
	value, ok := wholeNumber(text)
	if !ok || value < uint64(b.least) || value > uint64(b.most) {
		return fmt.Errorf("use a whole number from %d to %d", b.least, b.most)
	}
	b.value = int(value)
	return nil
}

func (b *bounded) String() string { return fmt.Sprint(b.value) }
func (b *bounded) Type() string   { return "N" }
