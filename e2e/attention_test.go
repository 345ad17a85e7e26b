package e2e

import (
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
