package e2e

import (
	"encoding/hex"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

var typingRounds = flag.Int("typing.rounds", 15, "new panes that TestSendToANewPaneAlwaysRuns tries in each shell")

var allShells = []string{"bash", "zsh", "fish", "dash"}

func TestSendToANewPaneAlwaysRuns(t *testing.T) {
	inShells(t, allShells, func(first console, shell string) {
		for round := range *typingRounds {
			c := first.shellConsole(shell)
			for _, word := range []string{"a", "b"} {
				word += strconv.Itoa(round)
				c.enter("echo " + word + " > out")
				c.finished()
				c.holds("out", word+"\n")
			}
			c.ok("pane", "close", c.address)
		}
	})
}

func TestSendOutlastsAStartupThatDrainsInput(t *testing.T) {
	t.Parallel()
	for shell, rc := range rcFiles {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			s.write("home/"+rc, "sleep 0.5; bash -c 'while read -t 0.2; do :; done'\n")
			c := s.shellConsole(shell)
			c.enter("echo ran >> out")
			c.finished()
			c.holds("out", "ran\n")
		})
	}
}

func TestSendIsHeldOnlySoLong(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.write("home/.bashrc", "read -r answer\n")
	c := s.shellConsole("bash")
	c.mentions(c.exits(124, "exec", c.address, briefly, "--", "echo x > out").Stderr, "nothing was typed")
	c.mentions(c.exits(1, "send", c.address, "yes", "--enter").Stderr, "wait for input")
	c.enter("y")
	c.prints("echo $answer", "y")
	c.holds("out", "")
}

func TestInterruptOvertakesAStartupThatHangs(t *testing.T) {
	t.Parallel()
	for shell, rc := range rcFiles {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			s.write("home/"+rc, "sh -c 'echo hanging; exec sleep 99'\n")
			c := s.shellConsole(shell)
			c.wait(0, "--text=hanging")
			c.wait(124, "--until=free", briefly)
			c.send("--key=C-c")
			c.prints("echo ready", "ready")
		})
	}
}

func TestSendOutlastsAProgramThatFlushesAsItStarts(t *testing.T) {
	needs(t, "perl")
	c := bashConsole(t)
	c.write("flush.pl", `use POSIX; $n++ while $n < 500000; tcflush(0, TCIFLUSH); print "got ", scalar <STDIN>`)
	c.enter("perl flush.pl")
	c.enter("line")
	c.wait(0, "--text=got line")
}

func TestEnterIsNotTakenForPartOfAPaste(t *testing.T) {
	c := bashConsole(t)
	c.enter("hasty-editor")
	c.wait(0, "--text=ready")
	c.enter("hello")
	c.has(c.wait(0, "--text=submitted"), "match", `submitted "hello"`)
}

// receives checks the bytes that a send gives to show-keys.
func (c console) receives(want string, args ...string) {
	c.t.Helper()
	c.send(append([]string{"--gap=0"}, args...)...)
	c.send(".")
	c.has(c.wait(0, "--text=got"), "match", "got "+hex.EncodeToString([]byte(want)))
}

func (s *server) keyConsole(modes string) console {
	c := s.programConsole("show-keys", modes)
	c.wait(0, "--text=ready")
	return c
}

func TestSendGivesExactBytes(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.keyConsole("")
	for _, text := range []string{"select 1;", ";", "--- x ---", "%s/a/b/", "a\nb\r\n\t\x1b[A", "日本語 \\n $HOME"} {
		c.receives(text, "--", text)
	}
	c.receives("a\x1b[A\x03\x1bX\x1b[Z\r", "a", "--enter", "--key=UP", "--key=c-c", "--key=M-X", "--key=shift-tab")
	c.receives("\xff\x00z", "--from-file", s.write("binary", "\xff\x00z"))
	c.receives("a\rb\rc", "--paste", "a\r\nb\nc")

	c = s.keyConsole("\x1b[?1h\x1b[?2004h")
	c.receives("\x1bOA", "--key=up")
	c.receives("\x1b[200~a\nb[201~\x1b[201~", "--paste", "a\r\nb\x1b[201~")
	s.keyConsole("\x1b[?1h\x1b[?1l").receives("\x1b[A", "--key=up")
}

func TestSendRefusesBeforeTyping(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.keyConsole("")
	s.Env = append(s.Env, "TTY7_PANE="+c.address)
	for _, args := range [][]string{{"%3x", "--key=C-c"}, {c.address}, {"1"}, {"1", "--enter"}} {
		if result := s.Run(append([]string{"send"}, args...)...); result.Code == 0 {
			t.Fatalf("send %q succeeded", args)
		}
	}
	s.exits(2, "send", c.address, "text", "--key=nope")
	s.ok("send", "own")
	c.receives("ownx", "x")
}

func TestLongLine(t *testing.T) {
	inShells(t, allShells, func(c console, shell string) {
		long := strings.Repeat("x", 5000)
		if shell == "dash" {
			c.exits(1, "send", c.address, "echo "+long+" > out", "--enter")
			long = "short"
		}
		c.enter("echo " + long + " > out")
		c.finished()
		c.holds("out", long+"\n")
	})
}

func TestLongLineInSeveralSendsIsNotCut(t *testing.T) {
	t.Parallel()
	c := newServer(t).programConsole("sh", "-c", "cat > out")
	half := strings.Repeat("x", 3000)
	c.send(half)
	c.exits(1, "send", c.address, half, "--enter")
	c.send("--key=enter", "--key=C-d")
	c.wait(0, "--until=exit")
	c.holds("out", half+"\n")
}

func numberedLines(format string, size int) string {
	var lines strings.Builder
	for i := 0; lines.Len() < size; i++ {
		fmt.Fprintf(&lines, format, i)
	}
	return lines.String()
}

func TestMegabyteArrivesWhole(t *testing.T) {
	inShells(t, allShells, func(c console, _ string) {
		text := numberedLines("line %d of a long file\n", 1<<20)
		c.enter("cat > out")
		if result := c.RunWithInput(strings.NewReader(text), "send", c.address, "--stdin"); result.Code != 0 {
			c.t.Fatalf("%+v", result)
		}
		c.send("--key=C-d")
		c.finished()
		c.holds("out", text)
	})
}

func TestStalledSendFailsAndLeavesNothingToRun(t *testing.T) {
	c := bashConsole(t)
	gate, open := c.gate("gate")
	c.enter(gate)
	commands := c.write("commands", numberedLines("echo %d >> out\n", 1<<20))
	stalled := c.background("send", c.address, "--from-file", commands)
	c.mentions(c.capture("--plain"), gate)

	// Meanwhile another stalled pane can be closed, and a third interrupted.
	closed, interrupted := c.shellConsole("bash"), c.shellConsole("bash")
	var others []*background
	for _, other := range []console{closed, interrupted} {
		other.enter(gate)
		others = append(others, c.background("send", other.address, "--from-file", commands))
		for !strings.Contains(other.capture("--plain"), "echo 9 ") {
		}
	}
	c.ok("pane", "close", closed.address)
	interrupted.send("--key=C-c")
	interrupted.has(interrupted.finished(), "exit_code", "130")

	for _, send := range append(others, stalled) {
		if result := send.finish(); result.Code != 1 {
			t.Fatalf("a stalled send gave %+v", result)
		}
	}
	open()
	c.finished()
	c.prints("echo clean", "clean")
	interrupted.prints("echo clean", "clean")
	c.holds("out", "")
}

func TestPaste(t *testing.T) {
	inShells(t, allShells, func(c console, shell string) {
		answer := c.json(0, "send", c.address, "--paste", "--enter", "echo a >> out\r\necho b >> out")
		c.has(answer, "bracketed", strconv.FormatBool(shell != "dash"), "paste", "true")
		c.finished()
		c.holds("out", "a\nb\n")
	})
}

func TestSecretStaysOutOfSight(t *testing.T) {
	c := bashConsole(t)
	c.enter("read -rsp 'Password: ' secret; echo ${#secret}")
	c.wait(0, "--until=input")
	result := c.RunWithInput(strings.NewReader("hunter2"), "send", c.address, "--stdin", "--enter", "--json")
	c.has(result.Stdout, "sent", "null", "source", "stdin", "enter", "true")
	c.has(c.wait(0, "--regex=^[0-9]+$"), "match", "7")
	if all := result.Stdout + c.Log() + c.capture() + c.ok("history", c.address); strings.Contains(all, "hunter2") {
		t.Fatalf("the secret shows in %q", all)
	}
}

func TestInterruptRightAfterEnter(t *testing.T) {
	inShells(t, allShells, func(c console, _ string) {
		for range 5 {
			c.enter("sleep 99")
			c.send("--key=C-c")
			c.finished()
		}
		c.enter("echo ok > out")
		c.finished()
		c.holds("out", "ok\n")
	})
}
