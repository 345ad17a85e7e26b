package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// TestMarks is the table in the package comment.
func TestMarks(t *testing.T) {
	type want map[Dialect]string
	submit := func(line string) func(*terminal) { return func(term *terminal) { term.submit(line) } }
	send := func(text string) func(*terminal) { return func(term *terminal) { term.send(text) } }
	interrupt := func(typed string) func(*terminal) {
		return func(term *terminal) {
			term.send(typed)
			term.bufferLength()
			term.interrupt()
		}
	}
	for _, row := range []struct {
		name string
		act  func(*terminal)
		want want
	}{
		{"a line", send("true\r"), want{Bash: "C1 D1 A2 B2", Zsh: "E1 C1 D1 A2 B2", Fish: "E1 C1 D1 A2 B2"}},
		{"an empty line", send("\r"), want{Bash: "D1 A2 B2", Zsh: "E1 D1 A2 B2", Fish: "A2 B2"}},
		{"a syntax error", submit("echo )"), want{Bash: "D1 A2 B2", Zsh: "E1 D1 A2 B2", Fish: "D1 A2 B2"}},
		{"a failed history expansion", submit("echo !nope"), want{Bash: "A2 B2", Zsh: "E1 D1 A2 B2", Fish: "E1 C1 D1 A2 B2"}},
		{"an open quote", submit("echo 'a"), want{Bash: "K1", Zsh: "E1 K1", Fish: "K1"}},
		{"C-c over text", interrupt("abc"), want{Bash: "D1 A2 B2", Zsh: "D1 A2 B2", Fish: "A2 B2"}},
		{"C-c over nothing", interrupt(""), want{Bash: "D1 A2 B2", Zsh: "D1 A2 B2"}},
		{"two lines ahead", send("true\rtrue\r"), want{
			Bash: "C1 D1 A2 B2 C2 D2 A3 B3", Zsh: "E1 C1 D1 A2 B2 E2 C2 D2 A3 B3", Fish: "E1 C1 D1 A2 B2 E2 C2 D2 A3 B3",
		}},
		{"two lines pasted", submit("true\ntrue"), want{Bash: "C1 C2 D2 A3 B3", Zsh: "E1 C1 D1 A2 B2", Fish: "E1 C1 D1 A2 B2"}},
		{"a resize", func(term *terminal) {
			if err := pty.Setsize(term.master, &pty.Winsize{Cols: 80, Rows: 20}); err != nil {
				term.t.Fatal(err)
			}
			term.send(ReportKey)
		}, want{Bash: "L1", Zsh: "L1", Fish: "L1"}},
	} {
		for d, marks := range row.want {
			t.Run(row.name+"/"+string(d), func(t *testing.T) {
				term := start(t, d, nil)
				row.act(term)
				steps := term.until(func(m Mark) bool { return strings.HasSuffix(marks, trace([]step{{Mark: m}})) })
				steps = slices.DeleteFunc(steps, func(s step) bool { return s.Count == 1 && (s.Kind == PromptStart || s.Kind == PromptEnd) })
				if got := trace(steps); got != marks {
					t.Fatalf("got %s, want %s", got, marks)
				}
			})
		}
	}
}

func TestCommands(t *testing.T) {
	eachShell(t, func(t *testing.T, d Dialect) {
		term := start(t, d, nil)
		if term.prompt.Dialect != d || term.prompt.NoEditor {
			t.Fatalf("the prompt says %+v", term.prompt)
		}
		term.expect("printf x", "x", 0)
		term.expect("sh -c 'echo a; exit 7'", "a\n", 7)
		term.expect("echo a # note", "a\n", 0)
		term.expect("echo '日本語 \"%41\"'", "日本語 \"%41\"\n", 0)
		term.expect("echo "+strings.Repeat("x", 5000)+" | wc -c | tr -d ' '", "5001\n", 0)
		term.expect("env | grep -i -e tty7_ -e "+testToken+" -e ZDOTDIR", "", 1)
	})
}

func TestLineIsEmptyAfterRejectionOrCancel(t *testing.T) {
	eachShell(t, func(t *testing.T, d Dialect) {
		term := start(t, d, nil)
		term.submit("echo )")
		term.untilPrompt()
		term.expect("echo one", "one\n", 0)
		term.submit("echo 'a")
		term.untilKind(Incomplete)
		term.interrupt()
		term.untilPrompt()
		term.expect("echo two", "two\n", 0)
	})
}

func TestBufferLength(t *testing.T) {
	eachShell(t, func(t *testing.T, d Dialect) {
		term := start(t, d, nil)
		if n := term.bufferLength(); n != 0 {
			t.Fatalf("an empty line has length %d", n)
		}
		term.send("a 日")
		if n := term.bufferLength(); n != 3 {
			t.Fatalf("three characters have length %d", n)
		}
	})
}

func TestShellStateSurvivesThePrompt(t *testing.T) {
	for d, line := range map[Dialect]string{Bash: "echo $? ${PIPESTATUS[*]} $_", Zsh: "echo $? $pipestatus $_", Fish: "echo $status $pipestatus last"} {
		t.Run(string(d), func(t *testing.T) {
			term := start(t, d, nil)
			term.expect("true | true; false last", "", 1)
			term.bufferLength()
			term.expect(line, "1 1 last\n", 0)
		})
	}
}

func TestCommandText(t *testing.T) {
	for _, d := range []Dialect{Zsh, Fish} {
		t.Run(string(d), func(t *testing.T) {
			term := start(t, d, nil)
			const line = "echo '100%41;cmd=é\\x'; true\necho b"
			term.submit(line)
			steps := term.untilKind(CommandStart)
			if got := steps[len(steps)-1].Command; got != line {
				t.Fatalf("got %q", got)
			}
		})
	}
}

func TestDirectory(t *testing.T) {
	eachShell(t, func(t *testing.T, d Dialect) {
		const name = "é %41;\a\x1b[0m\nx"
		term := start(t, d, files{"in/" + name + "/file": ""})
		term.expect("cd in/*", "", 0)
		if want := term.home + "/in/" + name; term.dir != want {
			t.Fatalf("got %q, want %q", term.dir, want)
		}
	})
}

func TestNestedShell(t *testing.T) {
	eachShell(t, func(t *testing.T, d Dialect) {
		term := start(t, d, files{"init": InitScript(d), rcFile[d]: "source ~/init"})
		term.expect("echo outer", "outer\n", 0)
		outer := term.prompt
		term.submit(string(d))
		term.token, term.prompt = "", Mark{}
		term.untilPrompt()
		term.expect("sh -c 'echo inner; exit 3'", "inner\n", 3)
		term.expect("source ~/init", "", 0)
		term.submit("exit 4")
		term.token, term.prompt = testToken, outer
		if steps := term.untilKind(CommandEnd); steps[len(steps)-1].Exit != 4 {
			t.Fatalf("the outer shell reports %+v", steps[len(steps)-1].Mark)
		}
	})
}

func TestInitScriptInARunningShell(t *testing.T) {
	eachShell(t, func(t *testing.T, d Dialect) {
		term := start(t, Bash, files{"init": InitScript(d), ".zshrc": ""})
		term.submit(string(d))
		term.untilKind(CommandStart)
		term.send(map[Dialect]string{Bash: `eval "$(cat init)"`, Zsh: `eval "$(cat init)"`, Fish: "cat init | source"}[d] + "\r")
		term.token, term.prompt = "", Mark{}
		term.untilPrompt()
		term.expect("sh -c 'echo inner; exit 3'", "inner\n", 3)
	})
}
