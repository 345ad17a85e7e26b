package e2e

import (
	"regexp"
	"strings"
	"testing"

	"tty7/e2e/rig"
)

// step returns the JSON of a send --wait.
func (c console) step(args ...string) string {
	c.t.Helper()
	return c.stepExits(0, args...)
}

func (c console) stepExits(code int, args ...string) string {
	c.t.Helper()
	return c.json(code, append([]string{"send", c.address, "--wait", longEnough}, args...)...)
}

func TestExecOfAScript(t *testing.T) {
	inShells(t, []string{"bash", "zsh"}, func(c console, _ string) {
		const script = "\ufeff#!/bin/sh\r\nmkdir sub; cd sub\r\nname=x\r\ncat <<'EOF' | tee Makefile\r\nall:\r\n\techo $name 'a!b'\r\nEOF\r\n(exit 3)\r\n"
		result := c.RunWithInput(strings.NewReader(script), "exec", c.address, "--stdin")
		if want := (rig.Result{Stdout: "all:\n\techo $name 'a!b'\n", Code: 3}); result != want {
			c.t.Fatalf("got %+v", result)
		}
		c.holds("sub/Makefile", result.Stdout)
		c.prints("echo ${PWD##*/} $name", "sub x")
		c.mentions(field(c.t, c.json(0, "history", c.address), "commands.0.command"), "name=x\ncat <<'EOF'")
		if result := c.Run("exec", c.address, "--", "echo )\necho ran > out"); result.Code == 0 {
			c.t.Fatalf("got %+v", result)
		}
		c.holds("sub/out", "")
	})
}

func TestADebuggerStepIsOneCall(t *testing.T) {
	needs(t, "python3")
	c := bashConsole(t)
	c.write("app.py", "x = 6\nx *= 7\n")
	stopped := c.exec(124, "python3 -m pdb app.py", "--stop-at-input")
	c.has(stopped, "ending", "awaiting_input", "timed_out", "false", "n", "1")
	c.mentions(field(t, stopped, "output"), "-> x = 6\n(Pdb) ")
	c.has(c.step("n", "--enter"), "status", "input", "output", "> "+c.Dir+"/app.py(2)<module>()\n-> x *= 7\n(Pdb)")
	c.has(c.step("p x", "--enter"), "output", "6\n(Pdb)")
	c.has(c.step("q", "--enter"), "status", "free", "exit_code", "0", "output", "")
}

func TestSendWait(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.has(c.stepExits(4, "sh -c 'seq 3; exit 4'", "--enter", "--tail=2"), "status", "free", "exit_code", "4", "output", "2\n3", "omitted", "2")
		c.write("ask", "stty -echo; printf 'Passphrase: '; read word; stty echo; echo; echo got $word\n")
		c.has(c.step("sh ask", "--enter"), "status", "input", "output", "Passphrase:")
		c.mentions(c.exits(1, "exec", c.address, "--", "true").Stderr, "password", "--stdin")
		c.has(c.step("secret", "--enter"), "status", "free", "output", "got secret")
		c.step("cat", "--enter")
		c.has(c.step("twice", "--enter"), "status", "input", "output", "twice")
		c.has(c.step("--key=C-d"), "status", "free", "output", "")
		c.has(c.json(124, "send", c.address, "--wait", briefly, "--enter", "sleep 99"), "timed_out", "true")
		c.has(c.step("--key=C-c"), "status", "free")
		c.has(c.stepExits(5, "exit 5", "--enter"), "status", "exit", "exit_code", "5")
	})
}

func TestAdviceForAPagerWorks(t *testing.T) {
	needs(t, "less")
	c := bashConsole(t)
	stopped := c.exits(124, "exec", c.address, "--stop-at-input", "--", "seq 999 | less -X")
	c.mentions(stopped.Stdout, "1\n2\n3\n")
	c.mentions(stopped.Stderr, "`tty7 send "+c.address+" q`")
	c.has(c.step("q"), "status", "free")
}

func TestARelayIsNeverSaidToWaitForInput(t *testing.T) {
	needs(t, "script")
	c := bashConsole(t)
	c.enter("PS1='far$ ' script -qec 'bash --norc' /dev/null")
	c.wait(0, "--regex=^(far|bash).*[$#] $")
	c.has(c.step("echo $((6 * 7))", "--enter"), "status", "settled")
	c.enter("sleep 99")
	c.mentions(c.exits(1, "wait", c.address, "--until=input", longEnough).Stderr, "script", "--text")
}

func TestBoundedOutput(t *testing.T) {
	c := bashConsole(t)
	answer := c.exec(0, "seq 100000", "--max-bytes=200")
	output := field(t, answer, "output")
	if len(output) > 200 || !regexp.MustCompile(`(?s)^1\n2\n.*\n\[\.\.\. \d+ lines, `+field(t, answer, "omitted")+` bytes omitted \.\.\.\]\n.*\n100000$`).MatchString(output) {
		t.Fatalf("got %q", output)
	}
	c.has(c.json(0, "capture", c.address, "--plain", "--head=2", "--command", field(t, answer, "n")), "text", "1\n2", "omitted_lines", "99998")
	c.has(c.exec(0, "seq 5", "--tail=1"), "output", "5")

	c.write("repeats", strings.Repeat("x\x1b[65535b", 4000))
	cut := c.exits(0, "--json", "exec", c.address, "--tail=1", "--max-bytes=100", "--", "cat repeats")
	c.has(cut.Stdout, "truncated", "true", "exit", "0")
	c.mentions(cut.Stderr, "the rest of the text is left out")
}

func TestRunPlain(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	const draw = `10%%\r\033[1mdone\033[0m\n\n\ttab\nlast`
	if got := s.ok("run", "--plain", "--", "printf", draw); got != "done\n\n\ttab\nlast" {
		t.Fatalf("got %q", got)
	}
	if got := s.ok("run", "--plain", "--json", "--", "seq", "40"); strings.Count(got, "\n") != 1 || !strings.HasSuffix(field(t, got, "output"), "\n39\n40") {
		t.Fatalf("got %q", got)
	}
	s.background("run", "--plain", "--hangup", "--", "sh", "-c", "echo early; exec cat").until("early")
}

func TestCaptureFollow(t *testing.T) {
	t.Parallel()
	c := newServer(t).programConsole("sh", "-c", `stty -echo; printf 'one\nhal'; read _; printf 'f\n\n10%%\rtwo\n'; read _; printf last`)
	c.wait(0, "--text=hal")
	plain, raw := c.background("capture", c.address, "--plain", "--follow"), c.background("capture", c.address, "--follow")
	plain.until("one")
	c.send("--enter")
	if line := plain.until("ha"); line != "half\n" {
		t.Fatalf("got %q", line)
	}
	c.ok("server", "restart")
	c.send("--enter")
	if rest := plain.finish(); rest != (rig.Result{Stdout: "\ntwo\nlast\n"}) {
		t.Fatalf("got %+v", rest)
	}
	if all := raw.finish(); all != (rig.Result{Stdout: c.capture()}) {
		t.Fatalf("got %+v", all)
	}
}

func TestASlowReaderGetsAllOrAnError(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", "history_per_pane = \"3MiB\"\n")
	s.ok("server", "start")
	c := s.shellConsole("bash")
	for _, then := range [][]string{
		{"exec", c.address, "--tail=1", "--", "yes " + strings.Repeat("x", 99) + " | head -60000"},
		{"pane", "close", c.address},
	} {
		c.exec(0, "seq 300000", "--tail=1")
		slow := c.background("capture", c.address, "--plain", "--command=last")
		slow.until("1")
		c.ok(then...)
		rest := slow.finish()
		// Only a close can come before the copy is made.
		if lines := strings.Count(rest.Stdout, "\n"); (rest.Code != 0 || lines != 299999) && (rest.Code != 1 || then[0] != "pane") {
			t.Fatalf("after %s: %d lines, exit %d, %s", then[0], lines, rest.Code, rest.Stderr)
		}
	}
}

func TestCaptureOfAHugeColouredScreen(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.write("colours", strings.Repeat("\x1b[31mx\x1b[32mx", 20000))
	c := console{s, s.pane(s.Dir, "--cols=200", "--rows=201", "--", "cat", "colours")}
	c.wait(0, "--until=exit")
	c.has(c.json(0, "capture", c.address, "--screen"), "spans.len", "40000", "spans.39999.fg", "2")
}

func TestTextWaitsTakeEachLineOnce(t *testing.T) {
	c := bashConsole(t)
	start := field(t, c.json(0, "capture", c.address), "cursor")
	c.enter("for n in 1 2 3; do seq $((n * n * 500)); echo build $n fin''ished; done; cat")
	c.wait(0, "--until=input")
	for _, n := range []string{"1", "2", "3"} {
		c.has(c.wait(0, "--text=finished", "--changed"), "match", "build "+n+" finished")
		next := c.wait(0, "--text=finished", "--since="+start)
		c.has(next, "match", "build "+n+" finished")
		start = field(t, next, "cursor")
	}
	c.wait(124, "--text=finished", "--changed", briefly)
	c.has(c.wait(0, "--text=finished"), "match", "build 1 finished")
}

func TestWaitSinceCountsStatesAndLeavesTheMark(t *testing.T) {
	c := bashConsole(t)
	c.exec(0, "true")
	before := "--since=" + field(t, c.json(0, "capture", c.address), "cursor")
	c.wait(124, "--until=free", before, briefly)
	c.enter("(exit 3)")
	c.has(c.wait(0, "--until=free", before), "exit_code", "3")
	after := field(t, c.wait(0, "--until=free", before), "cursor")
	c.wait(124, "--until=free", "--since="+after, briefly)
	c.finished()
	c.wait(0, "--until=free", before)
	c.mentions(c.exits(1, "wait", c.address, "--since=99999").Stderr, "no cursor")
}

func TestTextThatAnEditorAddsToALine(t *testing.T) {
	needs(t, "vim")
	c := bashConsole(t)
	c.write("file", "abc\n")
	c.step("vim -u NONE file", "--enter")
	c.send("A one", "--key=escape")
	c.send("A two", "--key=escape")
	c.wait(0, "--text=abc one two")
}

func TestTextWaitMissesNothingInAFlood(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", "history_per_pane = \"256KiB\"\n")
	s.ok("server", "start")
	s.write("flood", strings.Repeat(strings.Repeat("x", 99)+"\n", 40000))
	c := s.programConsole("sh", "-c", "until [ -e go ]; do sleep 0.01; done; cat flood; echo ERROR 42; cat flood")
	waiting := c.background("wait", c.address, `--regex=(?i)(error|failed) \d+`, longEnough)
	c.wait(124, "--text=never", briefly)
	c.write("go", "")
	waiting.until("ERROR 42")
	c.wait(0, "--until=exit")
	late := c.exits(1, "--json", "wait", c.address, "--text=ERROR")
	c.mentions(late.Stderr, field(t, late.Stdout, "skipped")+" bytes", "not searched")
}

func TestWaitForInputEndsWithItsCommand(t *testing.T) {
	c := bashConsole(t)
	c.enter("nosuch")
	c.has(c.wait(1, "--until=input"), "status", "free", "exit_code", "127")
}

func TestWaitForAnyPort(t *testing.T) {
	needs(t, "python3")
	c := bashConsole(t)
	c.enter(`python3 -c "import socket; s = socket.create_server(('127.0.0.1', 0)); print('on', s.getsockname()[1]); input()"`)
	c.wait(0, "--text=on "+field(t, c.wait(0, "--port=any"), "port"))
}
