package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"tty7/internal/text/texttest"
)

func TestPlainTextComesBackByteForByte(t *testing.T) {
	inShells(t, markedShells, func(c console, shell string) {
		random := rand.New(rand.NewPCG(26, uint64(shell[0])))
		for round := range 12 {
			cols := 10 + random.IntN(120)
			size := []string{fmt.Sprint("--cols=", cols), fmt.Sprint("--rows=", 5+random.IntN(30))}
			want := texttest.Plain(random, cols)
			if round == 0 {
				want = "\n\nx  \n\n"
			}
			c.write("f", want)
			c.ok(append([]string{"pane", "resize", c.address}, size...)...)
			for _, args := range [][]string{
				{"exec", c.address, longEnough, "--", "cat f"},
				{"capture", c.address, "--plain", "--command=last"},
				{"run", "--plain", size[0], size[1], "--cwd", c.Dir, "--", "cat", "f"},
			} {
				if got := c.ok(args...); got != want {
					c.t.Fatalf("%s at %v:\n got %q\nwant %q", args[0], size, got, want)
				}
			}
			answer := c.exec(0, "cat f")
			if got := field(c.t, answer, "output") + map[string]string{"true": "\n"}[field(c.t, answer, "newline")]; got != want {
				c.t.Fatalf("the JSON at %v:\n got %q\nwant %q", size, got, want)
			}
		}
	})
}

func TestRawOutputStaysBytes(t *testing.T) {
	c := bashConsole(t)
	const line, want = `printf 'a\377b\342'`, "a\xffb\xe2"
	if got := c.ok("exec", c.address, "--raw", "--", line); got != want {
		t.Fatalf("exec --raw gives %q", got)
	}
	c.has(c.exec(0, line, "--raw"), "base64", base64.StdEncoding.EncodeToString([]byte(want)))
	c.has(c.json(0, "capture", c.address, "--command=last"), "base64", base64.StdEncoding.EncodeToString([]byte(want)))
	c.mentions(c.capture(), want)
	c.mentions(field(t, c.exec(0, line), "problem"), "not UTF-8")
	if answer := c.exec(0, "echo é", "--raw"); strings.Contains(answer, "base64") {
		t.Fatalf("UTF-8 has base64 too: %s", answer)
	}
}

func TestBatchCarriesExactBytesBothWays(t *testing.T) {
	t.Parallel()
	c := newServer(t).programConsole("sh", "-c", "stty raw -echo; echo ready; head -c 257")
	c.wait(0, "--text=ready")
	from := field(t, c.json(0, "capture", c.address), "cursor")
	var want []byte
	for b := range 256 {
		want = append(want, byte(b))
	}
	want = append(want, 0xe2)
	requests := fmt.Sprintf(`{"id":1,"args":["capture",%q,"--follow","--since",%q]}
{"id":2,"args":["send",%[1]q,"--stdin"],"stdin_base64":%[3]q}`, c.address, from, base64.StdEncoding.EncodeToString(want))
	var got []byte
	var cursor int
	for line := range strings.Lines(c.RunWithInput(strings.NewReader(requests), "batch").Stdout) {
		var answer struct {
			Event *struct {
				Text   string
				Base64 []byte
				Cursor int
			}
			Exit int
		}
		if err := json.Unmarshal([]byte(line), &answer); err != nil || answer.Exit != 0 {
			t.Fatalf("%v in %s", err, line)
		}
		if piece := answer.Event; piece != nil && piece.Base64 != nil {
			got, cursor = append(got, piece.Base64...), piece.Cursor
		} else if piece != nil {
			got, cursor = append(got, piece.Text...), piece.Cursor
		}
	}
	if !bytes.Equal(got, want) || strconv.Itoa(cursor-len(want)) != from {
		t.Fatalf("got %q, up to %d from %s", got, cursor, from)
	}
}

func TestAStepWaitsForItsPattern(t *testing.T) {
	needs(t, "python3")
	c := bashConsole(t)
	c.step("python3 -q", "--enter")
	c.has(c.step("6 * 7", "--enter", `--regex=(\d+)(x)?\n`), "status", "text", "match", "42", "groups.0", "42", "groups.1", "null", "output", "42")
	c.has(c.wait(0, "--regex=^(>+) $"), "groups.0", ">>>")
	c.has(c.step("input('Name: ')", "--enter", "--text=Name: "), "earlier", ">>>", "output", "Name:")
	c.has(c.step("me", "--enter", "--settled=200"), "status", "settled", "output", "'me'\n>>>")
	c.mentions(c.exits(2, "send", c.address, "exit()", "--enter", "--wait", "--regex=(").Stderr, "missing closing")
	c.has(c.json(124, "send", c.address, "1", "--enter", "--wait", "--text=never", briefly), "timed_out", "true", "matched", "false")
	c.has(c.stepExits(1, "exit()", "--enter", "--text=never"), "status", "free", "matched", "false")
	c.has(c.stepExits(3, "(exit 3)", "--enter", "--text=never"), "exit_code", "3", "submitted", "true")
	c.step("# not a command", "--enter")
}

func TestAStepSkipsNothing(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.write("job", "echo first; pass-gate go; echo second\n")
		_, open := c.gate("go")
		c.has(c.step("sh job", "--enter", "--text=first"), "output", "first")
		open()
		c.wait(0, "--until=free")
		if got := c.ok("send", c.address, "echo third", "--enter", "--wait"); got != "second\nthird\n" {
			c.t.Fatalf("got %q", got)
		}
		c.exec(0, "echo returned by exec")
		if answer := c.step("echo fourth", "--enter"); strings.Contains(answer, "earlier") {
			c.t.Fatalf("something came twice, or the prompt came: %s", answer)
		}
	})
}

// Each of these reads its terminal all the time, and pauses between its two questions.
var pausingPrograms = map[string]string{
	"ask.js": `const lines = require('readline/promises').createInterface({input: process.stdin, output: process.stdout});
(async () => {
  await lines.question('First? ');
  await new Promise(done => setTimeout(done, 700));
  console.log('warning');
  setInterval(() => {}, 50).unref();
  console.log('got ' + await lines.question('Second? '));
  lines.close();
})();`,
	"ask.py": `import asyncio, sys
async def main():
    lines = asyncio.Queue()
    asyncio.get_running_loop().add_reader(0, lambda: lines.put_nowait(sys.stdin.readline()))
    print('First? ', end='', flush=True)
    await lines.get()
    await asyncio.sleep(0.7)
    print('warning\nSecond? ', end='', flush=True)
    print('got', await lines.get(), end='')
asyncio.run(main())`,
	"ask.go": `package main
import ("bufio"; "os"; "time")
func main() {
	lines := make(chan string)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); { lines <- in.Text() }
	}()
	print("First? ")
	<-lines
	time.Sleep(700 * time.Millisecond)
	print("warning\nSecond? ")
	println("got", <-lines)
}`,
}

func TestAPauseIsNoQuestion(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says what a thread waits for")
	}
	t.Parallel()
	for file, program := range map[string]string{"ask.js": "node", "ask.py": "python3", "ask.go": "go"} {
		t.Run(program, func(t *testing.T) {
			needs(t, program)
			c := bashConsole(t)
			path := c.write(file, pausingPrograms[file])
			found, _ := exec.LookPath(program)
			line := found + " " + file
			if program == "go" {
				if output, err := exec.Command(found, "build", "-o", path+".out", path).CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				line = path + ".out"
			}
			c.has(c.step(line, "--enter"), "status", "input", "output", "First?")
			c.has(c.step("one", "--enter"), "status", "input", "output", "warning\nSecond?")
			c.has(c.step("two", "--enter"), "status", "free", "output", "got two")
		})
	}
}

func TestPaneSignal(t *testing.T) {
	c := bashConsole(t)
	c.step("stty -isig; cat", "--enter")
	c.has(c.json(0, "pane", "signal", c.address, "term"), "signal", "SIGTERM")
	c.has(c.wait(0, "--until=free"), "exit_code", "143")
	c.mentions(c.exits(2, "pane", "signal", c.address, "LOUD").Stderr, "not a signal")
	c.mentions(c.exits(2, "pane", "signal", "9").Stderr, "a pane or a signal")
	c.ok("pane", "signal", c.address, "9")
	c.has(c.wait(0, "--until=exit"), "exit_code", "137")
	c.mentions(c.exits(1, "pane", "signal", c.address, "INT").Stderr, "has ended")
}

func TestEvictedOutputIsAlwaysSaid(t *testing.T) {
	t.Parallel()
	s := newStoppedServer(t)
	s.write("config/config.toml", "history_per_pane = \"256KiB\"\n")
	s.ok("server", "start")
	c := s.shellConsole("bash")
	for _, args := range [][]string{
		{"exec", c.address, "--tail=1", "--", "seq 150000"},
		{"send", c.address, "--wait", "--enter", "--tail=1", "seq 150000"},
		{"capture", c.address, "--scrollback"},
		{"capture", c.address, "--plain"},
		{"capture", c.address, "--plain", "--tail=149000"},
		{"grep", "^149999$", c.address},
	} {
		result := c.exits(0, append([]string{"--json"}, args...)...)
		if dropped := field(t, result.Stdout, "dropped"); dropped == "0" || !strings.Contains(result.Stderr, dropped+" bytes") {
			t.Errorf("%v: dropped is %s, and stderr has %q", args, dropped, result.Stderr)
		}
	}
	for _, flag := range []string{"--screen", "--tail=3"} {
		if result := c.exits(0, "--json", "capture", c.address, flag); result.Stderr != "" || strings.Contains(result.Stdout, "dropped") {
			t.Errorf("%s lacks nothing, and says %q", flag, result.Stderr)
		}
	}
}

func TestFailuresUnderJSON(t *testing.T) {
	c := bashConsole(t)
	c.has(c.json(1, "capture", "%99"), "error.code", "no_pane", "error.pane", "99")
	c.has(c.json(1, "run", "--keep", "--ws=nowhere", "--", "true"), "error.code", "no_workspace")
	c.has(c.exits(2, "ls", "--nonsense", "--json").Stdout, "error.code", "usage")
	if result := c.exits(124, "--json", "wait", c.address, "--text=never", briefly); strings.Contains(result.Stdout, `"error"`) {
		t.Errorf("a result has an error beside it: %s", result.Stdout)
	}
	if result := c.Run("exec", "%99", "--", "--json"); result.Stdout != "" {
		t.Errorf("a command's own flag counted: %+v", result)
	}
	for _, flags := range [][]string{{"-h"}, {"-v"}} {
		c.mentions(c.exits(2, append([]string{"split", c.address}, flags...)...).Stderr, "--h")
	}
	for _, ratio := range []string{"7", "0", "NaN"} {
		c.mentions(c.exits(2, "split", c.address, "--h", "--ratio", ratio).Stderr, "0.05 to 0.95")
	}
	c.mentions(c.ok("split", "--help"), "--ratio R")
}

func TestASearchEndsWithItsCall(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]byte, 7<<20)
	for i := range words {
		words[i] = "abcdefghijklmnopqrstuvwxyz    \n"[random.IntN(30+i%2)]
	}
	s.write("words", string(words))
	s.write("screens", "start\n"+strings.Repeat("\x1b#8", 20000))
	goroutines := func() (count int) {
		s.unmarshal(s.field("goroutines", "debug", "actors"), &count)
		return count
	}

	c := s.programConsole("sh", "-c", "cat words; exec cat")
	c.wait(0, "--until=input")
	idle := goroutines()
	searching := func() bool { return goroutines() > idle }
	// The second has no word to look for, and would take minutes.
	for _, pattern := range []string{"[a-m].{40}FAILED", `(?:[a-m]?\s?){400}\d`} {
		result := c.exits(124, "--json", "wait", c.address, "--since=0", "--regex", pattern, "--timeout=1")
		if field(t, result.Stdout, "status") == "unknown" {
			t.Fatalf("%s: the server did not answer: %+v", pattern, result)
		}
		s.eventually("the wait's search ends", func() bool { return !searching() })
	}

	c = console{s, s.pane(s.Dir, "--cols=200", "--rows=100", "--", "cat", "screens")}
	c.wait(0, "--until=exit")
	idle = goroutines()
	grep := s.background("grep", `(?:\w?){400}\d`, c.address)
	s.eventually("the search begins", searching)
	_ = grep.Process.Kill()
	s.eventually("the search ends", func() bool { return !searching() })
}
