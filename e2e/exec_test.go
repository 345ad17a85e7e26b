package e2e

import (
	"strings"
	"testing"
)

func TestExecGivesOutputAndCode(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.has(c.exec(7, "sh -c 'echo out; echo err >&2; exit 7'"), "output", "out\nerr", "exit", "7",
			"exit_code_known", "true", "timed_out", "false", "pane_exited", "false")
		c.prints("echo a # note", "a")
		c.prints("printf x", "x")
		c.prints("true", "")
		c.prints("printf '%s-line' unfinished", "unfinished-line")
		c.prints("echo after it", "after it")
		c.mentions(c.capture("--plain"), "\nunfinished-line", " echo after it\n")
		c.prints(`printf '10%%\r50%%\r\033[1mdone\033[0m\n'`, "done")
		c.prints("echo "+strings.Repeat("wide ", 100)+"日本語", strings.Repeat("wide ", 100)+"日本語")
		c.prints("clear; echo after", "after")
		c.mentions(c.ok("exec", c.address, "--raw", "--", `printf '\033[1mx\n'`), "\x1b[1mx\r\n")
		if got := c.ok("exec", c.address, "--", "echo", "two", "words"); got != "two words\n" {
			c.t.Fatalf("got %q", got)
		}
		for _, blank := range []string{"", "  # note"} {
			c.prints(blank, "")
		}
		c.exec(127, "no-such-command")
		c.exec(0, "sleep 99 &")
		c.prints("echo next", "next")
		c.exec(0, "kill %1; wait; true")
		c.has(c.exec(3, "exit 3"), "pane_exited", "true", "exit", "3")
	})
}

func TestExecOfALineThatDoesNotRun(t *testing.T) {
	inShells(t, markedShells, func(c console, shell string) {
		rejected := []string{"echo )", "echo " + strings.Repeat("wide ", 50) + ")", "echo !nope"}
		if shell == "fish" {
			rejected = rejected[:2]
		}
		for _, line := range rejected {
			result := c.Run("exec", c.address, longEnough, "--", line)
			complaint, _, _ := strings.Cut(result.Stdout, "\n")
			if result.Code == 0 || !strings.Contains(complaint, shell) || strings.Contains(result.Stdout, "$ ") {
				c.t.Fatalf("%q gave %+v", line, result)
			}
			c.prints("echo next", "next")
		}
		for _, line := range []string{"echo 'a", "echo a |", `echo "a`, "if true", `echo a \`} {
			c.mentions(c.exits(1, "exec", c.address, longEnough, "--", line).Stderr, "incomplete")
			c.prints("echo next", "next")
		}
		c.prints(`echo \\`, `\`)
		c.prints(`echo "done!"`, "done!")
	})
}

func TestExecRefusals(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.has(c.exec(1, "echo a\recho b"), "refused", "control", "exit", "null")
		c.has(c.exec(1, "echo a\x1bb"), "refused", "control")

		c.send("echo typed")
		c.has(c.exec(1, "echo x > out"), "refused", "typed")
		c.send("--key=C-u")
		c.prints("echo erased", "erased")

		gate, open := c.gate("gate")
		c.enter(gate)
		c.send("echo ahead")
		c.has(c.exec(1, "echo x > out"), "refused", "busy")
		open()
		c.finished()
		c.has(c.exec(1, "echo x > out"), "refused", "typed")
		c.send("--key=C-c")
		c.prints("echo cancelled", "cancelled")

		c.enter("echo 'open")
		c.exec(1, "echo x > out")
		c.send("--key=C-c")
		c.prints("echo cancelled", "cancelled")
		c.holds("out", "")
	})
}

func TestExecAfterStrayInput(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.exec(0, `sh -c 'printf "\033[6n\033[c"; sleep 0.1'`)
		c.prints("echo unanswered", "unanswered")
		c.send("--key=escape")
		c.prints("echo escaped", "escaped")
	})
}

func TestExecRefusesTextThatTheShellLeft(t *testing.T) {
	inShells(t, []string{"zsh", "fish"}, func(c console, shell string) {
		c.enter(map[string]string{"zsh": "print -z rm", "fish": "echo )"}[shell])
		c.finished()
		c.has(c.exec(1, "true"), "refused", "typed")
	})
}

func TestExecNeedsMarks(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	for _, c := range []console{s.shellConsole("dash"), s.programConsole("cat")} {
		c.has(c.exec(1, "echo x"), "refused", "no_marks", "exit", "null")
	}
}

func TestExecRightAfterSend(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		for range 10 {
			c.enter("echo one > out\necho two >> out")
			c.prints("cat out; rm out", "one\ntwo")
		}
	})
}

func TestRacingExecs(t *testing.T) {
	c := bashConsole(t)
	gate, open := c.gate("gate")
	results := make(chan string)
	for range 2 {
		go func() { results <- c.Run("exec", c.address, "--json", "--", gate+"; echo x >> out").Stdout }()
	}
	c.has(<-results, "refused", "busy")
	open()
	c.has(<-results, "exit", "0")
	c.holds("out", "x\n")
}

func TestExecTimeout(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		needs(c.t, "less")
		c.exec(0, "true")
		result := c.exits(124, "exec", c.address, "--json", "--timeout=2", "--", "seq 999 | less")
		c.has(result.Stdout, "timed_out", "true", "exit", "null")
		c.mentions(result.Stderr, "less", "input")
		c.mentions(field(c.t, result.Stdout, "output"), "1\n2\n3\n")
		c.has(c.exec(1, "true"), "refused", "busy")
		c.send("q")
		c.has(c.finished(), "exit_code", "0")

		gate, open := c.gate("gate")
		c.exec(124, gate, briefly)
		open()
		c.finished()
		c.prints("echo next", "next")
	})
}

func TestMarksInOutputDoNotEndAnExec(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.exec(0, "echo early")
		c.write("old", c.capture()+"\x1b]133;D;9\a\x1b]133;A\a\x1b]133;B\a\x1b]133;C\a")
		answer := c.exec(4, "cat old; sh -c 'sleep 0.1; echo; echo late; exit 4'")
		c.mentions(field(c.t, answer, "output"), "late")
		c.prints("echo next", "next")
		c.has(c.json(0, "history", c.address), "commands.len", "3")
	})
}

func TestExecGivesAllThatThePaneKeeps(t *testing.T) {
	t.Parallel()
	for history, whole := range map[string]bool{"1MiB": false, "16MiB": true} {
		s := newStoppedServer(t)
		s.write("config/config.toml", "history_per_pane = \""+history+"\"\n")
		s.ok("server", "start")
		c := s.shellConsole("bash")
		result := c.exits(0, "exec", c.address, "--", "yes "+strings.Repeat("x", 99)+" | head -100000; echo last")
		if (len(result.Stdout) == 100*100000+5) != whole || !strings.HasSuffix(result.Stdout, "x\nlast\n") || (result.Stderr == "") != whole {
			t.Fatalf("%s: %d bytes, and the note %q", history, len(result.Stdout), result.Stderr)
		}
	}
}

func TestExecUnderUsersHooks(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct{ shell, rc string }{
		"string":     {"bash", `PROMPT_COMMAND='echo $? > seen; echo noise'`},
		"array":      {"bash", `PROMPT_COMMAND=('echo noise' 'echo $? > seen')`},
		"PS1":        {"bash", `PROMPT_COMMAND='echo $? > seen; PS1="$RANDOM\n> "'`},
		"no editor":  {"bash", `set +o emacs; PROMPT_COMMAND='echo $? > seen'`},
		"own marks":  {"bash", `PROMPT_COMMAND='echo $? > seen'; PS0='\e]133;C\a' PS1='\[\e]133;D;$?\a\e]133;A\a\]> \[\e]133;B\a\]'`},
		"zsh theme":  {"zsh", `print -n 'early> '; precmd() { echo $? > seen; PS1="$RANDOM> " }`},
		"fish theme": {"fish", `function fish_prompt; echo $status > seen; echo top; echo '> '; end`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			s.write("home/"+rcFiles[row.shell], row.rc+"\n")
			c := s.shellConsole(row.shell)
			c.prints("echo one", "one")
			c.has(c.exec(7, "sh -c 'echo two; exit 7'"), "output", "two")
			c.holds("seen", "7\n")
			c.enter("sh -c 'exit 5'")
			c.has(c.finished(), "exit_code", "5")
			c.prints("echo three", "three")
		})
	}
}

func TestExecKeepsTheUsersZdotdir(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.write("home/.zshenv", "ZDOTDIR=~/z\n")
	s.write("home/z/.zshrc", "seen=$ZDOTDIR\n")
	s.shellConsole("zsh").prints("echo $seen", s.Home+"/z")
}

func TestExecAfterTheHooksWereRemoved(t *testing.T) {
	c := bashConsole(t)
	c.exec(3, "unset PROMPT_COMMAND; (exit 3)")
	c.prints("echo next", "next")
}

func TestKilledFullScreenProgramLeavesNoModes(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.exec(0, "echo before")
		c.exec(137, `sh -c 'printf "\033[?1049h\033[?1002h\033[?1006h\033[?25lTUI"; kill -9 $$'`)
		screen := c.json(0, "capture", c.address, "--screen")
		c.has(screen, "modes.alt_screen", "false", "modes.mouse", "false", "caret.visible", "true")
		c.mentions(c.capture("--plain"), "\nbefore\n")
		c.prints("echo next", "next")
	})
}

func TestRunIsCompleteEveryTime(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	want := strings.TrimPrefix(numberedLines("%d\r\n", 688898), "0\r\n")
	for round := range *typingRounds {
		if got := s.ok("run", "--", "printf", "x"); got != "x" {
			t.Fatalf("round %d: %q", round, got)
		}
		if round%5 != 0 {
			continue
		}
		// The reader does nothing until the pipe has had time to fill.
		slow := s.background("run", "--", "seq", "100000")
		if got := s.ok("run", "--", "seq", "100000"); got != want || slow.finish().Stdout != want {
			t.Fatalf("round %d: output is missing", round)
		}
	}
}
