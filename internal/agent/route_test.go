package agent

import (
	"testing"
	"time"
)

func TestRoute(t *testing.T) {
	codex := func(pane uint64, dir, script string) Candidate {
		return Candidate{Pane: pane, Dir: dir, State: play(t, script)}
	}
	const (
		silent  = "run codex"
		resting = "run codex\nreport idle"
		working = "run codex\nreport working"
		later   = "run codex\nquiet 1s\nreport working"
		known   = "run codex\nhook codex stop {\"session_id\":\"old\"}"
	)
	for name, c := range map[string]struct {
		signal     Signal
		panes      []Candidate
		own, named uint64
		want       uint64
	}{
		"by session":              {Signal{SessionID: "old", Cwd: "/a"}, []Candidate{codex(1, "/a", working), codex(2, "/b", known)}, 1, 1, 2},
		"by directory":            {Signal{SessionID: "s", Cwd: "/b"}, []Candidate{codex(1, "/a", silent), codex(2, "/b", silent)}, 1, 1, 2},
		"the one in a turn":       {Signal{SessionID: "s", Cwd: "/a"}, []Candidate{codex(1, "/a", resting), codex(2, "/a", working)}, 1, 1, 2},
		"two first turns":         {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", later), codex(2, "/a", working)}, 1, 1, 0},
		"by the message":          {Signal{SessionID: "s", Said: Fingerprint("two")}, []Candidate{codex(1, "/a", working+"\ntype one"), codex(2, "/a", working+"\ntype two")}, 1, 1, 2},
		"the one not heard of":    {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", working+"\nhook codex prompt-submit"), codex(2, "/a", working)}, 1, 1, 2},
		"the one with no session": {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", known), codex(2, "/a", silent)}, 1, 1, 2},
		"one that was cleared":    {Signal{SessionID: "s", Reason: "clear"}, []Candidate{codex(1, "/a", silent), codex(2, "/a", known)}, 1, 1, 2},
		"a tie":                   {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", silent), codex(2, "/a", silent)}, 0, 2, 2},
		"a tie with no name":      {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", silent), codex(2, "/a", silent)}, 0, 0, 0},
		"a session outside tty7":  {Signal{SessionID: "s", Cwd: "/a"}, []Candidate{codex(1, "/a", resting)}, 1, 1, 0},
		"not from a daemon":       {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", working)}, 3, 1, 3},
		"with no daemon":          {Signal{SessionID: "s"}, []Candidate{codex(1, "/a", working), codex(2, "/a", "run codex --no-daemon")}, 2, 2, 2},
	} {
		if got := Route(c.signal, c.panes, c.own, c.named, time.UnixMilli(2e12)); got != c.want {
			t.Errorf("%s: got pane %d, want %d", name, got, c.want)
		}
	}
}
