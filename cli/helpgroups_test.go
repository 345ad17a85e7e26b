package cli

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestEveryVerbHasAGroupInTheHelp(t *testing.T) {
	for _, cmd := range Command().Commands() {
		if cmd.GroupID == "" && !cmd.Hidden {
			t.Errorf("%s is in none of helpGroups", cmd.Name())
		}
	}
}

func TestAFlagIsWrittenTheSameWayInEveryVerb(t *testing.T) {
	// These take something else in one verb: an event's number, a list of panes, and a tree.
	differing := map[string]bool{"tty7 events --since": true, "tty7 events --pane": true, "tty7 worktree diff --since": true}
	type form struct{ short, kind string }
	forms := map[string]form{}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
			name, own := cmd.CommandPath()+" --"+flag.Name, form{flag.Shorthand, flag.Value.Type()}
			if own.kind == "func" {
				own.kind = "string"
			}
			if differing[name] {
				return
			}
			if other, seen := forms[flag.Name]; seen && other != own {
				t.Errorf("%s is %v, and elsewhere %v", name, own, other)
			}
			forms[flag.Name] = own
		})
		for _, verb := range cmd.Commands() {
			visit(verb)
		}
	}
	visit(Command())
	if len(forms) < 50 {
		t.Errorf("only %d flags were seen", len(forms))
	}
}
