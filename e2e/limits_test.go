package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"tty7/messages"
)

// cappedServer may take 512 MiB of heap and stacks. Past that it crashes, which fails the test.
func cappedServer(t *testing.T, config string) console {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", config)
	if raceDetector { // Its shadow memory would count.
		s.ok("server", "start")
	} else {
		s.shell("ulimit -d 524288; tty7 server start")
	}
	return console{server: s}
}

// refusedWith wants one line that holds want, and no JSON.
func (s *server) refusedWith(want string, args ...string) {
	s.t.Helper()
	got := s.Run(append([]string{"--json"}, args...)...)
	if got.Code != 1 && got.Code != 2 || !strings.HasPrefix(got.Stdout, `{"error":{"code":`) || !strings.Contains(got.Stderr, want) || strings.Count(got.Stderr, "\n") > got.Code {
		s.t.Errorf("tty7 %.200q: %.600s; want a refusal with %q", args, fmt.Sprintf("%+v", got), want)
	}
}

func TestLimitOfAPanesSize(t *testing.T) {
	s := cappedServer(t, "")
	for _, size := range [][2]string{{"2", "1"}, {"1000", "1000"}} {
		if got := s.ok("run", "--cols", size[0], "--rows", size[1], "--", "stty", "size"); got != size[1]+" "+size[0]+"\r\n" {
			t.Errorf("a pane of %q is %q", size, got)
		}
	}
	// The largest screen, full of colours, goes into snapshots and comes back from them.
	c := console{s.server, s.pane("--cols=1000", "--rows=1000", "--", "awk",
		`BEGIN { for (i = 1; i < 1000000; i++) printf "\033[3%dm%d", i % 8, i % 10; printf "\033[Hdone" }`)}
	c.wait(0, "--until=exit")
	screen := c.capture("--screen")
	if s.crashServer(); len(screen) != 1000*1001-1 || c.capture("--screen") != screen {
		t.Errorf("a screen of %d bytes came back as %d", len(screen), len(c.capture("--screen")))
	}
	for _, flag := range []string{"--cols=1", "--cols=1001", "--rows=0", "--rows=1001"} {
		s.refusedWith("1000", "new", flag)
		s.refusedWith("1000", "pane", "resize", c.address, flag)
	}
	s.has(s.json(0, "pane", "ls", "--all"), "panes.len", "1", "panes.0.cols", "1000", "panes.0.rows", "1000")
}

func TestLimitOfASend(t *testing.T) {
	s := cappedServer(t, "")
	c := s.programConsole("sh", "-c", fmt.Sprintf("stty raw -echo; echo ready; head -c %d > copy", messages.MaxPayload))
	c.wait(0, "--text=ready")
	most := strings.Repeat("0123456789abcde\n", messages.MaxPayload/16)
	s.refusedWith("16 MiB", "send", c.address, "--from-file", s.write("more", "x"+most))
	s.refusedWith("16 MiB", "send", c.address, "--from-file", "/dev/zero")
	c.send("--from-file", s.write("most", most))
	c.wait(0, "--until=exit")
	c.holds("copy", most)
}

func TestLimitOfAName(t *testing.T) {
	s := cappedServer(t, "")
	longest := strings.Repeat("é", 128)
	s.pane("--name", longest, "--", "true")
	s.ok("tab", "rename", "@1", longest)
	for _, verb := range [][]string{{"new", "--name"}, {"ws", "new"}, {"ws", "rename", longest}, {"tab", "rename", "@1"}} {
		s.refusedWith("256", append(verb, longest+"x")...)
	}
	s.has(s.json(0, "ws", "tree", longest), "name", longest, "tabs.0.name", longest)
	s.has(s.json(0, "status"), "panes", "1")
}

func TestLimitOfAControlString(t *testing.T) {
	s := cappedServer(t, "")
	for size, title := range map[int]string{64 << 10: "xxx", 64<<10 + 1: "old"} {
		text := "\x1b]2;old\a\x1b]2;" + strings.Repeat("x", size-len("2;")) + "\a" +
			"\x1bP" + strings.Repeat("y", size) + "\x1b\\\x1b_" + strings.Repeat("z", size) + "\x1b\\after"
		c := s.programConsole("cat", s.write("text", text))
		c.wait(0, "--until=exit")
		screen := c.json(0, "capture", c.address, "--screen")
		if c.has(screen, "text", "after"); !strings.Contains(screen, `"title":"`+title) {
			t.Errorf("a string of %d bytes: %.300s", size, screen)
		}
	}
}

// kept prints so many bytes in a new pane, and returns a function that says how many are kept.
func (s *server) kept(size int) func() int {
	c := s.programConsole("sh", "-c", fmt.Sprintf("stty -opost; yes 0123456789 | head -c %d", size))
	c.wait(0, "--until=exit")
	return func() int { return len(c.capture("--scrollback")) }
}

func TestLimitOfAPanesOutput(t *testing.T) {
	const limit, segment = 8 << 20, 128 << 10
	s := cappedServer(t, "")
	if kept := s.kept(limit)(); kept != limit {
		t.Errorf("of %d bytes, %d are kept", limit, kept)
	}
	if kept := s.kept(limit + 1<<20)(); kept < limit-segment || kept > limit+2*segment {
		t.Errorf("past the limit, %d bytes are kept", kept)
	}
}

func TestLimitOfAllOutput(t *testing.T) {
	const each, total, slack = 1 << 20, 4 << 20, 512 << 10
	s := cappedServer(t, "history_total = "+strconv.Itoa(total))
	panes := []func() int{s.kept(each), s.kept(each), s.kept(each)}
	if kept := panes[0](); kept != each {
		t.Errorf("under the limit, %d bytes are kept", kept)
	}
	s.crashServer() // The count must survive this.
	panes = append(panes, s.kept(each), s.kept(each), s.kept(each))
	var kept []int
	sum := 0
	for _, pane := range panes {
		kept = append(kept, pane())
		sum += kept[len(kept)-1]
	}
	if sum < total-slack || sum > total+slack || kept[0] > each/4 || kept[5] != each {
		t.Errorf("the panes keep %d", kept)
	}
	// A pane's newest segment may hold no bytes, but its snapshot still gives the screen.
	if text := s.ok("capture", "%1", "--plain"); !strings.Contains(text, "0123") {
		t.Errorf("the oldest pane shows %q", text)
	}
}
