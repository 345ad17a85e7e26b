package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tty7/client"
	"tty7/internal/agent"
	"tty7/messages"
)

// linkAgentMachine links a second server, as box, that has the fake agents too.
func (s *server) linkAgentMachine() *server {
	s.t.Helper()
	far := newAgentServer(s.t)
	s.ok("machine", "connect", "--name", "box", "--via", "env HOME="+far.Home+" TTY7_CONFIG_DIR="+far.ConfigDir)
	return far
}

func TestAHugeAnswerSurvivesACrash(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	p := s.pane("--", "claude", "HUGE")
	s.turn("done completed", "wait", p)
	s.crashServer()
	var reply messages.Reply
	s.decode(&reply, "reply", p)
	if !reply.Truncated || reply.Text != strings.Repeat("é", agent.MaxAnswer/2) {
		t.Errorf("got %d bytes, truncated=%v", len(reply.Text), reply.Truncated)
	}
}

func TestWaitAgentsTakesInLaterOnesOnEveryMachine(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	far := s.linkAgentMachine()
	s.exits(124, "wait", "--agents", "--timeout", "0")
	s.exits(2, "wait", "--agents", "%1")
	busy, leaving := s.pane("--", "claude", "SLOW"), s.pane()
	s.ok("send", leaving, "claude", "--enter")
	s.turn("idle", "wait", leaving, "--until", "idle")
	s.turn("working", "wait", busy, "--until", "working")

	first := s.background("-m", "all", "wait", "--agents", "--changed", "--timeout", "60")
	s.exits(1, "prompt", leaving, "DIE", "--wait", "--timeout", "30")
	asking := far.pane("--", "claude", "TOOL")
	first.until("box:%" + strings.TrimPrefix(asking, "%") + " waiting")

	all := s.background("-m", "all", "wait", "--agents", "--all", "--until", "done", "--json", "--timeout", "60")
	far.ok("send", asking, "--key", "escape")
	s.ok("send", busy, "--key", "escape")
	var report struct{ Panes []client.WaitResult }
	s.unmarshal(all.until("panes"), &report)
	if got := report.Panes; len(got) != 2 || got[0].Machine != "local" || got[1].Machine != "box" || !got[0].Matched || !got[1].Matched {
		t.Errorf("got %+v", got)
	}
}

func TestOnCommandsAndEventFilters(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	far := s.linkAgentMachine()
	// Each run types its variables into a pane, where they can be waited for.
	inbox := s.pane("--cols", "300", "--", "cat")
	script := s.write("notify", `cat >"$HOME/$TTY7_EVENT"; tty7 send `+inbox+` "[$TTY7_EVENT $TTY7_EVENT_PANE $TTY7_EVENT_MESSAGE]" --enter`)
	settings := "[[on]]\nevent = 'pane.bell'\nrun = ['sh', '-c', 'echo no luck >&2; exit 7', 'a-token']\n"
	for _, event := range messages.Happenings() {
		settings += "[[on]]\nevent = '" + string(event) + "'\nrun = ['env', 'PATH=" + s.Bin + ":" + os.Getenv("PATH") + "', 'sh', '" + script + "']\n"
	}
	s.must(os.WriteFile(s.dir().Config(), []byte(settings), 0o600))
	s.ok("server", "restart")
	told := func(want string) {
		t.Helper()
		s.ok("wait", inbox, "--text", "["+want, "--timeout", "30")
	}
	address := func(p string) string { return "%" + strings.TrimPrefix(p, "%") }

	p := address(s.pane("--", "claude", "TOOL"))
	told("agent.waiting " + p)
	s.ok("debug", "crash", "triggers")
	s.ok("send", p, "--key", "escape")
	told("agent.done " + p + " Claude is done (interrupted)]")
	if input, _ := os.ReadFile(filepath.Join(s.Home, "agent.done")); field(t, string(input), "outcome") != "interrupted" {
		t.Errorf("its input was %s", input)
	}
	shell := address(s.pane())
	s.ok("exec", shell, "--", `printf '\a\a\a'`)
	told("pane.bell " + shell)
	s.exits(5, "exec", shell, "--", "(exit 5)")
	told("command.failed " + shell + " a command exited with code 5")
	s.ok("-m", "box", "ls")
	told("pane.exited box:" + address(far.pane("--", "sh", "-c", "exit 3")) + " sh exited with code 3]")

	if doctor := s.ok("doctor"); !strings.Contains(doctor, `exit status 7 ("no luck")`) || !strings.Contains(doctor, "(1 in all)") {
		t.Errorf("doctor said\n%s", doctor)
	}
	if log := s.ok("server", "logs"); !strings.Contains(log, "exit status 7") || strings.Contains(log, "a-token") || strings.Contains(log, "no luck") {
		t.Errorf("the log has\n%s", log)
	}

	// Any line holds the empty text, so these are the first that the filters let through.
	events := s.background("events", "--since", "0", "--pane", p+","+shell, "--kind", "agent.done,command.failed")
	for _, want := range []string{"Claude done (interrupted)", shell + " command exit 5"} {
		if line := events.until(""); !strings.Contains(line, want) {
			t.Errorf("got %q, want %q", line, want)
		}
	}
	s.exits(2, "events", "--kind", "agent.finished")
	s.exits(1, "events", "--pane", "%99")
}
