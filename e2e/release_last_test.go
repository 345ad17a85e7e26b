package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tty7/e2e/rig"
)

// These tests are of what the last release has and the first does not.

// decorated prints what only the extension of a version 1 snapshot holds, and then enough to make the log
// start from such a snapshot.
const decorated = `printf '\033]8;;http://a.invalid\007link\033]8;;\007\ttab\033]4;1;#123456\007\033[31m red\033[m\033[2;9r\033[9H'; seq 30000; echo drawn; exec cat`

func TestTheLastReleasesRecordingsLabelsAndWaitsCarryOn(t *testing.T) {
	t.Parallel()
	old, ours := builds(t)
	old.ok("server", "start")
	closed := console{old, old.pane("--record")}
	closed.exec(3, "seq 60000; (exit 3)")
	old.ok("pane", "close", closed.address)
	open := console{old, old.pane("--record", "--name=open", "--", "sh", "-c", decorated)}
	open.wait(0, "--text=drawn")
	old.ok("export", open.address)
	old.tmux("set-option", "-p", "-t", open.address, "@role", "lead")
	old.tmux("set-buffer", "copied")
	cursor := old.field("cursor", "capture", open.address, "--screen")
	waiter := old.background("wait", open.address, "--since", cursor, "--text=afterwards", longEnough, "--json")
	same := old.sameAnswers([]string{"history", closed.address}, []string{"capture", closed.address, "--scrollback"},
		[]string{"export", closed.address}, []string{"grep", "^59999$", closed.address})
	screens := func(s *server) string {
		return s.ok("screenshot", open.address, "--format=ansi") + s.ok("screenshot", closed.address, "--format=ansi", "--at=300000")
	}
	before := screens(old)
	open.mentions(before, "link", "18;52;86")

	ours.ok("server", "restart")
	same(ours)
	if now := screens(ours); now != before {
		t.Errorf("the screens were\n%q\nand are\n%q", before, now)
	}
	ours.tmuxPrints("lead", "show-options", "-pv", "-t", open.address, "@role")
	ours.tmuxPrints("copied", "show-buffer")
	open.server = ours
	open.enter("afterwards")
	if got := waiter.finish(); got.Code != 0 || !strings.Contains(got.Stdout, "afterwards") {
		t.Errorf("wait --since: %+v", got)
	}

	// The recording now has blocks of both builds.
	ours.ok("server", "restart", "--hard")
	same(ours)
	open.has(open.json(0, "grep", `^(30000|afterwards)$`, open.address), "count", "3", "dropped", "0")
}

func TestAnUpgradeThatFailsLateGoesBack(t *testing.T) {
	t.Parallel()
	old, ours := builds(t)
	old.ok("server", "start")
	const flood = `while [ ! -e enough ]; do seq 20000; sleep 0.02; done; echo the end; exec cat`
	c := console{old, old.pane(old.Dir, "--record", "--", "sh", "-c", "echo the start; "+flood)}
	c.wait(0, "--text=20000")

	// The last thing that a server does before it is ready is to count a recording's pane id as issued.
	// That is made to take a while and then fail, so the new build has had the panes for that long.
	old.editDatabase(`CREATE TRIGGER refuse BEFORE UPDATE ON counter WHEN NEW.last_pane = 999 BEGIN
		SELECT RAISE(ABORT, 'refused late') FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000) SELECT count(*) FROM n); END`)
	failing := ours.using(filepath.Join(old.Dir, "failing"))
	old.must(os.MkdirAll(failing.Bin, 0o700))
	old.must(os.WriteFile(filepath.Join(failing.Bin, "tty7"), old.read(filepath.Join(ours.Bin, "tty7")), 0o700))
	failing.install(fmt.Sprintf(`mkdir '%[1]s/999'; "$REAL" $1; code=$?; rmdir '%[1]s/999'; exit $code`, old.dir().Recordings()))
	c.mentions(failing.exits(1, "server", "restart").Stderr, "old build has the panes again", "refused late")

	old.write("enough", "")
	c.wait(0, "--text=the end")
	c.has(c.json(0, "grep", "^the (start|end)$", c.address), "count", "2", "dropped", "0")
	old.ok("export", c.address, "-o", os.DevNull)
	if log := old.Log(); strings.Contains(log, "cannot rebuild") {
		t.Errorf("the release lost a screen:\n%s", log)
	}
	ours.ok("server", "restart")
	console{ours, c.address}.wait(0, "--screen", "--text=the end")
}

func TestTheLastReleasesManualStillRuns(t *testing.T) {
	t.Parallel()
	source := released(t, rig.LastRelease).source
	example := func(s *server, page, language string) string {
		_, text, _ := strings.Cut(string(s.read(filepath.Join(source, page))), "```"+language+"\n")
		text, _, _ = strings.Cut(text, "```")
		return text
	}
	for name, test := range map[string]func(*testing.T){
		"recipes": func(t *testing.T) {
			today, _ := os.ReadFile("../docs/recipes.md")
			runRecipes(t, filepath.Join(source, "docs/recipes.md"), string(today))
		},
		"README and Python client": func(t *testing.T) {
			needs(t, "python3")
			s := newStoppedServer(t)
			console{server: s}.mentions(s.bash(s.Dir, strings.ReplaceAll(example(s, "README.md", "sh"), "8042", unusedPort(t))), "Python 3")
			console{server: s}.mentions(s.bash(s.Dir, "python3 "+s.write("client.py", example(s, "docs/programs.md", "python"))), "42")
		},
		"skill": func(t *testing.T) {
			needs(t, "jq")
			s := newAgentServer(t)
			old := s.using(released(t, rig.LastRelease).bin)
			console{server: s}.mentions(s.bash(s.Dir, old.examples("skill")), "hello from "+s.Dir)
			if output := s.bash(s.newRepository(), old.examples("skill", "delegation")); strings.Count(output, "\tends here\n") != 3*60 {
				t.Errorf("the playbook printed\n%s", output)
			}
		},
		"Go programs": func(t *testing.T) {
			s := newAgentServer(t)
			for _, program := range []string{"jobs", "agents", "repl"} {
				// A file that is named is built with the packages of the current module.
				build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", filepath.Join(s.Dir, program+".bin"),
					s.write(program+".go", string(s.read(filepath.Join(source, "client/examples", program, "main.go")))))
				if output, err := build.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", program, err, output)
				}
			}
			c := console{server: s}
			c.mentions(s.bash(s.Dir, "./jobs.bin"), "job 29: exit 2: 841\n")
			c.mentions(s.bash(s.newRepository(), "../agents.bin commit"), " is done in pane %")
			needs(t, "python3")
			c.mentions(s.bash(s.Dir, "./repl.bin 'x = 6' 'x * 7'"), "42\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}
