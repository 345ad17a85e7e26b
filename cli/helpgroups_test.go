package cli

import "testing"

func TestEveryVerbHasAGroupInTheHelp(t *testing.T) {
	for _, cmd := range Command().Commands() {
		if cmd.GroupID == "" && !cmd.Hidden {
			t.Errorf("%s is in none of helpGroups", cmd.Name())
		}
	}
}
