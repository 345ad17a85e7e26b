package agent

import (
	"strings"
	"testing"
)

func TestOpenMenu(t *testing.T) {
	const hint = "enter select · esc back"
	if got := OpenMenu([]string{"› 1. Here", "  2. There", "", "│ " + hint + " │", "│   │", "╰───╯"}); got != hint {
		t.Errorf("got %q", got)
	}
	if got := OpenMenu([]string{"• Press enter to confirm it", "›", "? for shortcuts"}); got != "" {
		t.Errorf("a reply was taken for a menu: %q", got)
	}
}

func TestAnAnsweredDialogIsPassedOver(t *testing.T) {
	if got := StartupDialog([]string{"│ Do you trust the files in this folder? │", " >   Type your message"}); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestHasDraft(t *testing.T) {
	for _, c := range []struct {
		slug, screen string
		row, col     int
		want         bool
	}{
		{"claude", "❯ earlier|───|❯\u00a0|───", 2, 2, false},
		{"claude", "───|❯\u00a0hello|───", 1, 7, true},
		{"codex", "› Ask Codex to do anything", 0, 2, false},
		{"codex", "› hello||  more", 2, 6, true},
		{"gemini", " >   Type your message", 0, 3, false},
		{"gemini", " > hello|", 1, 3, true},
		{"claude", "❯ earlier|thinking", 1, 8, false},
		{"claude", "❯ earlier", 1, 0, false},
		{"aider", "> hello", 0, 7, false},
	} {
		kind, _ := Lookup(c.slug)
		if got := kind.HasDraft(strings.Split(c.screen, "|"), c.row, c.col); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
