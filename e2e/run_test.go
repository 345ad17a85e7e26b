package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func killedBy(cmd *exec.Cmd) syscall.Signal {
	return cmd.ProcessState.Sys().(syscall.WaitStatus).Signal()
}

func seqOutput(count int) string {
	var lines strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&lines, "%d\r\n", n)
	}
	return lines.String()
}

func TestRunGivesEveryByteEveryTime(t *testing.T) {
	t.Parallel()
	s, want := newServer(t), seqOutput(100000)
	for round := range 100 {
		if got := s.ok("run", "--", "printf", "x"); got != "x" {
			t.Fatalf("round %d: printf x gave %q", round, got)
		}
		if round%25 == 0 && s.ok("run", "--", "seq", "100000") != want {
			t.Fatalf("round %d: seq came out wrong", round)
		}
	}
	if left := s.field("panes", "pane", "ls", "--all"); left != "[]" {
		t.Errorf("panes left behind: %s", left)
	}
}

func TestRunHoldsTheCommandForAReaderThatStalls(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", `history_per_pane = "128KiB"`)
	s.ok("server", "start")
	run := s.background("run", "--", "seq", "600000")
	first := run.until("1")
	s.ok("wait", "%1", "--settled", "300")
	if live, orphans := s.field("panes.0.live", "pane", "ls", "--all"), s.field("orphans", "pane", "ls", "--all"); live != "true" || orphans != "0" {
		t.Errorf("a stalled run: live %s, orphans %s", live, orphans)
	}
	if result := run.finish(); result.Code != 0 || first+result.Stdout != seqOutput(600000) {
		t.Errorf("exit %d with %d bytes: %s", result.Code, len(result.Stdout), result.Stderr)
	}
}

func TestInterruptedRunLeavesAnOrphan(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.Env = append(s.Env, "TTY7_WS="+s.field("id", "ws", "new"))
	run := s.background("run", "--", "sh", "-c", "echo ready; read _; echo later; exit 5")
	run.until("ready")
	_ = run.Process.Signal(syscall.SIGTERM)
	if result := run.finish(); killedBy(run.Cmd) != syscall.SIGTERM || !strings.Contains(result.Stderr, "%1") {
		t.Fatalf("%v: %s", run.ProcessState, result.Stderr)
	}
	s.ok("send", "%1", "--enter")
	if code := s.field("exit_code", "wait", "%1", "--until", "exit"); code != "5" {
		t.Errorf("the orphan exited %s", code)
	}
	if text := s.ok("capture", "%1", "--plain"); !strings.Contains(text, "later") {
		t.Errorf("the orphan shows %q", text)
	}
	if listed, orphan := s.field("panes", "pane", "ls"), s.field("panes.0.orphan", "pane", "ls", "--all"); listed != "[]" || orphan != "true" {
		t.Errorf("pane ls gives %s, and with --all orphan is %s", listed, orphan)
	}
	if holder := s.field("panes.0.workspace", "pane", "ls", "--all"); holder != "null" {
		t.Errorf("the orphan is listed in workspace %s", holder)
	}

	s.pane()
	s.background("run", "--", "sh", "-c", "echo ready; read _").until("ready")
	if closed := s.field("closed", "pane", "close", "--orphans"); closed != "[1]" {
		t.Errorf("--orphans closed %s, want neither the tab's pane nor the run in progress", closed)
	}
}

func TestRunWithHangupTakesItsPaneAlong(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	run := s.background("run", "--hangup", "--", "sh", "-c", "echo ready; read _")
	run.until("ready")
	_ = run.Process.Signal(syscall.SIGINT)
	run.finish()
	if left := s.field("panes", "pane", "ls", "--all"); left != "[]" {
		t.Errorf("panes left behind: %s", left)
	}
}

func TestRunEndsWhenItsPaneIsClosed(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	run := s.background("run", "--", "sh", "-c", "echo ready; read _")
	run.until("ready")
	s.ok("pane", "close", "%1")
	if result := run.finish(); result.Code != 129 || !strings.Contains(result.Stderr, "closed") {
		t.Errorf("%+v", result)
	}
}

func TestAReaderThatHangsUpEndsTheVerbSilently(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane := s.pane("--", "seq", "100000")
	s.ok("wait", pane, "--until", "exit")
	for _, args := range [][]string{{"run", "--", "yes"}, {"capture", pane}, {"events", "--since", "0"}} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		var stderr strings.Builder
		cmd := s.CommandContext(t.Context(), args...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		writer.Close()
		_, _ = io.ReadFull(reader, make([]byte, 1))
		reader.Close()
		if err := cmd.Wait(); killedBy(cmd) != syscall.SIGPIPE || stderr.Len() > 0 {
			t.Errorf("%s: %v, %q", args, err, &stderr)
		}
	}
	if count := s.field("panes.len", "pane", "ls", "--all"); count != "1" {
		t.Errorf("%s panes; the run's should have been closed", count)
	}
}
