package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/internal/deadline"
)

// suspend stops a process until resume is called or the test ends.
func (s *server) suspend(pid int) (resume func()) {
	s.must(syscall.Kill(pid, syscall.SIGSTOP))
	resume = sync.OnceFunc(func() { _ = syscall.Kill(pid, syscall.SIGCONT) })
	s.t.Cleanup(resume)
	// Its other threads go on serving until one has taken the signal.
	needs(s.t, "ps")
	stopped, err := deadline.Poll(s.t.Context(), rig.CommandTimeout, func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return strings.Contains(string(state), "T")
	})
	if !stopped {
		s.t.Fatalf("process %d did not stop: %v", pid, err)
	}
	return resume
}

// A call that hung would be killed at rig.CommandTimeout, and so fail for its exit code.
func TestATimeoutHoldsAgainstAStoppedProcess(t *testing.T) {
	t.Parallel()
	for _, stopped := range []string{"server", "keeper", "far server"} {
		t.Run(stopped, func(t *testing.T) {
			t.Parallel()
			s := newAgentServer(t)
			caller, via := s, []string(nil)
			if stopped == "far server" {
				caller, via = newServer(t), []string{"-m", "box"}
				caller.ok("machine", "connect", "--name", "box", "--via", "env HOME="+s.Home+" TTY7_CONFIG_DIR="+s.ConfigDir)
			}
			start := func(args ...string) *background { return caller.background(append(via, args...)...) }
			shell, agent, marker := s.pane(), s.pane("--", "gemini"), filepath.Join(s.Dir, "started")
			s.ok("exec", shell, "--", "true")
			s.ok("wait", agent, "--until", "idle")
			// This one is under way when the process stops.
			calls := []*background{start("run", "--timeout", "3", "--", "sh", "-c", "echo up; exec sleep 99")}
			calls[0].until("up")

			status := s.status()
			pid := status.Pid
			if stopped == "keeper" {
				pid = status.KeeperPid
			}
			resume := s.suspend(pid)
			calls = append(calls, start("wait", shell, "--until", "exit", "--timeout", "1"), start("run", "--timeout", "1", "--", "touch", marker))
			if stopped != "keeper" { // without which these two can be served
				calls = append(calls, start("exec", shell, "--timeout", "1", "--", "touch", marker), start("prompt", agent, "hello", "--timeout", "1"))
			}
			for _, call := range calls {
				if got := call.finish(); got.Code != 124 {
					t.Errorf("%s: %+v", call.Args[1:], got)
				}
			}

			resume()
			s.ok("run", "--", "true")
			s.ok("exec", shell, "--", "true")
			if _, err := os.Stat(marker); err == nil {
				t.Error("a command started after its deadline")
			}
			if got := s.field("agents.0.state.turns", "agents"); got != "0" {
				t.Errorf("the agent has had %s turns", got)
			}
		})
	}
}

func TestNothingStartsWhenTheServerWakesJustPastTheDeadline(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c, shell, marker := s.client(), client.Address(s.pane()), filepath.Join(s.Dir, "started")
	s.ok("exec", string(shell), "--", "true")
	timeout := 200 * time.Millisecond
	time.AfterFunc(4*timeout, s.suspend(s.status().Pid))
	var calls sync.WaitGroup
	calls.Go(func() {
		if got, err := c.Run(t.Context(), client.RunOptions{Launch: client.Launch{Argv: []string{"touch", marker}}, Timeout: &timeout}); !got.TimedOut {
			t.Errorf("run: %+v, %v", got, err)
		}
	})
	if got, err := c.Exec(t.Context(), shell, "touch "+marker, client.ExecOptions{Timeout: &timeout}); !got.TimedOut {
		t.Errorf("exec: %+v, %v", got, err)
	}
	calls.Wait()
	s.ok("exec", string(shell), "--", "true")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a command started after its deadline")
	}
}
