package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tty7/e2e/rig"
)

func newAgentDesk(t *testing.T) desk {
	t.Parallel()
	return desk{newAgentServer(t), newServer(t)}
}

func TestWindowTakesATaskToAMerge(t *testing.T) {
	d := newAgentDesk(t)
	repo := d.newRepository()
	d.pane(repo)
	w := d.terminal(120, 30, "exec tty7")
	w.shows(`▸ repo`, `N new task`)
	w.types(prefix + "i")
	w.shows(`No agent is running`)
	w.types("N")
	w.shows(`Repository +/.*repo`, `Agent +claude`)
	w.types("ASKS\r")

	// The second key is too soon for the second question, and must not answer it.
	w.shows(`─ waiting`, `^ +touch ASKS`, `^ +3 No \(esc\)`, `y yes`)
	worktree := d.field("worktrees.0.path", "worktree", "ls", "--repo", repo)
	d.bash(worktree, `printf 'package a\n\nconst limit = 10\n' > a.go; printf '\0\1' > logo.png; echo x > $'odd\e[2Jname'`)
	w.types("yy")
	w.shows(`^ +rm -r \\ .*\n +ASKS`, `y yes`)
	w.types("2")
	w.shows(`─ unread`, `1 unread`, `\+4 +now`)
	w.lacks("1 unread")
	d.expect("agents.0.state.unread", "false", "agents")

	w.types("d")
	w.shows(`→ main +3 files \+4`, `3 \+ const limit = 10`, `folded: a binary file`, `odd␛\[2Jname`)
	w.types("jjjjcToo low.\nMake it 25.\r")
	w.shows(`const limit = 10 *\n.*┃ Too low\. *\n.*┃ Make it 25\.`, `1 comment to send`)
	w.types("S")
	w.shows(`sent 1 comment`, `1 unread`)
	heard := string(d.read(filepath.Join(d.Home, "messages-2")))
	if strings.Count(heard, " to question ") != 2 || !regexp.MustCompile(`a\.go:3.{1,2}> const limit = 10.{1,2}Too low\.`).MatchString(strings.ReplaceAll(heard, "\n", `\n`)) {
		t.Errorf("the agent had %q", heard)
	}

	d.bash(worktree, `sed -i.bak s/10/25/ a.go; rm a.go.bak`)
	w.types("My")
	w.shows(`not merged: `)
	w.types("r")
	w.shows(`changed since the last look`)
	w.types("n")
	w.shows(`1 file \+1 -1 +new since the last look`, `- const limit = 10`, `\+ const limit = 25`)
	w.types("Ms")
	w.shows(`merged \S+ into main; remove the worktree`)
	w.types("y")
	w.shows(`removed `, `No agent is running`)
	if got := d.bash(repo, "git show main:a.go"); !strings.Contains(got, "limit = 25") {
		t.Errorf("main has %q", got)
	}
}

func TestWindowThatIsReadOnlyReviewsAndLeavesATurnUnread(t *testing.T) {
	d := newAgentDesk(t)
	repo := d.newRepository()
	d.ok("worktree", "new", "w", "--repo", repo, "--agent", "claude", "--task", "hello")
	d.ok("wait", "%1", "--until", "done")
	d.bash(d.field("worktrees.0.path", "worktree", "ls", "--repo", repo), "echo one > f")
	w := d.window("attach w --read-only")
	w.shows(`1 unread`)
	w.types(prefix + "id")
	w.shows(`1 \+ one`)
	w.types("jjcM")
	w.shows(`read-only *$`, `this window is read-only`)
	w.types(prefix + "d")
	w.shows(`^exit 0`)
	d.expect("agents.0.state.unread", "true", "agents")
	d.window("attach w")
	d.eventually("the turn is read", func() bool { return d.field("agents.0.state.unread", "agents") == "false" })
}

func TestWindowQueuesAMessageAndKeepsOneThatCannotBeSent(t *testing.T) {
	d := newAgentDesk(t)
	d.pane("--name", "home")
	agent := d.pane("--name", "job", "--", "claude", "SLOW")
	d.ok("wait", agent, "--until", "working")
	w := d.window("attach home")
	w.types(prefix + "i")
	w.shows(`● job claude %2`)
	w.types("mnext thing\r")
	w.shows(`queued: next thing`)
	w.types("x")
	w.lacks("queued")
	w.types("m")
	w.shows(`message to job: +next thing`)
	d.ok("pane", "close", agent)
	w.shows(`No agent is running`)
	w.types("\r")
	w.shows(`not sent, and kept as a draft`)
}

func TestWindowShowsAFarAgentOfflineAndForwardsAPort(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	d := desk{near, newServer(t)}
	needs(t, "python3")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	d.must(err)
	port := free.Addr().(*net.TCPAddr).Port
	d.must(free.Close())
	d.must(os.WriteFile(filepath.Join(far.Dir, "page"), []byte("far away"), 0o600))
	far.pane("--", "sh", "-c", fmt.Sprintf(`printf '\033]7501;state=blocked:app=codex\007'; exec python3 -m http.server -b 127.0.0.1 %d`, port))
	far.ok("wait", "%1", "--port", fmt.Sprint(port))
	w := d.window("")
	w.types(prefix + "i")
	w.shows(`─ waiting`, `box:%1`)
	w.types("P")
	url := regexp.MustCompile(`http://\S+`).FindString(strings.SplitAfter(rig.Text(w.shows(`copied http://`)), "copied ")[1])
	response, err := http.Get(strings.TrimSuffix(url, "/") + "/page")
	d.must(err)
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != "far away" || strings.Contains(url, fmt.Sprint(":", port)) {
		t.Errorf("%s gave %q", url, body)
	}
	far.sshd.Refuse(true)
	far.sshd.Signal(syscall.SIGKILL)
	w.shows(`─ other`, `offline: `)
	w.types("y")
	w.shows(`not done: `)
	far.sshd.Refuse(false)
	w.shows(`─ waiting`)
}
