package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func (s *server) tmux(args ...string) string {
	s.t.Helper()
	return strings.TrimSuffix(s.ok(append([]string{"tmux"}, args...)...), "\n")
}

func (s *server) tmuxPrints(want string, args ...string) {
	s.t.Helper()
	if got := s.tmux(args...); got != want {
		s.t.Fatalf("tmux %q printed %q, want %q", args, got, want)
	}
}

// These are the calls that Claude Code makes for a teammate.
func TestTmuxInAPaneStartsATeammateThatOutlivesACrash(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	lead := s.pane("--tmux", "--cols", "200", "--rows", "50")
	s.ok("exec", lead, "--", `t() { tmux -S "${TMUX%%,*}" "$@"; }; m=$(t split-window -d -t $TMUX_PANE -h -l 70% -P -F '#{pane_id}' -- cat) &&
		t set-option -p -t $m remain-on-exit failed && t select-pane -t $m -T mate && t select-layout main-vertical &&
		t resize-pane -t $TMUX_PANE -x 30% && t set-environment TOKEN hunter2 && t set-buffer hunter2 &&
		t respawn-pane -k -t $m -- 'stty size; echo $TOKEN; read line; exit 3 # hunter2'`)
	s.ok("wait", "%2", "--text", "50 139")
	pid, _ := strconv.Atoi(s.field("pid", "status"))
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	s.tmuxPrints("%1 60 1\n%2 139 0", "list-panes", "-F", "#D #{pane_width} #{pane_active}")
	s.tmuxPrints("mate hunter2\nhunter2", "display", "-p", "-t", "%2", "#T #{TOKEN}", ";", "show-buffer")
	s.tmux("send-keys", "-t", "%2", "Enter")
	s.Run("wait", "%2", "--until", "exit")
	s.tmuxPrints("1 3", "display", "-p", "-t", "%2", "#{pane_dead} #{pane_dead_status}")
	_ = filepath.WalkDir(s.ConfigDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), "hunter2") {
				t.Errorf("%s holds a secret", path)
			}
		}
		return nil
	})
	s.tmux("respawn-pane", "-t", "%2", "true")
	s.eventually("a pane that ended well closed", func() bool { return s.tmux("list-panes", "-F", "#D #{pane_width}") == "%1 200" })
	if got := s.field("cols", "capture", lead, "--screen"); got != "200" {
		t.Errorf("the pane that is left has %s columns", got)
	}
}

func TestTmuxGroupsEndOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.exits(1, "tmux", "ls")
	s.tmux("-L", "x", "new", "-d", "-s", "theirs", "cat")
	s.tmux("new", "-d", "-s", "ours", "cat")
	s.pane("--name", "mine", "--", "cat")
	s.tmuxPrints("mine\nours", "ls", "-F", "#S")
	s.exits(1, "tmux", "kill-pane", "-t", "%1")
	s.tmux("kill-server")
	s.tmuxPrints("mine", "ls", "-F", "#S")
	s.tmuxPrints("theirs", "-L", "x", "ls", "-F", "#S")

	// A stop ends every session, and one that is made again takes the place of its stopped workspace.
	s.ok("server", "stop")
	s.tmux("-L", "x", "new", "-d", "-s", "theirs", "cat")
	if listed := s.ok("ls"); strings.Count(listed, "theirs") != 1 {
		t.Fatalf("workspaces:\n%s", listed)
	}
	s.tmux("-L", "x", "send-keys", "C-d")
	s.eventually("the workspace went with its last pane", func() bool { return !strings.Contains(s.ok("ls"), "theirs") })
	for _, unsupported := range [][]string{{"tmux", "bind", "x", "next"}, {"tmux", "new", "-t", "x"}} {
		if got := s.exits(1, unsupported...).Stderr; !strings.Contains(got, "not supported") {
			t.Errorf("%q: %s", unsupported, got)
		}
	}
}

func TestTmuxPipeLosesNothingAndWaitsMeet(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.tmux("new", "-d", "cat", ";", "neww", "tmux wait-for go; seq 30000", ";", "pipe-pane", "cat >piped; tmux wait-for -S piped")
	s.tmux("run-shell", "-b", "tmux wait-for -S go", ";", "wait-for", "piped")
	piped, _ := os.ReadFile(filepath.Join(s.Dir, "piped"))
	if lines := strings.Fields(string(piped)); len(lines) != 30000 || lines[29999] != "30000" {
		t.Fatalf("the pipe got %d lines", len(lines))
	}
	s.eventually("the piped pane closed", func() bool { return s.tmux("lsw", "-F", "#I") == "0" })

	var callers sync.WaitGroup
	for i := range 6 {
		callers.Go(func() { s.Run("tmux", "neww", "-d", "cat", ";", "set", "-a", "@all", fmt.Sprint(i)) })
	}
	callers.Wait()
	s.tmuxPrints("0123456 6", "display", "-p", "#{W:#I} #{n:@all}")
}

func TestTmuxpLoadsAFile(t *testing.T) {
	needs(t, "tmuxp")
	t.Parallel()
	s := newServer(t)
	s.write("shop.yaml", `session_name: shop
windows:
- {window_name: edit, layout: main-vertical, options: {main-pane-width: 50}, panes: ["echo one$((1+1))", "echo two$((2+2))", "true"]}
- {window_name: logs, layout: even-horizontal, focus: true, panes: ["true", "echo last$((3+3))"]}
`)
	if err := os.Symlink(filepath.Join(s.Bin, "tty7"), filepath.Join(s.Home, "tmux")); err != nil {
		t.Fatal(err)
	}
	load := exec.Command("tmuxp", "load", "-d", "-y", "shop.yaml")
	load.Dir, load.Env = s.Dir, append(s.Env, "PATH="+s.Home+":"+os.Getenv("PATH"))
	if output, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for pane, text := range map[string]string{"edit.0": "one2", "edit.1": "two4", "logs.1": "last6"} {
		s.eventually(pane+" ran its command", func() bool { return strings.Contains(s.tmux("capture-pane", "-p", "-t", pane), text) })
	}
	s.tmuxPrints("edit 0,0\nedit 51,0\nedit 51,1\nlogs* 0,0\nlogs* 1,0", "lsp", "-s", "-F",
		"#W#{?window_active,*,} #{?window_active,#{!!:#{pane_left}},#{pane_left}},#{!!:#{pane_top}}")
}
