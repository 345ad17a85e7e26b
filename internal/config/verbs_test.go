package config

import (
	"slices"
	"testing"
)

func TestKeysBoundToVerbs(t *testing.T) {
	table, err := NewBindings(map[string]string{"g": ":split --h", "c": ":tab new -- htop", "|": "split-right"})
	if keys := table.Verbs(); err != nil || !slices.Equal(keys, []string{"c", "g"}) {
		t.Fatalf("%q, %v", keys, err)
	}
	action, _ := table.Action("g")
	if line, isVerb := action.Verb(); !isVerb || line != "split --h" {
		t.Errorf("g runs %q", line)
	}
	for _, wrong := range []string{"split --h", ":", ": "} {
		if _, err := NewBindings(map[string]string{"g": wrong}); err == nil {
			t.Errorf("%q was accepted", wrong)
		}
	}
}
