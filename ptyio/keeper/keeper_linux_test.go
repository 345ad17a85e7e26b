package keeper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"tty7/internal/daemon"
	"tty7/internal/deadline"
	"tty7/internal/host"
	"tty7/ptyio/proc"
)

func (s *subject) expectLine(pane uint64, want string) {
	s.Helper()
	if got := ask[string](s, "ReadLine", pane); got != want {
		s.Errorf("pane %d printed %q, want %q", pane, got, want)
	}
}

func (s *subject) expectExit(pane uint64, want Exit) {
	s.Helper()
	if got := ask[Exit](s, "Wait", pane); got != want {
		s.Errorf("pane %d ended with %+v, want %+v", pane, got, want)
	}
}

func (s *subject) readPid(pane uint64) int {
	pid, err := strconv.Atoi(ask[string](s, "ReadLine", pane))
	s.must(err)
	return pid
}

func TestFiveStartsGiveOneServer(t *testing.T) {
	s := prepare(t)
	var starts atomic.Int32
	var callers sync.WaitGroup
	for range 5 {
		callers.Go(func() {
			started, err := daemon.Start(s.dir)
			if err != nil {
				t.Error(err)
			} else if started {
				starts.Add(1)
			}
		})
	}
	callers.Wait()
	if starts.Load() != 1 {
		t.Errorf("%d servers were started", starts.Load())
	}
}

func TestEveryStartGivesTheServersReason(t *testing.T) {
	s := prepare(t)
	s.must(os.WriteFile(refusalFile(s.dir), []byte("no, thank you"), 0o600))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if _, err := daemon.Start(s.dir); err == nil || err.Error() != "no, thank you" {
				t.Errorf("got %v", err)
			}
		})
	}
	callers.Wait()
}

func TestTheDaemonHoldsNothingOfItsCaller(t *testing.T) {
	s := prepare(t)
	r, w, err := os.Pipe()
	s.must(err)
	defer r.Close()
	_, err = unix.FcntlInt(w.Fd(), unix.F_SETFD, 0)
	s.must(err)
	_, err = daemon.Start(s.dir)
	s.must(err)
	w.Close()
	_, err = io.ReadAll(r)
	s.must(err)
	if dir, err := proc.Cwd(s.pids().Keeper); dir != "/" {
		t.Errorf("the keeper is in %q, %v", dir, err)
	}
}

func TestAPaneStartsClean(t *testing.T) {
	s := prepare(t)
	keeper := exec.Command("sh", "-c", `trap '' HUP INT QUIT PIPE TSTP TTIN TTOU USR1; ulimit -Sn 300; exec tty7-server keeper`)
	reports, theirs, err := os.Pipe()
	s.must(err)
	defer reports.Close()
	keeper.Env = append(os.Environ(), host.DirVariable+"="+string(s.dir), "TTY7_REPORT_START=1")
	keeper.ExtraFiles = []*os.File{theirs}
	s.must(keeper.Start())
	go keeper.Wait() //nolint:errcheck // The cleanup stops it.
	theirs.Close()
	_, err = io.ReadAll(reports)
	s.must(err)

	// Signals 32 and 33 are the C library's own. Its posix_spawn, which make uses, leaves them ignored.
	masks := `/^SigIgn/s/[01][08](0{7})$/00\1/; /^Sig(Blk|Ign)/p`
	ask[int](s, "Spawn", Spec{Pane: 1, Argv: []string{"sed", "-nE", masks, "/proc/self/status"}})
	s.expectLine(1, "SigBlk:\t0000000000000000")
	s.expectLine(1, "SigIgn:\t0000000000000000")
	ask[int](s, "Spawn", script(2, `ulimit -n; stty size; stty -a | grep -o -- '-*iutf8'; echo $(ls /proc/self/fd)`))
	for _, line := range []string{"300", "24 80", "iutf8", "0 1 2 3"} {
		s.expectLine(2, line)
	}
}

func TestForksCopyNoOtherPanesTerminal(t *testing.T) {
	const panes = 30
	s := started(t)
	for pane := range uint64(panes) {
		ask[int](s, "Spawn", script(pane+1, "read x"))
	}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", s.pids().Keeper))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread + "/children")
		if open, _ := os.ReadDir(thread + "/fd"); len(strings.Fields(string(children))) >= panes && len(open) < panes {
			return
		}
	}
	t.Error("no thread with a small descriptor table is the parent of the panes")
}

func TestPanesOutliveServersAndKeepers(t *testing.T) {
	s := started(t)
	pid := ask[int](s, "Spawn", script(1, "stty -echo; echo one; read x; echo two; read x; exit 7"))
	ask[int](s, "Spawn", script(2, "kill -TERM $$"))
	s.expectLine(1, "one")
	killed := Exit{Code: 143, Signal: 15, Known: true}
	s.expectExit(2, killed)
	for range 3 {
		s.killServer()
		s.killKeeper()
		s.killKeeper()
	}
	if started, err := daemon.Start(s.dir); started || err != nil {
		t.Errorf("a second server: %v, %v", started, err)
	}
	s.expectExit(2, killed)
	if again := ask[int](s, "Spawn", script(1, "true")); again != pid {
		t.Errorf("pane 1 was spawned twice: %d, then %d", pid, again)
	}
	ask[int](s, "Enter", uint64(1))
	s.expectLine(1, "two")
	ask[int](s, "Enter", uint64(1))
	if exit := ask[Exit](s, "Wait", uint64(1)); exit.Known && exit.Code != 7 { // Older kernels keep no status.
		t.Errorf("an adopted process ended with %+v", exit)
	}
	ask[int](s, "Spawn", script(3, "exit 3"))
	s.expectExit(3, Exit{Code: 3, Known: true})
}

func TestABadBuildCostsNoPane(t *testing.T) {
	s := started(t)
	pid := ask[int](s, "Spawn", script(1, "read x"))
	s.must(os.Remove(s.program))
	s.must(os.WriteFile(s.program, []byte("#!/bin/sh\nexit 1\n"), 0o700))
	ask[bool](s, "Restart", s.program)
	s.killServer()
	s.killKeeper()
	s.killServer()
	if pane := ask[uint64](s, "PaneOf", pid); pane != 1 {
		t.Errorf("the process is in pane %d", pane)
	}
}

// stubborn leaves a process that ignores hangups in a group of its own, and prints its pid.
const stubborn = `trap '' HUP; set -m; sleep 100 & echo $!; read x`

func TestCloseEmptiesTheSession(t *testing.T) {
	s := started(t)
	leader := ask[int](s, "Spawn", script(1, stubborn+"; exec sleep 100"))
	child := s.readPid(1)
	if pane := ask[uint64](s, "PaneOf", child); pane != 1 {
		t.Errorf("the child is in pane %d", pane)
	}
	ask[bool](s, "Close", uint64(1))
	if _, zombie := proc.Parent(leader); zombie || proc.Alive(child) {
		t.Error("a process is left")
	}
	if again := ask[int](s, "Spawn", script(1, "true")); again == leader {
		t.Error("a closed pane was not started anew")
	}
}

func TestSIGTERMEndsEverything(t *testing.T) {
	s := started(t)
	ask[int](s, "Spawn", script(1, stubborn))
	child := s.readPid(1)
	s.killKeeper()
	s.must(syscall.Kill(s.pids().Keeper, syscall.SIGTERM))
	s.must(daemon.AwaitExit(s.dir))
	if _, err := os.Stat(s.dir.Socket()); proc.Alive(child) || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("child alive: %v; socket: %v", proc.Alive(child), err)
	}
}

func TestCommandsThatCannotRun(t *testing.T) {
	s := started(t)
	bin := t.TempDir()
	for name, text := range map[string]string{"bare": "exit 5\n", "crlf": "#!/bin/sh\r\n", "binary": "\x7fELF\x00"} {
		s.must(os.WriteFile(filepath.Join(bin, name), []byte(text), 0o700))
	}
	s.must(os.WriteFile(filepath.Join(bin, "data"), nil, 0o600))
	spec := func(argv ...string) Spec { return Spec{Pane: 1, Argv: argv, Dir: bin, Env: []string{"PATH=" + bin}} }
	for want, bad := range map[string]Spec{
		`"ls": command not found`:               spec("ls"),
		`"": command not found`:                 spec(""),
		"cannot be executed: permission denied": spec("data"),
		"cannot be executed: it is a directory": spec("/usr"),
		"cannot be executed: exec format error": spec("binary"),
		"its interpreter is missing":            spec("./crlf"),
		"NUL byte":                              spec("bare", "a\x00"),
		"argument list too long":                spec("bare", strings.Repeat("x", 1<<20)),
		"cannot enter the directory":            {Pane: 1, Argv: []string{"sh"}, Dir: filepath.Join(bin, "data")},
	} {
		if err := s.try("Spawn", bad, new(int)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ask[int](s, "Spawn", spec("bare"))
	s.expectExit(1, Exit{Code: 5, Known: true})
}

func TestTheFileLimitLeavesRoomToHeal(t *testing.T) {
	const panes = 20
	s := started(t)
	limit := unix.Rlimit{Cur: reservedFiles + panes*filesPerPane, Max: reservedFiles + panes*filesPerPane}
	s.must(unix.Prlimit(s.pids().Keeper, unix.RLIMIT_NOFILE, &limit, nil))
	s.killServer()
	var callers sync.WaitGroup
	for pane := range uint64(panes) {
		callers.Go(func() {
			if err := s.try("Spawn", script(pane+1, "read x"), new(int)); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	s.killKeeper()
	want := fmt.Sprintf("file limit of %d", limit.Max)
	if err := s.try("Spawn", script(panes+1, "true"), new(int)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	ask[bool](s, "Close", uint64(1))
	ask[int](s, "Spawn", script(panes+1, "true"))
}

func TestAClosingPaneIsEndedWhoeverDies(t *testing.T) {
	s := started(t)
	leader := ask[int](s, "Spawn", script(1, stubborn+"; : >"+string(s.dir)+"/hung-up; exec sleep 100"))
	child := s.readPid(1)
	go s.try("Close", uint64(1), new(bool)) //nolint:errcheck // Its server is killed.
	_, err := deadline.Poll(t.Context(), time.Minute, func() bool { return unix.Access(string(s.dir)+"/hung-up", unix.F_OK) == nil })
	s.must(err)
	s.killServer()
	s.killKeeper()
	s.must(syscall.Kill(s.pids().Keeper, syscall.SIGTERM))
	s.must(daemon.AwaitExit(s.dir))
	for _, pid := range []int{leader, child} {
		if proc.Alive(pid) {
			t.Errorf("process %d outlived the stop", pid)
			s.must(syscall.Kill(pid, syscall.SIGKILL))
		}
	}
}

func TestARespawnOutlivesItsKeeper(t *testing.T) {
	s := started(t)
	killing, stop := context.WithCancel(t.Context())
	var panes sync.WaitGroup
	for pane := range uint64(6) {
		panes.Go(func() {
			for killing.Err() == nil {
				err := cmp.Or(s.try("Close", pane+1, new(bool)), s.try("Spawn", script(pane+1, "read x"), new(int)))
				if err != nil && err.Error() != errKeeperDied.Error() {
					t.Error(err)
				}
			}
		})
	}
	for range 8 {
		s.killKeeper()
	}
	stop()
	panes.Wait()
}
