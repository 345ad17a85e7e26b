package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tty7/messages"
)

func load(t *testing.T, dir, text string) (Project, error) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Find(dir, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return Parse(file, []string{"TTY7_PORT=20010", "TTY7_WORKTREE_NAME=a.b"})
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = `name = "shop"
[[pane]]
name = "api"
run = """
cd x
make"""
cwd = "server"
after = ["db"] # a comment
restart = "on-failure"
ready.port = 3000
[pane.env]
PORT = 3000
DEBUG = true

[[pane]]
name = "db"
run = ["redis-server", ""]
cwd = "~/data"
tab = "back end"
restart = "never"
ready = { exit = 0 }
`
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	want := Project{Path: filepath.Join(dir, FileName), Name: "shop", Panes: []Pane{
		{Name: "api", Tab: "api", Argv: []string{"/bin/sh", "-c", "cd x\nmake"}, Dir: dir + "/server", Env: []string{"DEBUG=true", "PORT=3000"},
			Ready: Ready{Port: 3000}, After: []string{"db"}, Restart: messages.RestartOnFailure},
		{Name: "db", Tab: "back end", Argv: []string{"redis-server", ""}, Dir: "~/data", Ready: Ready{Exit: new(0)}},
	}}
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text)} {
		got, err := load(t, dir, saved)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestAMistakeIsRefusedWithItsLine(t *testing.T) {
	const before = "[[pane]]\nname = 'db'\n[pane.env]\nA = 'b'\n\n[[pane]]\nname = 'api'\n"
	for text, want := range map[string]string{
		"":                                            "line 1: there is no [[pane]]",
		"[pane]\nname = 5":                            "line 2: ",
		"nome = 'x'\n" + before:                       `line 1: unknown key "nome"`,
		before + "comand = 'x'":                       `line 8: unknown key "comand"`,
		before + "ready = { prot = 1 }":               `line 8: unknown key "prot"`,
		before + "ready = { port = '1' }":             "line 8: ready must be one of",
		before + "ready = {}":                         "line 8: ready must be one of",
		before + "ready = { text = '' }":              "line 8: ready must be one of",
		before + "ready = {port=1, exit=0}":           "line 8: ready must be one of",
		before + "\n[pane.ready]\nport = 0":           "line 10: a port is from",
		before + "ready.regex = '('":                  "line 8: error parsing regexp",
		before + "ready.exit = 0":                     "line 8: ready on exit needs run",
		before + "env.A = '$TTY7_PROT'":               "line 8: $TTY7_PROT is not known",
		before + "ready.port = '$TTY7_WORKTREE_NAME'": "line 8: a port is from",
		before + "run = []":                           "line 8: run must be",
		before + "run = ' '":                          "line 8: run must be",
		before + "run = ['sleep', 1]":                 "line 8: run must be",
		before + "run = “make”":                       "line 8: there are curly quotes",
		before + "after = 'db'":                       "line 8: after must be a list",
		before + "after = ['bd']":                     `line 8: after names "bd"`,
		before + "restart = 'yes'":                    "line 8: restart must be",
		before + "restart = true":                     "line 8: restart must be",
		before + "restart = 'always'":                 "line 8: restart needs run",
		before + "[pane.env]\nA = 1\nV = 1.10":        `line 10: the value of "V" must be in quotes`,
		before + "env = { KEY = hunter2 }":            "line 8: ",
		before + "[[pane]]\nname = 'db'":              `line 9: an earlier pane is also named "db"`,
		before + "[[pane]]\nrun = 'x'":                "line 8: this pane needs a name",
		before + "[[pane]]\nname = '2nd'":             `line 9: "2nd" cannot name a pane`,

		before + "run = 'x'\nready.exit = 0\nrestart = 'always'":                                             "line 10: this would restart",
		before + "after = ['x']\n[[pane]]\nname = 'x'\nafter = ['db', 'y']\n[[pane]]\nname='y'\nafter=['x']": "line 11: these panes wait for each other in a cycle: x after y after x",
	} {
		_, err := load(t, t.TempDir(), text)
		if err == nil || !strings.Contains(err.Error(), FileName+", "+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %s", strings.TrimPrefix(text, before), err, want)
		}
	}
}

func TestWhatIsStartedAgain(t *testing.T) {
	p := Project{Path: "/shop/tty7.toml", Name: "shop"}
	server, shell := Pane{Name: "a", Argv: []string{"serve"}}, Pane{Name: "a"}
	job, retabbed, edited := server, server, server
	job.Ready.Exit, retabbed.Tab, edited.Env = new(0), "other", []string{"A=b"}
	running := State{Live: true, Revision: p.Revision(server)}
	ended := func(code int) State { return State{Revision: running.Revision, ExitCode: &code} }
	for name, c := range map[string]struct {
		pane    Pane
		found   State
		current bool
	}{
		"running":              {server, running, true},
		"only its tab changed": {retabbed, running, true},
		"a variable changed":   {edited, running, false},
		"a server that ended":  {server, ended(0), false},
		"a job that is done":   {job, ended(0), true},
		"a job that failed":    {job, ended(1), false},
		"stopped":              {shell, State{}, false},
		"a shell restored":     {shell, State{Live: true}, true},
		"restored as a shell":  {server, State{Live: true}, false},
	} {
		if got := p.IsCurrent(c.pane, c.found); got != c.current {
			t.Errorf("%s: current is %v", name, got)
		}
	}
}

func TestOnlyTty7sVariablesAreExpanded(t *testing.T) {
	p, err := load(t, t.TempDir(), `pane = [
		{ name = "a", env = { A = "$TTY7_PORT ${TTY7_PORT}0 $HOME $" }, ready.port = "$TTY7_PORT" },
		{ name = "b", ready.regex = '^$TTY7_WORKTREE_NAME$' },
		{ name = "c", ready.port = "any" }]`)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(p.Panes[0].Env, p.Panes[0].Ready.Port, p.Panes[1].Ready.Regex, p.Panes[2].Ready.Port)
	if want := "[A=20010 200100 $HOME $] 20010 ^a\\.b$ -1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The decoder, which is quadratic in both, must never see these files.
func TestManyKeysAreRefusedInOnePass(t *testing.T) {
	var lines strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&lines, "k%d = 1\n", i)
	}
	for text, want := range map[string]string{
		lines.String(): `line 1: unknown key "k0"`,
		"pane = [{" + strings.ReplaceAll(lines.String(), "\n", ",") + "name = 'a'}]": `line 1: unknown key "k0"`,
		"[[pane]]\n[pane.env]\n" + lines.String():                                    "line 10000: a file may have 10000 keys",
	} {
		if err := checkKeys([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAProjectBelongsToItsCheckout(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{FileName, "main/.git", "main/" + FileName, "main/w/.git", "main/w/sub/file", "other/.git"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(top+"/"+name), 0o700), os.WriteFile(top+"/"+name, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	mainOf := func(checkout string) string { return map[string]string{top + "/main/w": top + "/main"}[checkout] }
	if file, err := Find("", top+"/main/w/sub", mainOf); err != nil || file.Path != top+"/main/w/"+FileName || string(file.Text) != "main/"+FileName {
		t.Errorf("in a worktree: %s with %q, %v", file.Path, file.Text, err)
	}
	if file, err := Find("", top+"/other", mainOf); err == nil {
		t.Errorf("the search left its checkout for %s", file.Path)
	}
}
