package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestHistoryAndCommandOutput(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.has(c.json(0, "history", c.address), "commands", "[]")
		c.exits(1, "capture", c.address, "--command=last")

		long := "echo " + strings.Repeat("wide ", 40) + "日本語"
		c.enter(long)
		c.finished()
		c.exec(0, "cd home")
		c.enter("sh -c 'printf \"\\033[1mone\\033[0m\\ntwo\\n\"; exit 3'")
		c.finished()
		c.enter("")
		c.send("echo erased", "--key=C-u")
		c.enter("echo waiting; cat")
		c.wait(0, "--text=waiting")

		c.has(c.json(0, "history", c.address), "commands.len", "4",
			"commands.0.n", "1", "commands.0.command", long, "commands.1.cwd", c.Dir,
			"commands.2.exit", "3", "commands.2.cwd", c.Home,
			"commands.3.command", "echo waiting; cat", "commands.3.exit", "null")
		c.has(c.json(0, "capture", c.address, "--command=3", "--plain"), "text", "one\ntwo")
		c.has(c.json(0, "capture", c.address, "--command=3", "--plain", "--tail=1"), "text", "two")
		c.has(c.json(0, "capture", c.address, "--command=last", "--plain"), "text", "waiting")
		c.mentions(c.capture("--command=3"), "\x1b[1mone\x1b[0m\r\n")
		c.exits(1, "capture", c.address, "--command=9")
		c.exits(2, "capture", c.address, "--command=1", "--screen")
	})
}

func TestHistoryOfSeveralLines(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.enter("echo 'a\nb'")
		c.finished()
		c.send("--paste", "--enter", "echo c\necho d")
		c.finished()
		c.has(c.json(0, "history", c.address), "commands.len", "2", "commands.0.command", "echo 'a\nb'", "commands.1.command", "echo c\necho d")
		c.has(c.json(0, "capture", c.address, "--command=last", "--plain"), "text", "c\nd")

		// The space falls at each side of the margin in turn.
		for width := 110; width < 116; width++ {
			line := "echo " + strings.Repeat("x", width) + " y"
			c.enter(line)
			c.finished()
			c.has(c.json(0, "history", c.address), fmt.Sprintf("commands.%d.command", width-108), line)
		}
	})
}

// The kernel's echo of what is typed ahead falls where these prompts do.
func TestHistoryLeavesOutWhatFollowsALine(t *testing.T) {
	inShells(t, []string{"bash"}, func(c console, _ string) {
		c.enter(`PS0='noise\n' PS2='noise\n> '`)
		c.finished()
		for i, line := range []string{"echo one", "echo 'a\nb'", "echo 'a\n\n\nb'"} {
			c.enter(line)
			c.finished()
			c.has(c.json(0, "history", c.address), fmt.Sprintf("commands.%d.command", i+1), line)
		}
	})
}

func TestHistoryWithoutBracketedPaste(t *testing.T) {
	inShells(t, []string{"bash"}, func(c console, _ string) {
		c.enter(`bind 'set enable-bracketed-paste off'; PS2='go'' on: '`)
		c.finished()
		c.enter("echo 'a")
		c.wait(0, "--text=go on:")
		c.enter("b'")
		c.finished()
		c.has(c.json(0, "history", c.address), "commands.1.command", "echo 'a\nb'")
	})
}

func TestCaptureSince(t *testing.T) {
	t.Parallel()
	c := newServer(t).programConsole("sh", "-c", `stty -echo; printf 'old\nhalf'; read -r _; echo ' done'; clear; echo new; read -r _`)
	cursor := field(t, c.wait(0, "--text=half"), "cursor")
	c.has(c.json(0, "capture", c.address, "--since", cursor), "text", "", "dropped", "0", "cursor", cursor)
	c.ok("pane", "resize", c.address, "--cols=60", "--rows=10")
	c.send("--enter")
	c.wait(0, "--text=new")
	answer := c.json(0, "capture", c.address, "--since", cursor, "--plain")
	c.has(answer, "text", "half done\nnew")
	if raw := c.capture("--since", cursor); !strings.HasPrefix(raw, " done\r\n") {
		t.Fatalf("got %q", raw)
	}
	c.has(c.json(0, "capture", c.address, "--since", field(t, answer, "cursor"), "--plain"), "text", "")
	c.exits(1, "capture", c.address, "--since=99999999")
}

func TestCaptureSinceCountsWhatWasEvicted(t *testing.T) {
	c := bashConsole(t)
	cursor := field(t, c.wait(0, "--until=free"), "cursor")
	c.exec(0, "echo first")
	c.enter("yes " + strings.Repeat("x", 99) + " | head -100000")
	c.finished()
	if dropped := field(t, c.json(0, "capture", c.address, "--since", cursor, "--tail=1"), "dropped"); dropped == "0" {
		t.Fatal("nothing was dropped")
	}
	c.has(c.json(0, "history", c.address), "commands.0.command", "echo first")
}

func TestCaptureSeesTheReactionToASend(t *testing.T) {
	c := bashConsole(t)
	c.send("typed")
	c.mentions(c.capture("--plain"), "$ typed")
}
