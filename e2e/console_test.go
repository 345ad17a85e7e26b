package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// longEnough is a --timeout that only a failing test reaches.
const longEnough = "--timeout=60"

var (
	markedShells = []string{"bash", "zsh", "fish"}
	rcFiles      = map[string]string{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
)

// console is a pane that a test types into.
type console struct {
	*server
	address string
}

// inShells runs test once a shell, in parallel, each time in a new pane of a new server.
func inShells(t *testing.T, shells []string, test func(c console, shell string)) {
	t.Parallel()
	for _, shell := range shells {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(newServer(t).shellConsole(shell), shell)
		})
	}
}

// bashConsole is for a parallel test in which the shell does not matter.
func bashConsole(t *testing.T) console {
	t.Parallel()
	return newServer(t).shellConsole("bash")
}

func (s *server) shellConsole(shell string) console {
	s.t.Helper()
	needs(s.t, shell)
	// Without this directory fish starts to index every manual page.
	s.write("home/.local/share/fish/generated_completions/none", "")
	return console{s, s.pane(s.Dir, "--shell", shell)}
}

func (s *server) programConsole(argv ...string) console {
	s.t.Helper()
	return console{s, s.pane(append([]string{s.Dir, "--"}, argv...)...)}
}

func (c console) send(args ...string) {
	c.t.Helper()
	c.ok(append([]string{"send", c.address}, args...)...)
}

func (c console) enter(line string) {
	c.t.Helper()
	c.send("--enter", "--", line)
}

// wait returns the JSON of a wait that must exit with code.
func (c console) wait(code int, args ...string) string {
	c.t.Helper()
	return c.json(code, append([]string{"wait", c.address, longEnough}, args...)...)
}

// finished waits for what was sent to have run.
func (c console) finished() string {
	c.t.Helper()
	return c.wait(0, "--until=free", "--changed")
}

// exec returns the JSON of an exec that must exit with code.
func (c console) exec(code int, line string, flags ...string) string {
	c.t.Helper()
	return c.json(code, append(append([]string{"exec", c.address, longEnough}, flags...), "--", line)...)
}

// json is exits with --json, and shows the screen if the code is wrong.
func (c console) json(code int, args ...string) string {
	c.t.Helper()
	result := c.Run(append([]string{"--json"}, args...)...)
	if result.Code != code {
		c.t.Fatalf("tty7 %.300q: exit %d, want %d\n%.1000s%s\nscreen:\n%s", args, result.Code, code, result.Stdout, result.Stderr, c.capture("--screen"))
	}
	return result.Stdout
}

// prints runs line, which must succeed and print want.
func (c console) prints(line, want string) {
	c.t.Helper()
	c.has(c.exec(0, line), "output", want)
}

func (c console) capture(args ...string) string {
	c.t.Helper()
	return c.ok(append([]string{"capture", c.address}, args...)...)
}

// has checks pairs of a path and its value. A last newline does not count.
func (c console) has(answer string, pairs ...string) {
	c.t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if got := strings.TrimSuffix(field(c.t, answer, pairs[0]), "\n"); got != pairs[1] {
			c.t.Fatalf("%s is %.300q, want %.300q, in %.1000s", pairs[0], got, pairs[1], answer)
		}
	}
}

func (c console) mentions(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.t.Fatalf("no %q in %.2000q", part, text)
		}
	}
}

// holds checks a file in the pane's directory; a missing one is empty.
func (c console) holds(name, want string) {
	c.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(c.Dir, name)); string(got) != want {
		c.t.Fatalf("%s holds %d bytes, %.200q; want %d, %.200q\nscreen:\n%s", name, len(got), got, len(want), want, c.capture("--screen"))
	}
}

// gate is a command that blocks until open is called.
func (c console) gate(name string) (command string, open func()) {
	path := filepath.Join(c.Dir, name)
	return "pass-gate " + name, func() {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			c.t.Fatal(err)
		}
	}
}
