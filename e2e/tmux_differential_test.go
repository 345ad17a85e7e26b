package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tty7/e2e/rig"
)

var (
	tmuxSeeds = flag.Int("tmux.seeds", 2, "how many random scripts to run against tmux")
	tmuxFirst = flag.Int("tmux.first", 1, "the seed of the first")
	tmuxSteps = flag.Int("tmux.steps", 60, "the length of each")
)

// twins run each command on tty7 and on a real tmux, which has a socket of its own.
type twins struct {
	*server
	tmux    string
	history []string
}

// newTwins gives both a session a, whose panes are numbered alike. Older versions of tmux share
// cells out differently and lack flags, so it needs 3.6: as tmux, or where TMUX_BIN says.
func newTwins(t *testing.T) *twins {
	program := cmp.Or(os.Getenv("TMUX_BIN"), "tmux")
	if version, err := exec.Command(program, "-V").Output(); !strings.HasPrefix(string(version), "tmux 3.6") {
		if os.Getenv("TMUX_BIN") != "" && os.Getenv("CI") != "" {
			t.Fatalf("TMUX_BIN is not tmux 3.6: %s %v", version, err)
		}
		t.Skipf("needs tmux 3.6, and found %q; set TMUX_BIN", version)
	}
	t.Parallel()
	both := &twins{server: newServer(t), tmux: program}
	both.write("home/.tmux.conf", "set -g default-command 'exec sleep 1000'\nset -g default-shell /bin/sh\n")
	t.Cleanup(func() { both.real("kill-server") })
	both.same("new-session -d -s a -n first")
	// Our first pane is %1.
	both.real("split-window", ";", "kill-pane", "-t", "%0")
	return both
}

func (b *twins) real(args ...string) rig.Result {
	var stdout, stderr strings.Builder
	cmd := exec.Command(b.tmux, append([]string{"-S", filepath.Join(b.Dir, "socket"), "-f", filepath.Join(b.Home, ".tmux.conf")}, args...)...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = b.Env, b.Dir, &stdout, &stderr
	_ = cmd.Run()
	return rig.Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// compare reports a difference in output, errors or exit code. In a line, _ alone is an empty word and ␣ a space.
func (b *twins) compare(line string) (agreed bool) {
	b.t.Helper()
	args := strings.Fields(line)
	for i, word := range args {
		if args[i] = strings.ReplaceAll(word, "␣", " "); word == "_" {
			args[i] = ""
		}
	}
	want, got := b.real(args...), b.Run(append([]string{"tmux"}, args...)...)
	if got != want {
		b.t.Errorf("after %q\ntmux %s\ntty7: exit %d %q\n%s\ntmux: exit %d %q\n%s",
			b.history[max(0, len(b.history)-3):], line, got.Code, got.Stderr, got.Stdout, want.Code, want.Stderr, want.Stdout)
	}
	return got == want
}

func (b *twins) same(line string) {
	b.t.Helper()
	if !b.compare(line) {
		b.t.FailNow()
	}
}

const tmuxState = "list-panes -a -F #S#{session_id}␣#I#{window_id}#F␣#{?automatic-rename,,#W}␣#{session_stack}␣#P#D␣#{pane_active}#{pane_last}#{pane_marked}␣" +
	"#{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}␣#{window_width}x#{window_height}␣#{?pane_active,#{window_layout},}"

func TestTmuxRandomScripts(t *testing.T) {
	for seed := *tmuxFirst; seed < *tmuxFirst+*tmuxSeeds; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			both, random := newTwins(t), rand.New(rand.NewPCG(uint64(seed), 0))
			// This session is never a target, so the servers keep running.
			both.same("new-session -d -s keep ; new-session -d -s b -x 100 -y 40")
			for range *tmuxSteps {
				state := both.real("list-panes", "-a", "-f", "#{!=:#S,keep}", "-F", "#S #I #P #D #{window_id} #{window_layout}").Stdout
				line := randomTmuxCommand(random, strings.Split(strings.TrimSpace(state), "\n"))
				both.same(line)
				both.history = append(both.history, line+" with "+strings.Join(strings.Fields(both.real("list-windows", "-a", "-F", "#S:#I#F").Stdout), " "))
				if !both.compare(tmuxState) {
					t.Fatalf("before the last command:\n%s", state)
				}
			}
		})
	}
}

// randomTmuxCommand mostly names what exists. Each of panes has a session, window index, pane index,
// pane id, window id and layout.
func randomTmuxCommand(random *rand.Rand, panes []string) string {
	if panes[0] == "" {
		return "new-session -d -s a"
	}
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	some := func() []string { return strings.Fields(pick(panes...)) }
	number := func(below int) string { return strconv.Itoa(random.IntN(below)) }
	flags := func(letters string) (chosen string) {
		for _, letter := range letters {
			if random.IntN(4) == 0 {
				chosen += " -" + string(letter)
			}
		}
		return chosen
	}
	session := func() string { return some()[0] }
	window := func() string {
		p := some()
		return pick(p[4], p[4], p[0]+":"+p[1], p[3], p[0]+":", p[0]+":"+pick("^", "$", "!", "+", "-2", "{end}", "w", "=w1", "w*", "7"))
	}
	pane := func() string {
		p := some()
		return pick(p[3], p[3], p[3], p[0]+":"+p[1]+"."+p[2], p[4], p[4]+"."+pick("+", "-", "!", "top", "{bottom-right}", "left", "{up-of}", "{right-of}", "9"))
	}
	index := func() string { return session() + ":" + pick("", "", number(5), "+") }
	size := func() string { return pick("", "", " -l "+number(30), " -l "+number(100)+"%") }
	switch random.IntN(32) {
	case 0, 1, 2, 3, 4, 5, 6:
		return fmt.Sprintf("split-window -P%s%s%s -t %s", flags("bdfZ"), pick("", " -h"), size(), pane())
	case 7, 8:
		return fmt.Sprintf("new-window -P%s%s -n w%s -t %s", flags("dk"), pick("", "", " -a", " -b"), number(3), index())
	case 9, 10:
		return fmt.Sprintf("kill-pane%s -t %s", pick("", "", "", "", " -a"), pane())
	case 11:
		return pick("kill-window -t "+window(), "rename-window -t "+window()+" w"+number(3), "new-session -dP -s "+pick("a", "b", "c"), "set -t "+session()+": renumber-windows", "move-window -r -t "+session())
	case 12, 13:
		return fmt.Sprintf("select-pane%s %s -t %s", flags("Z"), pick("", "", "-L", "-R", "-U", "-D", "-l", "-m"), pane())
	case 14:
		return pick("select-window"+flags("T")+" -t "+window(), pick("next", "prev", "last")+" -t "+session()+":", "last-pane -t "+window())
	case 15, 16, 17:
		return fmt.Sprintf("resize-pane -t %s %s", pane(), pick("-Z", "-x "+number(90), "-y "+number(100)+"%", "-L "+number(40), "-R "+number(40), "-U "+number(12), "-D "+number(12)))
	case 18:
		return fmt.Sprintf("resize-window -t %s %s", window(), pick("-x 1"+number(99)+" -y 3"+number(10), "-L 7", "-D 3"))
	case 19, 20, 21:
		return fmt.Sprintf("select-layout -t %s %s", pane(), pick("", "tiled", "even-h", "even-vertical", "main-vertical", "main-horizontal", "main-vertical-mirrored", "-E", "-n", "-p", "-o", some()[5]))
	case 22:
		return fmt.Sprintf("set -w -t %s %s %s", window(), pick("main-pane-width", "main-pane-height", "other-pane-width", "other-pane-height"), pick(number(50), number(100)+"%"))
	case 23, 24:
		return fmt.Sprintf("swap-pane%s %s -t %s", flags("dZ"), pick("-U", "-D", "-s "+pane(), "-s "+pane()), pane())
	case 25, 26:
		return fmt.Sprintf("join-pane%s%s -s %s -t %s", flags("bdfh"), size(), pane(), pane())
	case 27:
		return fmt.Sprintf("break-pane%s -n w%s -s %s -t %s", flags("abd"), number(3), pane(), index())
	case 28:
		return fmt.Sprintf("move-window%s -s %s -t %s", flags("abdk"), window(), index())
	case 29:
		return fmt.Sprintf("swap-window%s -s %s -t %s", flags("d"), window(), window())
	case 30:
		return fmt.Sprintf("rotate-window%s -t %s", flags("DZ"), window())
	}
	return "display-message -p -t " + pane() + " #S:#I.#P"
}

// Each line of the file is a command that must give what tmux gives.
func TestTmuxCommands(t *testing.T) {
	both := newTwins(t)
	script, err := os.ReadFile("testdata/tmux.commands")
	if err != nil {
		t.Fatal(err)
	}
	both.write("good.conf", "# note\nNAME=value\nset -g @a \"$NAME\\t~\" ; set -g @b 'x y' # more\nif -F 1 {\n  set -g @c \\\n yes\n}\n%if #{==:1,2}\nset -g @d no\n%else\nset -g @d yes\n%endif\n")
	both.write("draw", `printf '\033[1;31mred\033[0m plain\033[44m  \033[0m\n\033[38;5;200;4mx\033[38;2;1;2;3my\033[m\n\ttab\tbed   \n日本語 a\\b\n'
printf '%050d\n' 7; seq 12; printf 'end\033]2;drawn\007'; exec sleep 1000`)
	for line := range strings.Lines(string(script)) {
		if line = strings.TrimSpace(line); line == "await drawn" {
			title := []string{"display-message", "-p", "-t", "drawn:", "#T"}
			both.eventually("both have drawn", func() bool {
				return both.real(title...).Stdout == "drawn\n" && both.ok(append([]string{"tmux"}, title...)...) == "drawn\n"
			})
		} else if line != "" && line[0] != '#' {
			both.compare(line)
		}
	}
}
