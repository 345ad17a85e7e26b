package e2e

import "testing"

func TestNestedShellWithOurMarks(t *testing.T) {
	inShells(t, markedShells, func(first console, shell string) {
		first.write("home/.bashrc", "PS1='$ '\n"+`eval "$(tty7 shell-init bash)"`+"\n")
		first.write("home/.zshrc", "PS1='$ '\n"+`eval "$(tty7 shell-init zsh)"`+"\n")
		first.write("home/.config/fish/config.fish", "tty7 shell-init fish | source\n")
		c := first.shellConsole("bash")
		c.exec(0, "export LEVEL=inner")
		c.enter(shell)
		c.wait(0, "--until=free")
		c.has(c.exec(3, "sh -c 'echo $LEVEL; exit 3'"), "output", "inner")
		c.mentions(c.exits(1, "exec", c.address, "--", "echo 'a").Stderr, "incomplete")
		c.enter("sh -c 'sleep 0.1; echo ran > out; exit 5'")
		c.has(c.finished(), "exit_code", "5")
		c.holds("out", "ran\n")
		c.has(c.exec(4, "exit 4"), "pane_exited", "false")
		c.prints("echo $BASH_SUBSHELL", "0")

		c.enter(shell)
		c.wait(0, "--until=free")
		c.send("--key=C-d")
		c.prints("echo $BASH_SUBSHELL", "0")

		// A shell that replaces the pane's own has a new token too.
		c.enter("exec " + shell)
		c.wait(0, "--until=free")
		c.prints("echo replaced", "replaced")
	})
}

// Like ssh, script passes bytes to a terminal of its own and always looks ready for more.
func TestShellBehindARelay(t *testing.T) {
	needs(t, "script")
	c := bashConsole(t)
	c.write("far", "PS1='far$ '\n"+c.ok("shell-init", "bash"))
	c.enter("script -qec 'bash --rcfile far' /dev/null")
	c.wait(0, "--until=free")
	c.has(c.exec(3, "echo inner; (exit 3)"), "output", "inner")
	c.enter("true\nsleep 0.6; echo ran > out")
	c.finished()
	c.holds("out", "ran\n")
	c.enter("head -1")
	c.enter("eaten")
	c.finished()
	c.send("typed")
	c.has(c.exec(1, "true"), "refused", "typed")
	c.send("--key=C-u")
	c.exec(4, "exit 4")
	c.prints("echo outer", "outer")
}

func TestNestedShellWithAnotherToolsMarks(t *testing.T) {
	c := bashConsole(t)
	c.write("foreign", `PS0='\e]133;C\a' PS1='\[\e]133;D;$?\a\e]133;A\a\]> \[\e]133;B\a\]'`+"\n")
	c.enter("bash --rcfile foreign")
	c.wait(0, "--until=free")
	c.has(c.exec(3, "echo inner; (exit 3)"), "output", "inner")
	c.enter("sleep 0.1; echo ran > out")
	c.finished()
	c.holds("out", "ran\n")
	c.exec(4, "exit 4")
	c.prints("echo outer", "outer")
}

func TestNestedShellWithoutMarks(t *testing.T) {
	c := bashConsole(t)
	needs(t, "dash")
	c.enter("dash")
	c.wait(0, "--until=input")
	c.has(c.exec(1, "true"), "refused", "busy")
	c.enter("echo $((6 * 7))")
	c.wait(0, "--text=42")
	c.enter("exit 4")
	c.has(c.finished(), "exit_code", "4")
}

// Users' rc files often end by starting their real shell.
func TestShellReplacedByOneWithoutMarks(t *testing.T) {
	t.Parallel()
	needs(t, "dash")
	s := newServer(t)
	later := s.shellConsole("bash")
	later.enter("exec dash")
	later.finished()
	s.write("home/.bashrc", "exec dash\n")
	for _, c := range []console{later, s.shellConsole("bash")} {
		c.enter("echo " + c.address + " > out")
		c.finished()
		c.holds("out", c.address+"\n")
		c.has(c.exec(1, "true"), "refused", "no_marks")
	}
}

func TestShellStartedAgain(t *testing.T) {
	inShells(t, markedShells, func(c console, _ string) {
		c.enter("exec $SHELL")
		c.finished()
		c.enter("echo ran > out")
		c.finished()
		c.holds("out", "ran\n")
	})
}
