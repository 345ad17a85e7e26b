package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// newAgentServer has the fake agents on its PATH.
func newAgentServer(t *testing.T) *server {
	t.Helper()
	s := newServer(t)
	dir := filepath.Join(s.Dir, "agents")
	if err := installFakeAgents(dir); err != nil {
		t.Fatal(err)
	}
	s.Env = append(s.Env, "PATH="+dir+":"+s.Bin+":"+os.Getenv("PATH"))
	return s
}

// turn runs a verb that waits, and checks the status and the outcome that it reports.
func (s *server) turn(want string, args ...string) {
	s.t.Helper()
	var report struct{ Status, Outcome string }
	s.decode(&report, append(args, "--timeout", "30")...)
	if got := strings.TrimSpace(report.Status + " " + report.Outcome); got != want {
		s.t.Fatalf("%q: got %s, want %s", args, got, want)
	}
}

// bash runs a script that must succeed, in dir.
func (s *server) bash(dir, script string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = dir, s.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%v\n%s\nfrom\n%s", err, output, script)
	}
	return string(output)
}

// newRepository makes one with a first commit.
func (s *server) newRepository() string {
	s.t.Helper()
	needs(s.t, "git")
	s.bash(s.Dir, `git config --global user.name t; git config --global user.email t@example.com
		git init -q -b main repo; git -C repo commit -q --allow-empty -m first`)
	return filepath.Join(s.Dir, "repo")
}

func TestEachSourceOfStatusStaysTrue(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex", "gemini", "droid"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newAgentServer(t)
			p := s.pane("--", name)
			s.turn("idle", "wait", p, "--until", "idle")
			s.turn("done completed", "prompt", p, strings.Repeat("long ", 300), "--wait")

			s.turn("waiting", "prompt", p, "TOOL", "--wait")
			s.ok("send", p, "--key", "enter")
			if name != "droid" { // no hook marks an approval
				s.turn("working", "wait", p, "--until", "working", "--changed")
			} else {
				s.ok("wait", p, "--text", "*", "--timeout", "30")
			}
			s.ok("send", p, "f")
			s.turn("done completed", "wait", p, "--changed")

			s.turn("waiting", "prompt", p, "TOOL", "--wait")
			s.ok("send", p, "--key", "escape")
			s.turn("done interrupted", "wait", p, "--changed")

			s.ok("prompt", p, "MENU")
			s.ok("send", p, "--key", "escape")
			s.exits(124, "wait", p, "--changed", "--timeout", "1.5")
			s.ok("send", p, "--key", "escape")
			s.turn("done interrupted", "wait", p, "--changed")

			s.exits(1, "prompt", p, "FAIL", "--wait", "--timeout", "30")
			s.turn("done error", "wait", p)
			s.exits(1, "prompt", p, "DIE", "--wait", "--timeout", "30")
			s.turn("exit", "wait", p)
			if got := s.field("agents", "agents"); got != "[]" {
				t.Errorf("still listed: %s", got)
			}
		})
	}
}

func TestAgentFactsAreEvents(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	p := s.pane()
	events := s.background("events", "--json", "--since", "0")
	s.ok("send", p, "claude TOOL", "--enter")
	line := events.until(`"status":"waiting"`)
	if got := field(t, line, "layout.delta.pane_facts.pane.agent.agent"); got != "Claude" {
		t.Errorf("got %s", line)
	}
	s.ok("send", p, "--key", "escape")
	events.until(`"status":"done"`)
	s.ok("prompt", p, "DIE")
	events.until(`"agent":null`)
}

func TestAnUnreportedDialogIsGuessed(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	p := s.pane("--env", "FAKE_UNTRUSTED=1", "--", "droid")
	s.turn("waiting", "wait", p)
	if got := s.field("agents.0.state.inferred", "agents"); got != "true" {
		t.Errorf("inferred is %s", got)
	}
	s.ok("send", p, "--key", "enter")
	s.turn("idle", "wait", p, "--until", "idle")
}

func TestATaskWithNewlinesIsOneArgument(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	const task = "- first\n\n\t$(second) '\\\n"
	p := s.field("pane", "worktree", "new", "--repo", s.newRepository(), "--agent", "claude", "--task", task)
	s.turn("done completed", "wait", p)
	if got, _ := os.ReadFile(filepath.Join(s.Home, "args-"+p)); string(got) != "--|"+task+"\n" {
		t.Errorf("got %q", got)
	}
}

// examples joins the bash blocks of one of the skill's files.
func (s *server) examples(args ...string) (script string) {
	for _, block := range regexp.MustCompile("(?s)```bash\n(.*?)```").FindAllStringSubmatch(s.ok(args...), -1) {
		script += block[1]
	}
	return script
}

func TestTheSkillsExamplesRun(t *testing.T) {
	t.Parallel()
	needs(t, "jq")
	s := newAgentServer(t)
	if output := s.bash(s.Dir, s.examples("skill")); !strings.Contains(output, "hello from "+s.Dir) {
		t.Errorf("the guide printed\n%s", output)
	}

	repo := s.newRepository()
	playbook := s.examples("skill", "delegation")
	output := s.bash(repo, playbook)
	if strings.Count(output, "\tends here\n") != 3*60 {
		t.Errorf("the playbook printed\n%s", output)
	}
	left := s.bash(repo, "cat *.txt; git branch; git status --short; tty7 ls --json; tty7 worktree ls --json")
	if want := "x\n* main\n" + `{"workspaces":[]}` + "\n" + `{"worktrees":[]}` + "\n"; left != want {
		t.Errorf("the playbook left\n%s", left)
	}

	failing := strings.ReplaceAll(playbook, "printer", "FAIL")
	output = s.bash(repo, "if ("+failing+"); then echo went on; fi")
	if strings.Count(output, "\tends here\n") != 60 || !strings.Contains(output, "done (error)") || strings.Contains(output, "went on") {
		t.Errorf("with a failing turn the playbook printed\n%s", output)
	}
}

func TestTheSkillNamesOnlyRealFlags(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	for line := range strings.Lines(s.ok("skill", "commands")) {
		cell, _, _ := strings.Cut(strings.TrimPrefix(line, "| "), " | ")
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		for _, usage := range regexp.MustCompile("`(([a-z]+ ?)+)[^`]*`").FindAllStringSubmatch(cell, -1) {
			verb := strings.TrimSpace(usage[1])
			help := s.ok(append(strings.Fields(verb), "--help")...)
			for _, word := range append(regexp.MustCompile(`--[a-z]+`).FindAllString(usage[0], -1), "tty7 "+verb) {
				if !strings.Contains(help, word) {
					t.Errorf("the help of %s does not have %s", verb, word)
				}
			}
		}
	}
}
