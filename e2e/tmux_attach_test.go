package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// A tmuxServer is tty7's, or a real tmux's to compare with.
type tmuxServer struct {
	*server
	command func(args ...string) *exec.Cmd
}

func withEachTmux(t *testing.T, test func(tmuxServer)) {
	t.Parallel()
	t.Run("tty7", func(t *testing.T) {
		t.Parallel()
		s := newServer(t)
		test(tmuxServer{s, func(args ...string) *exec.Cmd { return s.Command(append([]string{"tmux"}, args...)...) }})
	})
	if program := os.Getenv("TMUX_BIN"); program != "" {
		t.Run("tmux", func(t *testing.T) {
			t.Parallel()
			s := newStoppedServer(t)
			real := tmuxServer{s, func(args ...string) *exec.Cmd {
				cmd := exec.Command(program, append([]string{"-S", filepath.Join(s.Dir, "s")}, args...)...)
				cmd.Dir, cmd.Env = s.Dir, s.Env
				return cmd
			}}
			t.Cleanup(func() { _ = real.command("kill-server").Run() })
			test(real)
		})
	}
}

func (s tmuxServer) run(args ...string) string {
	s.t.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("tmux %q: %v: %s", args, err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

func (s tmuxServer) comesTo(want string, args ...string) {
	s.t.Helper()
	s.eventually(strings.Join(args, " ")+" shows "+want, func() bool { return strings.Contains(s.run(args...), want) })
}

// attach keeps a client on a terminal of 120 by 40, which nobody reads.
func (s tmuxServer) attach(session string) (*exec.Cmd, *os.File) {
	s.t.Helper()
	client := s.command("attach", "-t", session)
	client.Env = append(client.Env, "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(client, &pty.Winsize{Cols: 120, Rows: 40})
	s.must(err)
	s.t.Cleanup(func() { _, _, _ = client.Process.Kill(), terminal.Close(), client.Wait() })
	s.comesTo("120x39", "display", "-p", "-t", session, "#{pane_width}x#{pane_height}")
	return client, terminal
}

const showsKeys = "stty raw -echo; echo ready; exec cat -v"

func TestTmuxClientFillsItsTerminalAndEndsWithItsSession(t *testing.T) {
	withEachTmux(t, func(s tmuxServer) {
		s.run("new", "-d", "-s", "other", showsKeys)
		s.run("new", "-d", "-s", "mine", showsKeys)
		s.comesTo("ready", "capture-pane", "-p", "-t", "mine")
		client, terminal := s.attach("mine")
		shown := make(chan []byte)
		go func() { all, _ := io.ReadAll(terminal); shown <- all }()
		_, _ = terminal.WriteString("\x11")
		s.comesTo("^Q", "capture-pane", "-p", "-t", "mine")
		s.comesTo("mine", "list-clients", "-F", "#{client_session}")

		s.run("new-window", "-t", "mine:", showsKeys)
		s.eventually("keys go to the new window", func() bool {
			_, _ = terminal.WriteString("x")
			return strings.Contains(s.run("capture-pane", "-p", "-t", "mine:1"), "x")
		})

		s.run("kill-session", "-t", "mine")
		s.must(client.Wait())
		if all := <-shown; !bytes.Contains(all, []byte("[exited]")) || bytes.Contains(all, []byte("\x1b[>4;2m")) || bytes.Contains(all, []byte(";1u")) {
			s.t.Errorf("the client printed %q", all)
		}
		if clients := s.run("list-clients"); clients != "" {
			s.t.Errorf("a client is left: %s", clients)
		}
	})
}

func TestTmuxClientMovesOnIfItIsToldTo(t *testing.T) {
	withEachTmux(t, func(s tmuxServer) {
		s.run("new", "-d", "-s", "other", "cat", ";", "new", "-d", "-s", "mine", "cat", ";", "set", "-g", "detach-on-destroy", "off")
		s.attach("mine")
		s.run("kill-session", "-t", "mine")
		s.comesTo("other", "list-clients", "-F", "#{client_session}")
	})
}

func TestTmuxClientThatNobodyReadsTakesKeysAndSizes(t *testing.T) {
	withEachTmux(t, func(s tmuxServer) {
		const flood = `read go; for i in $(seq 40); do head -c 4000 /dev/urandom | base64 -w 118; sleep 0.02; done; clear; `
		s.run("new", "-d", "-s", "mine", flood+showsKeys)
		_, terminal := s.attach("mine")
		_, _ = terminal.WriteString("\r")
		s.comesTo("ready\n", "capture-pane", "-p", "-t", "mine")
		_, _ = terminal.WriteString("arrived")
		s.comesTo("arrived", "capture-pane", "-p", "-t", "mine")
		s.must(pty.Setsize(terminal, &pty.Winsize{Cols: 100, Rows: 30}))
		s.comesTo("100x29", "display", "-p", "-t", "mine", "#{pane_width}x#{pane_height}")
	})
}

func TestTmuxMistakesInItsConfiguration(t *testing.T) {
	withEachTmux(t, func(s tmuxServer) {
		s.write("fails", "set -g base-index 1\nset -g nonsense 3\nbind x kill-pane\nset -g history-limit 77\n")
		s.write("unknown", "set -g pane-base-index 1\nfrobnicate\n")
		if said := s.run("-f", "fails", "-f", "unknown", "new", "-d", "cat"); said != "" {
			s.t.Errorf("with no client it said %q", said)
		}
		if got := s.run("display", "-p", "#{base-index} #{history-limit} #{pane-base-index}"); got != "1 77 0" {
			s.t.Errorf("the options are %q", got)
		}
		console{server: s.server}.mentions(s.run("-C", "attach"), "%config-error ", "invalid option: nonsense", "unknown:2: unknown command: frobnicate")
	})
}

func TestTmuxNamesAndBuffers(t *testing.T) {
	withEachTmux(t, func(s tmuxServer) {
		s.run("new", "-d", "-s", "a.\x1b\n", "cat", ";", "rename-window", "b\x1b\n", ";", "select-pane", "-T", "c", ";", "select-pane", "-T", "d\x1b")
		s.run("load-buffer", "-w", s.write("text", "one"), ";", "set-buffer", "-w", "two")
		if got := s.run("display", "-p", "#S #W #T", ";", "list-buffers", "-F", "#{buffer_sample}"); got != `a_\033\n b\033\n c`+"\ntwo\none" {
			s.t.Errorf("got %q", got)
		}
	})
}

func TestTmuxFindsAWorkspaceWithADotInItsName(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.pane("--name", "my.app", "--", "cat")
	s.pane("--name", "my", "--", "cat")
	for _, target := range []string{"my.app", "=my.app", "my.app:0.0", "my_app"} {
		s.tmuxPrints("my_app", "list-panes", "-t", target, "-F", "#S")
	}
}

func TestAWindowThatClosesAtOnceLeavesNoAnswersForTheShell(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.pane("--name", "w", "--", "cat")
	shell := exec.Command("sh", "-c", filepath.Join(s.Bin, "tty7")+` attach w; echo closed; read line; echo "<$line>"`)
	shell.Env = append(s.Env, "TERM=xterm-256color")
	terminal, err := pty.Start(shell)
	s.must(err)
	defer func() { _, _, _ = shell.Process.Kill(), terminal.Close(), shell.Wait() }()
	var shown []byte
	until := func(text string) {
		for next := make([]byte, 1); !bytes.HasSuffix(shown, []byte(text)); shown = append(shown, next[0]) {
			_, err := terminal.Read(next)
			s.must(err)
		}
	}
	// The terminal is so slow that it answers only after the window has begun to close.
	until("\x1b[c")
	_, _ = terminal.WriteString(prefix + "d")
	until("\x1b[?1049l")
	_, _ = terminal.WriteString("\x1b]11;rgb:0000/0000/0000\a\x1b[?62c")
	until("closed")
	_, _ = terminal.WriteString("clean\r")
	until("<")
	if until(">"); !bytes.HasSuffix(shown, []byte("<clean>")) {
		t.Errorf("the shell read %q", shown[bytes.LastIndex(shown, []byte("closed")):])
	}
}
