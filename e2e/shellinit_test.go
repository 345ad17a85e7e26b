package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// overSSH has the pane run a far command through a real sshd, and waits until that shows a prompt.
func (c console) overSSH(command, prompt string) {
	c.t.Helper()
	needs(c.t, "ssh")
	needsFiles(c.t, "/usr/sbin/sshd")
	sshd, err := c.StartSSHD()
	c.must(err)
	c.t.Cleanup(sshd.Close)
	c.enter(fmt.Sprintf("ssh -t -F %s far sh %s", c.write("ssh_config", sshd.Host("far")), c.write("far", "cd "+c.Dir+"\n"+command+"\n")))
	c.wait(0, "--regex", prompt)
}

func TestShellInitIntoAShellBehindSSH(t *testing.T) {
	t.Parallel()
	for _, shell := range append([]string{"fish4"}, markedShells...) {
		t.Run(shell, func(t *testing.T) {
			needs(t, shell)
			c := bashConsole(t)
			c.exec(0, "true") // The pane's own shell is to read none of these.
			c.write("home/.bashrc", "set -u; PS1='far> '\n")
			c.write("home/.zshrc", "set -u; PS1='far> '\n")
			c.write("home/.config/fish/config.fish", "function fish_prompt; echo 'far> '; end\n")
			c.overSSH("PLACE=far exec "+shell, "far>")
			if shell != "fish4" { // It has marks of its own.
				c.mentions(c.exits(1, "exec", c.address, "--", "true").Stderr, "shell-init --into "+c.address)
			}
			c.has(c.json(0, "shell-init", "--into", c.address), "shell", strings.TrimSuffix(shell, "4"), "already", "false")
			c.has(c.exec(3, "echo $PLACE; sh -c 'exit 3'"), "output", "far")
			c.prints(strings.Repeat("true\n", 1000)+"printf '%s\\n' 'a\n~.'", "a\n~.")
			c.has(c.json(0, "shell-init", "--into", c.address), "already", "true")
			c.exec(4, "exit 4")
			c.prints("echo here$PLACE", "here")
		})
	}
}

func TestShellInitIntoANestedOrReplacedShell(t *testing.T) {
	c := bashConsole(t)
	for _, line := range []string{"bash", "exec bash"} {
		c.enter(line)
		c.ok("shell-init", "--into", c.address)
		c.prints("echo marked", "marked")
	}
}

func TestShellInitFailsHarmlessly(t *testing.T) {
	t.Parallel()
	const password = `bash -c 'read -rsp Password: word; echo "<$word>" >got'`
	for name, test := range map[string]struct{ program, command, prompt, why, then, got string }{
		"python":   {"python3", "python3 -q", ">>>", "no bash, zsh or fish", "_ = open('got', 'w').write(str(6 * 7)); exit()", "42"},
		"vim":      {"vim", "vim -u NONE -n got", "got.*New", "full-screen", ":wq", ""},
		"password": {"bash", password, "Password:$", "", "secret", "<secret>\n"},
		"dash":     {"dash", "env PS1='far> ' dash", "far> ?$", "", "echo kept >got; exit", "kept\n"},
	} {
		for _, far := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " far=", far), func(t *testing.T) {
				needs(t, test.program)
				c := bashConsole(t)
				if far {
					c.overSSH(test.command, test.prompt)
				} else {
					c.enter(test.command)
					c.wait(0, "--regex", test.prompt)
				}
				c.mentions(c.exits(1, "shell-init", "--into", c.address).Stderr, test.why)
				c.enter(test.then)
				c.wait(0, "--until=free")
				c.holds("got", test.got)
			})
		}
	}
}

func TestShellInitLeavesAHalfTypedLineAlone(t *testing.T) {
	c := bashConsole(t)
	c.send("bash", "--enter", "--wait")
	c.send("touch ")
	c.mentions(c.exits(1, "shell-init", "--into", c.address).Stderr, "nothing was typed", "C-u")
}

func TestALongScript(t *testing.T) {
	inShells(t, append([]string{"fish4"}, markedShells...), func(c console, _ string) {
		// Characters of three bytes lie across the ends of some chunks.
		text := numbered("%d 日本語\\n %%s!\t~\n", 8000)
		script := c.write("script", "printf %s '"+text+"' >>got\necho last; sh -c 'exit 3'")
		run := func(timeout string) (stdout string, code int) {
			file, err := os.Open(script)
			c.must(err)
			defer file.Close()
			result := c.RunWithInput(file, "exec", c.address, "--stdin", timeout)
			return result.Stdout, result.Code
		}
		var pid int
		_, err := fmt.Sscan(c.ok("exec", c.address, "--", "sh -c 'echo $PPID'"), &pid)
		c.must(err)
		c.signal(pid, syscall.SIGSTOP)
		if _, code := run("--timeout=0.15"); code != 124 {
			c.t.Errorf("a stopped shell gave %d", code)
		}
		c.signal(pid, syscall.SIGCONT)
		c.wait(0, "--until=free")
		if _, err := os.Stat(filepath.Join(c.Dir, "got")); err == nil {
			c.t.Error("the script began after its timeout")
		}
		if stdout, code := run(longEnough); stdout != "last\n" || code != 3 || c.file("got") != text {
			c.t.Errorf("got %q, %d and a file of %d bytes, not %d", stdout, code, len(c.file("got")), len(text))
		}
	})
}

func TestAScriptOverTheLimitIsRefused(t *testing.T) {
	c := bashConsole(t)
	result := c.RunWithInput(strings.NewReader(strings.Repeat("true\n", 1<<20)), "exec", c.address, "--stdin")
	c.mentions(result.Stderr, "limit of 4 MiB", "nothing was typed")
}

func TestExecWithStandardErrorSentAway(t *testing.T) {
	inShells(t, []string{"bash", "zsh"}, func(c console, _ string) {
		for _, away := range []string{"exec 2>/dev/null", "exec 2>log"} {
			c.exec(0, away)
			c.has(c.exec(3, "echo shown; echo hidden >&2; (exit 3)"), "output", "shown")
			c.has(c.exec(1, "echo 'open"), "ending", "incomplete")
			c.exec(0, "exec 2>/dev/tty")
			c.prints("echo back >&2", "back")
		}
	})
}
