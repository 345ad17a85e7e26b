package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"tty7/e2e/rig"
)

// batchSession is a tty7 batch whose answers are read by id.
type batchSession struct {
	t     *testing.T
	cmd   *exec.Cmd
	stdin io.WriteCloser
	lines *bufio.Reader
	early map[string][]string
}

func (s *server) batch(flags ...string) *batchSession {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), rig.CommandTimeout)
	s.t.Cleanup(cancel)
	cmd := s.CommandContext(ctx, append(flags, "batch")...)
	stdin, err := cmd.StdinPipe()
	s.must(err)
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	return &batchSession{s.t, cmd, stdin, bufio.NewReader(stdout), map[string][]string{}}
}

func (b *batchSession) write(line string) {
	b.t.Helper()
	if _, err := io.WriteString(b.stdin, line+"\n"); err != nil {
		b.t.Fatal(err)
	}
}

func (b *batchSession) start(id string, args ...string) {
	encoded, _ := json.Marshal(args)
	b.write(`{"id":` + id + `,"args":` + string(encoded) + `}`)
}

// next gives the next line that has the id, and checks that it holds each of wanted.
func (b *batchSession) next(id string, wanted ...string) string {
	b.t.Helper()
	for len(b.early[id]) == 0 {
		line, err := b.lines.ReadString('\n')
		if err != nil {
			b.t.Fatalf("no line for %s: %v", id, err)
		}
		from := field(b.t, line, "id")
		b.early[from] = append(b.early[from], line)
	}
	line := b.early[id][0]
	b.early[id] = b.early[id][1:]
	for _, want := range wanted {
		if !strings.Contains(line, want) {
			b.t.Fatalf("no %s in %.2000s", want, line)
		}
	}
	return line
}

func TestBatchRunsVerbsSideBySide(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.batch()
	b.start("1", "new", "--name", "w")
	pane := "%" + field(t, b.next("1", `"exit":0`), "result.pane")
	b.start(`"events"`, "events", "--since", "0")
	b.next("events", `"event":{"layout`)

	b.start("2", "wait", pane, "--text", "ready<>")
	b.start("3", "exec", pane, "--", "echo 'ready<>'; (exit 7)")
	if line := b.next("3", `"exit":7`, `"output":"ready<>"`); strings.Contains(line, `"error"`) {
		t.Errorf("a command's own code is an error: %s", line)
	}
	b.next("2", `"exit":0`, `"matched":true`)
	b.start("2", "tab", "ls", "w")
	if got, want := field(t, b.next("2"), "result"), strings.TrimSpace(s.ok("tab", "ls", "w", "--json")); got != want {
		t.Errorf("batch gives %s, and --json %s", got, want)
	}

	// The pauses make the terminal hand over a character in pieces.
	b.write(`{"id":4,"args":["run","--stdin","--","sh","-c","cat; printf '\\346'; sleep .05; printf '\\227\\245'; exit 3"],"stdin":"fed "}`)
	var output string
	line := b.next("4")
	for ; strings.Contains(line, `"event"`); line = b.next("4") {
		output += field(t, line, "event.output")
	}
	if output != "fed 日" || field(t, line, "exit") != "3" {
		t.Errorf("run printed %q and ended with %s", output, line)
	}

	b.start("5", "run", "--hangup", "--", "sh", "-c", "echo up; exec sleep 99")
	b.next("5", "up")
	b.write(`{"cancel":5}`)
	for !strings.Contains(b.next("5"), `"exit":130,"error":{"code":"cancelled"`) {
	}
	if got := s.field("panes.len", "pane", "ls", "--all"); got != "1" {
		t.Errorf("%s panes after a cancelled run", got)
	}

	s.ok("server", "restart")
	b.start("6", "send", pane, "echo again", "--enter")
	b.next("6", `"exit":0`)

	b.write(`{"cancel":"events"}`)
	b.start("7", "wait", pane, "--until", "exit", "--timeout", "0.2")
	s.must(b.stdin.Close())
	b.next("7", `"exit":124`, `"timed_out":true`, `"code":"timeout"`)
	_, _ = io.Copy(io.Discard, b.lines)
	s.must(b.cmd.Wait())
}

func TestBatchRefusesWhatIsWrongAndGoesOn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := s.batch()
	for _, c := range []struct{ line, id, want string }{
		{`nonsense`, "null", "bad_request"},
		{`[1]`, "null", "bad_request"},
		{`{"args":["ls"]}`, "null", "needs args, and an id"},
		{`{"id":{},"args":["ls"]}`, "null", "needs args, and an id"},
		{`{"id":1,"args":"ls"}`, "1", "args cannot be a JSON string"},
		{`{"id":1,"args":["ls"],"stdn":""}`, "1", "unknown field"},
		{`{"id":1,"args":["ls"]} {"id":2}`, "1", "one request"},
		{"{\"id\":1,\"args\":[\"\xff\"]}", "null", "not UTF-8"},
		{`{"id":1,"args":["lss"]}`, "1", `"exit":2,"error":{"code":"usage"`},
		{`{"id":1,"args":["capture","%99"]}`, "1", `"code":"no_pane"`},
		{`{"id":1,"args":["history","99"]}`, "1", `"pane":99`},
		{`{"id":1,"args":["run","--","no-such-command"]}`, "1", `"exit":127,"error":{"code":"command_not_found"`},
		{`{"id":1,"args":["attach"]}`, "1", "a process of its own"},
		{`{"id":1,"args":["mcp"]}`, "1", "a process of its own"},
		{`{"id":1,"args":["batch"]}`, "1", "a process of its own"},
		{`{"id":1,"args":["server","start","--foreground"]}`, "1", "a process of its own"},
		{`{"id":1,"args":["ls"],"stdin":"` + strings.Repeat("x", 32<<20) + `"}`, "null", "too_large"},
		{"\ufeff{\"id\":12345678901234567890,\"args\":[\"ls\"]}\r\n\n{\"cancel\":8}", "12345678901234567890", `"workspaces":[]`},
	} {
		b.write(c.line)
		b.next(c.id, c.want)
	}

	for id := range 1001 {
		b.start(strconv.Itoa(id), "events")
	}
	b.next("1000", `"code":"too_many"`)
	b.start("0", "ls")
	b.next("null", "still running")
	b.write(`{"cancel":0}`)
	b.next("0", `"code":"cancelled"`)
	b.start("0", "ls")
	b.next("0", `"exit":0`)
}
