package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tty7/e2e/rig"
)

type release struct{ source, bin string }

var releases = map[string]func() (release, error){rig.FirstRelease: buildOnce(rig.FirstRelease), rig.LastRelease: buildOnce(rig.LastRelease)}

func buildOnce(commit string) func() (release, error) {
	return sync.OnceValues(func() (r release, err error) {
		r.source, r.bin, err = rig.BuildRelease(commit)
		return r, err
	})
}

func released(t *testing.T, commit string) release {
	t.Helper()
	r, err := releases[commit]()
	if errors.Is(err, rig.ErrNoHistory) && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return r
}

// using is the same rig, with another build's programs.
func (s *server) using(bin string) *server {
	other := *s.Rig
	other.Bin, other.Env = bin, append(slices.Clone(s.Env), "PATH="+bin+":"+os.Getenv("PATH"))
	return &server{&other, s.t}
}

// builds gives one stopped rig, with the last release's programs and with ours.
func builds(t *testing.T) (old, ours *server) {
	t.Helper()
	return buildsOf(t, rig.LastRelease)
}

func buildsOf(t *testing.T, commit string) (old, ours *server) {
	t.Helper()
	bin := released(t, commit).bin
	ours = newStoppedServer(t)
	return ours.using(bin), ours
}

// fromEachRelease runs a test once for each release, in parallel.
func fromEachRelease(t *testing.T, test func(t *testing.T, old, ours *server)) {
	t.Parallel()
	for commit := range releases {
		t.Run(commit, func(t *testing.T) {
			t.Parallel()
			old, ours := buildsOf(t, commit)
			test(t, old, ours)
		})
	}
}

// holdsAll reports that a JSON value has all that an older one had.
func holdsAll(newer, older any) bool {
	switch older := older.(type) {
	case map[string]any:
		object, _ := newer.(map[string]any)
		for key, value := range older {
			if found, present := object[key]; !present || !holdsAll(found, value) {
				return false
			}
		}
		return true
	case []any:
		list, isList := newer.([]any)
		return isList && slices.EqualFunc(list, older, holdsAll)
	}
	return newer == older
}

// sameAnswers asks now, and returns a check that another build later gives the same answers.
func (s *server) sameAnswers(commands ...[]string) func(*server) {
	before := make([]any, len(commands))
	for i, args := range commands {
		s.decode(&before[i], args...)
	}
	return func(later *server) {
		s.t.Helper()
		for i, args := range commands {
			var now any
			if later.decode(&now, args...); !holdsAll(now, before[i]) {
				s.t.Errorf("tty7 %q gave\n%.2000v\nand now gives\n%.2000v", args, before[i], now)
			}
		}
	}
}

func TestWhatTheReleaseStoredOpens(t *testing.T) { fromEachRelease(t, storedStateOpens) }

func storedStateOpens(t *testing.T, old, ours *server) {
	far := newStoppedServer(t)
	old.ok("server", "start")
	first := old.pane("/usr", "--name", "shop", "--cols=90", "--rows=25")
	old.ok("split", first, "--h", "--ratio=0.3")
	old.ok("tab", "rename", "@"+old.field("tab", "tab", "new", "shop"), "logs")
	old.ok("ws", "new", "empty")
	old.linkTo("box", far)
	old.ok("ws", "stop", "shop")
	same := old.sameAnswers([]string{"ls"}, []string{"ws", "tree", "shop"}, []string{"tab", "ls", "shop"}, []string{"pane", "ls"})
	old.ok("server", "stop")

	ours.ok("server", "start")
	same(ours)
	ours.ok("-m", "box", "status")
	ours.ok("ws", "start", "shop")
	console{ours, first}.prints("pwd; stty size", "/usr\n25 90")
	if next := ours.pane(); next != "%4" {
		t.Errorf("the next pane is %s", next)
	}
}

func TestRestartTakesOverFromTheRelease(t *testing.T) { fromEachRelease(t, restartTakesOver) }

func restartTakesOver(t *testing.T, old, ours *server) {
	old.ok("server", "start")
	idle, busy := old.shellConsole("bash"), old.shellConsole("bash")
	idle.exec(0, `KEPT=yes; seq 30000; printf '\e[1;31mred\e[m\n'`)
	painted := old.programConsole("sh", "-c", `printf '\033[?1049h\033[3;9r\033[5;7H\033[4;38;5;99mdrawn 漢'; cat`)
	painted.wait(0, "--text=drawn")
	old.must(syscall.Mkfifo(filepath.Join(old.Dir, "exec-gate"), 0o600))
	old.must(syscall.Mkfifo(filepath.Join(old.Dir, "run-gate"), 0o600))

	exec := old.background("exec", busy.address, "--", "echo before; cat exec-gate; (exit 3)")
	run := old.background("run", "--", "sh", "-c", "echo begun; cat run-gate; exit 4")
	run.until("begun")
	gate, err := os.OpenFile(filepath.Join(old.Dir, "exec-gate"), os.O_WRONLY, 0)
	old.must(err)
	waiter := old.background("wait", idle.address, "--until=exit")
	events := old.background("events", "--json", "--since=0")
	events.until("workspace_created")
	same := old.sameAnswers([]string{"history", idle.address}, []string{"capture", idle.address, "--scrollback"},
		[]string{"capture", painted.address, "--screen"}, []string{"ls"})
	keeper := old.status().KeeperPid

	ours.ok("server", "restart")
	if now := ours.status(); now.KeeperPid != keeper || now.Panes != 4 {
		t.Fatalf("after the restart: %+v", now)
	}
	same(ours)
	ours.crashServer()
	same(ours)

	_, _ = gate.WriteString("after\n")
	old.must(gate.Close())
	if got := exec.finish(); got.Code != 3 || got.Stdout != "before\nafter\n" {
		t.Errorf("exec: %+v", got)
	}
	old.must(os.WriteFile(filepath.Join(old.Dir, "run-gate"), []byte("rest\n"), 0))
	if got := run.finish(); got.Code != 4 || strings.TrimSpace(got.Stdout) != "rest" {
		t.Errorf("run: %+v", got)
	}
	ours.ok("ws", "new", "afterwards")
	events.until("afterwards")
	later := ours.shellConsole("bash")
	ours.ok("pane", "respawn", later.address)
	later.prints("echo under the old keeper", "under the old keeper")
	ours.ok("pane", "close", later.address)
	ours.crashKeeper()
	idle.server = ours
	idle.mentions(old.exits(1, "server", "restart").Stderr, "running server is kept", "too old", "--hard")
	idle.prints("echo $KEPT", "yes")
	idle.enter("exit")
	if got := waiter.finish(); got.Code != 0 {
		t.Errorf("wait: %+v", got)
	}
}

func TestAnOlderServerCanBeAskedToRestartAndNothingElse(t *testing.T) {
	fromEachRelease(t, olderServerOnlyRestarts)
}

func olderServerOnlyRestarts(t *testing.T, old, ours *server) {
	far := newStoppedServer(t)
	old.ok("server", "start")
	for _, machine := range []string{"local", "box"} {
		if machine == "box" {
			ours.linkTo("box", far, "--remote-bin", old.Bin+"/tty7")
		}
		ours.ok("-m", machine, "status")
		if got := ours.exits(1, "-m", machine, "new"); !strings.Contains(got.Stderr, "server restart") {
			t.Errorf("on %s: %+v", machine, got)
		}
		ours.ok("-m", machine, "server", "restart")
	}
	ours.ok("-m", "box", "server", "stop")
}
