package config

import (
	"strings"
	"testing"
)

func TestDefaultsAreSpelledOnceAndDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, b := range defaults() {
		for _, key := range b.keys {
			if spelled, err := SpellKey(key); spelled != key || err != nil || seen[key] {
				t.Errorf("%s: key %q is spelled %q (%v), taken: %v", b.action, key, spelled, err, seen[key])
			}
			seen[key] = true
		}
	}
}

func TestCustomKeysWinAndAreTheHint(t *testing.T) {
	table, err := NewBindings(map[string]string{"|": "split-right", "x": "none", "ctrl-I": "next-pane"})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]Action{"|": SplitRight, "%": SplitRight, "x": NoAction, "tab": NextPane} {
		if got, _ := table.Action(key); got != want {
			t.Errorf("%q does %q, want %q", key, got, want)
		}
	}
	if table.Key(SplitRight) != "|" || table.Key(ClosePane) != "" {
		t.Errorf("hints are %q and %q", table.Key(SplitRight), table.Key(ClosePane))
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for key, action := range map[string]string{"bogus": "zoom", "z": "bogus"} {
		if _, err := NewBindings(map[string]string{key: action}); err == nil || !strings.Contains(err.Error(), `"bogus"`) {
			t.Errorf("%s = %s: %v", key, action, err)
		}
	}
}
