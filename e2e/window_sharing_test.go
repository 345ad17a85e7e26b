package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// sized waits for a pane of the inner server to have this size.
func (d desk) sized(pane string, cols, rows int) {
	d.t.Helper()
	w := d.terminal(80, 24, "exec tty7 attach --read-only "+pane)
	w.shows(fmt.Sprintf(` %d×%d `, cols, rows))
}

func TestWindowGivesTheWorkspaceAndTheSizeBack(t *testing.T) {
	d := newDesk(t)
	pane := d.pane("--name", "a\x1b]0;x\ab", "--cols", "200", "--rows", "50")
	first := d.window("")
	first.types("stty size\r")
	first.shows(`^21 80$`)
	second := d.terminal(100, 30, "tty7; exec cat")
	first.shows(`taken over`, `100×27`)
	d.ok("server", "restart")
	second.types("stty size\r")
	second.shows(`^27 100$`)
	second.types(prefix + "d")
	second.shows(`^\[detached from a\?\]0;x\?b\]`)
	first.lacks("taken over")
	first.lacks("×")
	first.types("clear; echo again $(stty size)\r")
	first.shows(`^again 21 80$`)
	first.types(prefix + "d")
	d.sized(pane, 200, 50)
}

func TestWindowsThatShare(t *testing.T) {
	d := newDesk(t)
	d.pane("--name", "api")
	holder := d.window("")
	holder.types("echo one $(stty size)\r")
	holder.shows(`^one 21 80$`)
	guest := d.terminal(100, 30, "tty7 attach api --share; exec cat")
	guest.shows(`shared`, `80×21`)
	guest.types("echo two $(stty size)\r")
	holder.shows(`^two 27 100$`, `100×27`)
	holder.types("echo three $(stty size)\r")
	guest.shows(`^three 21 80$`)
	guest.types(prefix + "cecho in $TTY7_PANE\r")
	guest.shows(`^in 2$`)
	holder.shows(` 2 \w+`)
	holder.types("echo still $TTY7_PANE\r")
	holder.shows(`^still 1$`)
	d.ok("ws", "detach", "api")
	guest.shows(`detached from api`)
	holder.shows(`detached from api`)
}

func TestWindowsThatWouldShowEachOther(t *testing.T) {
	d := newDesk(t)
	one, two := d.pane("--name", "one"), d.pane("--name", "two")
	d.ok("send", one, "tty7 attach two", "--enter")
	d.sized(two, 92, 27)
	d.ok("exec", two, "--", "true")
	if got := d.exits(1, "exec", two, "--", "tty7 attach one").Stdout; !strings.Contains(got, "detach that one first") {
		t.Errorf("the refusal is %q", got)
	}
	d.expect("panes.0.rows", "30", "pane", "ls")
}

func TestWindowArrangesAndRunsVerbs(t *testing.T) {
	d := newDesk(t)
	d.write("config/config.toml", "[window.keys]\ng = \":split --v -- sh -c 'echo \\\"by a key\\\"; exec cat'\"\n")
	d.pane()
	w := d.window("")
	w.types(prefix + "gtyped\r")
	w.shows(`^by a key\ntyped|^typed\n(typed\n)?by a key`)
	w.types(prefix + "\x1b1" + prefix + ":pane rename $TTY7_PANE side\r" + prefix + "{")
	w.shows(`^─ %2 side .*┬─ %1`)
	w.types(prefix + "\x0f")
	w.shows(`^─ %1 .*┬─ %2 side`)
	w.types(prefix + "q2" + prefix + "!" + prefix + ":pane ls\r")
	w.shows(`─ pane ls ─`, `│  %2 .*@2`, ` 2 \w+`)
	w.types("q" + prefix + ":nonesuch\r")
	w.shows(`nonesuch`)
	d.ok("pane", "focus", "%1")
	w.shows(`^─ %1`)
	w.types("echo rea''ding; read -r _; printf '\\a'\r" + prefix + "fside\r")
	w.shows(`^─ %2 side`)
	d.ok("wait", "%1", "--screen", "--text=reading", longEnough)
	d.ok("send", "%1", "--key", "enter")
	w.shows(` 1 \w+ ! `)
}

func TestWindowOpensAnAgentOnALinkedMachine(t *testing.T) {
	t.Parallel()
	near, _ := newLinked(t)
	d := desk{near, newServer(t)}
	d.pane("--name", "home")
	d.ok("-m", "box", "new", "--name", "far", "--", "sh", "-c", `printf '\033]7501;state=blocked:app=codex\007'; echo I am far; exec cat`)
	w := d.terminal(120, 30, "exec tty7")
	w.shows(`◆ codex far +box:%1`)
	w.types(prefix + "ahello\r")
	w.shows(` far on box `, `│I am far\n.*│hello\n.*│hello$`)
	w.types(prefix + "Lecho at $TTY7_PANE\r")
	w.shows(`▸ home`, `│at 1$`)
}
