package e2e

import (
	"net"
	"strconv"
	"testing"
)

// briefly is for a wait that must not match: it can pass wrongly, but never fail wrongly.
const briefly = "--timeout=0.3"

func TestFreeIsCountedFromTheMark(t *testing.T) {
	inShells(t, allShells, func(c console, _ string) {
		c.has(c.wait(0, "--until=free"), "status", "free", "matched", "true")
		c.has(c.wait(124, "--until=free", "--changed", briefly), "timed_out", "true", "matched", "false")
		c.enter("true")
		c.wait(0, "--settled=100")
		c.has(c.finished(), "stale", "false")
		c.wait(124, "--until=free", "--changed", briefly)

		gate, open := c.gate("gate")
		c.enter(gate)
		c.mentions(c.exits(124, "wait", c.address, "--until=free", briefly).Stderr, "pass-gate is still running")
		open()
		c.finished()
	})
}

func TestFreeWaitsForEveryLine(t *testing.T) {
	inShells(t, allShells, func(c console, _ string) {
		c.enter("true\nsleep 0.2; echo 1 >> out")
		c.finished()
		c.holds("out", "1\n")
		c.enter("sleep 0.1")
		c.enter("")
		c.enter("sleep 0.1; echo 2 >> out")
		c.wait(0, "--until=free")
		c.holds("out", "1\n2\n")
		// Here a line goes to the command and not to the shell.
		c.enter("head -1 >> out")
		c.enter("3")
		c.finished()
		c.holds("out", "1\n2\n3\n")
		c.enter("echo '4")
		c.enter("5' >> out")
		c.finished()
		c.holds("out", "1\n2\n3\n4\n5\n")
		c.enter("sleep 99 &")
		c.finished()
	})
}

func TestFreeGivesTheExitCode(t *testing.T) {
	inShells(t, markedShells, func(c console, shell string) {
		c.enter("sh -c 'exit 7'")
		c.has(c.finished(), "exit_code", "7")
		c.exec(0, "true")
		c.wait(124, "--until=free", "--changed", briefly)
		c.enter("echo )")
		if code := field(c.t, c.finished(), "exit_code"); code == "0" {
			c.t.Fatal("a rejected line succeeded")
		}
	})
}

func TestBusyBuiltinIsNotFree(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.enter("read answer")
		c.wait(124, "--until=free", briefly)
		c.wait(0, "--until=input")
		c.enter("yes")
		c.finished()
		c.prints("echo $answer", "yes")
	})
}

func TestWaitForExit(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.programConsole("sh", "-c", "read -r _; exit 6")
	c.has(c.wait(0, "--until=no-agent", "--interval=5"), "status", "no-agent")
	c.wait(124, "--until=free", briefly)
	c.send("--enter")
	c.has(c.wait(0), "status", "exit", "exit_code", "6")
	c.has(c.wait(1, "--until=free"), "status", "exit", "matched", "false")
	c.wait(1, "--text=never")
	s.ok("pane", "close", c.address)
	c.has(s.ok("wait", c.address, "--json"), "status", "exit")
	s.exits(1, "wait", "%9999")
	s.exits(2, "wait", c.address, "--until=nope")
}

func TestTextIsNeverTheEcho(t *testing.T) {
	inShells(t, allShells, func(c console, _ string) {
		gate, open := c.gate("gate")
		c.enter(gate + "; echo DONE")
		c.wait(124, "--text=DONE", briefly)
		open()
		c.has(c.wait(0, "--text=DONE"), "status", "text", "match", "DONE")

		// The terminal echoes a line that is typed ahead, and then the shell does.
		gate, open = c.gate("second")
		c.enter("sleep 0.1")
		c.enter(gate + "; echo AGAIN")
		c.wait(124, "--text=AGAIN", briefly)
		open()
		c.wait(0, "--text=AGAIN")
		c.finished()

		c.send("echo UNSENT")
		c.wait(124, "--text=UNSENT", briefly)
		c.send("--enter")
		c.has(c.wait(0, "--text=UNSENT"), "match", "UNSENT")
	})
}

func TestTextOfAProgram(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.programConsole("sh", "-c", `echo first; seq 100; printf '\033[1mName\033[0m? '; read -r name; echo "hello $name"; cat`)
	c.has(c.wait(0, "--text=Name?"), "match", "Name?")
	c.has(c.wait(0, "--regex=^f.*t$"), "match", "first")
	c.enter("Ada")
	c.has(c.wait(0, "--text=Ada"), "match", "hello Ada")
	c.wait(124, "--text=first", briefly)
	// cat's copy is output, though it looks like the echo.
	c.enter("again")
	c.wait(0, "--text=again")
	s.exits(2, "wait", c.address, "--regex=(")
}

func TestTextAcrossAWrapAndInAFlood(t *testing.T) {
	c := bashConsole(t)
	c.enter(`printf '%115s%s\n' '' across-the-edge`)
	c.wait(0, "--regex=^ +across-the-edge$")
	c.enter("seq 300000; sleep 99")
	c.has(c.wait(0, "--regex=^150000$"), "match", "150000")
}

func TestDeadWorkIsNotWaitedFor(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		for _, condition := range []string{"--port=3000", "--text=never"} {
			c.enter("false")
			c.has(c.wait(1, condition), "status", "free", "exit_code", "1", "matched", "false")
		}
		c.enter("sh -c 'sleep 0.2; echo LA''TE' &")
		c.wait(0, "--text=LATE")
	})
}

func TestSettled(t *testing.T) {
	c := bashConsole(t)
	c.enter("until [ -e stop ]; do echo; sleep 0.02; done")
	c.wait(124, "--settled=5000", briefly)
	c.write("stop", "")
	c.has(c.wait(0, "--settled=100"), "status", "settled")
}

func TestPort(t *testing.T) {
	c := bashConsole(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := "--port=" + strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	gate, open := c.gate("gate")
	c.enter(gate + "; listen-on " + taken.Addr().String())
	c.wait(124, port, briefly) // this listener is not the pane's
	taken.Close()
	open()
	c.has(c.wait(0, port), "status", "port")
}

func TestInput(t *testing.T) {
	inShells(t, allShells, func(c console, _ string) {
		c.wait(124, "--until=input", briefly)
		gate, open := c.gate("gate")
		c.enter("sleep 0.4; head -2; " + gate)
		c.has(c.wait(0, "--until=input"), "status", "input")
		c.wait(124, "--until=input", "--changed", briefly)
		c.enter("first")
		c.wait(0, "--until=input", "--changed")
		c.enter("second")
		c.wait(124, "--until=input", briefly)
		open()
		c.has(c.wait(0, "--until=input,free"), "status", "free")
	})
}

func TestWaitForSeveralPanes(t *testing.T) {
	slow := bashConsole(t)
	quick := slow.shellConsole("bash")
	gate, open := slow.gate("gate")
	slow.enter(gate)
	quick.enter("true")
	both := []string{"wait", slow.address, quick.address, "--until=free", "--changed"}
	slow.json(124, append(both, "--all", briefly)...)
	slow.has(slow.json(0, append(both, longEnough)...), "pane", quick.address[1:])
	quick.enter("false")
	open()
	slow.has(slow.json(0, append(both, "--all", longEnough)...), "panes.0.exit_code", "0", "panes.1.exit_code", "1")
}
