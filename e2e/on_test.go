package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tty7/messages"
)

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
	request[messages.Done](s, s.client(), messages.CrashActor{Kind: "triggers"})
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

func TestQueuedOnCommandsRunOnce(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	// Each run notes its event, and then holds its place for as long as the gate is there.
	gate, log := s.write("home/gate", ""), filepath.Join(s.Home, "log")
	s.write("config/config.toml", "[[on]]\nevent = 'command.failed'\nrun = ['sh', '-c', 'cat >>log; while test -e gate; do sleep 0.1; done']\n")
	s.ok("server", "start")
	shell := s.shellConsole("bash")
	notices := func() []string {
		text, _ := os.ReadFile(log)
		return slices.Collect(strings.Lines(string(text)))
	}
	const events = 22
	for code := 1; code <= events; code++ {
		shell.exec(code, fmt.Sprintf("(exit %d)", code))
	}
	for i, mishap := range []func(){
		s.crashServer,
		func() { s.ok("server", "restart") },
		func() { request(s, s.client(), messages.CrashActor{Kind: "triggers"}) },
		func() { s.ok("server", "stop"); s.ok("server", "start") },
		func() { s.must(os.Remove(gate)) },
	} {
		s.eventually("four more are running", func() bool { return len(notices()) >= 4*(i+1) })
		mishap()
	}
	s.eventually("all have run", func() bool { return len(notices()) >= events })
	codes := map[string]bool{}
	for _, notice := range notices() {
		if codes[field(t, notice, "exit_code")] = true; field(t, notice, "workspace") == "null" || field(t, notice, "cwd") != s.Dir {
			t.Errorf("a command was told %s", notice)
		}
	}
	if len(codes) != events || len(notices()) != events {
		t.Errorf("%d runs for %d of the events", len(notices()), len(codes))
	}
}
