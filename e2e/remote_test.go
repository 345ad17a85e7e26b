package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tty7/e2e/rig"
)

// farMachine is a rig with no server yet, behind a real sshd.
type farMachine struct {
	*server
	sshd *rig.SSHD
}

func newFarMachine(t *testing.T) *farMachine {
	t.Helper()
	needs(t, "ssh", "ssh-keygen", rig.SSHDProgram)
	far := newStoppedServer(t)
	sshd, err := far.StartSSHD()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sshd.Close)
	return &farMachine{far, sshd}
}

// connectArgs is the command line that links far as "box". More ssh options may be appended.
func (s *server) connectArgs(far *farMachine, flags ...string) []string {
	s.write("ssh_config", far.sshd.Host("box"))
	return slices.Concat([]string{"machine", "connect", "box"}, flags, []string{"--", "-F", "ssh_config"})
}

// newLinked returns a server that has a link, named box, to a second one.
func newLinked(t *testing.T) (*server, *farMachine) {
	t.Helper()
	far, near := newFarMachine(t), newServer(t)
	near.ok(near.connectArgs(far)...)
	return near, far
}

func (s *server) refuses(want string, args ...string) {
	s.t.Helper()
	if got := s.exits(1, args...).Stderr; !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
		s.t.Errorf("tty7 %q said %q, want one line with %q", args, got, want)
	}
}

func TestLinkOverSSH(t *testing.T) {
	t.Parallel()
	far, near := newFarMachine(t), newServer(t)
	far.write("home/.bashrc", "PS1='$ '\nprintf 'Welcome!\\nno newline'; echo warning >&2\n")
	near.ok(near.connectArgs(far)...)

	key := near.field("machines.1.key", "machine", "ls")
	if !strings.HasSuffix(key, fmt.Sprint("@box:", far.sshd.Port)) {
		t.Errorf("the key is %q", key)
	}
	for _, name := range []string{"box", key} {
		if got, want := near.field("pid", "-m", name, "status"), far.field("pid", "status"); got != want {
			t.Errorf("-m %s reached server %s, not %s", name, got, want)
		}
	}
	pane := "%" + near.field("pane", "-m", "box", "new")
	if got := near.exits(7, "-m", "box", "exec", pane, "--", "pwd; (exit 7)").Stdout; got != far.Home+"\n" {
		t.Errorf("the pane is in %q", got)
	}

	near.ok("server", "restart")
	near.ok("-m", "box", "exec", pane, "--", "true")
	near.ok("machine", "disconnect", "box")
	near.refuses("no machine", "-m", "box", "ls")
	far.ok("exec", pane, "--", "true")
}

func TestLinkThroughAJumpHost(t *testing.T) {
	t.Parallel()
	far, jump, near := newFarMachine(t), newFarMachine(t), newServer(t)
	near.write("ssh_config", jump.sshd.Host("jump")+far.sshd.Host("box")+"ProxyJump jump\n")
	near.ok("machine", "connect", "box", "--", "-F", "ssh_config")
	survives(t, near, far, func() { jump.sshd.Signal(syscall.SIGKILL) })

	jump.write("sshd/known_hosts", "")
	near.refuses("is not known", "machine", "connect", "box", "--", "-F", "ssh_config")
}

func TestSSHFailuresNameTheirFix(t *testing.T) {
	t.Parallel()
	far, near := newFarMachine(t), newServer(t)
	stranger := filepath.Join(near.Dir, "stranger")
	if err := rig.MakeSSHKey(stranger); err != nil {
		t.Fatal(err)
	}
	strangersKey, _ := os.ReadFile(stranger + ".pub")
	near.write("changed", "rig "+string(strangersKey))

	near.refuses("is not known", append(near.connectArgs(far), "-o", "UserKnownHostsFile=empty")...)
	near.refuses("has changed", append(near.connectArgs(far), "-o", "UserKnownHostsFile=changed")...)
	near.refuses("ssh-add", append(near.connectArgs(far), "-o", "PubkeyAuthentication=no")...)
	near.refuses("correct --remote-bin", near.connectArgs(far, "--remote-bin", "nowhere/tty7")...)
	far.write("config/config.toml", "colour = 1\n")
	near.refuses("colour", near.connectArgs(far)...)
	far.sshd.Refuse(true)
	near.refuses("cannot reach", near.connectArgs(far)...)
	if got := near.field("machines.len", "machine", "ls"); got != "1" {
		t.Errorf("a link that failed was kept: %s machines", got)
	}
}

func TestInstallOverSSH(t *testing.T) {
	t.Parallel()
	far, near := newFarMachine(t), newServer(t)
	const program = "my tools/it's/tty7"
	connect := append(near.connectArgs(far, "--install", "--remote-bin", program), "-o", "Compression=no")
	near.ok(connect...)
	pane := "%" + near.field("pane", "-m", "box", "new")

	near.ok(connect...) // Over the running programs.
	near.ok("-m", "box", "server", "restart")
	near.ok("-m", "box", "exec", pane, "--", "true")
	if files, _ := os.ReadDir(filepath.Join(far.Home, filepath.Dir(program))); len(files) != 3 {
		t.Errorf("installed %v", files)
	}
}

func TestKilledLink(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	survives(t, near, far, func() { far.sshd.Signal(syscall.SIGKILL) })
}

func TestFrozenLink(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	idle := newFarMachine(t)
	near.write("idle_config", idle.sshd.Host("idle"))
	near.ok("machine", "connect", "idle", "--", "-F", "idle_config")
	idle.sshd.Refuse(true) // So that it cannot be dialled again unseen.

	survives(t, near, far, func() {
		far.sshd.Signal(syscall.SIGSTOP)
		if got := field(t, near.exits(1, "-m", "all", "pane", "ls", "--json").Stdout, "machines.1.result"); got != "null" {
			t.Errorf("the frozen machine answered %s", got)
		}
	})
	near.ok("-m", "idle", "status")
}

func TestCallsOverALinkSurviveEitherServer(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	survives(t, near, far, func() {
		near.ok("debug", "crash", "link", "box")
		for _, s := range []*server{near, far.server} {
			pid, _ := strconv.Atoi(s.field("pid", "status"))
			if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// survives breaks the link under a run with output in flight, an exec, a wait and events.
func survives(t *testing.T, near *server, far *farMachine, breakLink func()) {
	t.Helper()
	const lines = 500_000 // More than the buffers on the way hold.
	onBox := func(args ...string) *background { return near.background(append([]string{"-m", "box"}, args...)...) }
	shell, waited := far.pane(), far.pane("--", "sh", "-c", "read -r _; exit 5")

	events := onBox("events", "--json", "--since", "0")
	events.until("workspace_created")
	wait := onBox("wait", waited, "--until", "exit", "--json")
	exec := onBox("exec", shell, "--", "echo once >>~/log; echo before; read -r _; cat ~/log; (exit 4)")
	far.ok("wait", shell, "--text", "before")
	run := onBox("run", "--", "sh", "-c", fmt.Sprint("seq 0 ", lines, "; exit 3"))
	run.until("0")

	breakLink()
	far.ok("send", shell, "--enter")
	far.ok("send", waited, "--enter")
	far.ok("ws", "new", "meanwhile")

	var want strings.Builder
	for i := range lines {
		fmt.Fprint(&want, i+1, "\r\n")
	}
	if got := run.finish(); got.Code != 3 || got.Stdout != want.String() {
		t.Errorf("run: exit %d with %d of %d bytes: %s", got.Code, len(got.Stdout), want.Len(), got.Stderr)
	}
	if got := exec.finish(); got.Code != 4 || got.Stdout != "before\n\nonce\n" {
		t.Errorf("exec: %+v", got)
	}
	if got := wait.finish(); got.Code != 0 || field(t, got.Stdout, "exit_code") != "5" {
		t.Errorf("wait: %+v", got)
	}
	events.until("meanwhile")
}

func TestLinkThatStaysDown(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	run := near.background("-m", "box", "run", "--", "sh", "-c", "echo $TTY7_PANE; read -r _")
	pane := "%" + strings.Trim(run.until("\n"), "%\r\n")
	shell := far.pane()
	exec := near.background("-m", "box", "exec", shell, "--json", "--timeout", "3", "--", "echo begun; read -r _")
	far.ok("wait", shell, "--text", "begun")
	far.sshd.Refuse(true)
	far.sshd.Signal(syscall.SIGKILL)

	if got := exec.finish(); got.Code != 124 || field(t, got.Stdout, "timed_out") != "true" {
		t.Errorf("exec: %+v", got)
	}
	near.refuses("is down", "-m", "box", "ls")
	if got := near.exits(1, "-m", "all", "ls"); !strings.Contains(got.Stdout, "is down") || !strings.Contains(got.Stderr, "lacks") {
		t.Errorf("-m all gave %+v", got)
	}
	near.ok("machine", "disconnect", "box")
	if got := run.finish(); got.Code != 255 || !strings.Contains(got.Stderr, pane) {
		t.Errorf("run: %+v", got)
	}
}

func TestWindowOverALink(t *testing.T) {
	d, far := newDesk(t), newFarMachine(t)
	d.ok(d.connectArgs(far)...)
	desk{server: far.server}.echoer("")
	w := d.window("-m box")
	w.types("a")
	w.shows(`^a$`)
	far.sshd.Signal(syscall.SIGKILL)
	w.types("b")
	w.shows(`^ab$`)
}

func TestStandardInputSurvivesAKilledLink(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	const half = 1 << 20
	line := strings.NewReader(strings.Repeat("x\n", half/2))
	cut := readerFunc(func([]byte) (int, error) {
		far.sshd.Signal(syscall.SIGKILL)
		return 0, io.EOF
	})
	input := io.MultiReader(io.NewSectionReader(line, 0, half), cut, line)
	got := near.RunWithInput(input, "-m", "box", "run", "--stdin", "--", "wc", "-c")
	if got.Code != 0 || strings.TrimSpace(got.Stdout) != strconv.Itoa(2*half) {
		t.Errorf("%+v", got)
	}
}

func TestStandardInputThatComesWhileTheLinkIsDown(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	stdin, input := io.Pipe()
	defer input.Close()
	ended := make(chan rig.Result, 1)
	go func() { ended <- near.RunWithInput(stdin, "-m", "box", "run", "--stdin", "--", "cat") }()
	go func() { _, _ = io.WriteString(input, "before\n") }()
	far.background("events", "--json", "--since", "0").until("pane_facts")
	far.ok("wait", "%1", "--text", "before")

	far.sshd.Refuse(true)
	far.sshd.Signal(syscall.SIGKILL)
	near.refuses("is down", "-m", "box", "ls")
	_, _ = io.WriteString(input, "during\n")
	input.Close()
	far.sshd.Refuse(false)
	if got := <-ended; got.Code != 0 || got.Stdout != "before\r\nduring\r\n" {
		t.Errorf("%+v", got)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestConnectingAgainCutsOffNothing(t *testing.T) {
	t.Parallel()
	near, far := newLinked(t)
	pane := far.pane("--", "sh", "-c", "stty raw -echo; head -c 1 >/dev/null; echo begun; until test -e ~/go; do sleep 0.05; done; head -c 999999 | wc -c; read -r _")
	near.write("text", strings.Repeat("x", 1_000_000))
	far.ok("wait", pane, "--until", "input")
	send := near.background("-m", "box", "send", pane, "--from-file", "text")
	far.ok("wait", pane, "--text", "begun")

	near.ok(near.connectArgs(far)...)
	far.write("home/go", "")
	if got := send.finish(); got.Code != 0 {
		t.Errorf("send: %+v", got)
	}
	far.ok("wait", pane, "--text", "999999")
}
